"""The cells of a map where a round robot fits, and the moves between them.

Cells lie along the axes of the map frame, so compass moves keep their meaning on a turned map. A
move is allowed if the box that its two cell centres span stays a robot's radius away from every
pixel that is not free. That one rule keeps the robot from thin walls, narrow gaps and corners.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage
from scipy.spatial import KDTree

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.errors import XarError
from xar_ros.io.document import naming
from xar_ros.worlds.building.area import bounds, distances, widened
from xar_ros.worlds.building.occupancy import FREE, OccupancyMap, point_text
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
STANDING = 1 << len(MOVES)
"""In a cell's bits: being there. The lower bits stand for the moves from there."""

MOST_CELLS = 1_000_000
MOST_CELLS_SPANNED = 4_000_000
_WIDEST_RADIUS = 20
_TOUCH = 1e-6
"""Metres: what is closer than this touches."""


class Floor:
    """The cells that the robot can reach from its start while all passages are open.

    Attributes:
        points: each cell's centre.
        neighbours: where each move leads from each cell, or UNAVAILABLE.
        lengths: each move's length.
    """

    def __init__(self, grid: OccupancyMap, cell: float, radius: float, start: ArrayLike) -> None:
        self.map, self.cell, self.radius = grid, cell, radius
        self.lengths: Floats = np.hypot(*MOVES.T) * cell
        if radius > _WIDEST_RADIUS * cell:
            raise XarError(f"cell_size: must be at least 1/{_WIDEST_RADIUS} of robot_radius")
        outline = grid.outline()
        self._walls = KDTree(outline, balanced_tree=False)
        first = np.floor((outline.min(axis=0) - grid.origin[:2]) / cell) - 1
        corner = grid.origin[:2] + (first + 0.5) * cell
        clear = self._clear_boxes((outline - corner) / cell)

        cells = 2 * np.argwhere(clear[::2, ::2])
        unfree = grid.at(corner + cells * cell / 2) != FREE
        clear[tuple(cells[unfree].T)] = False
        cells = cells[~unfree]
        self._settle(corner + cells * cell / 2)
        with naming("start"):
            home = self.snap(start)
        parts = ndimage.label(clear)[0][tuple(cells.T)]
        cells = cells[parts == parts[home]]
        _limit(len(cells), MOST_CELLS, "the robot can reach")
        self._settle(corner + cells * cell / 2)

        self._clear, self._corner = clear, corner
        numbers = np.full(clear.shape, UNAVAILABLE, np.int32)
        numbers[tuple(cells.T)] = np.arange(len(cells))
        between, beyond = (tuple((cells[:, None] + far * MOVES).T) for far in (1, 2))
        self.neighbours: Ints = np.where(clear[between], numbers[beyond], UNAVAILABLE).T.copy()

    def snap(self, point: ArrayLike, slack: float = 0.0) -> int:
        """Return the nearest cell that no wall parts from a point.

        It is about the robot's radius away at most, or by `slack` metres more.
        """
        self.map.check_free(point)
        reach = self.radius + 1.5 * self.cell + slack
        # The nudge gives a point on a border to the cell that begins there.
        distances, near = self._cells.query(np.add(point, _TOUCH), 16, distance_upper_bound=reach)
        near = near[np.isfinite(distances)]
        near = near[self.map.sees(point, self.points[near])]
        if not len(near):
            raise XarError(
                f"{point_text(point)} cannot be reached by a robot of radius {self.radius:g} m "
                f"on cells of {self.cell:g} m, even with all passages open"
            )
        return int(near[0])

    def clearance(self, points: ArrayLike) -> Floats:
        """Return the distance from each point to the nearest wall."""
        return np.asarray(self._walls.query(points)[0])

    def fits(self, points: Floats) -> Bools:
        """Say, to within half a cell, at which points near the floor the robot clears all walls."""
        boxes = np.rint((points - self._corner) * (2 / self.cell)).astype(np.intp)
        return np.asarray(self._clear[boxes[..., 0], boxes[..., 1]])

    def near(self, point: ArrayLike, reach: float) -> Ints:
        """Return the cells within some metres of a point, in rising order."""
        return np.array(
            self._cells.query_ball_point(point, reach + _TOUCH, return_sorted=True), int
        )

    def inside(self, area: ArrayLike) -> Ints:
        """Return the cells in an area. A thin one is widened, so that no route steps over it."""
        return self._within(widened(area, self.cell), _TOUCH)

    def blocked_by(self, area: ArrayLike) -> tuple[Ints, Ints]:
        """Return the cells that an obstacle on this area affects, and the bits that each loses."""
        cells = self._within(area, self.radius + 3 * self.cell)
        here = self.points[cells, None]
        there = here + np.vstack([MOVES, (0, 0)]) * self.cell
        box = np.minimum(here, there), np.maximum(here, there)
        blocked = distances(area, *box) < self.radius - _TOUCH
        blocked |= distances(widened(area, self.cell), *box) < _TOUCH
        bits = blocked @ (1 << np.arange(len(MOVES) + 1))
        return cells[bits > 0], bits[bits > 0]

    def _within(self, area: ArrayLike, reach: float) -> Ints:
        low, high = bounds(area)
        cells = self.near((low + high) / 2, float(np.hypot(*(high - low))) / 2 + reach)
        return cells[distances(area, self.points[cells]) < reach]

    def _settle(self, points: Floats) -> None:
        self.points: Floats = points.round(6) + 0.0
        self._cells = KDTree(self.points, balanced_tree=False)

    def _clear_boxes(self, outline: Floats) -> Bools:
        """Mark the boxes that keep clear of the outline's pixels, whose unit is the cell.

        Box (u, v) spans the cell centres from u/2 and v/2 rounded down to the same rounded up. So
        it is a centre, a straight move, or the square of two diagonal moves.
        """
        width, height = (int(size) + 4 for size in outline.max(axis=0))
        _limit(width * height, MOST_CELLS_SPANNED, "the map's free space spans")
        half = self.map.half_pixel / self.cell
        radius = max(self.radius - _TOUCH, _TOUCH) / self.cell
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


def _limit(cells: int, most: int, subject: str) -> None:
    if cells > most:
        raise XarError(
            f"cell_size: {subject} {cells:,} cells, and the limit is {most:,}; use larger cells"
        )
