"""Time, memory and explanations on a building, and how they grow with cells and passages.

Without a file, it measures a generated floor of about 12,000 cells and 30 doors, the same floor
at ten times the cells, and with 100 doors. Each size runs in a process of its own, and times
are processor time.
"""

import argparse
import multiprocessing
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import lru_cache, partial
from itertools import product
from pathlib import Path
from resource import RUSAGE_SELF, getrusage

import numpy as np
from PIL import Image
from ruamel.yaml import YAML
from scipy.sparse.csgraph import dijkstra
from tabulate import tabulate

from xar_ros import Atlas, Dialogue
from xar_ros.aliases import Row
from xar_ros.dialogue import SimulatedUser
from xar_ros.explanation import explain
from xar_ros.worlds.steps import step_graph

PIXELS_PER_METRE = 20
GOALS = 5
STARTS, WORLDS = 30, 100
"""How many of each are tried before a kind of person is taken not to exist for a goal."""
KINDS = {
    "one mistake": (1, 1),
    "two mistakes": (2, 2),
    "a tie": (1, 0),
    "one hidden of two": (2, 1),
}
"""How many mistakes a person has, and how many of them affect their route."""
MANNERS = {"places": (True, False), "steps": (False, False), "steps with probe": (False, True)}
"""Whether the person names places, and whether the robot chooses where check plans start."""

Table = list[list[str]]


