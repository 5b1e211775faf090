"""Time and memory on large floors, beside one bare SciPy Dijkstra pass over the same cells.

Without files, it measures generated floors of 200 and 1,000 doors. Each floor runs in a process of
its own, and times are processor time.
"""

import argparse
import multiprocessing
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from resource import RUSAGE_SELF, getrusage

import numpy as np
from generated_floors import grid_floor, office_floor
from scipy.sparse.csgraph import dijkstra
from tabulate import tabulate

from xar_ros import Atlas, Dialogue
from xar_ros.worlds.steps import step_graph

TRIPS, QUESTIONS_A_TRIP = 30, 3


def seconds(*calls: Callable[[], object]) -> float:
    begin = time.process_time()
    for call in calls:
        call()
    return time.process_time() - begin


def milliseconds(times: list[float]) -> str:
    return f"{1000 * np.median(times):.0f} ({1000 * max(times):.0f}) ms"


def measure(path: Path, seed: int) -> dict[str, str]:
    """Send the robot on random trips, change a door on each, and ask about random things."""
    begin = time.process_time()
    atlas = Atlas.learn(path)
    Dialogue(atlas).share()
    ready, model, rng = time.process_time() - begin, atlas.model, np.random.default_rng(seed)
    answers, worlds, goals = [], [], []
    for _ in range(TRIPS):
        start, goal = map(str, rng.choice(list(model.places), 2, replace=False))
        dialogue = Dialogue(atlas, start=dict(zip("xy", model.places[start], strict=True)))
        goals.append(seconds(partial(dialogue.set_goal, goal), dialogue.share))
        door = str(rng.choice(list(model.areas)))
        change = {door: "open" if dialogue.robot[door] == "closed" else "closed"}
        worlds.append(seconds(partial(dialogue.set_world, change), dialogue.share))
        answers += [
            seconds(partial(dialogue.query_via, str(name)), dialogue.explain)
            for name in rng.choice(model.place_names, QUESTIONS_A_TRIP)
        ]
    peak = getrusage(RUSAGE_SELF).ru_maxrss / 1024
    world, cells = model.world(model.default_world), np.arange(len(model.states))
    steps = step_graph(world.successors(cells)[None], world.costs(0))
    one_pass = [seconds(partial(dijkstra, steps, indices=model.default_start)) for _ in range(9)]
    return {
        "Cells, passages": f"{len(cells):,}, {len(model.areas):,}",
        "Baseline: one SciPy Dijkstra pass": f"{1000 * np.median(one_pass):.1f} ms",
        "File to first plan": f"{ready:.2f} s",
        "A question and its answer": milliseconds(answers),
        "`set_world` to plan": milliseconds(worlds),
        "`set_goal` to plan": milliseconds(goals),
        "Peak memory": f"{peak:.0f} MB",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("buildings", nargs="*", type=Path, help="building files")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        paths = {path.stem: path for path in args.buildings}
        for doors in () if paths else (200, 1000):
            for name, write in (("grid", grid_floor), ("offices", office_floor)):
                folder = Path(tempfile.mkdtemp(dir=scratch))
                paths[f"{name}, {doors:,} doors"] = write(folder, doors, seed=args.seed)
        columns = []
        for path in paths.values():
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                columns.append(process.submit(measure, path, args.seed).result())
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    print(tabulate(rows, ["median (worst)", *paths], "github", disable_numparse=True))


if __name__ == "__main__":
    main()
