"""Matching a rough line to a way through a mesh of points, such as cells or lanes.

The line is cut into short pieces, and each gets a layer: a copy of the points around it. A way
moves within a layer or steps to the next, and pays for its distance from the layer's piece. So one
shortest-path search finds the way that follows the whole line, in the order in which it was drawn.
Where nothing was drawn, a layer of all points joins the line to the start, the goal or its next
level.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from xar_ros.aliases import Bools, Floats, Ints, Point
from xar_ros.checks import known_name
from xar_ros.errors import XarError
from xar_ros.worlds.arcs import Arcs
from xar_ros.worlds.building.occupancy import point_text
from xar_ros.worlds.building.polylines import length, resampled

_ROUGHNESS, _ROUGHNESS_SHARE = 2.5, 0.03
"""How far a hand strays from the way it means: metres or, if more, a share of the line's length."""
_TOO_FAR = 4
"""A line that is this many times as far from the whole mesh means no way at all."""
_PIECES_IN_REACH = 2.5
_ASIDE = 2.0
"""A stretch is no slip of the hand if it is this many reaches long, and as far by the mesh."""
_PULL, _UNDRAWN = 4.0, 2.0
"""The penalty on a metre that is one piece's length from the line, and where no line is."""
_BARRED_ON_LINE, _BARRED_OFF_LINE = 3.0, 1000.0
"""How many times its length a barred link counts, where the line leads and where it is silent."""


@dataclass(frozen=True, eq=False)
class Mesh:
    """Points, and short links between them, whether the robot may use those or not.

    Attributes:
        points: each point's x and y (points, 2).
        levels: each point's level, as a position in `level_names`.
        level_names: empty where there is a single level without a name.
        tails, heads: the points that each link leads from and to. No pair occurs twice.
        lengths: each link's metres, above 0.
        costs: what the planner counts for each, in metres of plain driving.
        barred: the links that the robot may not use now.
        slack: within these metres of the line, the shortest way is meant rather than the nearest.
    """

    points: Floats
    levels: Ints
    level_names: Sequence[str]
    tails: Ints
    heads: Ints
    lengths: Floats
    costs: Floats
    barred: Bools
    slack: float = 0.0


@dataclass(frozen=True, eq=False)
class Match:
    """The way that a line means.

    Attributes:
        points: the numbers of its points, from the start to the goal.
        parts_at: where the line leads through something that no way does, if anywhere.
    """

    points: Ints
    parts_at: tuple[float, float] | None


@dataclass(frozen=True, eq=False)
class _Stroke:
    """The part of a line (points, 2) on one level."""

    level: int
    line: Floats


@dataclass(frozen=True, eq=False)
class _Layer:
    """The points that a way may use at one `spot` of the line.

    Attributes:
        penalties: what a metre costs at each point, besides the metre itself.
        tolls: how many times its length a barred link to each point counts.
        measures: what each link of the mesh counts for: its length, or its cost where no line is.
    """

    spot: Floats
    points: Ints
    penalties: Floats
    tolls: Floats
    measures: Floats


def reach_of(line: Sequence[Point]) -> float:
    """Return the metres by which a line may miss the way that it means."""
    return max(_ROUGHNESS, _ROUGHNESS_SHARE * length(np.array([point[:2] for point in line])))


def spacing(line: Sequence[Point]) -> float:
    """Return the length of the pieces that a line is cut into. No link should be longer."""
    return reach_of(line) / _PIECES_IN_REACH


def undrawn_costs(costs: Floats, barred: Bools) -> Floats:
    """Return what links with these `costs` (links,) count for where no line is drawn."""
    return costs * (np.where(barred, _BARRED_OFF_LINE, 1.0) + _UNDRAWN)


def match(mesh: Mesh, line: Sequence[Point], start: int, goal: int) -> Match | None:
    """Return the way from `start` to `goal` that follows a line best; None if there is no way.

    The line may be drawn from either end, and need reach neither.

    Raises:
        XarError: if the line names an unknown level, or leads far from the mesh.
    """
    matcher, reach = _Matcher(mesh, start, goal), reach_of(line)
    strokes = matcher.forwards(_strokes(mesh, line, start), reach)
    matcher.check_near(strokes, reach)
    tried = reach
    while (points := matcher.follow(strokes, tried)) is None:
        if tried > np.hypot(*np.ptp(mesh.points, axis=0)) + _TOO_FAR * reach:
            return None
        tried *= 2
    to_goal = points[: int((points == goal).argmax()) + 1]
    if tried > reach:
        return Match(to_goal, matcher.parting(strokes, reach))
    return Match(to_goal, matcher.left_aside(strokes, points, reach))


