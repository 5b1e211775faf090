"""The cheapest paths over some of a floor's cells."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from xar_ros.aliases import Floats, Index, Ints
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
        self._runs: dict[int, Floats] = {}

    def positions(self, cells: Index) -> Ints:
        """Return where some of the searched cells stand in the results."""
        return np.searchsorted(self.cells, cells)

    def run(self, source: int) -> Floats:
        """Return each cell's cost from one of them. The last few results are kept, and shared."""
        if (found := self._runs.pop(source, None)) is None:
            found = self.run_nearest(np.array([source]))
        self._runs = dict(list(self._runs.items())[1 - _RUNS_KEPT :]) | {source: found}
        return found

    def run_nearest(self, sources: Ints) -> Floats:
        """Return each cell's cost from the nearest of some sources."""
        return np.asarray(dijkstra(self._graph, indices=self.positions(sources), min_only=True))

    def run_each(self, sources: Ints) -> Floats:
        """Return the costs from each source by itself (sources, cells)."""
        return np.asarray(dijkstra(self._graph, indices=self.positions(sources)))

    def path(self, found: Floats, cell: int) -> Ints:
        """Return the cells from one that a search reached to its source, given the costs it found.

        Of several equally good moves, the first is taken.
        """
        path = [int(self.positions(cell))]
        while (limit := found.item(path[-1]) * (1 + TIE)) > 0:
            totals = found.take(self._targets[path[-1]]) + self._costs[path[-1]]
            for move in self._strides[(totals <= limit).argmax()]:
                path.append(self._targets.item(path[-1], move))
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
