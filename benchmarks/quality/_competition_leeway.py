"""The competition's one rule that a drawn route lacks: the best route need only be near the foil.

So the problem gains choices that weigh nothing: each takes a short bypass in place of a stretch of
the foil. The search and its conditions are those of `query_route`. Not every bypass is offered, so
an answer here is no proven minimum.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import dijkstra

from xar_ros.aliases import Floats, Ints
from xar_ros.policies.change_search import Condition, lightest_changes
from xar_ros.policies.lanes.arc_changes import ArcChanges, Detour, within_reach
from xar_ros.worlds.arcs import Tree
from xar_ros.worlds.lanes.network import Network

TIE_BREAK = 2e-5
"""What an arc's cost is changed by, to settle a tie."""
MARGIN = 1e-3
"""By how much a detour must lose, so that the solver's rounding cannot pass a tie."""
MOST_EDITS = 1
"""How many edits a bypass may take, beyond those that it spares on the foil."""
DEAREST = 1.15
"""No route near the foil is taken to cost more than this times the foil."""


@dataclass(frozen=True, eq=False)
class Foil:
    """A route that is to become the best, or nearly.

    Attributes:
        network, codes: the map's arcs, and its features as they are.
        way: the route's arcs.
        strays, leeway: a route is near enough if its arcs' strays add up to `leeway` at most.
        router: gives the arcs that the planner takes once some features are flipped. It is slow,
            and asked only where a tie decides.
    """

    network: Network
    codes: Ints
    way: Ints
    strays: Floats
    leeway: float
    router: Callable[[list[int]], Ints]

    @property
    def spare(self) -> float:
        """The leeway that the route itself leaves."""
        return float(self.leeway - self.strays[self.way].sum())

    @property
    def vertices(self) -> Ints:
        arcs = self.network.arcs
        return np.append(arcs.tails[self.way], arcs.heads[self.way[-1]])

    def trimmed(self) -> tuple["Foil", Ints]:
        """Return the same without the arcs that no good route takes, and the features kept."""
        most = DEAREST * self.network.unbarred_costs(self.codes[None])[0, self.way].sum()
        arcs = within_reach(self.network, np.zeros_like(self.codes), self.way, most)
        part, _, features = self.network.part(arcs, self.vertices)

        def router(flipped: list[int]) -> Ints:
            return np.flatnonzero(np.isin(arcs, self.router(features[flipped].tolist())))

        way, codes = np.searchsorted(arcs, self.way), self.codes[features]
        return Foil(part, codes, way, self.strays[arcs], self.leeway, router), features

    def best_route(self, costs: Floats, flipped: list[int]) -> tuple[Ints, bool]:
        """Return the arcs of the best route, and whether it is near enough."""
        arcs, (origin, destination) = self.network.arcs, self.vertices[[0, -1]]
        nudge = TIE_BREAK * self.strays / np.abs(self.strays).max()
        routes = [
            arcs.search((costs + by).clip(0)[None], origin).path(destination)
            for by in (nudge, -nudge)
        ]
        near = [len(route) > 0 and self.strays[route].sum() <= self.leeway for route in routes]
        route = routes[0] if near[0] == near[1] else self.router(flipped)
        return route, len(route) > 0 and self.strays[route].sum() <= self.leeway


@dataclass(frozen=True, eq=False)
class Bypass(Detour):
    """A detour within the leeway, once the features `flips` are flipped.

    Attributes:
        saving: what it then takes off the way's cost.
        strays: what it uses of the leeway.
    """

    flips: frozenset[int]
    saving: float
    strays: float


def fewest_edits(foil: Foil, seconds: float) -> list[int] | None:
    """Return the features to flip, or None if none were found in some seconds of processor time.

    A search meets short detours that it was not offered. While it does, it runs again with them.
    """
    deadline, (foil, features) = time.thread_time() + seconds, foil.trimmed()
    offered, best = bypasses(foil, short_detours(foil)), None
    while True:
        problem = NearFoil(foil, offered.values())
        chosen = lightest_changes(problem, deadline - time.thread_time()).chosen
        if chosen is not None:
            edits = [int(features[choice]) for choice in chosen if choice >= 0]
            best = edits if best is None else min(best, edits, key=len)
        more = offered | bypasses(foil, problem.met)
        is_least = best is not None and len(best) <= 1
        if is_least or len(more) == len(offered) or time.thread_time() > deadline:
            return best
        offered = more


