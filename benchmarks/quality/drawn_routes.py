"""How often a shaky line gets the way that it means, and the changes that make that the best.

A simulated person is wrong about up to three things on the robot's way, and draws the route that is
then the best, with a wandering hand. Without files, it measures the clinic, a generated floor and a
generated site of lanes.
"""

import argparse
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from generated_floors import office_floor
from generated_lanes import nav_graph
from scipy.ndimage import gaussian_filter1d
from tabulate import tabulate

from benchmarks.timing import cpu_seconds
from xar_ros import Atlas, Dialogue
from xar_ros.aliases import Floats, Point, Row
from xar_ros.policies import Way
from xar_ros.resources import resource_path
from xar_ros.worlds.building.polylines import resampled
from xar_ros.worlds.lanes import Lanes

WANDER = 0.4
"""The standard deviation of the hand, in metres along each axis. It drifts over about 2 m."""
AS_GOOD = 1.005
"""A closed passage adds a little to the cost of the cells beside it."""


class Trial(NamedTuple):
    """Whether one line's changes give its way, are no more than the mistakes, and are proven."""

    is_right: bool
    is_fewest: bool
    is_proven: bool
    seconds: float


def mistaken_world(dialogue: Dialogue, start: int, rng: np.random.Generator) -> tuple[Row, Way]:
    """Return a world that has some things on the best route barred, and its best route."""
    model, planner, world = dialogue.atlas.model, dialogue.atlas.path_planner, dialogue.robot
    way = planner.plan(world, start)
    for _ in range(rng.integers(1, 4)):
        for name in rng.permutation(model.features_on(way.route.states, way.route.actions))[:1]:
            other = world | {str(name): model.features.values[name][1]}
            if (detour := planner.plan(other, start)).exists:
                world, way = other, detour
    return world, way


def shaky(path: Floats, levels: list[str], rng: np.random.Generator) -> Iterator[Point]:
    for level, numbers in groupby(range(len(path)), key=levels.__getitem__):
        line = resampled(path[list(numbers)], 0.5)
        drift = gaussian_filter1d(rng.normal(size=(len(line) + 40, 2)), 4, axis=0)
        yield from ((x, y, level) for x, y in line + WANDER * drift[20:-20] / drift.std())


def trials(atlas: Atlas, trips: int, seed: int) -> list[Trial]:
    model, rng, rows = atlas.model, np.random.default_rng(seed), []
    on_lanes = isinstance(model, Lanes)
    ends = np.flatnonzero(model.layout.is_own) if on_lanes else len(model.states)
    usable = model.world(model.default_world)
    while len(rows) < trips:
        start, goal = rng.choice(ends, 2, replace=False).tolist()
        if not usable.has(np.array([start, goal])).all():
            continue
        place = model.states[goal]["at"] if on_lanes else tuple(model.points[goal])
        dialogue = Dialogue(atlas, start=model.states[start], goal=place)
        if not dialogue.share().way.exists:
            continue
        world, meant = mistaken_world(dialogue, start, rng)
        visited = meant.route.visited(dialogue.atlas.model.world(world), start)
        levels = [model.layout.supposed.vertices[v].level if on_lanes else "" for v in visited]
        line = list(shaky(model.points[visited], levels, rng))
        seconds = cpu_seconds(partial(dialogue.query_route, line), dialogue.explain)
        said = dialogue.explain()
        planner, changed = dialogue.atlas.path_planner, dialogue.robot | (said.changes or {})
        theirs, best = planner.measure(changed, start, meant.route), planner.plan(changed, start)
        is_open = (meant.route.reached(planner.model.world(changed)) >= 0).all()
        mistakes = sum(world[name] != value for name, value in dialogue.robot.items())
        is_right = said.changes is not None and is_open and theirs.cost <= best.cost * AS_GOOD
        is_fewest = is_right and len(said.changes) <= mistakes
        rows.append(Trial(is_right, is_fewest, said.proven, seconds))
    return rows


def measure(atlas: Atlas, trips: int, seed: int) -> dict[str, object]:
    right, few, proven, _ = np.transpose(trials(atlas, trips, seed))
    return {
        "lines": trips,
        "changes give their way": int(right.sum()),
        "and are no more than their mistakes": int(few.sum()),
        "proven": int(proven.sum()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="building files or lane graphs")
    parser.add_argument("--lines", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sources = {file.name: file for file in args.files} or {
            "clinic": resource_path("clinic.yaml"),
            "floor of 200 doors": office_floor(Path(folder), 200),
            "two levels of 10,000 lanes": nav_graph(Path(folder, "site.yaml"), side=38),
        }
        rows = [
            {"world": name, **measure(Atlas.learn(source), args.lines, args.seed)}
            for name, source in sources.items()
        ]
    print(tabulate(rows, "keys"))


if __name__ == "__main__":
    main()