def write_floor(folder: Path, columns: int, rows: int, doors: int, cell_size: float) -> Path:
    """Write 40 m by 20 m of rooms with a doorway in every wall. Some of these have a door."""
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
            spared = axis == 1 or room[1] == rows // 2  # these keep all rooms connected
            area = clear(centre - half, centre + half)
            doorways.append({"area": area, "open": bool(spared or rng.random() < 0.6)})
    passages = {
        f"door {number + 1}": doorways[doorway]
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
    begin = time.process_time()
    work()
    return time.process_time() - begin


def peak_memory() -> str:
    return f"{getrusage(RUSAGE_SELF).ru_maxrss / 1024:.0f} MB"


def milliseconds(times: list[float]) -> str:
    return " / ".join(f"{1000 * t:.0f}" for t in np.percentile(times, [50, 95, 100])) + " ms"


def draw_user(atlas: Atlas, kind: str, rng: np.random.Generator) -> tuple[Row, Row] | None:
    """Draw a start, and the world of a person who objects to the robot's plan from there.

    A mistake affects their route if mending it changes that route's length. One that does not may
    still make them object: at once (a tie), or after their other mistake is mended (hidden).
    """
    family, planner, (mistakes, affecting) = atlas.family, atlas.planner, KINDS[kind]
    wrong, worlds = family.differing(0), family.all_worlds
    singles = np.flatnonzero(wrong.sum(axis=1) == 1)
    lengths = lru_cache(256)(lambda world: planner.costs_to_go(world)[0].round(6))
    for start in rng.integers(len(family.states), size=STARTS).tolist():
        route, can_go = planner.route(0, start), planner.endorses(worlds, start).any(axis=1)
        objects = planner.opposes(worlds[:, None], route.states, route.actions).any(axis=1)
        eligible = np.flatnonzero(objects & can_go & (wrong.sum(axis=1) == mistakes))
        if (mistakes, affecting) == (2, 1):
            matters_alone = (objects | ~can_go)[singles]
            eligible = eligible[(wrong[eligible] <= matters_alone).all(axis=1)]
        for world in rng.permutation(eligible)[:WORLDS].tolist():
            mended = singles[wrong[world]].tolist() if mistakes == 2 else [0]
            if sum(lengths(w)[start] != lengths(world)[start] for w in mended) == affecting:
                return family.states[start], atlas.worlds[world]
    return None


def converse(
    atlas: Atlas, start: Row, user: SimulatedUser, probe: bool, times: list[float]
) -> list[float]:
    """Hold a dialogue, and return its figures.

    They say whether it ends right, whether right once its alternatives count, and whether it names
    only real mistakes; and then its queries and its answers.
    """
    dialogue, queries = Dialogue(atlas, start=start, probe=probe), 0
    while not (dialogue.answers and dialogue.finished) and len(dialogue.answers) < 20:
        plan = dialogue.share()
        objection = user.objection(plan.route)
        if objection is None:
            hear = dialogue.accept
        elif objection.via is not None and plan.start == dialogue.start:
            hear = partial(dialogue.query_via, objection.via)
        else:
            hear = partial(dialogue.query, objection.step, objection.action)
        times.append(seconds(hear) + seconds(dialogue.explain))
        queries += objection is not None
    situation = replace(dialogue.situation(), fit="all")
    needed, *others = (
        explain(atlas, replace(situation, believed=world)).differences
        for world in (user.world, *(rival.world for rival in situation.rivals))
    )
    said = dialogue.explain().differences
    true = bool(said) and all(user.world[name] == believed for name, believed, _ in said)
    return [said == needed, needed in (said, *others), true, queries, len(dialogue.answers)]


def dialogues(atlas: Atlas, trials: int, seed: int) -> tuple[Table, list[float]]:
    """Let each kind of person object, from random starts and on the way to several places."""
    rng, times = np.random.default_rng(seed), []
    goals = [atlas.family.goal, *rng.permutation(list(atlas.family.places)).tolist()]
    goals = list(dict.fromkeys(goals))[: min(GOALS, 1 + trials // 10)]
    results = {(kind, manner): [] for kind in KINDS for manner in MANNERS}
    for goal, kind in product(goals, KINDS):
        towards = atlas.toward(goal)
        for _ in range(trials // len(goals)):
            if (drawn := draw_user(towards, kind, rng)) is None:
                break
            for manner, (places, probe) in MANNERS.items():
                user = SimulatedUser(towards, drawn[1], int(rng.integers(2**31)), places=places)
                results[kind, manner].append(converse(towards, drawn[0], user, probe, times))
    table = []
    for case, rows in results.items():
        if rows:
            *shares, queries, answers = np.mean(rows, axis=0)
            figures = [*(f"{share:.1%}" for share in shares), f"{queries:.2f}", f"{answers:.2f}"]
            table.append([atlas.family.name, *case, str(len(rows)), *figures])
    return table, times


def measure(path: Path, trials: int, seed: int) -> tuple[dict[str, str], Table]:
    begin = time.process_time()
    atlas = Atlas.learn(path, seed=seed)
    dialogue = Dialogue(atlas)
    plan = dialogue.share()
    ready, family = time.process_time() - begin, atlas.family
    steps = step_graph(family.successors(0, family.all_states)[None], family.costs(0, 0))
    one_pass = min(seconds(lambda: dijkstra(steps, indices=family.default_start)) for _ in range(9))
    figures = {
        "cells": f"{len(family.states):,}",
        "passages (candidates)": f"{len(family.areas)} ({len(family.worlds):,})",
        "baseline: a SciPy Dijkstra pass per candidate": f"{one_pass * len(family.worlds):.1f} s",
        "file to ready": f"{ready:.1f} s",
        "peak memory when ready": peak_memory(),
    }
    table, times = dialogues(atlas, trials, seed)
    figures["answer and explanation (median / 95% / worst)"] = milliseconds(times)

    rng, times = np.random.default_rng(seed), []
    for _ in range(20):
        ask = partial(
            dialogue.query, rng.integers(len(plan.route)), str(rng.choice(family.actions))
        )
        times.append(seconds(ask) + seconds(dialogue.explain))
    figures["20 random queries in a row (median / 95% / worst)"] = milliseconds(times)
    figures["candidates that they add"] = str(len(dialogue.atlas.worlds) - len(atlas.worlds))

    dialogue = Dialogue(atlas)
    door = next((name for name, value in dialogue.robot.items() if value == "closed"), None)
    for name, change in (
        ("set_world", partial(dialogue.set_world, {door: "open"} if door else {})),
        (
            "set_goal",
            partial(dialogue.set_goal, tuple(plan.steps[len(plan.steps) // 2][0].values())),
        ),
    ):
        taken = seconds(change) + seconds(dialogue.share)
        figures[f"`{name}` to ready"] = f"{taken:.1f} s"
    figures["peak memory after it all"] = peak_memory()
    return figures, table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("buildings", nargs="*", type=Path, help="building files")
    parser.add_argument("--trials", type=int, default=100, help="per kind of person")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        floor = partial(write_floor, Path(folder))
        runs = {path.stem: (path, args.trials) for path in args.buildings} or {
            "generated floor": (floor(7, 3, 30, 0.25), args.trials),
            "ten times the cells": (floor(7, 3, 30, 0.075), max(args.trials // 50, 1)),
            "100 passages": (floor(12, 5, 100, 0.25), max(args.trials // 20, 1)),
        }
        columns, outcomes = [], []
        for path, trials in runs.values():
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                figures, table = process.submit(measure, path, trials, args.seed).result()
            columns.append(figures)
            outcomes += table
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    print(tabulate(rows, ["", *runs], "github", disable_numparse=True), end="\n\n")
    headers = ["building", "person", "manner", "dialogues", "right", "with alternatives", "true"]
    headers += ["queries", "answers"]
    print(tabulate(outcomes, headers, "github", disable_numparse=True))


if __name__ == "__main__":
    main()
