"""Routes on a floor's door graph, in many worlds at once.

Worlds are arrays of closed passages: worlds by passages.
"""

from dataclasses import dataclass

import numpy as np

from xar_ros.aliases import Bools, Floats, Goal, Ints
from xar_ros.caching import cached_method
from xar_ros.policies.path_planner import Regrets
from xar_ros.policies.route import Route
from xar_ros.worlds.building.door_graph import Reach
from xar_ros.worlds.building.site import Site

_SAMPLED_CELLS = 16
_KEPT = 64
_ROUNDING = 1e-3
"""Metres. The graph's distances have single precision."""
_SLACK, _SLACK_SHARE = 1.5, 0.02
"""How far the door graph may misjudge one way against another: metres, plus a share of the cost."""
_STRIDE_SHARE = 0.06
"""A further share where routes take strides, which the door graph does not."""


@dataclass(frozen=True, eq=False)
class Crossings:
    """The ways to pass a subject: in by one of its `entries`, and out by one of its `exits`.

    Attributes:
        passage: the subject's number, if it is a passage that can be driven through. Then the
            entries and exits are gates. Otherwise they are cells, which a way need only touch.
        costs: from each entry to its exit.
    """

    passage: int | None
    entries: Ints
    exits: Ints
    costs: Floats


@dataclass(frozen=True, eq=False)
class Detours:
    """The best way by a subject, and the best way of all, in each of several worlds.

    Attributes:
        cost, best: their costs, by world.
        passed, passed_best: the passages on them (worlds, passages).
        from_start, from_goal: the searches behind them, which do not cross the subject.
    """

    cost: Floats
    best: Floats
    passed: Bools
    passed_best: Bools
    from_start: Reach
    from_goal: Reach


