"""Which vertices a planner's path passes, and how far along them a robot is."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.spatial import KDTree

from xar_ros.aliases import Bools, Floats
from xar_ros.worlds.building.polylines import resampled
from xar_ros.worlds.lanes.graph import LaneGraph

Stretch = tuple[str, Floats]
"""A level's name, and a line (points, 2) on it."""

AT_VERTEX = 0.3
"""Metres within which a robot is at a vertex."""
_OFF_ROUTE = 3.0
"""Metres beyond which a robot is on none of its route's lanes, and so has passed none."""
_TOLERANCES = (0.05, 0.25, 0.6, 1.2)
"""Metres by which a path may miss a vertex. The larger ones are for rounded corners."""


class Tracer:
    """Lays paths and positions on one graph."""

    def __init__(self, graph: LaneGraph) -> None:
        self._graph, self._tree = graph, KDTree(graph.points)
        self._numbers = {vertex.id: number for number, vertex in enumerate(graph.vertices)}
        self._sources: dict[int, list[int]] = {}
        for start, end in graph.ends.tolist():
            self._sources.setdefault(end, []).append(start)

    def near(self, level: str, point: Sequence[float], metres: float) -> list[int]:
        """Return the vertices of a level within some metres of a point, the nearest first."""
        vertices, points = self._graph.vertices, self._graph.points
        found = [
            v for v in self._tree.query_ball_point(point, metres) if vertices[v].level == level
        ]
        return sorted(found, key=lambda vertex: (np.hypot(*(points[vertex] - point)), vertex))

    def vertices(self, path: Sequence[Stretch]) -> list[int]:
        """Return the vertices that a path passes, each joined to the next by a lane.

        It may begin and end between two vertices. The list is empty if it leaves the lanes.
        """
        for tolerance in _TOLERANCES:
            passed = self._passed(path, tolerance)
            if not passed:
                return []
            ways: dict[int, list[int]] = {}
            for vertex in passed:
                earlier = (ways[other] for other in self._sources.get(vertex, ()) if other in ways)
                ways[vertex] = [*max(earlier, key=len, default=[]), vertex]
            way = max(ways.values(), key=len)
            if self._coincide(way[0], passed[0]) and self._coincide(way[-1], passed[-1]):
                while len(way) > 1 and self._coincide(*way[-2:]):  # RMF stacks them for docking
                    way.pop()
                return way
        return []

    def with_ids(self, ids: Sequence[int]) -> list[int]:
        """Return the vertices that have some ids; none unless a lane joins each to the next."""
        way = [self._numbers.get(each, -1) for each in ids]
        joined = all(start in self._sources.get(end, ()) for start, end in pairwise(way))
        return way if joined and -1 not in way else []

    def ahead(self, route: list[int], level: str, point: Sequence[float]) -> list[int]:
        """Return what is left of a route, from the vertex that a robot is at or comes to next."""
        points, on_level = self._graph.points[route], self._on_level(route, level)
        if len(route) == 1 or not on_level.any():
            return route
        apart = np.where(on_level, np.hypot(*(points - point).T), np.inf)
        if apart.min() <= AT_VERTEX:
            return route[int((apart <= apart.min() + 1e-6).argmax()) :]
        share, beside = _projected(point, points[:-1], points[1:])
        beside[~(on_level[:-1] & on_level[1:])] = np.inf
        # The lane that leads to the route's first vertex is not part of it.
        sources = [v for v in self._sources.get(route[0], []) if v != route[1] and on_level[0]]
        _, coming = _projected(point, self._graph.points[sources], points[:1])
        if beside.min() >= coming.min(initial=_OFF_ROUTE):
            return route
        lane = int((beside <= beside.min() + 1e-6).argmax())
        return route[lane + bool(share[lane] > 0) :]

    def lane_at(self, route: list[int], point: Sequence[float]) -> list[int]:
        """Return the two vertices of the lane that a robot is on, given the route `ahead` of it."""
        points, sources = self._graph.points, self._sources.get(route[0], [])
        if not sources or np.hypot(*(points[route[0]] - point)) <= AT_VERTEX:
            return route[:2]
        _, beside = _projected(point, points[sources], points[route[:1]])
        return [sources[beside.argmin()], route[0]]

    def _passed(self, path: Sequence[Stretch], tolerance: float) -> list[int]:
        """Return the vertices in the order in which a path comes near them."""
        passed: list[int] = []
        for level, line in path:
            before: list[int] = []
            for around in self._tree.query_ball_point(resampled(line, tolerance), tolerance):
                passed += [
                    vertex
                    for vertex in around
                    if vertex not in before and self._graph.vertices[vertex].level == level
                ]
                before = around
        return passed

    def _on_level(self, route: list[int], level: str) -> Bools:
        return np.array([self._graph.vertices[vertex].level == level for vertex in route])

    def _coincide(self, one: int, other: int) -> bool:
        first, second = self._graph.vertices[one], self._graph.vertices[other]
        return first[:3] == second[:3]


def _projected(point: Sequence[float], starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
    """Return the share of each line (lines, 2) that lies behind a point, and how far off it is."""
    lines = ends - starts
    share = ((point - starts) * lines).sum(axis=1) / (lines**2).sum(axis=1).clip(1e-9)
    return share, np.hypot(*(starts + share.clip(0, 1)[:, None] * lines - point).T)
