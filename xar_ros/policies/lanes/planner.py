"""The path planner of a lane graph: the least cost over its lanes, as Dijkstra finds it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xar_ros.aliases import Goal, Ints, Point, Row, Value
from xar_ros.policies.lanes.drawn_way import DrawnLaneWay, arcs_of_path
from xar_ros.policies.lanes.regrets import LaneRegrets
from xar_ros.policies.lanes.reopening import fewest_lifted
from xar_ros.policies.lanes.searches import Searches
from xar_ros.policies.lanes.ways import LaneWays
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

    def plan(self, world: Row, start: int) -> Way:
        codes = self._encode(world)
        arcs = self._best_arcs(codes, start)
        return Way() if arcs is None else self.way_of(codes, arcs)

    def reopen(self, world: Row, start: int) -> Way:
        return next(iter(self.reopenings(world, start, 1)), Way())

    def reopenings(self, world: Row, start: int, most: int) -> list[Way]:
        """Closures are reopened before anything that is part of the site is supposed away."""
        model, codes, ways = self.model, self._encode(world), []
        sets = fewest_lifted(
            model.layout, codes, start, model.goal_state, most=max(most, _COMPARED)
        )
        for features in sets:
            lifted = codes.copy()
            lifted[list(features)] = 0
            if (arcs := self._best_arcs(lifted, start)) is not None:
                ways.append(self.way_of(codes, arcs))
        return sorted(ways, key=lambda way: way.cost)[:most]

    def way_by(self, world: Row, start: int, place: Goal) -> Way:
        codes, subject = self._encode(world), self.model.place(place)
        if (arcs := LaneWays(self._searches, codes, start, subject).asked_about()) is None:
            own = np.array(self.model.layout.features_of(subject)[:1], np.intp)
            return Way(changes=self._lifting(codes, own))
        visited = np.append(start, self._network.arcs.heads[arcs])
        turns_back = subject in self.model.layout.things and len(set(visited)) < len(visited)
        return replace(self.way_of(codes, arcs), turns_back=turns_back)

    def way_along(self, world: Row, start: int, line: Sequence[Point]) -> DrawnWay:
        return DrawnLaneWay(self, self.way_of, world, start, line)

    def follow(self, world: Row, near: int, path: Sequence[Point]) -> tuple[int, Route]:
        start, arcs = arcs_of_path(self.model, codes := self._encode(world), near, path)
        return start, self.way_of(codes, arcs).route

    def way_after(self, world: Row, state: int, action: int) -> Way:
        codes, first = self._encode(world), self.model.moves.arc_at[state, [action]]
        if first[0] < 0 or state == self.model.goal_state:
            return Way()
        lifted = codes.copy()
        lifted[self._network.barring(first)] = 0
        if (rest := self._best_arcs(lifted, int(self._network.arcs.heads[first[0]]))) is None:
            return Way(changes=self._lifting(codes, self._network.barring(first)))
        return self.way_of(codes, np.append(first, rest))

    def way_of(self, codes: Ints, arcs: Ints) -> Way:
        """Return the way along some arcs in one world, with all that bars it as its `changes`."""
        network, model = self._network, self.model
        return Way(
            Route(network.arcs.tails[arcs], model.moves.action_of[arcs]),
            float(network.unbarred_costs(codes[None])[0, arcs].sum()),
            float(model.layout.supposed.lengths[arcs].sum()),
            self._lifting(codes, network.barring(arcs)),
        )

    def arcs_of(self, route: Route) -> Ints:
        """Return the arcs that some steps take."""
        arcs = self.model.moves.arc_at[route.states, route.actions]
        return arcs[arcs >= 0]

    def measure(self, world: Row, start: int, route: Route) -> Way:
        return replace(
            self.way_of(self._encode(world), self.arcs_of(route)), route=route, changes={}
        )

    def path(self, world: Row, start: int, route: Route) -> list[tuple[float, float]]:
        """A ride is the same point twice."""
        vertices = np.append(start, self._network.arcs.heads[self.arcs_of(route)])
        return [(x, y) for x, y in self.model.points[vertices].tolist()]

    def step_regrets(self, worlds: Ints, states: Ints) -> Regrets:
        return self._regrets.of_steps(worlds, states)

    def route_regrets(self, worlds: Ints, route: Route, own: Ints) -> Regrets:
        return self._regrets.of_route(worlds, self.arcs_of(route), own)

    def way_regrets(self, worlds: Ints, start: int, place: Goal, plan: Route, own: Ints) -> Regrets:
        return self._regrets.of_way(worlds, start, self.model.place(place), self.arcs_of(plan), own)

    def _best_arcs(self, codes: Ints, start: int) -> Ints | None:
        tree = self._searches.to_goal(codes)
        return None if np.isinf(tree.reached[0, start]) else tree.path(start)

    def _lifting(self, codes: Ints, features: Ints) -> dict[str, Value]:
        """Return the changes that lift those of some features that are in force."""
        in_force = (self.model.layout.restrictions[f] for f in features[codes[features] > 0])
        return {restriction.name: restriction.values[0] for restriction in in_force}
