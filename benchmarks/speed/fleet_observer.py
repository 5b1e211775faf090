"""The fleet observer on a generated grid of lanes, beside networkx. Times are processor time."""

from collections.abc import Iterator
from functools import partial

import networkx as nx
import numpy as np

from benchmarks.speed._lane_sites import as_networkx
from benchmarks.table import Row
from benchmarks.timing import cpu_seconds, median_ms
from xar_ros.observation.fleet import FleetObserver, why_not
from xar_ros.observation.fleet.live_lanes import LiveLanes
from xar_ros.observation.names import Pose
from xar_ros.worlds.lanes import Lane, LaneGraph, Vertex

SPACING, SECONDS, QUESTIONS = 2.0, 20, 5
FLEETS = {16: 20, 51: 200}
"""For the vertices along a side of the grid, its robots."""


def rows() -> Iterator[Row]:
    for side, robots in FLEETS.items():
        observer, lanes = FleetObserver(), LiveLanes(grid(side), "")
        observer.see_lanes("fleet", lanes)
        site, graph = f"{len(lanes.graph.lanes):,} lanes", as_networkx(lanes.model)
        for robot in range(robots):  # as in RMF, a route may be published only in part
            y = SPACING * (robot % side)
            end = SPACING * (side - 1 if robot % 4 else side // 2)
            observer.see_request(f"task {robot}", [f"bay {side - 1} {robot % side}"])
            observer.see_path("fleet", f"r{robot}", [("L1", np.array([[0, y], [end, y]]))])
        updates = [cpu_seconds(partial(report, observer, side, t)) for t in range(SECONDS)]
        nearest = partial(find_nearest, lanes.graph.points, robots)
        yield Row(
            f"A fleet's report of {robots} robots, half of them standing, {site}",
            median_ms(updates),
            "ms",
            median_ms(cpu_seconds(nearest) for _ in range(SECONDS)),
            "NumPy, each one's nearest vertex",
        )
        ours, theirs = [], []
        for row in range(QUESTIONS):
            start, by, goal = row * side, (row + 3) * side + 8, row * side + side - 1
            ours.append(cpu_seconds(partial(why_not, observer, lanes.name(by), f"r{row}")))
            legs = (partial(nx.dijkstra_path, graph, *leg) for leg in ((start, by), (by, goal)))
            theirs.append(cpu_seconds(*legs))
        what, baseline = f"Why not that way, of a fleet's robot, {site}", "networkx, the two paths"
        yield Row(what, median_ms(ours), "ms", median_ms(theirs), baseline)


def grid(side: int) -> LaneGraph:
    """Return two-way lanes between the neighbours in a square of named vertices."""
    cells = [(x, y) for y in range(side) for x in range(side)]
    vertices = [Vertex(SPACING * x, SPACING * y, "L1", f"bay {x} {y}") for x, y in cells]
    pairs = [(n, n + 1) for n, (x, _) in enumerate(cells) if x < side - 1]
    pairs += [(n, n + side) for n, (_, y) in enumerate(cells) if y < side - 1]
    lanes = [Lane(*ends) for pair in pairs for ends in (pair, pair[::-1])]
    return LaneGraph("grid", vertices, lanes)


def report(observer: FleetObserver, side: int, second: int) -> None:
    """Give each robot's position. Every other one drives along its row."""
    observer.advance(second)
    for robot in range(FLEETS[side]):
        pose = Pose(0.5 * second * (robot % 2), SPACING * (robot % side), 0.0)
        observer.see_position("fleet", f"r{robot}", "L1", pose, f"task {robot}")


def find_nearest(points: np.ndarray, robots: int) -> None:
    for robot in range(robots):
        np.hypot(*(points - robot).T).argmin()
