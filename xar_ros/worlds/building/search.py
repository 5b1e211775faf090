"""The cheapest paths over some of a floor's cells."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from xar_ros.aliases import Floats, Index, Ints
from xar_ros.caching import cached_method
from xar_ros.worlds.building.floor import Floor
from xar_ros.worlds.building.strides import SINGLE_MOVES, STRIDES, stride_table
from xar_ros.worlds.tables import TIE

_RUNS_KEPT = 4


class CellSearch:
    """Dijkstra's search, held within some cells so that its time grows with them alone.

    Args:
        floor: has the cells.
        cells: the cells to search, in rising order. Results are in the same order.
        moves: where each move leads from them (cells, moves); a negative number for nowhere.
        costs: of those moves, if they are not the floor's own.
        strides: whether routes are made of strides, rather than single moves.
    """

    def __init__(
        self,
        floor: Floor,
        cells: Ints,
        moves: Ints,
        costs: Floats | None = None,
        *,
        strides: bool = False,
    ) -> None:
        self.cells, self._strides = cells, STRIDES if strides else SINGLE_MOVES
        if len(cells) < len(floor.points):
            positions = np.full(len(floor.points) + 1, -1, np.int32)  # the last serves for nowhere
            positions[cells] = np.arange(len(cells))
            moves = positions.take(moves)
        costs = floor.costs.take(cells, axis=0) if costs is None else costs
        self._targets, self._costs = stride_table(moves, costs, self._strides)
        self._graph = _graph(self._targets, self._costs)

    def positions(self, cells: Index) -> Ints:
        """Return where some of the searched cells stand in the results."""
        return np.searchsorted(self.cells, cells)

    @cached_method(_RUNS_KEPT)
    def run(self, source: int) -> Floats:
        """Return each cell's cost from one of them. The result is shared: do not change it."""
        return self.run_nearest(np.array([source]))

    def run_nearest(self, sources: Ints) -> Floats:
        """Return each cell's cost from the nearest of some sources."""
        return np.asarray(dijkstra(self._graph, indices=self.positions(sources), min_only=True))

    def run_each(self, sources: Ints) -> Floats:
        """Return the costs from each source by itself (sources, cells)."""
        return np.asarray(dijkstra(self._graph, indices=self.positions(sources)))

    def path(self, found: Floats, cell: int) -> Ints:
        """Return the cells from one that a run reached to its source, given the costs it `found`.

        Of several equally good moves, the first is taken.
        """
        # Memory views give single numbers several times faster than arrays do.
        remaining, targets, costs = found.data, self._targets.ravel().data, self._costs.ravel().data
        width, here = len(self._strides), int(self.positions(cell))
        path = [here]
        while (limit := remaining[here] * (1 + TIE)) > 0:
            entry = here * width
            while remaining[targets[entry]] + costs[entry] > limit:
                entry += 1
            for move in self._strides[entry % width]:
                here = targets[here * width + move]
                path.append(here)
        return self.cells[path]


def route_cost(floor: Floor, actions: Ints, costs: Floats) -> float:
    """Return what a search would count for a route, given each step's action and cost."""
    if not floor.rule.any_angle:
        return float(costs.sum())
    moves = np.full((len(actions) + 1, len(SINGLE_MOVES)), -1, np.int32)
    moves[np.arange(len(actions)), actions] = np.arange(1, len(moves))
    table = stride_table(moves, np.append(costs, 0)[:, None], STRIDES)
    return float(dijkstra(_graph(*table), indices=0)[-1])


def _graph(targets: Ints, costs: Floats) -> csr_array:
    rows = np.arange(0, targets.size + 1, targets.shape[1], dtype=np.int32)
    return csr_array((costs.ravel(), targets.ravel(), rows), shape=(len(targets),) * 2)
