"""The fewest restrictions to lift, so that a way exists on lanes.

Vertices that reach each other as things are count as one. Over those, sets of restrictions grow
from the start, the lightest first. A place keeps only the sets that contain no other set of its
own, and at most a few hundred, which is exact unless lanes of one name lie on very many ways.
"""

import heapq
from itertools import count

import numpy as np

from xar_ros.aliases import Ints
from xar_ros.policies.lanes.searches import Crossings
from xar_ros.worlds.arcs import Arcs
from xar_ros.worlds.lanes.layout import Layout

_BUILT_IN = 1_000
"""A one-way lane, a missing stop or another fleet's lane counts for so many closures."""
_WORK, _MOST_KEPT = 20_000, 200
"""How many sets are kept in all, and for one place."""


def fewest_lifted(
    layout: Layout,
    codes: Ints,
    start: int,
    goal: int,
    by: Crossings | None = None,
    most: int = 1,
) -> list[frozenset[int]]:
    """Return up to `most` equally small sets of features; none if no lifting helps.

    Args:
        layout: the lanes.
        codes: the world (features,).
        start: the vertex at which the way begins.
        goal: the vertex at which it ends.
        by: the crossings of something that it must pass, if anything.
        most: how many sets are wanted.
    """
    network = layout.network
    size, parts = network.arcs.components(~network.barred(codes[None])[0])
    tails, heads = parts[network.arcs.tails], parts[network.arcs.heads]
    arcs = np.flatnonzero(tails != heads)
    tails, heads, first, last = tails[arcs], heads[arcs], int(parts[start]), int(parts[goal])
    if by is not None:  # a second copy of the places is for after it has been passed
        tails = np.concatenate([tails, tails + size, parts[by.entries]])
        heads = np.concatenate([heads, heads + size, parts[by.exits] + size])
        arcs, last, size = np.concatenate([arcs, arcs, by.arcs]), last + size, 2 * size
    links = Arcs(size, tails, heads)
    weights = np.where(layout.is_closure, 1, _BUILT_IN)
    room, order = int(np.clip(_WORK // size, most, _MOST_KEPT)), count()
    kept: dict[int, list[frozenset[int]]] = {last: []}
    queue, least = [(0, next(order), first, frozenset[int]())], np.inf
    while queue and queue[0][0] <= least and len(kept[last]) < most:
        weight, _, place, lifted = heapq.heappop(queue)
        sets = kept.setdefault(place, [])
        if len(sets) >= room or any(other <= lifted for other in sets):
            continue
        sets.append(lifted)
        least = weight if place == last else least
        for link in links.leaving(place).tolist():
            barring = network.barring(arcs[[link]]).tolist() if arcs[link] >= 0 else []
            new = [f for f in barring if codes[f] and f not in lifted]
            heavier = weight + int(weights[new].sum())
            heapq.heappush(queue, (heavier, next(order), int(heads[link]), lifted.union(new)))
    return kept[last]
