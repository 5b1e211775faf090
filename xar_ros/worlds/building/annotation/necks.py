"""Every narrowing of a floor, found by a watershed of the distance from the walls."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage
from skimage.measure import label
from skimage.morphology import local_maxima
from skimage.segmentation import watershed

from xar_ros.aliases import Floats, Ints
from xar_ros.worlds.building.annotation.space import TOUCHING, FreeSpace

NARROWEST = 0.5
"""Metres. What is narrower is a crack, and no way for a person."""


@dataclass(frozen=True, eq=False)
class Neck:
    """The shortest line from wall to wall between two parts of the floor.

    Attributes:
        jambs: the row and column of the wall at either end (2, 2).
        width: the free metres between them.
        sides: the numbers of the two parts.
    """

    jambs: Floats
    width: float
    sides: tuple[int, int]

    @cached_property
    def middle(self) -> Floats:
        """The row and column half way between the jambs."""
        return np.asarray(self.jambs.mean(axis=0))

    @property
    def axes(self) -> Floats:
        """The unit vectors from the first jamb to the second, and through the neck (2, 2)."""
        rows, columns = self.jambs[1] - self.jambs[0]
        return np.asarray(np.array([(rows, columns), (-columns, rows)]) / np.hypot(rows, columns))


def find_necks(space: FreeSpace) -> tuple[list[Neck], Ints]:
    """Return the necks, the widest first, and each pixel's basin between them; 0 is no basin."""
    smooth = ndimage.gaussian_filter(space.clearance, 1.0)
    peaks, count = ndimage.label(local_maxima(smooth) & (space.clearance > NARROWEST / 2), TOUCHING)
    basins = watershed(-smooth, peaks, mask=space.floor)
    pairs = np.zeros(basins.shape, np.int64)
    for axis in (0, 1):
        beside = np.roll(basins, 1, axis)
        low, high = np.minimum(basins, beside).astype(np.int64), np.maximum(basins, beside)
        pairs = np.where((low > 0) & (low < high), low * (count + 1) + high, pairs)
    borders = label(pairs)
    pixels = np.argwhere(borders)
    pixels = pixels[np.argsort(-space.clearance[tuple(pixels.T)], kind="stable")]
    saddles = pixels[np.sort(np.unique(borders[tuple(pixels.T)], return_index=True)[1])]
    necks = []
    for row, column in saddles:
        jambs = _jambs(space, row, column)
        width = max(
            np.hypot(*(jambs[1] - jambs[0])) * space.pixel, 2 * space.clearance[row, column]
        )
        necks.append(Neck(jambs, width - space.pixel, divmod(int(pairs[row, column]), count + 1)))
    return necks, basins


def _jambs(space: FreeSpace, row: int, column: int) -> Floats:
    """Return the wall nearest to a saddle, and the nearest opposite it; without one, that again."""
    first = space.nearest[row, column]
    reach = int(1.3 * space.clearance[row, column] / space.pixel) + 4
    top, left = max(row - reach, 0), max(column - reach, 0)
    walls = np.argwhere(~space.floor[top : row + reach + 1, left : column + reach + 1])
    ways, back = walls + np.array([top - row, left - column]), first - (row, column)
    lengths = np.hypot(*ways.T)
    opposite = ways @ back < -0.5 * lengths * np.hypot(*back)
    second = ways[np.where(opposite, lengths, np.inf).argmin()] + (row, column)
    return np.array([first, second if opposite.any() else first], float)
