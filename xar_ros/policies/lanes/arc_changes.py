"""What makes a way the best in a network of arcs: the `Problem` for lanes and any other graph.

A way is the best if no detour, from one of its vertices to a later one, costs less than the stretch
that it leaves out. So each cheaper detour gives one condition: bar it, or else slow it down and
speed the stretch up by enough. A choice is the number of a feature, whose code it flips.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Floats, Ints
from xar_ros.policies.change_search import Condition, Problem
from xar_ros.policies.lanes.searches import Trip
from xar_ros.worlds.arcs import Arcs
from xar_ros.worlds.lanes.network import Network

_TIE = 1e-5
"""A detour must save more than this to beat a way."""
_MOST_DETOURS = 8
"""How many conditions one look at the network yields."""


@dataclass(frozen=True, eq=False)
class Detour:
    """The `arcs` that replace the stretch `way[first:last]`."""

    first: int
    last: int
    arcs: Ints


class ArcChanges(Problem[int]):
    """The restrictions to lift from a way, and to put on its rivals.

    Args:
        network: the arcs, and the features that bar or slow each.
        codes: the features as they are; 1 is a restriction in force.
        way: its arcs, which pass no vertex twice.
        weigh: gives the weight of flipping a feature.
    """

    def __init__(
        self, network: Network, codes: Ints, way: Ints, weigh: Callable[[int], float]
    ) -> None:
        self.network, self.codes, self.way, self._weigh = network, codes, way, weigh
        self.costs = network.unbarred_costs(codes[None])[0]
        self.own = {*network.barring(way).tolist(), *network.slowing(way).tolist()}

    @override
    def weight(self, choice: int) -> float:
        return self._weigh(choice)

    @override
    def unmet(self, chosen: frozenset[int]) -> list[Condition[int]]:
        codes = self.flipped(chosen)
        if barring := [f for f in self.network.barring(self.way).tolist() if codes[f]]:
            return [Condition.one_of([feature]) for feature in barring]
        detours = self.detours(self.way, self.network.costs(codes[None])[0])
        return [self.beating(detour) for detour in detours]

    def flipped(self, chosen: frozenset[int]) -> Ints:
        """Return the codes of the world in which some choices are made."""
        codes = self.codes.copy()
        codes[list(chosen)] ^= 1
        return codes

    def may_flip(self, feature: int) -> bool:
        """Say whether a flip could help: to lift a restriction on the way, or impose one off it."""
        return (feature in self.own) == bool(self.codes[feature])

    def detours(self, way: Ints, costs: Floats) -> Iterator[Detour]:
        """Yield detours that beat a stretch of a way, given each arc's cost: those that save most.

        One search finds the best detour to every vertex of the way. It starts from them all, each
        at its cost along the way, and ends in copies of them, so that no detour passes another.
        """
        arcs = self.network.arcs
        vertices = np.append(arcs.tails[way], arcs.heads[way[-1:]])
        along, source = np.append(0, costs[way].cumsum()), arcs.size + len(vertices)
        copies = np.arange(arcs.size)
        copies[vertices] = arcs.size + np.arange(len(vertices))
        tails = np.append(arcs.tails, np.full(len(vertices), source))
        split = Arcs(source + 1, tails, np.append(copies[arcs.heads], vertices))
        tree = split.search(np.append(costs, along)[None], source)
        savings = along - tree.reached[0, arcs.size : source]
        for last in np.argsort(-savings, kind="stable")[:_MOST_DETOURS].tolist():
            if savings[last] > _TIE:
                entry, *taken = tree.path(arcs.size + last)[::-1]
                yield Detour(int(entry) - len(arcs), last, np.array(taken))

    def beating(self, detour: Detour) -> Condition[int]:
        """Return the condition that a detour is barred, or no cheaper than its stretch."""
        return self.unless_barred(self.outrunning(detour), detour.arcs)

    def outrunning(self, detour: Detour) -> Condition[int]:
        """Return the condition that a detour costs no less than the stretch that it leaves out."""
        stretch = self.way[detour.first : detour.last]
        gains: dict[int, float] = defaultdict(float)
        for feature, rise in self._rises(detour.arcs):
            gains[feature] += rise
        for feature, rise in self._rises(stretch):
            gains[feature] -= min(rise, 0.0)
        return Condition(gains, float(self.costs[stretch].sum() - self.costs[detour.arcs].sum()))

    def unless_barred(
        self, condition: Condition[int], arcs: Ints, waivers: tuple[int, ...] = ()
    ) -> Condition[int]:
        """Return a condition that is also met by barring one of some arcs, or by any waiver."""
        enough = condition.needed - sum(gain for gain in condition.gains.values() if gain < 0)
        gains = {choice: min(gain, enough) for choice, gain in condition.gains.items() if gain}
        gains, needed = gains | dict.fromkeys(waivers, enough), condition.needed
        for feature in filter(self.may_flip, self.network.barring(arcs).tolist()):
            if self.codes[feature]:  # it bars the arcs unless it is chosen
                gains[feature], needed = -enough, needed - enough
            else:
                gains[feature] = enough
        return Condition({choice: gain / enough for choice, gain in gains.items()}, needed / enough)

    def _rises(self, arcs: Ints) -> Iterator[tuple[int, float]]:
        """Yield each speed limit on some arcs that may flip, and what that adds to the cost."""
        network, limits = self.network, self.network.limits
        arcs = arcs[limits.indptr[arcs + 1] > limits.indptr[arcs]]
        features = limits.indices[limits.indptr[arcs]]
        slower = network.limited_costs[arcs] - network.free_costs[arcs]
        rises = np.where(self.codes[features], -slower, slower)
        pairs = zip(features.tolist(), rises.tolist(), strict=True)
        return ((feature, rise) for feature, rise in pairs if self.may_flip(feature))


def within_reach(network: Network, codes: Ints, way: Ints, most: float) -> Ints:
    """Return a way's arcs, and those of all paths between its ends that cost at most `most`."""
    arcs, costs = network.arcs, network.costs(codes[None])
    trip = Trip.search(arcs, costs, int(arcs.tails[way[0]]), int(arcs.heads[way[-1]]))
    return np.union1d(way, np.flatnonzero(trip.through_each(costs)[0] <= most))