class DoorRoutes:
    """Judges steps, routes and ways towards one goal cell.

    A *subject* is what a question is about: a passage, a place or a point. Costs come from the door
    graph, so they are a few percent too high.
    """

    def __init__(self, site: Site, goal: int) -> None:
        self.site, self.graph, self.goal = site, site.door_graph, goal

    def detours(
        self, closed: Bools, start: int, place: Goal, toll: float | Floats = np.inf
    ) -> Detours:
        """Find the best way by a subject, and the best of all, in each of some worlds.

        Args:
            closed: marks the closed passages (worlds, passages).
            start: the cell where the ways begin.
            place: the subject.
            toll: what crossing a closed passage costs: in all worlds, or in each (worlds,).
        """
        graph, crossings = self.graph, self.crossings(start, place)
        worlds, tolls = np.arange(len(closed)), graph.tolls(closed, toll)
        around = tolls.copy()
        if crossings.passage is not None:
            around[:, graph.gates_of(crossings.passage)] = np.inf
        from_start, from_goal = graph.search(around, start), graph.search(around, self.goal)
        if crossings.passage is None:
            (there, ins), (on, outs) = (
                from_start.to(crossings.entries),
                from_goal.to(crossings.exits),
            )
        else:
            ins, outs = (np.tile(g, (len(closed), 1)) for g in (crossings.entries, crossings.exits))
            there = from_start.arrive[:, crossings.entries] + tolls[:, crossings.entries]
            on = from_goal.arrive[:, crossings.exits] + tolls[:, crossings.exits]
        cost, (entry, leaving) = np.full(len(closed), np.inf), np.full((2, len(closed)), -1)
        if len(crossings.costs):
            costs = there + crossings.costs + on
            cost, choice = costs.min(axis=1), (worlds, costs.argmin(axis=1))
            entry, leaving = np.where(np.isfinite(cost), [ins[choice], outs[choice]], -1)
        to_goal, last = from_start.to(np.array([self.goal]))
        direct, (before, passed_direct) = (
            to_goal[:, 0],
            from_start.passed(np.array([entry, *last.T])),
        )
        passed = before | from_goal.passed(leaving[None])[0]
        passed_best = np.where((cost < direct)[:, None], passed, passed_direct)
        return Detours(cost, np.minimum(cost, direct), passed, passed_best, from_start, from_goal)

    def least_with_each(self, ways: Detours, start: int, place: Goal) -> Floats:
        """Bound from below the way by a subject through each closed passage, if it alone opens.

        `ways` are that subject's, in the first of whose worlds the passages are closed.
        """
        graph, crossings = self.graph, self.crossings(start, place)
        cells = (
            crossings.entries if crossings.passage is None else graph.cells[crossings.entries, 0]
        )
        there, on = (reach.to(cells)[0][0].min() for reach in (ways.from_start, ways.from_goal))
        first, last = (self._by_passage(r.arrive[0]) for r in (ways.from_start, ways.from_goal))
        near = graph.costs_from(ways.from_start.tolls[0], cells, np.zeros(len(cells)))
        near = self._by_passage(near)
        # The way crosses that passage before the subject, after it, or both.
        least = near + np.min([first + on, there + last, first + near + last], axis=0)
        return np.asarray(least - _SLACK)

    def slack(self, cost: Floats | float) -> Floats:
        """Return by how much the door graph may misjudge a way of some cost against another."""
        share = _SLACK_SHARE + _STRIDE_SHARE * self.site.floor.rule.any_angle
        return np.asarray(_SLACK + share * cost)

    def may_be_best(self, ways: Detours) -> bool:
        """Say whether the door graph leaves open that the way is the best of its first world."""
        cost = ways.cost[0]
        return bool(np.isfinite(cost) and cost <= ways.best[0] + self.slack(cost))

    def way_regrets(
        self, closed: Bools, start: int, place: Goal, plan: Route, own: Bools
    ) -> Regrets:
        """See `PathPlanner.way_regrets`."""
        closed = np.vstack([closed, own])
        ways, on_plan = self.detours(closed, start, place), self._barring(plan)
        planned = np.where((closed & on_plan).any(axis=1), np.inf, ways.best[-1])
        extra = _beyond(np.column_stack([ways.cost, planned]), ways.best[:, None])
        touched = (
            ways.passed | ways.passed_best | on_plan | self._shortcuts(closed, start, ways.best)
        )
        touched |= closed & (self._least_by(start, place) < ways.cost[:, None] - _ROUNDING)
        landmarks = (ways.passed & ~on_plan).sum(axis=1, keepdims=True) + 1.0
        best = ways.best[:-1, None]
        return Regrets(extra[:-1], best, best, touched[:-1], landmarks[:-1])

    def route_regrets(self, closed: Bools, route: Route, own: Bools) -> Regrets:
        """See `PathPlanner.route_regrets`. The whole route is one part."""
        closed, first = np.vstack([closed, own]), int(route.states[0])
        end = int(self.site.floor.neighbours[route.states[-1], route.actions[-1]])
        reach, on_route = (
            self.graph.search(self.graph.tolls(closed), self.goal),
            self._barring(route),
        )
        costs, last = reach.to(np.array([first, end]))
        with np.errstate(invalid="ignore"):
            along = np.nan_to_num(costs[-1, 0] - costs[-1, 1], nan=0, posinf=0, neginf=0)
        taken = np.where((closed & on_route).any(axis=1), np.inf, along + costs[:, 1])
        touched = on_route | reach.passed(last.T).any(axis=0)
        touched |= self._shortcuts(closed, first, costs[:, 0])
        touched |= self._shortcuts(closed, end, costs[:, 1])
        best = costs[:-1, :1]
        extra = np.where(np.isinf(best), np.inf, _beyond(taken[:-1, None], best))
        return Regrets(extra, best, best, touched[:-1])

    def step_regrets(self, closed: Bools, states: Ints) -> Regrets:
        """See `PathPlanner.step_regrets`."""
        floor, closures = self.site.floor, self.site.closures
        reached = floor.neighbours[states]
        reach = self.graph.search(self.graph.tolls(closed), self.goal)
        costs, last = reach.to(np.where(reached < 0, states[:, None], reached).ravel())
        lost = closures.lost_bits(closed)[:, closures.zones[states], None]
        barred = (reached < 0) | (lost >> np.arange(reached.shape[1]) & 1 > 0)
        after = np.where(barred, np.inf, costs.reshape(barred.shape) + floor.costs[states])
        best = np.where((states == self.goal)[:, None], np.inf, after.min(axis=2, keepdims=True))
        touched = None
        if len(states) == 1:
            actions = np.arange(reached.shape[1])
            touched = closures.barring(states.repeat(len(actions)), actions)
            worst = np.where(barred, 0, after).max(axis=(1, 2))
            touched = touched | self._shortcuts(closed, int(states[0]), worst)
            touched |= reach.passed(last.T).any(axis=0)
        return Regrets(_beyond(after, best), best, floor.cell, touched)

    @cached_method(_KEPT)
    def least_through(self, start: int) -> Floats:
        """Return the least that a route through each passage costs, if all are open."""
        return self._by_passage(self.graph.open_costs(start) + self.graph.open_costs(self.goal))

    def _shortcuts(self, closed: Bools, start: int, best: Floats) -> Bools:
        """Mark the closed passages that could shorten each world's best route, with others."""
        return closed & (self.least_through(start) < best[:, None] - _ROUNDING)

    @cached_method(_KEPT)
    def _least_by(self, start: int, place: Goal) -> Floats:
        """Return a lower bound on a way by a subject that also passes each passage."""
        region = self.site.region(place)
        if not len(region):
            return np.full(len(self.site.passages), np.inf)
        points, middle = self.site.floor.points, int(region[len(region) // 2])
        width = 2 * np.hypot(*np.ptp(points[region], axis=0))
        first, last, near = map(self.graph.open_costs, (start, self.goal, middle))
        bounds = near + np.minimum(first + (near + last).min(), last + (near + first).min())
        return self._by_passage(bounds - 2 * width)

    def _by_passage(self, of_gates: Floats) -> Floats:
        least = np.full(len(self.site.passages) + 1, np.inf)
        np.minimum.at(least, self.graph.passages, of_gates[:, None])
        return least[:-1]

    def _barring(self, route: Route) -> Bools:
        return self.site.closures.barring(route.states, route.actions)

    @cached_method(_KEPT)
    def crossings(self, start: int, place: Goal) -> Crossings:
        """Return how a way from a start to the goal can pass a subject.

        It goes through a passage, unless that leads into a dead end, or holds the start or goal.
        """
        site, graph = self.site, self.graph
        if (passage := site.passages.get(place) if isinstance(place, str) else None) is not None:
            doorway, gates = site.closures.doorway(passage), graph.gates_of(passage)
            sides = doorway.sides[np.searchsorted(doorway.cells, graph.cells[gates, 0])]
            gates, sides = gates[sides >= 0], sides[sides >= 0]
            entries, exits = (gates[pair] for pair in np.nonzero(sides[:, None] != sides))
            tolls = np.zeros((1, graph.size + 1))
            tolls[:, graph.gates_of(passage)] = np.inf
            there, on = (graph.search(tolls, cell).arrive[0] for cell in (start, self.goal))
            holds_an_end = site.closures.covering(np.array([start, self.goal]))[passage]
            if np.isfinite(there[entries] + on[exits]).any() and not holds_an_end:
                middles = site.floor.points[graph.cells].mean(axis=1)
                apart = np.abs(middles[entries] - middles[exits])
                costs = apart.max(axis=1) + (np.sqrt(2) - 1) * apart.min(axis=1)
                weights = site.floor.weights[graph.cells[:, 1]]
                return Crossings(
                    passage, entries, exits, costs * (weights[entries] + weights[exits]) / 2
                )
        region = site.region(place)
        angles = np.linspace(0, 2 * np.pi, _SAMPLED_CELLS, endpoint=False)
        outermost = site.floor.points[region] @ np.array([np.cos(angles), np.sin(angles)])
        cells = np.unique(region[outermost.argmax(axis=0)]) if len(region) else region
        return Crossings(None, cells, cells, np.zeros(len(cells)))


def _beyond(costs: Floats, best: Floats) -> Floats:
    """Return what each cost adds to the best; NaN where nothing leads to the goal."""
    extra = costs - np.where(np.isfinite(best), best, np.nan)
    return np.where(extra < _ROUNDING, 0.0, extra)
