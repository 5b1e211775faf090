"""Which arcs of a lane graph a rough line, or another planner's path, stands for."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from math import dist

import numpy as np
from scipy.spatial import KDTree

from xar_ros.aliases import Floats, Ints, Point
from xar_ros.checks import known_name, quoted
from xar_ros.errors import XarError
from xar_ros.policies.line_matching import Mesh, match, reach_of, spacing, undrawn_costs
from xar_ros.worlds.building.occupancy import point_text
from xar_ros.worlds.building.polylines import resampled
from xar_ros.worlds.lanes import Lanes

_SHORTEST = 0.5
"""Metres that an arc counts for at least, so that a ride or a docking is not free."""
_MANY_ARCS = 20_000
"""On a graph with more, a line is first matched to the arcs around it."""
_AROUND = 1.5
"""Those lie within so many times the line's reach."""

Matched = tuple[Ints, tuple[float, float] | None]
"""Arcs from the start to the goal, and where the line leads through something that none do."""


def arcs_of_path(model: Lanes, codes: Ints, near: int, path: Sequence[Point]) -> tuple[int, Ints]:
    """Return the vertex nearest to where a planner's path begins, and the arcs that it takes.

    Args:
        model: The lanes, with the goal.
        codes: The robot's world (features,).
        near: A vertex on the level of the path's first point, unless that names its own.
        path: Points (x, y) or (x, y, level).

    Raises:
        XarError: The path leaves the lanes, or takes one that is barred.
    """
    graph, (x, y, *level) = model.layout.supposed, path[0]
    name = known_name(level[0], graph.level_names, "level") if level else graph.vertices[near].level
    start = model.places.nearest((x, y), name, within=np.inf)  # a lane may be of any length
    arcs, parts_at = arcs_along(model, codes, start, path)
    if parts_at is not None:
        raise XarError(f"the path leaves the lanes at {point_text(parts_at)}")
    if barring := [model.features.names[f] for f in model.network.barring(arcs) if codes[f]]:
        raise XarError(f"the path is barred by {quoted(barring)}")
    return start, arcs


def arcs_along(model: Lanes, codes: Ints, start: int, line: Sequence[Point]) -> Matched:
    """Return the arcs from `start` to the goal that follow a line, in the world of some `codes`.

    Raises:
        XarError: The line leads far from all lanes, or no lanes lead to the goal.
    """
    matcher, count = _LaneMatcher(model, codes, start, line), len(model.network.arcs)
    if count > _MANY_ARCS and not _jumps_between_levels(line):
        with suppress(XarError):
            arcs, parts_at = matcher.among(matcher.arcs_around())
            if parts_at is None:
                return arcs, None
    return matcher.among(np.arange(count))


def _jumps_between_levels(line: Sequence[Point]) -> bool:
    """Say whether a line goes on elsewhere on another level, so that any lift may be meant."""
    farthest = reach_of(line)
    return any(a[2:] != b[2:] and dist(a[:2], b[:2]) > farthest for a, b in pairwise(line))


class _LaneMatcher:
    """Matches one line to all of a graph's arcs, or to some."""

    def __init__(self, model: Lanes, codes: Ints, start: int, line: Sequence[Point]) -> None:
        self._model, self._start, self._line = model, start, line
        self._graph, self._arcs = model.layout.supposed, model.network.arcs
        self._lengths = np.maximum(self._graph.lengths, _SHORTEST)
        costs = model.network.unbarred_costs(codes[None])[0]
        self._costs: Floats = costs * np.median(self._lengths / costs)  # as metres of plain driving
        self._barred = model.network.barred(codes[None])[0]

    def arcs_around(self) -> Ints:
        """Return the arcs near the line on any level, and the best ways to and from those."""
        arcs, line = self._arcs, self._line
        spots = resampled(np.array([point[:2] for point in line]), spacing(line))
        allowed = _AROUND * reach_of(line) + self._lengths / 2
        apart, _ = KDTree(spots).query(self._graph.points, distance_upper_bound=allowed.max())
        near = np.minimum(apart[arcs.tails], apart[arcs.heads]) <= allowed
        ends = np.union1d(arcs.tails[near], arcs.heads[near])[None]
        costs = undrawn_costs(self._costs, self._barred)[None]
        for tree in arcs.search_both_ways(costs, self._start, self._model.goal_state):
            near |= tree.on_paths(ends)[0]
        return np.flatnonzero(near)

    def among(self, chosen: Ints) -> Matched:
        """Match the line to some arcs.

        Each is cut into short links of its own, so that a line can follow it but not turn on it.
        The mesh's points are the vertices, and then the cuts of each arc in turn.
        """
        graph, goal = self._graph, self._model.goal_state
        tails, heads = self._arcs.tails[chosen], self._arcs.heads[chosen]
        vertices = np.unique(np.concatenate([tails, heads, [self._start, goal]]))
        cuts = (self._lengths[chosen] / spacing(self._line)).astype(np.intp) + 1
        owners, firsts = np.repeat(np.arange(len(chosen)), cuts), cuts.cumsum() - cuts
        inner = np.arange(len(owners))
        shares = ((inner - firsts[owners] + 1) / (cuts[owners] + 1))[:, None]
        points = graph.points[tails[owners]] * (1 - shares) + graph.points[heads[owners]] * shares
        onward = len(vertices) + inner + 1
        onward[firsts + cuts - 1] = np.searchsorted(vertices, heads)
        links = np.append(np.arange(len(chosen)), owners)
        mesh = Mesh(
            np.vstack([graph.points[vertices], points]),
            graph.vertex_levels[np.append(vertices, tails[owners])],
            graph.level_names,
            np.append(np.searchsorted(vertices, tails), len(vertices) + inner),
            np.append(len(vertices) + firsts, onward),
            (self._lengths[chosen] / (cuts + 1))[links],
            (self._costs[chosen] / (cuts + 1))[links],
            self._barred[chosen][links],
        )
        first, last = np.searchsorted(vertices, [self._start, goal]).tolist()
        if (matched := match(mesh, self._line, first, last)) is None:
            raise XarError(f"no lanes lead to {self._model.goal}, even with all of them open")
        entered = matched.points[1:][matched.points[:-1] < len(vertices)]
        return chosen[owners[entered - len(vertices)]], matched.parts_at
