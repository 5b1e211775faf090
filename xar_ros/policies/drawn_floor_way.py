"""A line drawn on a floor: the way that it means, and the passages that would make that the best.

A hand does not draw the best curve through a room. So the way stands for every route that passes
the walls on the same sides, and counts as the best once the planner takes such a route.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

import numpy as np
import shapely
from scipy.spatial import KDTree

from xar_ros.aliases import Bools, Floats, Goal, Ints, Point, Row, Value
from xar_ros.errors import XarError
from xar_ros.policies.change_search import Condition, Found, Problem, lightest_changes
from xar_ros.policies.floor_ways import exact_route
from xar_ros.policies.line_matching import Match, Mesh, match
from xar_ros.policies.path_planner import (
    TIE,
    Change,
    DrawnWay,
    PathPlanner,
    Regrets,
    Way,
    Weigh,
)
from xar_ros.policies.route import Route
from xar_ros.worlds.building import Building
from xar_ros.worlds.building.description import CLOSED, OPEN
from xar_ros.worlds.building.polylines import length, resampled

_WOBBLE = 0.6
"""Metres by which a hand misses a straight line without meaning to."""
_BESIDE = 2.0
"""Metres. Two routes that are never farther apart look the same in a drawing."""
_FURNITURE = 1.0
"""Metres. It makes no other way to pass something smaller on its other side."""
_OUT_AND_BACK = 2.0
"""A stretch turns back if it is this many times as long as its ends are apart."""
_GAP_NEAR = 1.5
"""Metres from where a line gives out, within which a narrow gap is taken for the cause."""


class DrawnFloorWay(DrawnWay):
    """The way that a line on a building's map means, from `start` in the robot's `world`."""

    def __init__(self, planner: PathPlanner, world: Row, start: int, line: Sequence[Point]) -> None:
        assert isinstance(planner.model, Building)
        self._planner, self._model = planner, planner.model
        self._world, self._start = world, start
        matched = self._match(line)
        self.parts_at, drawn = matched.parts_at, exact_route(self._model.site.floor, matched.points)
        passed = self._model.features_on(drawn.states, drawn.actions)
        # With all other passages closed, the planner pulls the way tight.
        self._own = dict.fromkeys(world, CLOSED) | dict.fromkeys(passed, OPEN)
        self._tight = planner.plan(self._own, start)
        tight = self._tight.route.visited(self._model.world(self._own), start)
        points, others = self._model.points[matched.points], self._model.points[tight]
        apart = KDTree(others).query(points)[0]
        far = apart > _BESIDE
        self._can_be_best = not (
            _turns_back(points, far)
            or self._parted(points, others)
            or self._closed_on(Way(drawn)) != self._closed_on(self._tight)
        )
        self._target = self._tight if self._can_be_best else Way(drawn)
        looks_alike = self._can_be_best and not far.any()
        way = self._tight if looks_alike else self._measured(drawn, int(apart.argmax()))
        self.way = replace(way, changes=self._closed_on(way))
        self.too_narrow = self._narrow(line)

    def changes(self, weigh: Weigh, seconds: float) -> Found[Change]:
        if not self._can_be_best:
            return Found(None, proven=True)
        closings = _Closings(self._planner, self._world, self._start, self._tight, weigh)
        return lightest_changes(closings, seconds)

    def regrets(self, worlds: Ints) -> Regrets:
        own = self._model.features.encode(self._own)
        return self._planner.route_regrets(worlds, self._target.route, own)

    def _match(self, line: Sequence[Point]) -> Match:
        model, floor = self._model, self._model.site.floor
        tails, moves = np.nonzero(floor.neighbours >= 0)
        closed = model.features.encode(self._world).astype(bool)
        usable = model.site.closures.moves(closed, np.arange(len(model.points)))
        heads, levels = floor.neighbours[tails, moves], np.zeros(len(model.points), int)
        lengths = np.hypot(*(model.points[heads] - model.points[tails]).T)
        barred = usable[tails, moves] < 0
        mesh = Mesh(model.points, levels, (), tails, heads, lengths, barred, _WOBBLE)
        if (matched := match(mesh, line, self._start, model.goal_state)) is None:
            raise XarError("no way leads to the goal, even with all passages open")
        return matched

    def _measured(self, route: Route, pin: int) -> Way:
        """Measure a route in two parts, so that pulling it tight keeps its step `pin` in place."""
        first, second = (
            self._planner.measure(self._own, int(part.states[0]), part) if part else Way(part, 0, 0)
            for part in (route[:pin], route[pin:])
        )
        return Way(route, first.cost + second.cost, first.length + second.length)

    def _closed_on(self, way: Way) -> dict[str, Value]:
        passed = self._model.features_on(way.route.states, way.route.actions)
        return {name: OPEN for name in passed if self._world[name] != OPEN}

    def _parted(self, first: Floats, second: Floats) -> bool:
        """Say whether more than furniture stands between two routes with the same ends."""
        if len(first) < 3:
            return False
        between = shapely.make_valid(shapely.Polygon(np.vstack([first, second[::-1]])))
        walls = self._model.map.outline()
        for part in shapely.get_parts(shapely.get_parts(between)):
            inside = walls[shapely.contains_xy(part, walls)]
            if len(inside) and np.ptp(inside, axis=0).max() > _FURNITURE:
                return True
        return False

    def _narrow(self, line: Sequence[Point]) -> Goal | None:
        """Return the gap that keeps the robot from following the line, if one does."""
        if self.parts_at is None:
            return None
        model = self._model
        spots = resampled(np.array([point[:2] for point in line]), model.cell_size)
        apart = np.hypot(*(spots - self.parts_at).T)
        for x, y in spots[apart.argsort()][: np.count_nonzero(apart < _GAP_NEAR)].tolist():
            with suppress(XarError):  # the spot may be in a wall
                if model.site.narrow(subject := model.place((x, y))):
                    return subject
        return None


class _Closings(Problem[Change]):
    """Opens the passages on a way, and closes one on each route that beats it."""

    def __init__(
        self, planner: PathPlanner, world: Row, start: int, way: Way, weigh: Weigh
    ) -> None:
        self._planner, self._world, self._start = planner, world, start
        self._way, self._weigh, self._passed = way, weigh, self._passages(way)

    def weight(self, choice: Change) -> float:
        return self._weigh(*choice)

    def unmet(self, chosen: frozenset[Change]) -> list[Condition[Change]]:
        world = {**self._world, **dict(chosen)}
        if barring := [(name, OPEN) for name in self._passed if world[name] != OPEN]:
            return [Condition.one_of([change]) for change in barring]
        best = self._planner.plan(world, self._start)
        others = [(name, CLOSED) for name in self._passages(best) if name not in self._passed]
        is_best = not others or self._way.cost <= best.cost * (1 + TIE)
        return [] if is_best else [Condition.one_of(others)]

    def _passages(self, way: Way) -> list[str]:
        return self._planner.model.features_on(way.route.states, way.route.actions)


def _turns_back(points: Floats, far: Bools) -> bool:
    """Say whether a route goes out and back, on one of the stretches that are marked `far`."""
    for is_far, numbers in groupby(range(len(points)), key=far.__getitem__):
        stretch = points[list(numbers)]
        if is_far and length(stretch) > _OUT_AND_BACK * length(stretch[[0, -1]]) + 1:
            return True
    return False