def _strokes(mesh: Mesh, line: Sequence[Point], start: int) -> list[_Stroke]:
    """Split a line by level. A point without one is on the last one named, or on the start's."""
    level, placed = int(mesh.levels[start]), []
    for x, y, *named in line:
        if named:
            level = mesh.level_names.index(known_name(named[0], mesh.level_names, "level"))
        placed.append((level, x, y))
    by_level = groupby(placed, key=lambda point: point[0])
    return [_Stroke(level, np.array(list(points))[:, 1:]) for level, points in by_level]


class _Matcher:
    """Follows lines through one mesh, from one start to one goal."""

    def __init__(self, mesh: Mesh, start: int, goal: int) -> None:
        self._mesh, self._start, self._goal = mesh, start, goal
        self._links = Arcs(len(mesh.points), mesh.tails, mesh.heads)
        self._trees: dict[int, tuple[Ints, KDTree]] = {}

    def forwards(self, strokes: list[_Stroke], reach: float) -> list[_Stroke]:
        """Turn a line round if it plainly runs from the goal to the start."""
        turned = [_Stroke(stroke.level, stroke.line[::-1]) for stroke in reversed(strokes)]

        def misfit(way: list[_Stroke]) -> float:
            ends = self._apart(self._start, way[0], 0), self._apart(self._goal, way[-1], -1)
            return sum(min(apart, reach) for apart in ends)

        return min(strokes, turned, key=misfit)

    def check_near(self, strokes: list[_Stroke], reach: float) -> None:
        """Refuse a line that leaves the mesh far behind."""
        for stroke in strokes:
            apart, _ = self._on_level(stroke.level)[1].query(stroke.line)
            if apart.max() > _TOO_FAR * reach:
                where = point_text(stroke.line[apart.argmax()])
                raise XarError(f"the line leads by {where}, far from anywhere the robot can go")

    def parting(self, strokes: list[_Stroke], reach: float) -> tuple[float, float]:
        """Return the spot at which the ways from the start give out along a line."""
        layers = list(self._layers(strokes, reach))
        costs, _, offsets = self._search(layers)
        last = np.searchsorted(offsets, np.flatnonzero(np.isfinite(costs))[-1], side="right") - 1
        x, y = layers[max(last - int(_PIECES_IN_REACH), 0)].spot.round(1).tolist()
        return x, y

    def left_aside(
        self, strokes: list[_Stroke], way: Ints, reach: float
    ) -> tuple[float, float] | None:
        """Return the middle of a long stretch of the line that runs behind a wall from the way."""
        mesh, graph = self._mesh, self._links.matrix(self._mesh.lengths[None])
        walk = dijkstra(graph, indices=way, min_only=True, limit=_ASIDE * reach)
        for stroke in strokes:
            points, tree = self._on_level(stroke.level)
            spots = resampled(stroke.line, reach / _PIECES_IN_REACH)
            apart, nearest = tree.query(spots)
            from_way, _ = KDTree(mesh.points[way]).query(spots)
            aside = np.isinf(walk[points[nearest]]) & (from_way > apart + reach / _PIECES_IN_REACH)
            for is_aside, run in groupby(range(len(spots)), key=aside.__getitem__):
                if is_aside and len(numbers := list(run)) >= _ASIDE * _PIECES_IN_REACH:
                    x, y = spots[numbers[len(numbers) // 2]].round(1).tolist()
                    return x, y
        return None

    def follow(self, strokes: list[_Stroke], reach: float) -> Ints | None:
        """Return the points of the best way that stays within `reach` of the line, if any does."""
        layers = list(self._layers(strokes, reach))
        costs, before, offsets = self._search(layers)
        trail = [int(offsets[-2] + np.searchsorted(layers[-1].points, self._goal))]
        if np.isinf(costs[trail[0]]):
            return None
        while (previous := before.item(trail[-1])) >= 0:
            trail.append(previous)
        points = np.concatenate([layer.points for layer in layers])[trail[::-1]]
        return np.asarray(points[np.append(True, np.diff(points) != 0)])

    def _apart(self, point: int, stroke: _Stroke, end: int) -> float:
        """Return the metres from a point to a stroke's first (0) or last (-1) end on its level."""
        if self._mesh.levels[point] != stroke.level:
            return np.inf
        return float(np.hypot(*(self._mesh.points[point] - stroke.line[end])))

    def _on_level(self, level: int) -> tuple[Ints, KDTree]:
        if level not in self._trees:
            points = np.flatnonzero(self._mesh.levels == level)
            self._trees[level] = points, KDTree(self._mesh.points[points], balanced_tree=False)
        return self._trees[level]

    def _layers(self, strokes: list[_Stroke], reach: float) -> Iterator[_Layer]:
        if self._apart(self._start, strokes[0], 0) > reach / 2:
            yield self._undrawn([(strokes[0], 0)], reach)
        for before, stroke in zip([None, *strokes], strokes, strict=False):
            if before is not None:
                yield self._undrawn([(before, -1), (stroke, 0)], reach)
            for piece in pairwise(resampled(stroke.line, reach / _PIECES_IN_REACH)):
                yield self._around(np.array(piece), stroke.level, reach)
        if self._apart(self._goal, strokes[-1], -1) > reach / 2:
            yield self._undrawn([(strokes[-1], -1)], reach)

    def _around(self, piece: Floats, level: int, reach: float) -> _Layer:
        """Return the layer of one straight piece (2, 2) of the line."""
        points, tree = self._on_level(level)
        middle, along = piece.mean(axis=0), piece[1] - piece[0]
        near = points[tree.query_ball_point(middle, reach, return_sorted=True)]
        offsets = self._mesh.points[near] - middle
        shares = (offsets @ along / max(along @ along, 1e-12)).clip(-0.5, 0.5)
        apart = np.hypot(*(offsets - shares[:, None] * along).T) - self._mesh.slack
        penalties = _PULL * (apart.clip(0) * _PIECES_IN_REACH / reach) ** 2
        return _Layer(
            middle, near, penalties, np.full(len(near), _BARRED_ON_LINE), self._mesh.lengths
        )

    def _undrawn(self, ends: list[tuple[_Stroke, int]], reach: float) -> _Layer:
        """Return a layer of all points, between some ends of strokes.

        A stroke that ends at a barrier means to pass it. That includes a lift's other landings.
        """
        points, tolls = self._mesh.points, np.full(len(self._mesh.points), _BARRED_OFF_LINE)
        for stroke, end in ends:
            spot, near = stroke.line[end], np.where(self._mesh.levels == stroke.level, 1, _TOO_FAR)
            tolls[np.hypot(*(points - spot).T) <= near * reach] = _BARRED_ON_LINE
        return _Layer(
            spot, np.arange(len(points)), np.full(len(points), _UNDRAWN), tolls, self._mesh.costs
        )

    def _search(self, layers: list[_Layer]) -> tuple[Floats, Ints, Ints]:
        """Return each copy's cost and predecessor, and where each layer's copies begin and end."""
        mesh, offsets = self._mesh, np.cumsum([0, *(len(layer.points) for layer in layers)])
        copies = np.full(len(mesh.points), -1)  # each point's copy in the layer at hand
        tails, heads, costs = [], [], []
        earlier, previous_spot = np.empty(0, int), layers[0].spot
        for layer, offset in zip(layers, offsets, strict=False):
            copies[layer.points] = np.arange(len(layer.points))
            staying = np.flatnonzero(copies[earlier] >= 0)
            links = self._links.leaving_any(layer.points)
            links = links[copies[mesh.heads[links]] >= 0]
            arrivals, reached = copies[earlier[staying]], copies[mesh.heads[links]]
            tolls = np.where(mesh.barred[links], layer.tolls[reached], 1.0)
            tails += [offset - len(earlier) + staying, offset + copies[mesh.tails[links]]]
            heads += [offset + arrivals, offset + reached]
            costs += [
                np.hypot(*(layer.spot - previous_spot)) * layer.penalties[arrivals] + 1e-9,
                layer.measures[links] * (tolls + layer.penalties[reached]),
            ]
            copies[layer.points], earlier, previous_spot = -1, layer.points, layer.spot
        ends = np.concatenate(tails).astype(np.int32), np.concatenate(heads).astype(np.int32)
        graph = coo_array((np.concatenate(costs), ends), shape=(offsets[-1],) * 2).tocsr()
        origin = int(np.searchsorted(layers[0].points, self._start))
        costs, before = dijkstra(graph, indices=origin, return_predecessors=True)
        return costs, before, offsets
