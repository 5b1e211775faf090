"""The observer on recordings of Nav2, and in a hall of 50 by 30 m. Times are processor time."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from rosbags.highlevel import AnyReader
from scipy.ndimage import distance_transform_edt
from skimage.graph import MCP_Geometric

from benchmarks import ROOT
from benchmarks.table import Row
from benchmarks.timing import cpu_seconds, median_ms, seconds
from xar_ros.observation import Bag, Names, Observer, why_not
from xar_ros.worlds.building.occupancy import OCCUPIED, OccupancyMap

BAGS = sorted(path.parent for path in ROOT.glob("test/observation/bags/*/metadata.yaml"))
PIXEL, RADIUS = 0.05, 0.22
WALL = (0, 15, 10, 15.2), (10.35, 15, 45, 15.2)
"""Across the hall, with a gap that is too narrow for the robot, and an opening at the far end."""
ROUTE = (5, 5), (46.5, 14), (46.5, 16), (5, 25)
QUESTIONS = 9


def decode(bag: Path) -> None:
    with AnyReader([bag]) as reader:
        for connection, _, data in reader.messages():
            reader.deserialize(data, connection.msgtype)


def on_bags() -> Iterator[Row]:
    names, bags = Names.read(ROOT / "resource/clinic.yaml"), [Bag(path) for path in BAGS]
    percent = 100 / sum(bag.duration for bag in bags)
    ours = cpu_seconds(*(partial(bag.replay, names) for bag in bags)) * percent
    bare = cpu_seconds(*(partial(decode, path) for path in BAGS)) * percent
    yield Row("Observing Nav2, replayed", ours, "% of a core", bare, "decoding by rosbags", 5)

    def python(*words: str) -> float:
        run = partial(subprocess.run, [sys.executable, *words], check=True, capture_output=True)
        return seconds(run)

    ours = python("-m", "xar_ros", "explain", str(BAGS[0]))
    bare = python("-c", "import rosbags.highlevel, scipy.ndimage")
    yield Row("`xar explain BAG`", ours, "s", bare, "importing rosbags and SciPy")


def hall(*boxes: tuple[float, ...]) -> OccupancyMap:
    """Return the hall with some boxes in it, each by its left, bottom, right and top."""
    grid = np.pad(np.zeros((598, 998), np.int8), 1, constant_values=OCCUPIED)
    for left, bottom, right, top in np.rint(np.array([*WALL, *boxes]) / PIXEL).astype(int):
        grid[bottom:top, left:right] = OCCUPIED
    return OccupancyMap(grid, PIXEL, (0.0, 0.0, 0.0))


def in_hall() -> Iterator[Row]:
    observer, rng, empty = Observer(Names(), hears_goals=False), np.random.default_rng(0), hall()
    observer.surroundings.see_map(empty)
    observer.see_pose(*ROUTE[0], 0.0)
    observer.see_plan(ROUTE)

    def ask(low: tuple[float, float], high: tuple[float, float]) -> float:
        return cpu_seconds(partial(why_not, observer, tuple(rng.uniform(low, high).tolist())))

    anywhere = partial(ask, (1, 1), (49, 13))
    times = {"": [anywhere() for _ in range(QUESTIONS)], ", after an obstacle has moved": []}
    times[", beside a narrow gap"] = [ask((10, 14.2), (10.4, 14.6)) for _ in range(QUESTIONS)]
    for x in rng.uniform(25, 45, QUESTIONS):
        observer.surroundings.see_costmap(observer.time, hall((x, 26, x + 0.5, 26.5)))
        times[", after an obstacle has moved"].append(anywhere())
    costs = np.where(distance_transform_edt(empty.grid == 0) * PIXEL > RADIUS, 1.0, np.inf)
    bare = 1000 * cpu_seconds(lambda: MCP_Geometric(costs).find_costs([(100, 100)]))
    for when, taken in times.items():
        what = f'The observer\'s "why not there?"{when}'
        yield Row(what, median_ms(taken), "ms", bare, "one scikit-image search of the pixels")


def rows() -> Iterator[Row]:
    yield from on_bags()
    yield from in_hall()
