"""What memory saves simulated visitors who come back, and what it costs when it is stale.

Each visitor has a first visit. Then a passage that bears on their next trip opens or closes, and
they come again, once with memory and once without. Without files, it measures the example clinic.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from floor_oracle import Oracle
from tabulate import tabulate
from visitors import Visit, Visitor, draw_mistakes, visit

from benchmarks.quality.floor_answers import draw_visitors
from xar_ros import Atlas, Dialogue
from xar_ros.dialogue.common_mistakes import common_mistakes, finding_of, stranger_memory
from xar_ros.resources import resource_path

SHARED = 0.6
"""The share of strangers who have the site's common mistake."""


def returns(first: Visitor, other: Visitor, left: set[str]) -> Iterator[tuple[str, Visitor, dict]]:
    """Yield each way of coming back: its name, the visitor and the robot's world.

    Args:
        first: the visitor as they first came.
        other: someone else, who lends a second trip and unrelated mistakes.
        left: what the first visitor still had wrong when they left.
    """
    oracle, closed, chance = first.oracle, first.truly_closed, random.Random(first.seed)

    def changed(trip: Visitor) -> tuple[set[str], dict[str, str]]:
        spot = tuple(trip.start.values())
        flipped = set(draw_mistakes(oracle, spot, trip.goal, closed, 1, chance) or ())
        return flipped, {name: "open" if name in closed else "closed" for name in flipped}

    def again(trip: Visitor, wrong: set[str], world: dict[str, str]) -> tuple[Visitor, dict]:
        spot = tuple(trip.start.values())
        return Visitor(oracle, spot, trip.goal, sorted(wrong), first.seed, world), world

    (flipped, world), (elsewhere, other_world) = changed(first), changed(other)
    yield "same trip, no change", *again(first, left, {})
    yield "same trip, one change", *again(first, left ^ flipped, world)
    yield "another trip, one change", *again(other, left ^ elsewhere, other_world)
    yield "stale: forgot all, knows the change", *again(first, set(first.mistakes) - flipped, world)
    yield "stale: wholly other mistakes", *again(other, set(other.mistakes), {})


def come(
    atlas: Atlas, visitor: Visitor, world: dict, memory: dict | None
) -> tuple[Visit, Dialogue]:
    dialogue = Dialogue(atlas, world, visitor.start, visitor.goal, memory=memory)
    return visit(dialogue, visitor), dialogue


def returning(atlas: Atlas, visitors: list[Visitor], pairs: dict[str, list]) -> None:
    for first, other in zip(visitors, [*visitors[1:], visitors[0]], strict=True):
        record, dialogue = come(atlas, first, {}, None)
        for name, visitor, world in returns(first, other, set(record.left)):
            both = [come(atlas, visitor, world, memory)[0] for memory in (None, dialogue.memory())]
            pairs.setdefault(name, []).append(both)


def strangers(atlas: Atlas, visitors: list[Visitor], pairs: dict[str, list]) -> None:
    """All make one trip, and many share a mistake. The first half's dialogues serve the rest."""
    model, chance = next(one for one in visitors if one.mistakes), random.Random(visitors[0].seed)
    spot, common = tuple(model.start.values()), sorted(model.mistakes)[:1]
    crowd = [
        Visitor(model.oracle, spot, model.goal, common * (chance.random() < SHARED), one.seed)
        for one in visitors
    ]
    half = len(crowd) // 2
    found = common_mistakes(finding_of(come(atlas, one, {}, None)[1]) for one in crowd[:half])
    for one in crowd[half:]:
        both = [come(atlas, one, {}, memory)[0] for memory in (None, stranger_memory(found))]
        pairs.setdefault("strangers, with the site's prior", []).append(both)


def row(name: str, pairs: list[list[Visit]]) -> list[object]:
    def both(measure: str, form: str) -> str:
        means = np.mean([[getattr(one, measure) for one in pair] for pair in pairs], axis=0)
        return " / ".join(format(mean, form) for mean in means)

    wrongly = [sum(pair[i].accused and not pair[i].mistakes for pair in pairs) for i in (0, 1)]
    counts = both("follow_ups", ".3f"), both("questions", ".2f"), both("best_after", ".1%")
    return [name, len(pairs), *counts, "{} / {}".format(*wrongly)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("buildings", nargs="*", type=Path, help="building files")
    parser.add_argument("--visitors", type=int, default=60, help="per floor")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    pairs: dict[str, list] = {}
    for path in args.buildings or [resource_path("clinic.yaml")]:
        atlas = Atlas.learn(path)
        visitors = list(draw_visitors(Oracle(path), args.visitors, args.seed))
        returning(atlas, visitors, pairs)
        strangers(atlas, visitors, pairs)
    print("Each figure is without memory / with it.")
    headers = ["", "visits", "follow-ups", "questions", "convinced", "wrongly accused"]
    print(tabulate([row(*each) for each in pairs.items()], headers, "github"))


if __name__ == "__main__":
    main()