def short_detours(foil: Foil) -> Iterator[Detour]:
    """Yield the cheapest and the shortest ways round each short stretch, open or not."""
    network, arcs, lengths = foil.network, foil.network.arcs, np.abs(foil.strays)
    reach = dijkstra(arcs.matrix(lengths[None]), indices=foil.vertices, min_only=True)
    skipped, now = np.append(0, lengths[foil.way].cumsum()), network.costs(foil.codes[None])[0]
    near = reach[arcs.tails] + lengths + reach[arcs.heads] <= foil.spare
    near = np.setdiff1d(np.flatnonzero(near), foil.way)
    part, vertices, _ = network.part(near, foil.vertices)
    unbarred = network.unbarred_costs(foil.codes[None])[0]
    open_lengths = np.where(np.isinf(now), now, lengths)
    measures = np.array([lengths, open_lengths, now, unbarred, network.free_costs])[:, near]
    ends = np.searchsorted(vertices, foil.vertices)
    from_foil = np.isin(part.arcs.tails, ends)
    for first, vertex in enumerate(ends.tolist()):
        if np.isinf(measures[0, part.arcs.leaving(vertex)]).all():
            continue
        costs = np.where(from_foil & (part.arcs.tails != vertex), np.inf, measures)
        tree = part.arcs.search(costs, vertex)
        least = tree.reached[0, ends] + skipped - skipped[first]
        for last in first + 1 + np.flatnonzero(least[first + 1 :] <= foil.spare):
            for row in np.flatnonzero(np.isfinite(tree.reached[:, ends[last]])):
                one = Tree(part.arcs, costs[[row]], tree.reached[[row]], tree.previous[[row]])
                yield Detour(first, int(last), near[one.path(ends[last])[::-1]])


def bypasses(foil: Foil, detours: Iterable[Detour]) -> dict[object, Bypass]:
    """Return those detours that are within the leeway, and save edits or cost."""
    network, codes, way = foil.network, foil.codes, foil.way
    costs, barriers = network.unbarred_costs(codes[None])[0], network.guards @ codes
    found: dict[object, Bypass] = {}
    for detour in {each.arcs.tobytes(): each for each in detours}.values():
        stretch, arcs = way[detour.first : detour.last], detour.arcs
        strays = foil.strays[arcs].sum() - foil.strays[stretch].sum()
        if strays > foil.spare:
            continue
        opened = [feature for feature in network.barring(arcs).tolist() if codes[feature]]
        spared, gains = (
            barriers[stretch].sum() - len(opened),
            costs[arcs] - network.free_costs[arcs],
        )
        for count in range(min(np.count_nonzero(gains), 2) + 1):
            faster = np.argsort(-gains)[:count]
            saving = costs[stretch].sum() - costs[arcs].sum() + gains[faster].sum()
            if count < spared or (saving > -MARGIN and count <= spared + MOST_EDITS):
                flips = frozenset(opened + network.slowing(arcs[faster]).tolist())
                bypass = Bypass(detour.first, detour.last, arcs, flips, saving, strays)
                found[arcs.tobytes(), count] = bypass
    return found


