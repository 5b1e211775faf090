"""Fit the model of a person to the logs of a study.

Use the result as `Dialogue(person=FILE)`, `xar explain --person FILE` or the parameter `person` of
the node user_model. The fit is best where each log says which world its person was given.
"""

import argparse
from pathlib import Path

from xar_ros.cli import _options
from xar_ros.errors import XarError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _options.add_logs(parser)
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="also write the result to this .yaml file"
    )


def run(args: argparse.Namespace) -> None:
    from xar_ros.dialogue.replay import assigned_world
    from xar_ros.estimation import DEFAULT_METHOD, Person
    from xar_ros.estimation.fitting import Testimony, fit_person
    from xar_ros.estimation.person import checked_person
    from xar_ros.io.files import write_atomically
    from xar_ros.study.sources import Sources

    checked_person(args.person)
    if args.output and args.output.suffix.lower() not in (".yaml", ".yml"):
        raise XarError(f"-o takes a .yaml file; got {args.output}")
    if args.output and args.output.exists():
        try:
            Person.read(args.output)
        except XarError as error:
            raise XarError(f"{args.output} is not an earlier fit; choose another file") from error
    replayed = Sources.among(args.logs, method=DEFAULT_METHOD).replayed(
        lambda _, dialogue, events: (dialogue, assigned_world(dialogue, events))
    )
    replayed = [(dialogue, world) for dialogue, world in replayed if dialogue.answer_count]
    testimonies = [
        Testimony(dialogue.belief.setting, answers, world)
        for dialogue, world in replayed
        for answers in (*(dialogue.archive or ()), dialogue.answers)
        if answers
    ]
    if not testimonies:
        raise XarError("the logs hold no answers")
    fit, usual = fit_person(testimonies), Person()
    answers = sum(dialogue.answer_count for dialogue, _ in replayed)
    lines = [
        f"# Fitted to {answers} answers in {len(replayed)} dialogues.",
        f"# Their log probability is {fit.after:.1f}, against {fit.before:.1f} by the defaults.",
        *(f"{name}: {value:g}  # default {getattr(usual, name):g}" for name, value in fit.person),
    ]
    if args.output:
        write_atomically(args.output, "\n".join([*lines, ""]).encode())
    print(*lines, sep="\n")
