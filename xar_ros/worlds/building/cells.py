"""Where the robot stands in each cell of a lattice, and which moves between cells it can make.

It stands at a cell's centre. But centres miss a gap that the robot only just fits through, so the
cells along such a gap are moved onto its middle line.
"""

import numpy as np

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.worlds.building.lattice import MOVES, REVERSE, Lattice
from xar_ros.worlds.building.occupancy import FREE, OccupancyMap
from xar_ros.worlds.building.walls import Walls
from xar_ros.worlds.tables import UNAVAILABLE

_AMPLE = 2.5
"""Cells. A gap that is so much wider than the robot has clear moves through it, at any slant."""
_AROUND = np.mgrid[-1:2, -1:2].reshape(2, -1).T


class Cells:
    """The cells where the robot fits, whether it can get there or not, by column and then by row.

    Args:
        grid: the map, on whose free pixels the robot's centre stays.
        walls: what it stays a radius away from.
        lattice: the cells that are considered.
        radius: the robot's.
        fit_gaps: whether cells may be moved into narrow gaps.

    Attributes:
        indices: each cell's column and row (cells, 2).
        points: where the robot stands in it (cells, 2).
        neighbours: where each move leads (cells, moves), or UNAVAILABLE.
        moved: whether any cell had to be moved.
    """

    def __init__(
        self, grid: OccupancyMap, walls: Walls, lattice: Lattice, radius: float, fit_gaps: bool
    ) -> None:
        self._map, self._walls, self._lattice, self._radius = grid, walls, lattice, radius
        present = lattice.clear_centres()
        present[present] = grid.at(lattice.centres(np.argwhere(present))) == FREE
        self._lay(present)
        points = self._points_in_missed_gaps() if fit_gaps else np.empty((0, 2))
        self.moved = len(points) > 0
        if self.moved:
            indices, first = np.unique(lattice.indices(points), axis=0, return_index=True)
            present[*indices.T] = True
            self._lay(present)
            self._move(self._numbers[*indices.T], points[first])

    def _lay(self, present: Bools) -> None:
        """Number the `present` cells (columns, rows), and join their centres."""
        self.indices: Ints = np.argwhere(present)
        self.points: Floats = self._lattice.centres(self.indices)
        self._numbers = np.full(present.shape, UNAVAILABLE, np.int32)
        self._numbers[present] = np.arange(len(self.indices))
        clear = self._lattice.clear_moves(self.indices)
        self.neighbours: Ints = np.where(clear, self._beside(self.indices), np.int32(UNAVAILABLE))

    def _beside(self, indices: Ints, offsets: Ints = MOVES) -> Ints:
        """Return the cells at some offsets from others (cells, offsets), or UNAVAILABLE."""
        columns, rows = (indices[:, axis, None] + offsets[:, axis] for axis in (0, 1))
        return np.asarray(self._numbers[columns, rows])

    def _points_in_missed_gaps(self) -> Floats:
        """Return points that lead through the gaps which no move crosses, the most needed first."""
        lattice, radius = self._lattice, self._radius
        necks = self._walls.necks(2 * radius, 2 * radius + _AMPLE * lattice.cell)
        necks = necks[self._fit(necks.mean(axis=1))]
        if not len(necks) or (crossed := self._crossed(necks)).all():
            return np.empty((0, 2))
        middles, across = necks.mean(axis=1), necks[~crossed, 1] - necks[~crossed, 0]
        along = across[:, ::-1] * (-1, 1) / np.linalg.norm(across, axis=1, keepdims=True)
        reach = radius + 1.5 * lattice.cell
        steps = np.linspace(-reach, reach, 2 * int(3 * reach / lattice.cell) + 3)
        approaches = (middles[~crossed, None] + along[:, None] * steps[:, None]).reshape(-1, 2)
        approaches = approaches[self._fit(approaches)]

        # In a cell that is moved anyway, the middle of any gap is a better place than an approach.
        wanted = np.zeros(lattice.shape, bool)
        wanted[*lattice.indices(approaches).T] = True
        points = np.vstack([middles, approaches])
        ranks = np.append(crossed, np.full(len(approaches), 2))
        indices = lattice.indices(points)
        order = np.lexsort((np.hypot(*(points - lattice.centres(indices)).T), ranks))
        return np.asarray(points[order[wanted[*indices[order].T]]])

    def _crossed(self, necks: Floats) -> Bools:
        """Say which lines across gaps (necks, 2, 2) some move crosses."""
        first, span = necks[:, 0], necks[:, 1] - necks[:, 0]
        crossed = np.zeros(len(necks), bool)
        if not len(self.points):
            return crossed
        for cells in self._beside(self._lattice.indices(necks.mean(axis=1)), _AROUND).T:
            (left,) = np.nonzero((cells >= 0) & ~crossed)
            here, spans = self.points[cells[left], None] - first[left, None], span[left, None]
            moves = MOVES * self._lattice.cell
            sides = _cross(spans, here) * _cross(spans, here + moves)
            ends = _cross(moves, here) * _cross(moves, here - spans)
            possible = self.neighbours[cells[left]] >= 0
            crossed[left] = (possible & (sides <= 1e-12) & (ends < 0)).any(axis=1)
        return crossed

    def _move(self, cells: Ints, points: Floats) -> None:
        """Put the robot at other points in some cells, and find their moves anew."""
        self.points[cells] = points
        others = self._beside(self.indices[cells])
        rows, moves = np.nonzero(others >= 0)
        here, there = cells[rows], others[rows, moves]
        clear = np.ones(len(rows), bool)
        samples = 2 + int(4 * self._lattice.cell / self._map.resolution)
        for share in np.linspace(0, 1, samples + 2)[1:-1]:
            ends = self.points[here[clear]], self.points[there[clear]]
            clear[clear] = self._fit(ends[0] * (1 - share) + ends[1] * share)
        self.neighbours[here, moves] = np.where(clear, there, UNAVAILABLE)
        self.neighbours[there, REVERSE[moves]] = np.where(clear, here, UNAVAILABLE)

    def _fit(self, points: Floats) -> Bools:
        return np.asarray(self._walls.fit(points, self._radius) & (self._map.at(points) == FREE))


def _cross(first: Floats, second: Floats) -> Floats:
    """Return the cross products of vectors (..., 2): positive where the second points left."""
    return np.asarray(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0])
