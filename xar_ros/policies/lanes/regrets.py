"""How much worse a step, a route or a way is than the best, in many worlds of a lane graph.

On a small graph the costs are exact. On a large one, the worlds are first searched near the ways
in question, and only those whose costs may then be more than 3% off are searched in full.
"""

from dataclasses import dataclass

import numpy as np

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.caching import cached_method
from xar_ros.policies.lanes.searches import Crossings, Searches, Trip, as_key, from_key, lifted
from xar_ros.policies.path_planner import Regrets
from xar_ros.worlds.lanes.network import Network
from xar_ros.worlds.tables import TIE

_NEAR_ARCS = 2_000
"""A graph with more arcs than twice this is large, and about so many count as near."""
_SHORTCUTS = 6
"""How many of the best shortcuts through a restriction are near, wherever they lie."""
_TOLERANCE = 1.03
_BATCH = 500_000
"""Worlds times arcs in one search."""
_KEPT = 16
_FROM_LAST_END, _BY_SUBJECT = -3, -2
"""Columns of what `_Question.answer` returns."""
_NO_CROSSINGS = Crossings(*np.empty((3, 0), np.intp))


@dataclass(frozen=True, eq=False)
class _Question:
    """What is wanted of each world: the costs to the goal from `ends`, and by some crossings.

    The first end is the start.
    """

    network: Network
    goal: int
    ends: Ints
    crossings: Crossings

    def answer(self, worlds: Ints) -> tuple[Floats, Bools]:
        """Search some worlds (worlds, features).

        Returns:
            The cost from each end, then of the best way by a crossing, and last of that way were
            no crossing barred (worlds, ends + 2); and the features that bear on them.
        """
        size = max(1, _BATCH // len(self.network.arcs))
        parts = [self._batch(worlds[i : i + size]) for i in range(0, len(worlds), size)]
        return np.vstack([costs for costs, _ in parts]), np.vstack([marks for _, marks in parts])

    def _batch(self, worlds: Ints) -> tuple[Floats, Bools]:
        network, crossings, count = self.network, self.crossings, len(worlds)
        costs = network.costs(worlds)
        trip = Trip.search(network.arcs, costs, int(self.ends[0]), self.goal)
        remaining, by = trip.onward.reached[:, self.ends], np.full((count, 2), np.inf)
        marks = costs > network.free_costs
        marks &= trip.through_each(network.free_costs) < remaining[:, :1] * (1 - TIE)
        ends = np.tile(self.ends, (count, 1))
        if len(crossings.arcs):
            across = trip.across(crossings)
            unbarred = trip.across(crossings, network.unbarred_costs(worlds))
            by = np.column_stack([across.min(axis=1), unbarred.min(axis=1)])
            choice = np.where(np.isfinite(by[:, 0]), across.argmin(1), unbarred.argmin(1))[:, None]
            ends = np.hstack([ends, crossings.exits[choice]])
            marks |= trip.there.on_paths(crossings.entries[choice])
            marks[:, crossings.arcs[crossings.arcs >= 0]] = True
        marks |= trip.onward.on_paths(ends)
        return np.hstack([remaining, by]), network.bearing_on(marks)


class _Scope:
    """A question about worlds that are much like one, put first to the part that is near.

    Args:
        whole, near: the question on the whole network, and on the part. They may be the same.
        features: the columns that the part keeps.
        margin: what a way through any arc outside the part adds, at least.
        guides: that one world, and the same without its closures and without any restriction.
            What lies on their best ways bears on every answer.
    """

    def __init__(
        self, whole: _Question, near: _Question, features: Ints | slice, margin: float, guides: Ints
    ) -> None:
        self._whole, self._near, self._features = whole, near, features
        self._margin, self._guides = margin, guides[:, features]
        outside = guides[0] > 0
        outside[features] = False
        self._far = np.flatnonzero(outside)
        """The restrictions in force that the part knows nothing of."""
        self._guidance: tuple[Floats, Bools] | None = None

    def answer(self, worlds: Ints) -> tuple[Floats, Bools]:
        """Return what `_Question.answer` does."""
        count, codes = len(worlds), worlds[:, self._features]
        if (guidance := self._guidance) is not None:
            costs, near = self._near.answer(codes)
        else:  # the guides go with the first search, which saves one
            costs, near = self._near.answer(np.vstack([codes, self._guides]))
            limits = costs[count] * _TOLERANCE + self._margin
            limits[_BY_SUBJECT] = np.inf  # a barred subject is barred however far one looks
            guidance = self._guidance = limits, np.asarray(near[count:].any(axis=0))
        costs, touched = costs[:count], np.zeros(worlds.shape, bool)
        touched[:, self._features] = near[:count] | guidance[1]
        opens_far_off = (worlds[:, self._far] == 0).any(axis=1)
        doubtful = np.flatnonzero((costs > guidance[0]).any(axis=1) | opens_far_off)
        if len(doubtful) and self._near is not self._whole:
            costs[doubtful], far = self._whole.answer(worlds[doubtful])
            touched[doubtful] |= far
        return costs, touched


class LaneRegrets:
    """Judges choices towards one goal. Worlds are codes (worlds, features)."""

    def __init__(self, searches: Searches) -> None:
        self._searches, self._model = searches, searches.model
        self._network = searches.model.network

    def of_steps(self, worlds: Ints, states: Ints) -> Regrets:
        """Judge every action at some vertices, as `PathPlanner.step_regrets` does."""
        arcs = self._model.moves.arc_at[states]
        real = arcs[arcs >= 0]
        ends = (*states[:1].tolist(), *self._network.arcs.heads[real].tolist())
        costs, touched = self._costs(worlds, worlds[0], ends)
        after = np.full((len(worlds), *arcs.shape), np.inf)
        after[:, arcs >= 0] = self._along(worlds, real, touched) + costs[:, 1:_BY_SUBJECT]
        best = after.min(axis=2, keepdims=True)
        best[:, states == self._model.goal_state] = np.inf
        span = float(self._network.free_costs[real].mean()) if len(real) else 1.0
        return Regrets(_beyond(after, best), best, span, touched)

    def of_route(self, worlds: Ints, arcs: Ints, own: Ints) -> Regrets:
        """Judge a route's arcs as one part, as `PathPlanner.route_regrets` does."""
        worlds, graph = np.vstack([worlds, own]), self._network.arcs
        costs, touched = self._costs(worlds, own, self._ends(int(graph.tails[arcs[0]]), arcs))
        taken = self._along(worlds, arcs, touched).sum(axis=1) + costs[:, _FROM_LAST_END]
        best = costs[:-1, :1]
        extra = _beyond(_less_own_excess(taken, costs[-1, 0])[:, None], best)
        return Regrets(np.where(np.isinf(best), np.inf, extra), best, best, touched[:-1])

    def of_way(self, worlds: Ints, start: int, subject: str, plan: Ints, own: Ints) -> Regrets:
        """Judge the way by a subject and the plan's arcs, as `PathPlanner.way_regrets` does."""
        worlds = np.vstack([worlds, own])
        costs, touched = self._costs(worlds, own, self._ends(start, plan), subject)
        planned = self._along(worlds, plan, touched).sum(axis=1) + costs[:, _FROM_LAST_END]
        planned = _less_own_excess(planned if len(plan) else planned + np.inf, costs[-1, 0])
        best = costs[:-1, :1]
        extra = _beyond(np.column_stack([costs[:-1, _BY_SUBJECT], planned]), best)
        return Regrets(extra, best, best, touched[:-1])

    def _ends(self, start: int, arcs: Ints) -> tuple[int, int]:
        return start, int(self._network.arcs.heads[arcs[-1]]) if len(arcs) else start

    def _along(self, worlds: Ints, arcs: Ints, touched: Bools) -> Floats:
        """Return the costs of some arcs (worlds, arcs), and mark their features as `touched`."""
        touched[:, self._network.barring(arcs)] = touched[:, self._network.slowing(arcs)] = True
        return self._network.costs_of(arcs, worlds)

    def _costs(
        self, worlds: Ints, own: Ints, ends: tuple[int, ...], subject: str | None = None
    ) -> tuple[Floats, Bools]:
        """Return what `_Question.answer` does, for worlds that are much like `own`."""
        costs, touched = self._scope(as_key(own), ends, subject).answer(worlds)
        touched[:, self._long_shortcuts(as_key(own), ends[0])] = True
        return costs, touched

    @cached_method(_KEPT)
    def _long_shortcuts(self, own: bytes, start: int) -> Ints:
        """Return the restrictions on several arcs, such as a corridor, that may hide a shortcut.

        To try each arc alone, as the searches do, would miss them.
        """
        network, codes = self._network, from_key(own)
        if not (long := network.on_several_arcs & (codes > 0)).any():
            return np.empty(0, np.intp)
        costs = network.costs(lifted(codes, long)[None])
        trip = Trip.search(network.arcs, costs, start, self._model.goal_state)
        best = self._searches.to_goal(codes).reached[0, start] * (1 - TIE)
        hopeful = network.bearing_on(trip.through_each(trip.there.costs) < best)[0]
        return np.flatnonzero(long & hopeful)

    @cached_method(_KEPT)
    def _scope(self, own: bytes, ends: tuple[int, ...], subject: str | None) -> _Scope:
        model, network, codes = self._model, self._network, from_key(own)
        crossings = _NO_CROSSINGS if subject is None else Crossings.of(model, subject)
        whole = _Question(network, model.goal_state, np.array(ends), crossings)
        guides = np.array([codes, codes * ~model.layout.is_closure, codes * 0], np.int8)
        if len(network.arcs) <= 2 * _NEAR_ARCS:
            return _Scope(whole, whole, slice(None), 0.0, guides)
        arcs, margin = self._near_arcs(whole, codes)
        must = np.concatenate([[whole.goal], ends, crossings.entries, crossings.exits]).astype(int)
        part, vertices, features = network.part(arcs, must)
        near = _Question(
            part,
            int(np.searchsorted(vertices, whole.goal)),
            np.searchsorted(vertices, ends),
            Crossings(
                np.searchsorted(vertices, crossings.entries),
                np.searchsorted(vertices, crossings.exits),
                np.where(crossings.arcs < 0, -1, np.searchsorted(arcs, crossings.arcs)),
            ),
        )
        return _Scope(whole, near, features, margin, guides)

    def _near_arcs(self, question: _Question, own: Ints) -> tuple[Ints, float]:
        """Return the arcs around the ways in question, and what any other adds at least."""
        network, graph, crossings = self._network, self._network.arcs, question.crossings
        trip = self._searches.trip(own, int(question.ends[0]))
        best = trip.onward.reached[0, question.ends[0]]
        through = trip.through_each(network.free_costs)[0]
        shortcuts = np.flatnonzero((trip.there.costs[0] > network.free_costs) & (through < best))
        shortcuts = shortcuts[np.argsort(through[shortcuts], kind="stable")[:_SHORTCUTS]]
        entries = np.append(graph.tails[shortcuts], crossings.entries)
        exits = np.concatenate([graph.heads[shortcuts], crossings.exits, question.ends])
        near = (trip.there.on_paths(entries[None]) | trip.onward.on_paths(exits[None]))[0]
        near[shortcuts] = near[crossings.arcs[crossings.arcs >= 0]] = True
        near = graph.widened(near, _NEAR_ARCS)
        outside = through[~near & np.isfinite(trip.there.costs[0])].min(initial=np.inf)
        return np.flatnonzero(near), max(0.0, outside - best) if np.isfinite(best) else 0.0


def _less_own_excess(costs: Floats, best: float) -> Floats:
    """Take off what a route costs beyond the `best` in its own world, which is the last."""
    return costs[:-1] - (max(0.0, costs[-1] - best) if np.isfinite(costs[-1]) else 0.0)


def _beyond(costs: Floats, best: Floats) -> Floats:
    """Return what each cost adds to the best; NaN where nothing leads to the goal."""
    best = np.where(np.isfinite(best), best, np.nan)
    return np.where(costs <= best * (1 + TIE), 0.0, costs - best)
