"""Explain what a person's answers show them to have wrong, or what a robot did in a bag.

A bag recorded from Nav2 gives a timeline of the robot's trips, or the answer to --why or --why-not.

The file of --queries is a CSV with one answer a row. Its columns are any of:
  action     "here, do this", with the state's variables or a `step` of the robot's plan (from 0)
  via        "why not this way?": a passage, a place or a point such as "3.5 12"
  observed   an action that the person took themselves, with the state's variables
  believed   the value that the person thought a `feature` had, as in a reply to a follow-up
  weight     how much an action or a via counts (default: 1)
"""

from __future__ import annotations

import argparse
import json
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xar_ros.cli import _bag, _options
from xar_ros.errors import XarError

if TYPE_CHECKING:
    from xar_ros.dialogue import Dialogue


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    pairs: dict[str, Any] = {"action": "append", "metavar": "NAME=VALUE,..."}
    add("world", help=f"a bag, {_options.WORLDS}")
    add("--json", action="store_true", help="print the result as JSON")

    add = (group := parser.add_argument_group("for a world")).add_argument
    add("--queries", type=Path, metavar="FILE", help="a CSV file of the person's answers")
    add("--what-if", **pairs, help="explain instead how the route would change with these values")
    add("--person", type=Path, metavar="FILE", help="how people answer, as `xar fit` writes it")
    add("--robot", **pairs, help="changes to the robot's world, as in 'north door=open'")
    add("--start", **pairs, help="the robot's state (default: the world's own start)")
    _options.add_goal(group)
    add("--method", help=f"{_options.METHODS} (default: bayes)")
    _options.add_seed(group, "ties between worlds")
    add(
        "--closeness",
        type=float,
        default=1.0,
        metavar="C",
        help="how strongly to favour worlds like the robot's; 0 is not at all (default: 1)",
    )
    add("--style", default="contrast", help="contrast (default), or words: the paper's one phrase")
    add("--top", type=int, default=5, metavar="N", help="how many worlds to list (default: 5)")
    _bag.add_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if _bag.is_meant(args):
        _bag.run(args)
        return

    from xar_ros.atlas import Atlas
    from xar_ros.checks import whole_number
    from xar_ros.dialogue import Dialogue
    from xar_ros.dialogue.queries import answer_from_file, parse_place
    from xar_ros.estimation import DEFAULT_METHOD

    top = whole_number(args.top, "--top", low=1)
    atlas = Atlas.cached(args.world)
    dialogue = Dialogue(
        atlas,
        args.robot
        and atlas.model.whole_world(_pairs(args.robot, "--robot"), atlas.model.default_world),
        args.start and _pairs(args.start, "--start"),
        args.goal and parse_place(args.goal),
        method=args.method or DEFAULT_METHOD,
        seed=args.seed,
        closeness=args.closeness,
        person=args.person,
        style=args.style,
    )
    plan = answer_from_file(dialogue, args.queries) if args.queries else dialogue.share()
    if args.what_if:
        explanation = dialogue.what_if(_pairs(args.what_if, "--what-if")).as_json()
    else:
        explanation = dialogue.explain().as_json()
    report = {
        "robot_world": dialogue.robot,
        "start": dialogue.start,
        "plan": [{"state": state, "action": action} for state, action in plan.steps],
        "method": dialogue.options.stored()["method"],
        "probabilistic": dialogue.probabilistic,
        "estimate": [asdict(candidate) for candidate in dialogue.estimate()[:top]],
        "estimated_world": dialogue.belief.believed(),
        "explanation": explanation.pop("text"),
        **explanation,
    }
    print(json.dumps(report) if args.json else _text(report, dialogue))


def _pairs(arguments: list[str], option: str) -> dict[str, Any]:
    from xar_ros.io.tabular import number_or_text

    pairs = {}
    for pair in ",".join(arguments).split(","):
        name, equals, value = map(str.strip, pair.partition("="))
        if not equals or name in pairs:
            raise XarError(f"{option} takes NAME=VALUE pairs, each name once; got {pair!r}")
        pairs[name] = number_or_text(value)
    return pairs


def _text(report: dict[str, Any], dialogue: Dialogue) -> str:
    from tabulate import tabulate

    row, robot = dialogue.atlas.model.wording.row, report["robot_world"]
    runs = []
    for action, group in groupby(enumerate(report["plan"]), lambda step: step[1]["action"]):
        (first, step), *rest = group
        runs.append([f"{first}-{rest[-1][0]}" if rest else str(first), action, row(step["state"])])
    worlds = []
    for candidate in report["estimate"]:
        unlike = {name: value for name, value in candidate["world"].items() if value != robot[name]}
        worlds.append([f"{candidate['score']:.3f}", row(unlike) or "(the same world)"])
    score = "probability" if report["probabilistic"] else "score"
    parts = (
        f"The robot's world: {row(robot)}",
        tabulate(runs, ["step", "action", "from"], disable_numparse=True),
        f"The person's world, by {report['method']}:",
        tabulate(worlds, [score, "where it differs from the robot's"], disable_numparse=True),
        report["explanation"],
    )
    return "\n\n".join(parts)
