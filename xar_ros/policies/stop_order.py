"""The best order in which to visit a few stops, found exactly by dynamic programming."""

import numpy as np

from xar_ros.aliases import Floats


def best_order(costs: Floats, *, back: bool, before: tuple[int, int] | None = None) -> list[int]:
    """Return the stops' numbers in the order of least cost.

    Where no order has a finite cost, it is one with the fewest infinite legs.

    Args:
        costs: from each place to each other (stops + 1, stops + 1). The start is the last.
        back: whether the round ends at the start.
        before: two stops, of which the first must be visited earlier.
    """
    count, finite = len(costs) - 1, np.isfinite(costs)
    costs = np.where(finite, costs, costs[finite].sum() + 1)
    bits, stops = 1 << np.arange(count), np.arange(count)
    sets = np.arange(1 << count)
    holds = (sets[:, None] & bits) > 0
    allowed = holds[:, before[0]] >= holds[:, before[1]] if before else np.ones(len(sets), bool)
    least = np.full((len(sets), count), np.inf)  # by the set visited, and the last stop of it
    least[bits, stops] = np.where(allowed[bits], costs[-1, :-1], np.inf)
    for size in range(2, count + 1):
        chosen = np.flatnonzero((holds.sum(axis=1) == size) & allowed)
        arriving = least[chosen[:, None] ^ bits] + costs[:-1, :-1].T
        least[chosen] = np.where(holds[chosen], arriving.min(axis=2), np.inf)
    order: list[int] = []
    left, onward = len(sets) - 1, costs[:-1, -1] * back
    while left:
        order.append(int((least[left] + onward).argmin()))
        left, onward = left ^ int(bits[order[-1]]), costs[:-1, order[-1]]
    return order[::-1]
