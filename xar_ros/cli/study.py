"""Run a study with many participants at once, pilot it, or report on it.

  xar study FILE             serve it until Ctrl-C; the records go to NAME-results beside FILE
  xar study pilot FILE       run simulated participants, and estimate how many real ones it needs
  xar study report FILE      write tidy CSV files, plots and tests
  xar study erase FILE ID    erase a participant who has withdrawn, while it is not served

resource/study.yaml is an example of the file. None of this needs ROS.
"""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from xar_ros.errors import XarError
from xar_ros.progress import progress_bar
from xar_ros.signals import wait_for_signal

if TYPE_CHECKING:
    from xar_ros.atlas import Atlas
    from xar_ros.study.design import Study

_USAGE = "xar study [pilot | report | erase] FILE [ID] [options]"
_OPTIONS = {
    "serve": ("host", "port", "url"),
    "pilot": ("participants", "seed", "slip", "recall"),
    "report": ("logs",),
    "erase": (),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = _USAGE
    parser.add_argument("words", nargs="+", help=argparse.SUPPRESS)
    add = parser.add_argument_group("serving").add_argument
    add("--host", help="where to listen (default: 127.0.0.1)")
    add("--port", type=int, help="default: 8080; 0: any free one")
    add("--url", help="the address of a proxy in front, as in https://study.example.org")
    add = parser.add_argument_group("pilot").add_argument
    add("-n", "--participants", type=int, metavar="N", help="default: about 40, in whole cycles")
    add("--seed", type=int, help="decides their choices (default: 0)")
    add("--slip", type=float, help="their chance of each kind of error (default: 0.05)")
    add("--recall", type=float, help="their chance of taking in a fact (default: 0.8)")
    add = parser.add_argument_group("report").add_argument
    add("--logs", type=Path, metavar="DIR", help="where logs of version 1 are, if elsewhere")


def run(args: argparse.Namespace) -> None:
    from xar_ros.study.design import Study

    job, words = "serve", args.words
    if words[0] in _OPTIONS:
        job, *words = words
    if len(words) != 1 + (job == "erase"):
        raise XarError(f"usage: {_USAGE}")
    for other, names in _OPTIONS.items():
        if other != job and (given := [n for n in names if getattr(args, n) is not None]):
            command = "xar study FILE" if other == "serve" else f"xar study {other}"
            raise XarError(f"--{given[0]} goes with `{command}`")
    path = Path(words[0]).expanduser()
    jobs = {"serve": _serve, "pilot": _pilot, "report": _report, "erase": _erase}
    jobs[job](Study.read(path), path, args)


def _atlas(study: Study) -> Atlas:
    with progress_bar() as progress:
        return study.atlas(progress)


def _serve(study: Study, path: Path, args: argparse.Namespace) -> None:
    from xar_ros.checks import number
    from xar_ros.io.document import naming
    from xar_ros.study.links import public_address
    from xar_ros.study.online import serving
    from xar_ros.study.records import Records, results_folder

    port = int(number(8080 if args.port is None else args.port, "the port", high=65535))
    url = public_address(args.url) if args.url else ""
    with (
        Records.open(results_folder(path)) as records,
        naming(path),
        serving(study, _atlas(study), records, args.host or "127.0.0.1", port, url) as greeting,
    ):
        print(f"{greeting}\nPress Ctrl-C to end.", flush=True)
        wait_for_signal()


def _pilot(study: Study, path: Path, args: argparse.Namespace) -> None:
    from xar_ros.checks import number, whole_number
    from xar_ros.io.document import naming
    from xar_ros.study.design import MOST_PARTICIPANTS
    from xar_ros.study.pilot import pilot_folder, run_pilot
    from xar_ros.study.records import Records
    from xar_ros.study.report import write_report

    if args.participants is not None:
        number(args.participants, "--participants", 2, MOST_PARTICIPANTS)
    chances = {name: getattr(args, name) for name in ("slip", "recall")}
    chances = {n: number(p, f"--{n}", high=1) for n, p in chances.items() if p is not None}
    seed = whole_number(args.seed or 0, "--seed")
    with naming(path):
        atlas = _atlas(study)
    with Records.open(pilot_folder(path)) as records:
        with naming(path), progress_bar() as progress:
            run_pilot(
                study, atlas, records, args.participants, seed=seed, progress=progress, **chances
            )
        _show(write_report(study, records))


def _report(study: Study, path: Path, args: argparse.Namespace) -> None:
    from xar_ros.dialogue.log import logs_in
    from xar_ros.io.document import naming
    from xar_ros.study import consistency
    from xar_ros.study.migration import take_in_files
    from xar_ros.study.records import Records, results_folder
    from xar_ros.study.report import write_report

    with Records.snapshot(results_folder(path)) as records:
        with naming(path):
            take_in_files(records, study, logs_in([args.logs] if args.logs else []))
            consistency.check_file(records, study)
        if not (records.participants() or records.setting("withdrawn")):
            raise XarError(f"nobody has taken part yet; `xar study pilot {path}` simulates it")
        _show(write_report(study, records))


def _show(report: Path) -> None:
    print(report.read_text("utf-8").partition("## Plots")[0], end="")
    print(f"The report, with its plots and CSV files, is {report}")


def _erase(study: Study, path: Path, args: argparse.Namespace) -> None:
    from xar_ros.checks import known_name
    from xar_ros.study.migration import take_in_files
    from xar_ros.study.records import Records, results_folder
    from xar_ros.study.withdrawal import erase

    with Records.open(results_folder(path)) as records, records.transaction():
        take_in_files(records, study)
        people = {person.name: person for person in records.participants()}
        name = known_name(args.words[-1], people, "participant")
        erase(records, people[name])
    print(f"erased {name}")
