"""The path planner of a lane graph: the least cost over its lanes, as Dijkstra finds it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Goal, Ints, Point, Row
from xar_ros.policies.lanes.drawn_way import DrawnLaneWay
from xar_ros.policies.lanes.matching import arcs_of_path
from xar_ros.policies.lanes.regrets import LaneRegrets
from xar_ros.policies.lanes.reopening import fewest_lifted
from xar_ros.policies.lanes.searches import Searches, lifted
from xar_ros.policies.lanes.ways import WaysBy, changes_lifting, way_of
from xar_ros.policies.path_planner import DrawnWay, PathPlanner, Regrets, Way
from xar_ros.policies.route import Route
from xar_ros.worlds.lanes import Lanes

_COMPARED = 4
"""So many equally small reopenings are compared by the cost of their ways."""


class LanePlanner(PathPlanner):
    """Plans on lanes, towards one goal."""

    model: Lanes

    def __init__(self, lanes: Lanes) -> None:
        super().__init__(lanes)
        self._network, self._encode = lanes.network, lanes.features.encode
        self._searches = Searches(lanes)
        self._regrets = LaneRegrets(self._searches)

    @override
    def plan(self, world: Row, start: int) -> Way:
        codes = self._encode(world)
        arcs = self._best_arcs(codes, start)
        return Way() if arcs is None else way_of(self.model, codes, arcs)

    @override
    def reopen(self, world: Row, start: int) -> Way:
        return next(iter(self.reopenings(world, start, 1)), Way())

    @override
    def reopenings(self, world: Row, start: int, most: int) -> list[Way]:
        """Closures are reopened before anything that is part of the site is supposed away."""
        model, codes = self.model, self._encode(world)
        wanted = max(most, _COMPARED)
        sets = fewest_lifted(model.layout, codes, start, model.goal_state, most=wanted)
        found = (self._best_arcs(lifted(codes, list(features)), start) for features in sets)
        ways = [way_of(model, codes, arcs) for arcs in found if arcs is not None]
        return sorted(ways, key=lambda way: way.cost)[:most]

    @override
    def way_by(self, world: Row, start: int, place: Goal) -> Way:
        codes, subject = self._encode(world), self.model.place(place)
        if (arcs := WaysBy(self._searches, codes, start, subject).asked_about()) is None:
            own = np.array(self.model.layout.features_of(subject)[:1], np.intp)
            return Way(changes=changes_lifting(self.model, codes, own))
        visited = np.append(start, self._network.arcs.heads[arcs])
        turns_back = subject in self.model.layout.things and len(set(visited)) < len(visited)
        return replace(way_of(self.model, codes, arcs), turns_back=turns_back)

    @override
    def way_along(self, world: Row, start: int, line: Sequence[Point]) -> DrawnWay:
        return DrawnLaneWay(self.model, self._regrets, world, start, line)

    @override
    def follow(self, world: Row, near: int, path: Sequence[Point]) -> tuple[int, Route]:
        start, arcs = arcs_of_path(self.model, codes := self._encode(world), near, path)
        return start, way_of(self.model, codes, arcs).route

    @override
    def way_after(self, world: Row, state: int, action: int) -> Way:
        codes, first = self._encode(world), self.model.moves.arc_at[state, [action]]
        if first[0] < 0 or state == self.model.goal_state:
            return Way()
        barring, reached = self._network.barring(first), int(self._network.arcs.heads[first[0]])
        if (rest := self._best_arcs(lifted(codes, barring), reached)) is None:
            return Way(changes=changes_lifting(self.model, codes, barring))
        return way_of(self.model, codes, np.append(first, rest))

    @override
    def measure(self, world: Row, start: int, route: Route) -> Way:
        way = way_of(self.model, self._encode(world), self._arcs_of(route))
        return replace(way, route=route, changes={})

    @override
    def path(self, world: Row, start: int, route: Route) -> list[tuple[float, float]]:
        vertices = np.append(start, self._network.arcs.heads[self._arcs_of(route)])
        return [(x, y) for x, y in self.model.points[vertices].tolist()]

    @override
    def step_regrets(self, worlds: Ints, states: Ints) -> Regrets:
        return self._regrets.of_steps(worlds, states)

    @override
    def route_regrets(self, worlds: Ints, route: Route, own: Ints) -> Regrets:
        return self._regrets.of_route(worlds, self._arcs_of(route), own)

    @override
    def way_regrets(self, worlds: Ints, start: int, place: Goal, plan: Route, own: Ints) -> Regrets:
        return self._regrets.of_way(
            worlds, start, self.model.place(place), self._arcs_of(plan), own
        )

    def _best_arcs(self, codes: Ints, start: int) -> Ints | None:
        """Return the arcs of the best way in one world, or None if the goal is out of reach."""
        tree = self._searches.to_goal(codes)
        return None if np.isinf(tree.reached[0, start]) else tree.path(start)

    def _arcs_of(self, route: Route) -> Ints:
        return self.model.moves.arcs_taken(route.states, route.actions)
