"""Matching a rough line to a way through a network of points, such as cells or lanes.

The line is cut into samples, and each sample gets a layer: a copy of the points around it. A way
moves within a layer or steps to the next, and pays for its distance from the layer's sample. So one
shortest-path search finds the way that follows the whole line, in the order in which it was drawn.
Where nothing was drawn, a layer of all points joins the line to the start, the goal or its next
level.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from xar_ros.aliases import Bools, Floats, Ints, Point
from xar_ros.checks import known_name
from xar_ros.errors import XarError
from xar_ros.worlds.building.occupancy import point_text
from xar_ros.worlds.building.polylines import length, resampled

_ROUGHNESS, _ROUGHNESS_SHARE = 2.5, 0.03
"""How far a hand strays from the way it means: metres or, if more, a share of the line's length."""
_TOO_FAR = 4
"""A line that is this many times as far from the whole network means no way at all."""
_SAMPLES_IN_REACH = 2.5
_UNPUNISHED, _PULL = 0.8, 4.0
"""Within this share of the samples' spacing a way is pulled tight. Beyond, towards the line."""
_BARRED_ON_LINE, _BARRED_OFF_LINE = 3.0, 1000.0
"""How many times its length a barred link counts, where the line leads and where it is silent."""


@dataclass(frozen=True, eq=False)
class Network:
    """Points, and short links between them, whether the robot may use those or not.

    Attributes:
        points: each point's x and y (points, 2).
        levels: each point's level, as a position in `level_names`.
        level_names: empty where there is a single level without a name.
        tails, heads: the points that each link leads from and to. No pair occurs twice.
        lengths: each link's metres, above 0.
        barred: the links that the robot may not use now.
    """

    points: Floats
    levels: Ints
    level_names: Sequence[str]
    tails: Ints
    heads: Ints
    lengths: Floats
    barred: Bools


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


_Layer = tuple[Ints, Floats | None]
"""Some points, and the penalty for being at each; None in a layer where nothing was drawn."""


def roughness(line: Sequence[Point]) -> float:
    """Return the metres by which a line may miss the way that it means."""
    return max(_ROUGHNESS, _ROUGHNESS_SHARE * length(np.array([point[:2] for point in line])))


def match(network: Network, line: Sequence[Point], start: int, goal: int) -> Match | None:
    """Return the way from `start` to `goal` that follows a line best; None if there is no way.

    The line may be drawn from either end, and need reach neither.

    Raises:
        XarError: if the line names an unknown level, or leads far from the network.
    """
    matcher, reach = _Matcher(network, start, goal), roughness(line)
    strokes = matcher.forwards(_strokes(network, line, start), reach)
    matcher.check_near(strokes, reach)
    widest, tried = np.hypot(*np.ptp(network.points, axis=0)) + _TOO_FAR * reach, reach
    while (points := matcher.follow(strokes, tried)) is None:
        if tried > widest:
            return None
        tried *= 2
    return Match(points, matcher.parting(strokes, reach) if tried > reach else None)


def _strokes(network: Network, line: Sequence[Point], start: int) -> list[_Stroke]:
    """Split a line by level. A point without one is on the last one named, or on the start's."""
    level, placed = int(network.levels[start]), []
    for x, y, *named in line:
        if named:
            level = network.level_names.index(known_name(named[0], network.level_names, "level"))
        placed.append((level, x, y))
    by_level = groupby(placed, key=lambda point: point[0])
    return [_Stroke(level, np.array(list(points))[:, 1:]) for level, points in by_level]


