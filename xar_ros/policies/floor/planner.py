"""The path planner of a building: exact searches over cells, guided by the door graph."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Bools, Goal, Ints, Point, Row, Value
from xar_ros.policies.floor.door_routes import DoorRoutes
from xar_ros.policies.floor.drawn_way import DrawnFloorWay
from xar_ros.policies.floor.exact_way import exact_route
from xar_ros.policies.floor.ways import way_asked_about
from xar_ros.policies.path_planner import DrawnWay, PathPlanner, Regrets, TooNarrow, Way
from xar_ros.policies.route import Route
from xar_ros.worlds.building import Building
from xar_ros.worlds.building.description import OPEN
from xar_ros.worlds.building.polylines import cells_along, length, resampled
from xar_ros.worlds.building.search import route_cost
from xar_ros.worlds.building.walking import driven_line

_PER_DOOR = 1e5
"""A toll for each closed door that outweighs any distance."""


class FloorPlanner(PathPlanner):
    """Plans on one floor, towards its building's goal.

    Of several equally good moves, a plan takes the first of the building's actions.
    """

    model: Building

    def __init__(self, building: Building) -> None:
        super().__init__(building)
        self._site, self._floor = building.site, building.site.floor
        self.tie = self._floor.tie
        self._doors = DoorRoutes(self._site, building.goal_state)  # so that no question waits

    @override
    def plan(self, world: Row, start: int) -> Way:
        closed, closures, goal = (
            self.model.closed_marks(world),
            self._site.closures,
            self.model.goal_state,
        )
        search = closures.search(closed)
        remaining = search.run(goal)
        if np.isinf(remaining[start]) or (closures.covering(np.array([goal])) & closed).any():
            return Way()
        return self.measure(world, start, exact_route(self._floor, search.path(remaining, start)))

    @override
    def reopen(self, world: Row, start: int) -> Way:
        closed, goal = self.model.closed_marks(world), np.array([self.model.goal_state])
        graph, closures = self._site.door_graph, self._site.closures
        reach = graph.search(graph.tolls(closed[None], _PER_DOOR), start)
        on_way = reach.passed(reach.to(goal)[1])[0, 0]
        lifted = closed & (on_way | closures.covering(np.append(goal, start)))
        changes = self._opening(lifted)
        return replace(self.plan({**world, **changes}, start), changes=changes)

    @override
    def way_by(self, world: Row, start: int, place: Goal) -> Way:
        shut = {str(place): OPEN} if world.get(str(place), OPEN) != OPEN else {}
        if narrow := self._site.narrow(place):
            gap, passage = narrow
            return Way(changes=dict(shut), narrow=TooNarrow(passage, gap.width, gap.needed))
        closed = self.model.closed_marks(world)
        found = way_asked_about(self._doors, closed, start, place)
        if found is None:
            return Way(changes=dict(shut))
        route, closed = exact_route(self._floor, found.cells), closed & ~found.lifted
        legs = np.split(found.cells, [found.turn])
        pinned = [np.append(legs[0], legs[1][:1]), legs[1]] if found.turns_back else [found.cells]
        return Way(
            route,
            self._cost(closed, route),
            sum(length(driven_line(self._site.closures, closed, cells)) for cells in pinned),
            self._opening(found.lifted),
            found.turns_back and isinstance(place, str) and place in self._site.passages,
        )

    @override
    def way_along(self, world: Row, start: int, line: Sequence[Point]) -> DrawnWay:
        return DrawnFloorWay(self, self.model, world, start, line)

    @override
    def follow(self, world: Row, near: int, path: Sequence[Point]) -> tuple[int, Route]:
        model, points = self.model, np.array([point[:2] for point in path])
        if not (on_map := model.map.contains(points)).all():
            model.map.check_free(points[on_map.argmin()])
        cells = cells_along(
            self._site.closures, self.model.closed_marks(world), points, model.goal_state
        )
        return int(cells[0]), exact_route(self._floor, cells)

    @override
    def way_after(self, world: Row, state: int, action: int) -> Way:
        barring = self._site.closures.barring(np.array([state]), np.array([action]))
        changes = self._opening(barring & self.model.closed_marks(world))
        way = super().way_after({**world, **changes}, state, action)
        free_of_walls = self._floor.neighbours[state, action] >= 0
        return replace(way, changes=changes) if free_of_walls else way

    @override
    def measure(self, world: Row, start: int, route: Route) -> Way:
        closed = self.model.closed_marks(world)
        line = driven_line(self._site.closures, closed, self._cells(start, route))
        return Way(route, self._cost(closed, route), length(line))

    @override
    def path(self, world: Row, start: int, route: Route) -> list[tuple[float, float]]:
        cells, floor = self._cells(start, route), self._floor
        points = floor.points[cells]
        if floor.rule.any_angle and len(cells) > 2:
            line = driven_line(self._site.closures, self.model.closed_marks(world), cells)
            points = resampled(line, floor.cell).round(6)
        return [(x, y) for x, y in points.tolist()]

    @override
    def step_regrets(self, worlds: Ints, states: Ints) -> Regrets:
        return self._doors.step_regrets(worlds.astype(bool), states)

    @override
    def route_regrets(self, worlds: Ints, route: Route, own: Ints) -> Regrets:
        return self._doors.route_regrets(worlds.astype(bool), route, own.astype(bool))

    @override
    def way_regrets(self, worlds: Ints, start: int, place: Goal, plan: Route, own: Ints) -> Regrets:
        return self._doors.way_regrets(worlds.astype(bool), start, place, plan, own.astype(bool))

    def _opening(self, passages: Bools) -> dict[str, Value]:
        names = self.model.features.names
        return {names[passage]: OPEN for passage in np.flatnonzero(passages)}

    def _cells(self, start: int, route: Route) -> Ints:
        last = self._floor.neighbours[route.states[-1], route.actions[-1]] if len(route) else start
        return np.append(route.states, last) if last >= 0 else route.states

    def _cost(self, closed: Bools, route: Route) -> float:
        costs = route.pick(self._site.closures.costs(closed, route.states))
        return route_cost(self._floor, route.actions, costs)
