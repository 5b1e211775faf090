"""A line drawn on a floor: the way that it means, and the passages that would make that the best.

A hand does not draw the best curve through a room. So the way stands for every route that passes
the walls on the same sides, and counts as the best once the planner takes such a route.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
import shapely
from scipy.spatial import KDTree
from typing_extensions import override

from xar_ros.aliases import Bools, Floats, Ints, Point, Row, Value
from xar_ros.errors import XarError
from xar_ros.policies.change_search import Condition, Found, Problem, lightest_changes
from xar_ros.policies.floor.exact_way import exact_route
from xar_ros.policies.line_matching import Match, Mesh, match
from xar_ros.policies.path_planner import Change, DrawnWay, PathPlanner, Regrets, Way, Weigh
from xar_ros.policies.route import Route
from xar_ros.worlds.building import Building
from xar_ros.worlds.building.area import distances
from xar_ros.worlds.building.description import CLOSED, OPEN
from xar_ros.worlds.building.polylines import length, resampled
from xar_ros.worlds.tables import TIE

_WOBBLE = 0.6
"""Metres by which a hand misses a straight line without meaning to."""
_BESIDE = 2.0
"""Metres. Two routes that are never farther apart look the same in a drawing."""
_FURNITURE = 1.0
"""Metres. It makes no other way to pass something smaller on its other side."""
_OUT_AND_BACK = 2.0
"""A stretch turns back if it is this many times as long as its ends are apart."""
_GAP_NEAR = 5.0
"""Metres from where a line gives out, within which a narrow passage is taken for the cause."""


class DrawnFloorWay(DrawnWay):
    """The way that a line on a building's map means, from `start` in the robot's `world`."""

    def __init__(
        self,
        planner: PathPlanner,
        building: Building,
        world: Row,
        start: int,
        line: Sequence[Point],
    ) -> None:
        self._planner, self._model = planner, building
        self._world, self._start = world, start
        matched = self._match(line)
        self.parts_at, drawn = matched.parts_at, exact_route(self._model.site.floor, matched.points)
        self._own, self._tight = self._pulled_tight(drawn)
        tight = self._tight.route.visited(self._model.world(self._own), start)
        points, others = self._model.points[matched.points], self._model.points[tight]
        apart = KDTree(others).query(points)[0]
        far = apart > _BESIDE
        self._can_be_best = not (
            _turns_back(points, far)
            or self._parted(points, others)
            or self._closed_on(drawn) != self._closed_on(self._tight.route)
        )
        self._judged = self._tight.route if self._can_be_best else drawn
        if self._can_be_best and not far.any():
            way = planner.measure(self._cleared(drawn), start, self._tight.route)
        else:
            way = self._measured(drawn, int(apart.argmax()))
        self.way = replace(way, changes=self._closed_on(way.route))
        self.too_narrow = self._narrow(line)

    @override
    def changes(self, weigh: Weigh, seconds: float) -> Found[Change]:
        if not self._can_be_best:
            return Found(None, proven=True)
        closings = _Closings(self._planner, self._world, self._start, self._tight, weigh)
        return lightest_changes(closings, seconds)

    @override
    def regrets(self, worlds: Ints) -> Regrets:
        own = self._model.features.encode(self._own)
        return self._planner.route_regrets(worlds, self._judged, own)

    def _match(self, line: Sequence[Point]) -> Match:
        model, floor = self._model, self._model.site.floor
        tails, moves = np.nonzero(floor.neighbours >= 0)
        closed = model.closed_marks(self._world)
        usable = model.site.closures.moves(closed, np.arange(len(model.points)))
        heads, levels = floor.neighbours[tails, moves], np.zeros(len(model.points), int)
        barred = usable[tails, moves] < 0
        mesh = Mesh(
            model.points,
            levels,
            (),
            tails,
            heads,
            floor.lengths[tails, moves],
            floor.costs[tails, moves],
            barred,
            _WOBBLE,
        )
        if (matched := match(mesh, line, self._start, model.goal_state)) is None:
            raise XarError("no way leads to the goal, even with all passages open")
        return matched

    def _pulled_tight(self, drawn: Route) -> tuple[Row, Way]:
        """Return the best way by the passages of a route, and a world in which it is the best."""
        planner, passed = self._planner, self._model.features_on(drawn.states, drawn.actions)
        world = self._cleared(drawn)
        way = planner.plan(world, self._start)
        if not set(self._model.features_on(way.route.states, way.route.actions)) <= set(passed):
            world = {name: OPEN if name in passed else CLOSED for name in world}
            way = planner.plan(world, self._start)
        return world, way

    def _measured(self, route: Route, pin: int) -> Way:
        """Measure a route in two parts, so that pulling it tight keeps its step `pin` in place."""
        world = self._cleared(route)
        first, second = (
            self._planner.measure(world, int(part.states[0]), part) if part else Way(part, 0, 0)
            for part in (route[:pin], route[pin:])
        )
        return Way(route, first.cost + second.cost, first.length + second.length)

    def _closed_on(self, route: Route) -> dict[str, Value]:
        passed = self._model.features_on(route.states, route.actions)
        return {name: OPEN for name in passed if self._world[name] != OPEN}

    def _cleared(self, route: Route) -> dict[str, Value]:
        return {**self._world, **self._closed_on(route)}

    def _parted(self, first: Floats, second: Floats) -> bool:
        """Say whether more than furniture stands between two routes with the same ends."""
        cell, corner = self._model.cell_size, self._model.points[0]
        between = shapely.make_valid(shapely.Polygon(np.vstack([first, second[::-1]])))
        parts = shapely.get_parts(shapely.get_parts(between))
        parts = parts[shapely.area(parts) > _FURNITURE * cell]
        shapely.prepare(parts)
        for part in parts:
            low, high = np.rint((np.reshape(part.bounds, (2, 2)) - corner) / cell).astype(int)
            spots = corner + np.mgrid[low[0] : high[0], low[1] : high[1]].reshape(2, -1).T * cell
            spots = spots[self._model.site.floor.cells_at(*spots.T) < 0]
            off_floor = spots[shapely.contains_xy(part, spots)]
            extent = np.ptp(off_floor, axis=0).max() if len(off_floor) else 0
            if extent > _FURNITURE + 2 * self._model.robot_radius:
                return True
        return False

    def _narrow(self, line: Sequence[Point]) -> str | None:
        """Return the passage that is too narrow for the robot to follow the line, if one is."""
        if self.parts_at is None:
            return None
        model = self._model
        spots = resampled(np.array([point[:2] for point in line]), model.cell_size)
        spots = spots[np.hypot(*(spots - self.parts_at).T) < _GAP_NEAR]
        crossed = (n for n, area in model.areas.items() if (distances(area, spots) < _WOBBLE).any())
        return next((name for name in crossed if model.site.narrow(name)), None)


class _Closings(Problem[Change]):
    """Opens the passages on a way, and closes one on each route that beats it."""

    def __init__(
        self, planner: PathPlanner, world: Row, start: int, way: Way, weigh: Weigh
    ) -> None:
        self._planner, self._world, self._start = planner, world, start
        self._way, self._weigh, self._passed = way, weigh, self._passages(way)

    @override
    def weight(self, choice: Change) -> float:
        return self._weigh(*choice)

    @override
    def unmet(self, chosen: frozenset[Change]) -> list[Condition[Change]]:
        world = {**self._world, **dict(chosen)}
        if barring := [(name, OPEN) for name in self._passed if world[name] != OPEN]:
            return [Condition.one_of([change]) for change in barring]
        best = self._planner.plan(world, self._start)
        others = [(name, CLOSED) for name in self._passages(best) if name not in self._passed]
        if not others:
            return []
        cost = self._planner.measure(world, self._start, self._way.route).cost
        return [] if cost <= best.cost * (1 + TIE) else [Condition.one_of(others)]

    def _passages(self, way: Way) -> list[str]:
        return self._planner.model.features_on(way.route.states, way.route.actions)


def _turns_back(points: Floats, far: Bools) -> bool:
    """Say whether a route goes out and back, on one of the stretches that are marked `far`."""
    for is_far, numbers in groupby(range(len(points)), key=far.__getitem__):
        stretch = points[list(numbers)]
        if is_far and length(stretch) > _OUT_AND_BACK * length(stretch[[0, -1]]) + 1:
            return True
    return False
