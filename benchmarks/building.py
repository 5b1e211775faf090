"""Time, memory and explanations on a building, and how they grow with cells and passages.

Without a file, it measures a generated floor of about 12,000 cells and 30 doors, the same floor
at ten times the cells, and with 100 doors. Each size runs in a process of its own.
"""

import argparse
import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image
from ruamel.yaml import YAML
from scipy.sparse.csgraph import dijkstra
from tabulate import tabulate

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.aliases import Row
from xar_ros.dialogue import SimulatedUser
from xar_ros.worlds.steps import step_graph

PIXELS_PER_METRE = 20
GOALS = 5


def write_floor(folder: Path, columns: int, rows: int, doors: int, cell_size: float) -> Path:
    """Write 40 m by 20 m of rooms with a doorway in every wall; some have a door, a fifth shut."""
    rng = np.random.default_rng(0)
    size = np.array([40 / columns, 20 / rows])
    image = np.zeros((20 * PIXELS_PER_METRE, 40 * PIXELS_PER_METRE), np.uint8)

    def clear(low: np.ndarray, high: np.ndarray) -> list[list[float]]:
        (left, bottom), (right, top) = pixels = np.rint(np.array([low, high]) * PIXELS_PER_METRE)
        image[int(bottom) : int(top), int(left) : int(right)] = 254
        return (pixels / PIXELS_PER_METRE).tolist()

    places, doorways = {}, []
    for room in np.ndindex(columns, rows):
        low, high = room * size, np.add(room, 1) * size
        clear(low + 0.05, high - 0.05)
        places[f"room {len(places) + 1}"] = ((low + high) / 2).tolist()
        for axis in np.flatnonzero(room):
            centre = np.where(np.arange(2) == axis, low, rng.uniform(low + 1, high - 1))
            half = np.where(np.arange(2) == axis, 0.05, 0.5)
            doorways.append(clear(centre - half, centre + half))
    passages = {
        f"door {number + 1}": {"area": doorways[doorway], "open": number % 5 > 0}
        for number, doorway in enumerate(rng.permutation(len(doorways))[:doors])
    }
    name = f"floor-{doors}-{cell_size}"
    Image.fromarray(image[::-1]).save(folder / f"{name}.png")
    grid = {"image": f"{name}.png", "resolution": 1 / PIXELS_PER_METRE, "origin": [0, 0, 0]}
    YAML().dump(grid | {"occupied_thresh": 0.65, "free_thresh": 0.2}, folder / f"{name}-map.yaml")
    building = {"map": f"{name}-map.yaml", "cell_size": cell_size, "robot_radius": 0.15}
    ends = {"start": "room 1", "goal": f"room {len(places)}"}
    YAML().dump(building | ends | {"places": places, "passages": passages}, folder / f"{name}.yaml")
    return folder / f"{name}.yaml"


def seconds(work: Callable[[], object]) -> float:
    begin = time.perf_counter()
    work()
    return time.perf_counter() - begin


def milliseconds(times: list[float]) -> str:
    return " / ".join(f"{1000 * t:.0f}" for t in np.percentile(times, [50, 95, 100])) + " ms"


def draw_user(atlas: Atlas, mistakes: int, rng: np.random.Generator) -> tuple[Row, Row, set[str]]:
    """Draw a start, and a world in which the robot's plan is optimal only once all are mended."""
    family = atlas.family
    robot = atlas.worlds[0]
    for _ in range(20_000):
        start = int(rng.integers(len(family.states)))
        try:
            route = atlas.route(0, start)
        except XarError:
            continue
        worlds = family.all_worlds[:, None]
        objects = atlas.planner.opposes(worlds, route.states, route.actions).any(axis=1)
        objects |= ~atlas.planner.endorses(family.all_worlds, start).any(axis=1)
        wrong = family.differing(0)
        matters = wrong[objects & (wrong.sum(axis=1) == 1)].any(axis=0)
        can_go = atlas.planner.endorses(family.all_worlds, start).any(axis=1)
        eligible = objects & can_go & (wrong.sum(axis=1) == mistakes) & (wrong <= matters).all(1)
        if eligible.any():
            world = atlas.worlds[int(rng.choice(np.flatnonzero(eligible)))]
            return family.states[start], world, {n for n in world if world[n] != robot[n]}
    raise SystemExit(f"no {mistakes} mistakes affect a route to {family.goal}")


