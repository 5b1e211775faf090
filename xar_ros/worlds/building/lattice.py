"""Square cells along the axes of the map frame, and where on them a round robot keeps off walls."""

import numpy as np

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.errors import XarError
from xar_ros.worlds.building.occupancy import OccupancyMap
from xar_ros.worlds.tables import UNAVAILABLE

COMPASS = {
    "east": (1, 0),
    "north": (0, 1),
    "west": (-1, 0),
    "south": (0, -1),
    "northeast": (1, 1),
    "northwest": (-1, 1),
    "southwest": (-1, -1),
    "southeast": (1, -1),
}
MOVES = np.array(list(COMPASS.values()))
REVERSE = (MOVES[:, None] == -MOVES).all(axis=2).argmax(axis=1)
"""The move that undoes each move."""

TOUCH = 1e-6
"""Metres: what is closer than this touches."""
MOST_CELLS_SPANNED = 4_000_000


class Lattice:
    """The cells around a map's free space. A cell's *index* is its column and its row.

    A move is clear if the box that its two cell centres span stays a robot's radius away from
    every wall pixel. That one rule keeps the robot from thin walls, narrow gaps and corners.

    Args:
        grid: the map.
        outline: the centres of the wall pixels that border on free space (pixels, 2).
        cell: the side of a cell.
        radius: the robot's.

    Attributes:
        shape: the number of columns and of rows.
    """

    def __init__(self, grid: OccupancyMap, outline: Floats, cell: float, radius: float) -> None:
        first = np.floor((outline.min(axis=0) - grid.origin[:2]) / cell) - 1
        self.cell, self._corner = cell, grid.origin[:2] + (first + 0.5) * cell
        self._clear = _clear_boxes(
            (outline - self._corner) / cell,
            grid.half_pixel / cell,
            max(radius - TOUCH, TOUCH) / cell,
        )
        self.shape = self._clear[::2, ::2].shape

    def centres(self, indices: Ints) -> Floats:
        """Return the centres of cells (..., 2)."""
        return np.asarray(self._corner + indices * self.cell)

    def indices(self, points: Floats) -> Ints:
        """Return the cell that each point (..., 2) lies in."""
        return np.asarray(np.floor((points - self._corner) / self.cell + 0.5 + TOUCH), np.intp)

    def clear_centres(self) -> Bools:
        """Mark the cells (columns, rows) at whose centre the robot clears all walls."""
        return self._clear[::2, ::2].copy()

    def clear_moves(self, indices: Ints) -> Bools:
        """Mark the clear moves (cells, moves) from the centres of some cells (cells, 2)."""
        columns, rows = (2 * indices[:, axis, None] + MOVES[:, axis] for axis in (0, 1))
        return np.asarray(self._clear[columns, rows])

    def look_up(self, numbers: Ints, x: Floats, y: Floats) -> Ints:
        """Return the entry of a table (columns, rows) at each point near the floor.

        It is UNAVAILABLE where the robot does not clear all walls, as judged to within half a cell.
        """
        across, up = (x - self._corner[0]) / self.cell, (y - self._corner[1]) / self.cell
        cells = np.floor(across + (0.5 + TOUCH)) * numbers.shape[1] + np.floor(up + (0.5 + TOUCH))
        boxes = np.rint(2 * across) * self._clear.shape[1] + np.rint(2 * up)
        fits = self._clear.take(boxes.astype(np.intp))
        return np.where(fits, numbers.take(cells.astype(np.intp)), UNAVAILABLE)


def limit_cells(cells: int, most: int, subject: str) -> None:
    """Refuse a number of cells above the `most`, in a sentence that begins with `subject`."""
    if cells > most:
        raise XarError(
            f"cell_size: {subject} {cells:,} cells, and the limit is {most:,}; use larger cells"
        )


def _clear_boxes(outline: Floats, half: float, radius: float) -> Bools:
    """Mark the boxes that keep a radius from pixels of some half side. The unit is the cell.

    Box (u, v) spans the cell centres from u/2 and v/2 rounded down to the same rounded up. So it
    is a centre, a straight move, or the square of two diagonal moves.
    """
    width, height = (int(size) + 4 for size in outline.max(axis=0))
    limit_cells(width * height, MOST_CELLS_SPANNED, "the map's free space spans")
    x, y = outline.T
    changes = np.zeros((2 * width + 1, 2 * height), np.int32)
    lowest = 2 * np.floor(y - half - radius).astype(int) + 1
    for rise in range(4 * int(half + radius) + 7):
        v = lowest + rise
        gap = np.maximum(v // 2 - y - half, y - half - (v + 1) // 2).clip(0)
        near = (gap < radius) & (v >= 0) & (v < 2 * height)
        reach = half + np.sqrt(radius**2 - gap[near] ** 2)
        begin, end = 2 * np.floor(x[near] - reach) + 1, 2 * np.ceil(x[near] + reach)
        for u, change in ((begin, 1), (end, -1)):
            np.add.at(changes, (u.clip(0, 2 * width).astype(int), v[near]), np.int32(change))
    return np.asarray(changes.cumsum(axis=0, dtype=np.int32)[:-1] == 0)