class _Matcher:
    def __init__(self, network: Network, start: int, goal: int) -> None:
        self._network, self._start, self._goal = network, start, goal
        self._by_tail = np.argsort(network.tails, kind="stable")
        self._degrees = np.bincount(network.tails, minlength=len(network.points))
        self._firsts = self._degrees.cumsum() - self._degrees
        self._trees: dict[int, tuple[Ints, KDTree]] = {}

    def forwards(self, strokes: list[_Stroke], reach: float) -> list[_Stroke]:
        """Turn a line round if it plainly runs from the goal to the start."""
        turned = [_Stroke(stroke.level, stroke.line[::-1]) for stroke in reversed(strokes)]

        def misfit(way: list[_Stroke]) -> float:
            ends = self._apart(self._start, way[0], 0), self._apart(self._goal, way[-1], -1)
            return sum(min(apart, reach) for apart in ends)

        return min(strokes, turned, key=misfit)

    def check_near(self, strokes: list[_Stroke], reach: float) -> None:
        """Refuse a line that leaves the network far behind."""
        for stroke in strokes:
            apart, _ = self._on_level(stroke.level)[1].query(stroke.line)
            if apart.max() > _TOO_FAR * reach:
                where = point_text(stroke.line[apart.argmax()])
                raise XarError(f"the line leads by {where}, far from anywhere the robot can go")

    def parting(self, strokes: list[_Stroke], reach: float) -> tuple[float, float]:
        """Return the spot at which the ways from the start give out along a line."""
        layers, samples = self._layers(strokes, reach)
        costs, _, offsets = self._search(layers)
        last = np.searchsorted(offsets, np.flatnonzero(np.isfinite(costs))[-1], side="right") - 1
        x, y = samples[max(last - int(_SAMPLES_IN_REACH), 0)].round(1).tolist()
        return x, y

    def follow(self, strokes: list[_Stroke], reach: float) -> Ints | None:
        """Return the points of the best way that stays within `reach` of the line, if any does."""
        layers, _ = self._layers(strokes, reach)
        costs, before, offsets = self._search(layers)
        trail = [int(offsets[-2] + np.searchsorted(layers[-1][0], self._goal))]
        if np.isinf(costs[trail[0]]):
            return None
        while (previous := before.item(trail[-1])) >= 0:
            trail.append(previous)
        points = np.concatenate([points for points, _ in layers])[trail[::-1]]
        points = points[np.append(True, np.diff(points) != 0)]
        return np.asarray(points[: int((points == self._goal).argmax()) + 1])

    def _apart(self, point: int, stroke: _Stroke, end: int) -> float:
        if self._network.levels[point] != stroke.level:
            return np.inf
        return float(np.hypot(*(self._network.points[point] - stroke.line[end])))

    def _on_level(self, level: int) -> tuple[Ints, KDTree]:
        if level not in self._trees:
            points = np.flatnonzero(self._network.levels == level)
            self._trees[level] = points, KDTree(self._network.points[points], balanced_tree=False)
        return self._trees[level]

    def _layers(self, strokes: list[_Stroke], reach: float) -> tuple[list[_Layer], Floats]:
        """Return the layers of a line, and the spot on it that each stands for (layers, 2)."""
        spacing, everywhere = reach / _SAMPLES_IN_REACH, np.arange(len(self._network.points))
        layers: list[_Layer] = []
        spots = []
        for stroke in strokes:
            samples, (points, tree) = resampled(stroke.line, spacing), self._on_level(stroke.level)
            if layers or self._apart(self._start, stroke, 0) > reach / 2:
                layers.append((everywhere, None))
                spots.append(samples[0])
            for sample in samples:
                near = points[tree.query_ball_point(sample, reach, return_sorted=True)]
                apart = np.hypot(*(self._network.points[near] - sample).T) / spacing
                layers.append((near, _PULL * (apart - _UNPUNISHED).clip(0) ** 2 * spacing))
                spots.append(sample)
        if self._apart(self._goal, strokes[-1], -1) > reach / 2:
            layers.append((everywhere, None))
            spots.append(spots[-1])
        return layers, np.array(spots)

    def _search(self, layers: list[_Layer]) -> tuple[Floats, Ints, Ints]:
        """Return each copy's cost and predecessor, and where each layer's copies begin and end."""
        network, offsets = self._network, np.cumsum([0, *(len(points) for points, _ in layers)])
        copies = np.full(len(network.points), -1)  # each point's copy in the layer at hand
        tails, heads, costs = [], [], []
        earlier = np.empty(0, int)
        for (points, pull), offset in zip(layers, offsets, strict=False):
            toll = _BARRED_OFF_LINE if pull is None else _BARRED_ON_LINE
            penalties = np.zeros(len(points)) if pull is None else pull
            copies[points] = np.arange(len(points))
            staying = np.flatnonzero(copies[earlier] >= 0)
            links = self._links_from(points)
            links = links[copies[network.heads[links]] >= 0]
            arrivals, reached = copies[earlier[staying]], copies[network.heads[links]]
            factors = np.where(network.barred[links], toll, 1.0) + penalties[reached]
            tails += [offset - len(earlier) + staying, offset + copies[network.tails[links]]]
            heads += [offset + arrivals, offset + reached]
            costs += [penalties[arrivals] + 1e-9, network.lengths[links] * factors]
            copies[points], earlier = -1, points
        ends = np.concatenate(tails).astype(np.int32), np.concatenate(heads).astype(np.int32)
        graph = coo_array((np.concatenate(costs), ends), shape=(offsets[-1],) * 2).tocsr()
        origin = int(np.searchsorted(layers[0][0], self._start))
        return *dijkstra(graph, indices=origin, return_predecessors=True), offsets

    def _links_from(self, points: Ints) -> Ints:
        degrees = self._degrees[points]
        firsts = self._firsts[points] - (degrees.cumsum() - degrees)
        return np.asarray(self._by_tail[firsts.repeat(degrees) + np.arange(degrees.sum())])
