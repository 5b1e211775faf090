"""Does the observer name the cause that was staged for real Nav2, live and from the run's bag?

It needs nav2_bringup and nav2_loopback_sim on the ament path. A run is right if every question that
calls for the cause gets it, and if its events point at it. A cause is invented if any answer or
event names one that was not staged.
"""

import argparse
import json
import re
import sys
import tempfile
from contextlib import closing, redirect_stdout
from pathlib import Path

import shapely
from nav2_setup import Setup, require_nav2, share
from tabulate import tabulate

from ros_fixtures import Graph
from xar_ros import XarError
from xar_ros.observation import Bag, why, why_not
from xar_ros.observation.bag import Playback
from xar_ros.resources import resource_path

KINDS = (
    "blocked corridor",
    "keepout zone",
    "speed zone",
    "narrow door",
    "no path",
    "nothing wrong",
)
CAUSES = {
    "obstacle": "something that is not on my map|what was blocking",
    "keepout": "keepout zone",
    "speed": "speed zone|been given a speed limit",
    "narrow": "too narrow",
    "no path": "no way to|cannot get to",
    "map": "my map has changed",
}
WORDS = CAUSES | {"arrived": "I have arrived"}
NEAR = 0.5
"""Metres by which an event's point may miss what was staged."""
SETUPS = (
    {"controller": "rpp"},
    {"controller": "mppi", "localization": "amcl"},
    {"controller": "rpp", "localization": "amcl", "sim_time": True},
)
"""Each map gets the next of these."""


def record(maps: list[Path], count: int, seed: int, folder: Path) -> None:
    """Make the runs, shared out among the maps, and leave their bags in a folder."""
    from benchmarks.quality._staged_runs import Runs

    filters = {kind: f"{kind}_info" for kind in ("keepout", "speed")}
    for index, map_file in enumerate(maps):
        setup = Setup(**SETUPS[index % len(SETUPS)], filters=filters)
        with tempfile.TemporaryDirectory() as logs, closing(Graph(Path(logs))) as ros:
            runs = Runs(ros, map_file.resolve(), setup, [seed, index])
            for number in range(count * index // len(maps), count * (index + 1) // len(maps)):
                kind, bag = KINDS[number % len(KINDS)], folder / f"{number:02}-{map_file.stem}"
                assert any(runs.run(kind, bag) for _ in range(3)), f"cannot stage: {kind}"
                print(f"run {number + 1} of {count}", flush=True)


def replayed(bag: Path, run: dict) -> tuple[list[str], list[str], list]:
    """Return a bag's answers at the times of the live ones, its events, and their points."""
    answers = []
    with closing(Playback(Bag(bag))) as playback:
        for asked in run["asked"]:
            observer, question = playback.seek(asked["time"]), asked["question"]
            try:
                said = (why if isinstance(question, str) else why_not)(observer, question).text
            except XarError as error:
                said = str(error)
            answers.append(said)
    points = [event.cause.point for event in observer.events if event.cause]
    return answers, [event.text for event in observer.events], points


def judge(run: dict, answers: list[str], events: list[str], points: list) -> tuple[bool, bool]:
    """Say whether the cause was named rightly, and whether one was invented."""

    def named(text: str) -> set[str]:
        return {name for name, words in WORDS.items() if re.search(words, text, re.IGNORECASE)}

    true = {run["cause"], run["kind"], "arrived"}
    right, invented = True, any(named(text) - true for text in events)
    for asked, answer in zip(run["asked"], answers, strict=True):
        right &= set(asked["needed"]) <= named(answer)
        invented |= bool(named(answer) - (true if asked["allowed"] else set()))
    if run["shape"]:
        right &= all(
            shapely.distance(shapely.from_wkt(run["shape"]), shapely.Point(p)) <= NEAR
            for p in points
        )
    return right, invented


def report(folder: Path, *, verbose: bool) -> None:
    """Print the table, and what was said in each run that went wrong."""
    counts = {kind: [0] * 5 for kind in (*KINDS, "all")}
    for file in sorted(folder.glob("*/run.json")):
        run = json.loads(file.read_text())
        live = [asked["answer"] for asked in run["asked"]], [text for _, text in run["events"]], []
        row = [1]
        for source, said in (("live", live), ("bag", replayed(file.parent, run))):
            right, invented = judge(run, *said)
            row += [right, invented]
            if invented or not right or (verbose and source == "bag"):
                print(f"\n{file.parent.name}, {run['kind']} {run['variant']}, {source}:", end=" ")
                print("right" if right else "WRONG", "INVENTED" * invented, said[2])
                questions = [asked["question"] for asked in run["asked"]]
                for question, text in [*zip(questions, said[0], strict=True), *enumerate(said[1])]:
                    print(f"  {'there' if isinstance(question, list) else question}: {text}")
        for kind in (run["kind"], "all"):
            counts[kind] = [a + b for a, b in zip(counts[kind], row, strict=True)]
    heads = ["Staged", "Runs", "Right, live", "Invented", "Right, from the bag", "Invented"]
    print(tabulate([[kind, *row] for kind, row in counts.items()], heads, tablefmt="github"))
    print(f"Drawn again, as Nav2 did not do its part: {len(list(folder.glob('unstaged-*')))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--maps", nargs="+", type=Path, help="default: the clinic and the depot")
    parser.add_argument("--runs", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--bags", type=Path, help="keep them here; if it exists, only judge again")
    parser.add_argument("--verbose", action="store_true", help="print all that the bags answer")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.bags or Path(scratch, "bags")
        if not folder.exists():
            require_nav2()
            folder.mkdir(parents=True)
            usual = [resource_path("clinic_map.yaml"), share("nav2_bringup") / "maps/depot.yaml"]
            with redirect_stdout(sys.stderr):
                record(options.maps or usual, options.runs, options.seed, folder)
        report(folder, verbose=options.verbose)


if __name__ == "__main__":
    main()
