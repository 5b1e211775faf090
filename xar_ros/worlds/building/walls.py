"""Exact distances to a map's walls, and the places where two walls face each other closely."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage
from scipy.spatial import KDTree

from xar_ros.aliases import Bools, Floats
from xar_ros.worlds.building.lattice import TOUCH
from xar_ros.worlds.building.occupancy import FREE, OccupancyMap

_NEAREST = 4
"""The pixel whose edge is nearest to a point is among so many whose centres are."""


class Walls:
    """The pixels of a map that are not free. Points are arrays that end in x and y.

    Attributes:
        outline: the centres of those that border on free space (pixels, 2).
    """

    def __init__(self, grid: OccupancyMap) -> None:
        self.map, self.outline = grid, grid.outline()
        self._tree = KDTree(self.outline, balanced_tree=False)

    def distances(self, points: ArrayLike, most: float = np.inf) -> Floats:
        """Return how far each point is from the centre of a wall pixel; infinite beyond `most`."""
        return np.asarray(self._tree.query(points, distance_upper_bound=most)[0])

    def fit(self, points: Floats, radius: float) -> Bools:
        """Say at which points a robot of some radius is on free pixels alone."""
        grid = self.map
        nearest = self._tree.query(points, _NEAREST)[1].clip(max=len(self.outline) - 1)
        apart = np.abs(grid.to_pixels(self.outline[nearest]) - grid.to_pixels(points)[..., None, :])
        gaps = np.linalg.norm((apart - 0.5).clip(0), axis=-1).min(axis=-1) * grid.resolution
        return np.asarray((gaps >= max(radius - TOUCH, TOUCH)) & (grid.at(points) == FREE))

    def necks(self, least: float, most: float) -> Floats:
        """Return the lines (necks, 2, 2) straight across each gap whose width is within limits.

        A line joins the centres of two wall pixels, with no wall nearer to its middle than they.
        """
        grid = self.map
        pixels = grid.to_pixels(self.outline)
        low, high = (
            np.floor(pixels.min(axis=0)).astype(int),
            np.ceil(pixels.max(axis=0)).astype(int),
        )
        free = np.pad(grid.grid == FREE, 1)[low[1] + 1 : high[1] + 1, low[0] + 1 : high[0] + 1]
        nearest = ndimage.distance_transform_edt(free, return_distances=False, return_indices=True)
        least, most = least / grid.resolution + 1 - TOUCH, most / grid.resolution + 1
        found = []
        # Such a line's middle lies between two neighbours whose nearest walls are its ends.
        for axis, step in enumerate(np.eye(2, dtype=int)):
            before = np.argwhere(np.diff(nearest[axis], axis=axis) >= least * 0.7)
            ends = np.stack([nearest[:, *at.T].T for at in (before, before + step)], axis=1)
            widths = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
            off_middle = np.abs(ends.mean(axis=1) - before - step / 2).max(axis=1)
            found.append(ends[(least <= widths) & (widths <= most) & (off_middle <= 1)])
        return grid.to_points(np.vstack(found)[..., ::-1] + low + 0.5)
