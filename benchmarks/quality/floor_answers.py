"""How good the answers on floors are.

An oracle judges the facts, and simulated visitors the guesses; neither shares the product's code.
Without files, it measures the example clinic and two generated floors of 60 doors.
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from floor_oracle import Oracle, faults
from generated_floors import grid_floor, office_floor
from tabulate import tabulate
from visitors import LENIENT, STRICT, Visitor, calibration, draw_visitor, summarise, visit

from xar_ros import Atlas, Dialogue
from xar_ros.resources import resource_path

TOLERANCE = 0.6
"""Metres by which `extra` may differ from the oracle's: a place's reach may end a cell apart."""


def sweep(path: Path, goals: int, cell: float | None) -> list[object]:
    """Ask about every passage and place on the way to each goal, and count the faultless answers.

    In turn, a question is the first, follows the one before it, or follows a yes.
    """
    atlas, oracle, asked, right = Atlas.learn(path), Oracle(path, cell), 0, 0
    for goal in list(oracle.places)[:goals]:
        for name in atlas.model.place_names:
            if asked % 3 != 1 or name == atlas.model.place_names[0]:
                dialogue = Dialogue(atlas, goal=goal)
                dialogue.share()
            if asked % 3 == 2:
                dialogue.accept()
            dialogue.query_via(name)
            said = dialogue.explain()
            found = faults(oracle, dialogue.robot, dialogue.start, goal, name, said, TOLERANCE)
            asked, right = asked + 1, right + (not found)
            if found:
                print(f"{path.stem}, to {goal}, {name}: {said} {found}", file=sys.stderr)
    return [path.stem, asked, right, f"{right / asked:.2%}"]


def draw_visitors(oracle: Oracle, count: int, seed: int) -> Iterator[Visitor]:
    """Half have nothing wrong. The rest have one, two or three mistakes, every other one hidden."""
    for number in range(count):
        mistakes = 0 if number % 2 else 1 + number // 2 % 3
        with suppress(LookupError):  # a small floor may not allow so many
            hidden = number // 6 % 2 == 1
            yield draw_visitor(oracle, seed * 1_000_000 + number, mistakes, hidden)


def converse(paths: list[Path], count: int, seed: int) -> None:
    rows, everyone = [], []
    for path in paths:
        atlas = Atlas.learn(path)
        visitors = list(draw_visitors(Oracle(path), count, seed))
        for name, protocol in (("free", LENIENT), ("three turns", STRICT)):
            visits = [
                visit(Dialogue(atlas, start=one.start, goal=one.goal), one, protocol)
                for one in visitors
            ]
            rows.append({"floor": path.stem, "visit": name} | summarise(visits))
            everyone += visits if protocol is LENIENT else []
    print(tabulate(rows, "keys", "github", floatfmt=".3f"), end="\n\n")
    headers = ["confidence from", "answers", "stated", "right"]
    print(tabulate(calibration(everyone), headers, "github", floatfmt=".2f"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("buildings", nargs="*", type=Path, help="building files")
    parser.add_argument("--goals", type=int, default=7, help="how many places are swept as goals")
    parser.add_argument("--visitors", type=int, default=300, help="per floor")
    parser.add_argument("--oracle-cell", type=float, help="metres, for a map with tight gaps")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        paths = args.buildings or [
            resource_path("clinic.yaml"),
            *(
                write(Path(tempfile.mkdtemp(dir=scratch)), 60, seed=args.seed)
                for write in (grid_floor, office_floor)
            ),
        ]
        if args.goals:
            rows = [sweep(path, args.goals, args.oracle_cell) for path in paths]
            print(tabulate(rows, ["floor", "questions", "faultless", ""], "github"), end="\n\n")
        if args.visitors:
            converse(paths, args.visitors, args.seed)


if __name__ == "__main__":
    main()