class NearFoil(ArcChanges):
    """Makes a foil the best, or the foil with some bypasses. A negative choice takes a bypass.

    Attributes:
        met: the detours that have beaten it so far.
    """

    def __init__(self, foil: Foil, offered: Iterable[Bypass]) -> None:
        super().__init__(foil.network, foil.codes, foil.way, lambda choice: float(choice >= 0))
        self._foil, self._bypasses = foil, {-1 - n: each for n, each in enumerate(offered)}
        self.own = self.own.union(*(bypass.flips for bypass in self._bypasses.values()))
        self._rules, self._rules_told = [*self._foil_rules(), *self._bypass_rules()], False
        self.met: list[Detour] = []

    def may_flip(self, feature: int) -> bool:
        return feature in self.own or not self.codes[feature]

    def unmet(self, chosen: frozenset[int]) -> list[Condition[int]]:
        flipped = frozenset(choice for choice in chosen if choice >= 0)
        costs = self.network.costs(self.flipped(flipped)[None])[0]
        best, is_near = self._foil.best_route(costs, list(flipped))
        if is_near:
            return []
        won = best[self._foil.strays[best] > 0]
        costs[won] = (costs[won] - TIE_BREAK).clip(0)
        conditions = [rule for rule in self._rules if rule.lack(chosen)]
        if not conditions:
            detours = list(self._detours_from_foil(chosen, costs))
            conditions, self.met = [*map(self.beating, detours)], self.met + detours
        untold, self._rules_told = [] if self._rules_told else self._rules, True
        # Rounding may hide a near tie. These choices fail all the same, so rule them out.
        return untold + (conditions or [self._anything_but(chosen)])

    def beating(self, detour: Detour) -> Condition[int]:
        """Bypasses within the stretch count for what they save. Those across an end waive it."""
        plain, waivers = self.outrunning(detour), []
        gains = dict(plain.gains)
        for choice, bypass in self._bypasses.items():
            if detour.first <= bypass.first and bypass.last <= detour.last:
                is_it = bypass.arcs.tobytes() == detour.arcs.tobytes()
                gains[choice] = bypass.saving + 2 * MARGIN * is_it
            elif any(bypass.first < end < bypass.last for end in (detour.first, detour.last)):
                waivers.append(choice)
        condition = Condition(gains, plain.needed + MARGIN)
        return self.unless_barred(condition, detour.arcs, tuple(waivers))

    def _anything_but(self, chosen: frozenset[int]) -> Condition[int]:
        others = {*self._bypasses, *filter(self.may_flip, range(len(self.codes)))}
        return Condition({c: -1 if c in chosen else 1 for c in others}, 1 - len(chosen))

    def _detours_from_foil(self, chosen: frozenset[int], costs: Floats) -> Iterator[Detour]:
        """A detour that meets a bypass is drawn out along it, so that it joins the foil itself."""
        taken = {self._bypasses[c].first: self._bypasses[c] for c in chosen if c < 0}
        pieces, position = [], 0
        while position < len(self.way):
            plain = Detour(position, position + 1, self.way[position : position + 1])
            pieces.append(taken.get(position, plain))
            position = pieces[-1].last
        places = [(piece, step) for piece in pieces for step in range(len(piece.arcs))]
        for detour in self.detours(np.concatenate([piece.arcs for piece in pieces]), costs):
            (before, begun), (after, done) = places[detour.first], places[detour.last - 1]
            arcs = np.concatenate([before.arcs[:begun], detour.arcs, after.arcs[done + 1 :]])
            yield Detour(before.first, after.last, arcs)

    def _foil_rules(self) -> Iterator[Condition[int]]:
        """An arc of the foil is open, unless one bypass skips it. Only then may it get worse."""
        network, codes, offered = self.network, self.codes, self._bypasses.items()
        yield Condition({choice: -each.strays for choice, each in offered}, -self._foil.spare)
        for position, arc in enumerate(self.way[:, None]):
            skipping = [choice for choice, each in offered if each.first <= position < each.last]
            skipped, kept = dict.fromkeys(skipping, 1.0), dict.fromkeys(skipping, -1.0)
            if len(skipping) > 1:
                yield Condition(kept, -1)
            for feature in network.barring(arc).tolist():
                yield Condition(skipped | {feature: 1 if codes[feature] else -1}, codes[feature])
            for feature in network.slowing(arc).tolist():
                bypassing = kept if codes[feature] else skipped
                yield Condition(bypassing | {feature: -1}, -codes[feature])

    def _bypass_rules(self) -> Iterator[Condition[int]]:
        """A bypass needs its flips, and no others. Of those that share an edge, one is taken."""
        flipping, keeping, network = defaultdict(dict), defaultdict(dict), self.network
        for choice, bypass in self._bypasses.items():
            for feature in [*network.barring(bypass.arcs), *network.slowing(bypass.arcs)]:
                (flipping if feature in bypass.flips else keeping)[int(feature)][choice] = -1.0
        yield from (Condition(users | {feature: 1}, 0) for feature, users in flipping.items())
        for feature in filter(self.may_flip, keeping):
            yield Condition(keeping[feature] | {feature: -1}, -1)
