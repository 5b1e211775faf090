"""Questions on generated floors of 200 and 2,000 doors, beside SciPy's Dijkstra over their cells.

Each floor runs in a process of its own, and times are processor time.
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from generated_floors import grid_floor, office_floor
from scipy.ndimage import distance_transform_edt
from scipy.sparse.csgraph import dijkstra
from skimage.segmentation import watershed

from benchmarks.table import Row
from benchmarks.timing import cpu_seconds, in_fresh_process, median_ms, megabytes
from xar_ros import Atlas, Dialogue
from xar_ros.worlds.building.annotation import annotate
from xar_ros.worlds.building.occupancy import FREE, OccupancyMap
from xar_ros.worlds.steps import step_graph

QUESTIONS_A_TRIP = 3
ONE_PASS = "one SciPy Dijkstra pass"


def measure(path: Path, name: str, trips: int) -> dict[str, Row]:
    """Send the robot on random trips, change a door on each, and ask about random things."""
    atlases, bare = [], megabytes()
    ready = cpu_seconds(
        lambda: atlases.append(Atlas.learn(path)), lambda: Dialogue(*atlases).share()
    )
    model, rng = atlases[0].model, np.random.default_rng(0)
    answers, changes = [], []
    for _ in range(trips):
        start, goal = map(str, rng.choice(list(model.places), 2, replace=False))
        dialogue = Dialogue(*atlases, start=dict(zip("xy", model.places[start], strict=True)))
        changes.append(cpu_seconds(partial(dialogue.set_goal, goal), dialogue.share))
        door = str(rng.choice(list(model.areas)))
        change = {door: "open" if dialogue.robot[door] == "closed" else "closed"}
        changes.append(cpu_seconds(partial(dialogue.set_world, change), dialogue.share))
        answers += [
            cpu_seconds(partial(dialogue.query_via, str(place)), dialogue.explain)
            for place in rng.choice(model.place_names, QUESTIONS_A_TRIP)
        ]
    peak = megabytes(peak=True)
    world, cells = model.world(model.default_world), np.arange(len(model.states))
    steps = step_graph(world.successors(cells)[None], world.costs(0))
    search = partial(dijkstra, steps, indices=model.default_start)
    one_pass = median_ms(cpu_seconds(search) for _ in range(5))
    times = {
        "file to first plan": 1000 * ready,
        "a question and its answer": median_ms(answers),
        "the slowest answer": 1000 * max(answers),
        "a new goal or door, to the plan": median_ms(changes),
    }
    found = {
        what: Row(f"{name}: {what}", ms, "ms", one_pass, ONE_PASS) for what, ms in times.items()
    }
    return found | {"memory": Row(f"{name}: peak memory", peak, "MB", bare, "the imports alone")}


def annotating(path: Path) -> Row:
    """Find and name the doors of a floor's map, as `xar annotate` does before it draws them."""
    grid = OccupancyMap.read(path.with_name(f"{path.stem}_map.yaml"))
    ours = cpu_seconds(partial(annotate, grid, 0.22))
    free = grid.grid == FREE
    bare = cpu_seconds(lambda: watershed(-distance_transform_edt(free), mask=free))
    return Row("Offices of 200 doors: annotating the map", ours, "s", bare, "one watershed")


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        path = grid_floor(Path(scratch, "grid"), 200)
        yield in_fresh_process(measure, path, "A grid of 200 doors", 30)[
            "a question and its answer"
        ]
        path = office_floor(Path(scratch, "offices"), 200)
        found = in_fresh_process(measure, path, "Offices of 200 doors", 30)
        yield from (row for what, row in found.items() if what != "memory")
        yield annotating(path)
        path = office_floor(Path(scratch, "large"), 2000)
        found = in_fresh_process(measure, path, "Offices of 2,000 doors", 8)
        yield from (
            found[what] for what in ("file to first plan", "a question and its answer", "memory")
        )
