"""A map's free space with its loose furniture taken out, so that only the walls shape it."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage
from skimage.measure import block_reduce

from xar_ros.aliases import Bools, Floats
from xar_ros.errors import XarError
from xar_ros.worlds.building.occupancy import FREE, OccupancyMap

_PIXEL = 0.05
"""Metres. Finer maps are coarsened to about this, which is enough to measure a doorway."""
_CRUMB, _FURNITURE = 0.7, 1.8
"""Metres across. A free-standing obstacle is furniture if it is smaller than the first, or a solid
lump that is smaller than the second. A piece of wall between two doors is thin or branched."""
_THICKEST_WALL = 0.35
_SOLID = 0.4
"""A lump fills more than this share of its rectangle."""
TOUCHING = np.ones((3, 3), bool)
"""Joins pixels that share a side or a corner."""


class FreeSpace:
    """The largest connected part of a map's free space. Arrays are (rows, columns).

    Attributes:
        pixel: a pixel's side in metres.
        free: where the map is free.
        floor: the same, and under loose furniture.
        clearance: the metres from each pixel of the floor to the nearest wall.
        nearest: that wall's row and column (rows, columns, 2).
    """

    def __init__(self, grid: OccupancyMap) -> None:
        self._grid, self._scale = grid, max(1, round(_PIXEL / grid.resolution))
        self.pixel = grid.resolution * self._scale
        free = _largest_part(block_reduce(grid.grid == FREE, self._scale, np.all))
        if not free.any():
            raise XarError("the map has no free space")
        (box,) = ndimage.find_objects(free.astype(np.int8))
        self._corner = np.array([side.start - 2 for side in box])
        self.free: Bools = np.pad(free[box], 2)
        self.floor = self.free | self._furniture()
        distances, nearest = ndimage.distance_transform_edt(self.floor, return_indices=True)
        self.clearance: Floats = (distances - 0.5).clip(0) * self.pixel
        self.nearest = np.moveaxis(nearest, 0, -1)

    @cached_property
    def elbow_room(self) -> Floats:
        """The metres from each pixel to the nearest obstacle, furniture included."""
        return np.asarray((ndimage.distance_transform_edt(self.free) - 0.5).clip(0) * self.pixel)

    def drivable(self, reach: float) -> Bools:
        """Mark the largest connected part that is some metres from every obstacle; maybe none."""
        return _largest_part(self.elbow_room >= reach)

    def to_points(self, pixels: ArrayLike) -> Floats:
        """Return the x and y in the map frame of pixels given by row and column (..., 2)."""
        return self._grid.to_points((self._corner + pixels + 0.5)[..., ::-1] * self._scale)

    def clearance_at(self, pixels: Floats) -> Floats:
        """Return the clearance at rows and columns (..., 2) that need not be whole."""
        whole = np.rint(pixels).astype(int).clip(0, np.subtract(self.floor.shape, 1))
        return np.asarray(self.clearance[whole[..., 0], whole[..., 1]])

    def run(self, pixels: Floats, direction: Floats, most: float) -> Floats:
        """Return the metres of floor, up to `most`, from pixels (n, 2) along a unit direction."""
        rays = pixels[:, None] + np.arange(0, most / self.pixel, 0.5)[:, None] * direction
        on_floor = self.clearance_at(rays) > 0
        return np.asarray(on_floor.cumprod(axis=1).sum(axis=1) * self.pixel / 2)

    def _furniture(self) -> Bools:
        obstacles, count = ndimage.label(~self.free, TOUCHING)
        rows, columns = np.nonzero(obstacles)
        owners = obstacles[rows, columns] - 1
        sizes = np.bincount(owners, minlength=count)
        dy, dx = (v - (np.bincount(owners, v) / sizes)[owners] for v in (rows, columns))
        yy, xx, xy = (np.bincount(owners, v) / sizes for v in (dy * dy, dx * dx, dx * dy))
        spread = np.hypot((yy - xx) / 2, xy)
        # The sides of the rectangle that has the same moments.
        length, width = (
            np.sqrt(12 * ((yy + xx) / 2 + sign * spread) + 1) * self.pixel for sign in (1, -1)
        )
        lump = (width > _THICKEST_WALL) & (sizes * self.pixel**2 > _SOLID * length * width)
        loose = (length < _CRUMB) | (lump & (length < _FURNITURE))
        loose[obstacles[0, 0] - 1] = False
        return np.asarray(np.append(False, loose)[obstacles])


def _largest_part(marked: Bools) -> Bools:
    parts = ndimage.label(marked)[0]
    return np.asarray(parts == np.bincount(parts.ravel(), minlength=2)[1:].argmax() + 1)