def converse(atlas: Atlas, trials: int, seed: int) -> dict[str, str]:
    """Hold dialogues from random starts to some of the places, half of them with two mistakes."""
    rng = np.random.default_rng(seed)
    goals = [atlas.family.goal, *rng.permutation(list(atlas.family.places)).tolist()]
    goals = list(dict.fromkeys(goals))[:GOALS]
    right, queries, answers, times = ({True: [], False: []} for _ in range(4))
    for trial in range(trials):
        towards = atlas.toward(goals[trial * len(goals) // trials])
        start, world, wrong = draw_user(towards, 1 + trial % 2, rng)
        for places in (True, False):
            user = SimulatedUser(towards, world, seed + trial, places=places)
            dialogue, objections = Dialogue(towards, start=start, seed=seed + trial), 0
            while not dialogue.finished or not dialogue.answers:
                objection = user.objection((plan := dialogue.share()).route)
                if objection is None:
                    hear = dialogue.accept
                elif objection.via is not None and plan.start == dialogue.start:
                    hear = partial(dialogue.query_via, objection.via)
                else:
                    hear = partial(dialogue.query, objection.step, objection.action)
                times[places].append(seconds(hear) + seconds(dialogue.explain))
                objections += objection is not None
                if len(dialogue.answers) == 20:
                    break
            right[places].append({name for name, *_ in dialogue.explain().differences} == wrong)
            queries[places].append(objections)
            answers[places].append(len(dialogue.answers))
    figures = {"answer and explanation (median / 95% / worst)": milliseconds(times[True] + times[False])}
    for places, user_kind in ((True, "names places"), (False, "corrects steps")):
        figures[f"user {user_kind}: right explanation"] = f"{np.mean(right[places]):.1%}"
        figures[f"user {user_kind}: queries (all answers)"] = (
            f"{np.mean(queries[places]):.2f} ({np.mean(answers[places]):.2f})"
        )
    return figures


def measure(path: Path, trials: int, seed: int) -> dict[str, str]:
    begin = time.perf_counter()
    atlas = Atlas.learn(path, seed=seed)
    dialogue = Dialogue(atlas)
    plan = dialogue.share()
    atlas.planner.solve(atlas.family.all_worlds)
    ready, family = time.perf_counter() - begin, atlas.family
    steps = step_graph(family.successors(0, family.all_states)[None], family.costs(0, 0))
    one_pass = min(seconds(lambda: dijkstra(steps, indices=family.default_start)) for _ in range(9))
    figures = {
        "cells": f"{len(family.states):,}",
        "passages (candidates)": f"{len(family.areas)} ({len(family.worlds):,})",
        "baseline: one SciPy shortest-path pass per candidate": f"{one_pass * len(family.worlds):.1f} s",
        "file to ready": f"{ready:.1f} s",
        "peak memory when ready": f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB",
    }
    figures |= converse(atlas, trials, seed)

    rng, times = np.random.default_rng(seed), []
    for _ in range(20):
        ask = partial(dialogue.query, rng.integers(len(plan.route)), str(rng.choice(family.actions)))
        times.append(seconds(ask) + seconds(dialogue.explain))
    figures["20 random queries in a row (median / 95% / worst)"] = milliseconds(times)
    figures["candidates that they add"] = str(len(dialogue.atlas.worlds) - len(atlas.worlds))

    dialogue = Dialogue(atlas)
    door = next((name for name, value in dialogue.robot.items() if value == "closed"), None)
    for name, change in (
        ("set_world", partial(dialogue.set_world, {door: "open"} if door else {})),
        ("set_goal", partial(dialogue.set_goal, tuple(plan.steps[len(plan.steps) // 2][0].values()))),
    ):
        taken = seconds(change) + seconds(dialogue.share)
        taken += seconds(lambda: dialogue.atlas.planner.solve(dialogue.atlas.family.all_worlds))
        figures[f"`{name}` to ready"] = f"{taken:.1f} s"
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("buildings", nargs="*", type=Path, help="building files")
    parser.add_argument("--trials", type=int, default=200, help="dialogues; a tenth when grown")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        floor = partial(write_floor, Path(folder))
        runs = {path.stem: (path, args.trials) for path in args.buildings} or {
            "generated floor": (floor(7, 3, 30, 0.25), args.trials),
            "ten times the cells": (floor(7, 3, 30, 0.075), max(args.trials // 10, 2)),
            "100 passages": (floor(12, 5, 100, 0.25), max(args.trials // 10, 2)),
        }
        columns = []
        for path, trials in runs.values():
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                columns.append(process.submit(measure, path, trials, args.seed).result())
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    print(tabulate(rows, ["", *runs], "github", disable_numparse=True))


if __name__ == "__main__":
    main()
