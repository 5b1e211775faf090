"""The way that a person means when they ask "why not by there?" on lanes.

Whatever bars the subject itself is supposed away, so a one-way lane is taken in the direction
that suits the trip, and a lift stops wherever it is needed. If reopening some other closures would
then make a way by it the best of all, they mean that way. Otherwise they mean the best open way by
it or, if there is none, the best of those with the fewest restrictions.
"""

from itertools import chain, combinations, islice

import numpy as np

from xar_ros.aliases import Ints, Value
from xar_ros.policies.lanes.reopening import fewest_lifted
from xar_ros.policies.lanes.searches import Crossings, Searches, Trip, lifted
from xar_ros.policies.path_planner import Way
from xar_ros.policies.route import Route
from xar_ros.worlds.lanes import Lanes
from xar_ros.worlds.lanes.restrictions import Kind
from xar_ros.worlds.tables import TIE

_TOLL = 1e-7
"""On each arc that is supposed open, so that of two equal ways the open one is meant."""
_WORK, _MOST_TRIED = 150_000, 256
"""Limits on the sets of closures that are tried as shortcuts: sets times arcs, and sets."""
_FEWEST_TRIED = 4
"""So many equally small sets of restrictions are compared by the cost of their ways."""


def way_of(model: Lanes, codes: Ints, arcs: Ints) -> Way:
    """Return the way along some arcs in one world (features,), with all that bars it."""
    network = model.network
    return Way(
        Route(network.arcs.tails[arcs], model.moves.action_of[arcs]),
        float(network.unbarred_costs(codes[None])[0, arcs].sum()),
        float(model.layout.supposed.lengths[arcs].sum()),
        changes_lifting(model, codes, network.barring(arcs)),
    )


def changes_lifting(model: Lanes, codes: Ints, features: Ints) -> dict[str, Value]:
    """Return the changes to a world (features,) that lift those of some features in force."""
    in_force = (model.layout.restrictions[f] for f in features[codes[features] > 0])
    return {restriction.name: restriction.values[0] for restriction in in_force}


class WaysBy:
    """The ways from one start by one subject, in the world of some `codes`."""

    def __init__(self, searches: Searches, codes: Ints, start: int, subject: str) -> None:
        self._searches, self._codes, self._start = searches, codes, start
        self._model, self._network = searches.model, searches.model.network
        self._crossings, layout = Crossings.of(self._model, subject), self._model.layout
        own = [c for c in layout.features_of(subject) if layout.restrictions[c].kind != Kind.SPEED]
        self._given = lifted(codes, own)

    def asked_about(self) -> Ints | None:
        """Return the arcs of the way that is meant, or None if there is none in any world."""
        if not len(self._crossings.arcs):
            return None
        way, cost, best = self._best_in(self._given)
        if way is not None and cost <= best * (1 + TIE) + _TOLL:
            return way
        if (shortcut := self._shortcut()) is not None:
            return self._best_in(shortcut)[0]
        if way is not None:
            return way
        trip = self._start, self._model.goal_state, self._crossings, _FEWEST_TRIED
        sets = fewest_lifted(self._model.layout, self._given, *trip)
        ways = [self._best_in(lifted(self._given, list(each))) for each in sets]
        return min(ways, key=lambda found: found[1])[0] if ways else None

    def _best_in(self, codes: Ints) -> tuple[Ints | None, float, float]:
        """Return the best way by the subject in a world, its cost, and the least of any way."""
        trip = self._trip(codes)
        costs, best = trip.across(self._crossings)[0], trip.onward.reached.item(0, self._start)
        if np.isinf(costs.min()):
            return None, np.inf, best
        return trip.way_across(self._crossings, int(costs.argmin())), float(costs.min()), best

    def _trip(self, codes: Ints) -> Trip:
        if np.array_equal(codes, self._codes):
            return self._searches.trip(codes, self._start)
        costs = self._network.costs(codes[None]) + _TOLL * self._network.barred(self._codes[None])
        return Trip.search(self._network.arcs, costs, self._start, self._model.goal_state)

    def _shortcut(self) -> Ints | None:
        """Return the world, with the fewest closures lifted, whose best way is by the subject."""
        network, closed = self._network, self._model.layout.is_closure & (self._given > 0)
        planned = self._searches.to_goal(self._codes).reached.item(0, self._start) * (1 - TIE)
        if not closed.any():
            return None
        trip = self._searches.trip(lifted(self._given, closed), self._start)
        across = trip.across(self._crossings)[0]
        if across.min() >= planned:
            return None
        through = trip.through_each(trip.there.costs)[0]
        useful = np.flatnonzero((through < planned) & network.barred(self._given[None])[0])
        on_way = network.barring(trip.way_across(self._crossings, int(across.argmin())))
        others = network.barring(useful[np.argsort(through[useful], kind="stable")])
        features = list(dict.fromkeys(f for f in [*on_way, *others] if closed[f]))
        sets = chain.from_iterable(combinations(features, n + 1) for n in range(len(features)))
        tried = [
            *islice(sets, min(_WORK // len(network.arcs), _MOST_TRIED)),
            on_way[closed[on_way]],
        ]
        worlds = np.array([lifted(self._given, list(each)) for each in tried])
        trip = Trip.search(network.arcs, network.costs(worlds), self._start, self._model.goal_state)
        costs, best = trip.across(self._crossings).min(axis=1), trip.onward.reached[:, self._start]
        good = np.flatnonzero((costs <= best * (1 + TIE)) & (costs < planned)).tolist()
        return worlds[min(good, key=lambda i: (len(tried[i]), costs[i]))] if good else None
