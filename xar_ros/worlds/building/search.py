"""Shortest paths over some of a floor's cells."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from xar_ros.aliases import Floats, Index, Ints
from xar_ros.worlds.building.floor import MOVES, Floor


class CellSearch:
    """Dijkstra's search, held within some cells so that its time grows with them alone.

    Args:
        floor: gives each move's length.
        cells: the cells to search, in rising order. Results are in the same order.
        moves: where each move leads from them (cells, moves); a negative number for nowhere.
    """

    def __init__(self, floor: Floor, cells: Ints, moves: Ints) -> None:
        self.cells = cells
        if len(cells) < len(floor.points):
            positions = np.full(len(floor.points) + 1, -1, np.int32)  # the last serves for nowhere
            positions[cells] = np.arange(len(cells))
            moves = positions.take(moves)
        lengths = np.where(moves < 0, np.inf, floor.lengths)
        rows = np.arange(0, moves.size + 1, len(MOVES), dtype=np.int32)
        targets = moves.clip(0).ravel()
        self.graph = csr_array((lengths.ravel(), targets, rows), shape=(len(cells),) * 2)

    def positions(self, cells: Index) -> Ints:
        """Return where some of the searched cells stand in the results."""
        return np.searchsorted(self.cells, cells)

    def run(self, sources: Index) -> tuple[Floats, Ints]:
        """Return each cell's distance from the nearest source, and its predecessor for `path`."""
        found = dijkstra(
            self.graph, indices=self.positions(sources), return_predecessors=True, min_only=True
        )
        return found[0], found[1]

    def run_each(self, sources: Ints) -> tuple[Floats, Ints]:
        """Return the same for each source by itself: two arrays of sources by cells."""
        found = dijkstra(self.graph, indices=self.positions(sources), return_predecessors=True)
        return found[0], found[1]

    def path(self, predecessors: Ints, cell: int) -> Ints:
        """Return the cells from a search's source to one that it reached."""
        back = [int(self.positions(cell))]
        while (before := predecessors.item(back[-1])) >= 0:
            back.append(before)
        return self.cells[back[::-1]]
