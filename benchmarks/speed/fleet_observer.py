"""Processor time that the fleet observer takes, on a generated site: `fleet_observer.py`."""

import statistics
import time
from collections.abc import Callable
from functools import partial

import numpy as np

from xar_ros.observation.fleet import FleetObserver, why_not
from xar_ros.observation.fleet.live_lanes import LiveLanes
from xar_ros.observation.names import Pose
from xar_ros.worlds.lanes import Lane, LaneGraph, Vertex

SPACING, ROBOTS, UPDATES = 2.0, 50, 20


def milliseconds(call: Callable[[], object]) -> float:
    began = time.process_time()
    call()
    return 1000 * (time.process_time() - began)


def grid(side: int) -> LaneGraph:
    """Return two-way lanes between the neighbours in a square of named vertices."""
    cells = [(x, y) for y in range(side) for x in range(side)]
    vertices = [Vertex(SPACING * x, SPACING * y, "L1", f"bay {x} {y}") for x, y in cells]
    pairs = [(n, n + 1) for n, (x, _) in enumerate(cells) if x < side - 1]
    pairs += [(n, n + side) for n, (_, y) in enumerate(cells) if y < side - 1]
    lanes = [Lane(*ends) for pair in pairs for ends in (pair, pair[::-1])]
    return LaneGraph("grid", vertices, lanes)


def measure(side: int) -> str:
    """Each robot is sent along a row. Half of them drive, and the others stand for no reason."""
    observer, graph = FleetObserver(), grid(side)
    observer.see_lanes("f", LiveLanes(graph, ""))
    rows = [SPACING * (robot % side) for robot in range(ROBOTS)]
    for robot, y in enumerate(rows):
        observer.see_path("f", f"r{robot}", [("L1", np.array([[0, y], [SPACING * (side - 1), y]]))])

    def update(second: int) -> None:
        observer.advance(second)
        for robot, y in enumerate(rows):
            pose = Pose(0.5 * second * (robot % 2), y, 0.0)
            observer.see_position("f", f"r{robot}", "L1", pose, "task")

    first, *later = (milliseconds(partial(update, second)) for second in range(UPDATES))
    asked = [partial(why_not, observer, f"bay 8 {n + 3}", f"r{n}") for n in range(5)]
    times = first, statistics.median(later), statistics.median(map(milliseconds, asked))
    return f"| {len(graph.lanes):,} | " + " | ".join(f"{each:.1f} ms" for each in times) + " |"


if __name__ == "__main__":
    print(f"| Lanes | The first positions | Each later {ROBOTS} positions | Why not that way? |")
    print("|---|---|---|---|")
    for size in (12, 51):
        print(measure(size))
