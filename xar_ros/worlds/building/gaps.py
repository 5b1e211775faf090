"""Gaps between walls that are too narrow for the robot, measured on the map's own pixels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage
from scipy.sparse.csgraph import dijkstra

from xar_ros.aliases import Floats, Ints
from xar_ros.worlds.building.floor import Floor
from xar_ros.worlds.building.occupancy import FREE
from xar_ros.worlds.steps import step_graph

_ANGLES = np.linspace(0, np.pi, 36, endpoint=False)
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_SAMPLES_PER_PIXEL = 4


@dataclass(frozen=True)
class Gap:
    """A spot where two walls are too close for the robot, and the metres between them."""

    point: tuple[float, float]
    width: float
    needed: float
    """The robot's own width or, if the gap has that, the width in which it always finds cells."""


class Gaps:
    """Finds the gaps that keep the robot from a point."""

    def __init__(self, floor: Floor) -> None:
        self._floor, self._map = floor, floor.map
        self._ample = 2 * floor.radius + floor.cell

    def middle(self, area: ArrayLike) -> tuple[float, float]:
        """Return the free point of an area that is farthest from any wall."""
        rows, columns = self._map.under(area)
        free = self._map.grid[rows, columns] == FREE
        points = self._map.to_points(np.column_stack([columns, rows])[free] + 0.5)
        x, y = points[self._floor.clearance(points).argmax()]
        return float(x), float(y)

    def at(self, point: ArrayLike) -> Gap | None:
        """Return the gap that a point lies in, or None if the robot fits or it is in a corner."""
        ahead, behind = (self._free_run(point, sign * _DIRECTIONS) for sign in (1, -1))
        across = int((ahead + behind).argmin())
        if ahead[across] + behind[across] >= self._ample:
            return None
        middle = point + _DIRECTIONS[across] * (ahead[across] - behind[across]) / 2
        along = _DIRECTIONS[(across + len(_ANGLES) // 2) % len(_ANGLES)]
        leads_on = self._free_run(middle, np.array([along, -along])).min() >= self._ample
        fits = len(self._floor.near(middle, self._floor.cell * 0.71)) > 0
        fits &= ahead[across] + behind[across] >= 2 * self._floor.radius
        return self._gap(middle, ahead[across] + behind[across]) if leads_on and not fits else None

    def on_way_to(self, point: ArrayLike) -> Gap | None:
        """Return the tightest spot on the widest way to a point; None if walls shut it in."""
        clearance, predecessors = self._widest_ways
        column, row = self._map.to_pixels(point).astype(int)
        way = [int(np.ravel_multi_index((row, column), clearance.shape))]
        while (before := predecessors.item(way[-1])) >= 0:
            way.append(before)
        if len(way) == 1:
            return None
        room = clearance.ravel()[way]
        settled = int(np.append(np.diff(room) < 0, True).argmax())  # the point may be by a wall
        row, column = np.unravel_index(way[settled + int(room[settled:].argmin())], clearance.shape)
        spot = self._map.to_points((column + 0.5, row + 0.5))
        if self._width(spot) >= self._ample:  # the way only widens, so the point is in a nook
            spot = np.asarray(point, float)
        return self._gap(spot, self._width(spot))

    def _width(self, point: Floats) -> float:
        return float(
            (self._free_run(point, _DIRECTIONS) + self._free_run(point, -_DIRECTIONS)).min()
        )

    def _gap(self, point: Floats, width: float) -> Gap:
        pixel, robot = self._map.resolution, 2 * self._floor.radius
        width = round(round(width / pixel) * pixel, 6)
        needed = robot if width < robot else max(self._ample, width + self._floor.cell / 2)
        return Gap((float(point[0]), float(point[1])), width, needed)

    def _free_run(self, point: ArrayLike, directions: Floats) -> Floats:
        """Return how far free space reaches in each direction, up to twice the ample width."""
        step = self._map.resolution / _SAMPLES_PER_PIXEL
        reaches = np.arange(step / 2, 2 * self._ample, step)
        free = self._map.at(point + directions[:, None] * reaches[:, None]) == FREE
        return np.asarray(free.cumprod(axis=1).sum(axis=1) * step)

    @cached_property
    def _widest_ways(self) -> tuple[Floats, Ints]:
        """Each pixel's distance from the walls, and the next pixel on a wide way to the floor."""
        free = self._map.grid == FREE
        clearance = ndimage.distance_transform_edt(np.pad(free, 1))[1:-1, 1:-1]
        numbers = np.pad(np.where(free, np.arange(free.size).reshape(free.shape), -1), 1, "edge")
        sides = numbers[:-2, 1:-1], numbers[2:, 1:-1], numbers[1:-1, :-2], numbers[1:-1, 2:]
        moves = np.where(free[..., None], np.stack(sides, axis=-1, dtype=np.int32), -1)
        tightness = clearance.clip(1).reshape(1, -1, 1) ** -8.0
        columns, rows = self._map.to_pixels(self._floor.points).astype(int).T
        found = dijkstra(
            step_graph(moves.reshape(1, -1, len(sides)), tightness),
            indices=np.unique(np.ravel_multi_index((rows, columns), free.shape, "clip")),
            return_predecessors=True,
            min_only=True,
        )
        return clearance, found[1]
