"""Corridors: long stretches of floor between parallel walls. Lengths are in metres."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.worlds.building.annotation.necks import Neck
from xar_ros.worlds.building.annotation.space import FreeSpace
from xar_ros.worlds.groups import linked_groups

_NARROWEST, _WIDEST = 0.7, 4.2
_WIDEST_AISLE = 8.0
"""A stretch up to this width counts too where a region has several, as between racks."""
_LONG_REGION, _SLENDER_REGION = 12.0, 3.0
"""A region has corridors only if it is this long, or so many times as long as it is wide."""
_SHORTEST = 3.0
_SLENDER = 1.5
"""The middle line of a corridor is so many times as long as the corridor is wide, or longer."""
_FACING = -0.94
"""Two walls face each other if the cosine between the ways to them is below this."""
_STRAIGHT = 0.97
"""A corridor ends at a bend whose cosine is below this."""
_BREAK = 0.8
"""A middle line goes on over a break of this length."""
_FROM_DOORS = 1.5


@dataclass(frozen=True, eq=False)
class Corridor:
    """A stretch between two junctions, bends or doors.

    Attributes:
        middle: the rows and columns of its middle line (n, 2).
        crossing: a line across it, half way along but clear of doors. Both sides are its region.
    """

    middle: Ints
    crossing: Neck


def find_corridors(space: FreeSpace, doorways: list[Neck], regions: Ints) -> list[Corridor]:
    """Return the corridors of a floor whose doorways are taken as shut."""
    distances, nearest = ndimage.distance_transform_edt(regions > 0, return_indices=True)
    widths = (2 * distances - 1) * space.pixel
    ways = (nearest - np.indices(regions.shape)) / distances.clip(1)
    ridge = _between_facing_walls(ways)
    ridge &= (
        (widths >= _NARROWEST) & (widths <= _WIDEST_AISLE) & _long_regions(space, regions)[regions]
    )
    doors = np.reshape([doorway.middle for doorway in doorways], (-1, 2))

    corridors = []
    for middle in _stretches(np.argwhere(ridge), ways[:, ridge].T, _BREAK / space.pixel):
        rows, columns = middle.T
        width = np.median(widths[rows, columns])
        if np.hypot(*np.ptp(middle, axis=0)) * space.pixel < max(_SHORTEST, _SLENDER * width):
            continue
        from_doors = cdist(middle, doors).min(axis=1, initial=np.inf) * space.pixel
        crowding = (np.hypot(width / 2, _FROM_DOORS) - from_doors).clip(0)
        uneven = np.abs(widths[rows, columns] - width)
        off_centre = np.hypot(*(middle - middle.mean(axis=0)).T) * space.pixel
        spot = middle[(off_centre + 10 * (crowding + uneven)).argmin()]
        region = int(regions[tuple(spot)])
        jambs = _walls_beside(space, spot, middle, float(width))
        corridors.append(Corridor(middle, Neck(jambs, float(width), (region, region))))
    counts = Counter(corridor.crossing.sides for corridor in corridors)
    return [c for c in corridors if c.crossing.width <= _WIDEST or counts[c.crossing.sides] > 1]


def _long_regions(space: FreeSpace, regions: Ints) -> Bools:
    """Mark, by their numbers, the regions that have not the shape of a room."""
    is_long = np.zeros(regions.max() + 1, bool)
    for region, (rows, columns) in ndimage.value_indices(regions, ignore_value=0).items():
        length = max(np.ptp(rows), np.ptp(columns)) * space.pixel
        width = 2 * space.clearance[rows, columns].max()
        is_long[region] = length >= min(_LONG_REGION, _SLENDER_REGION * width)
    return is_long


def _between_facing_walls(ways: Floats) -> Bools:
    """From the unit way to each pixel's nearest wall (2, rows, columns), mark where it flips."""
    flips = [(ways * np.roll(ways, 1, axis)).sum(axis=0) < _FACING for axis in (1, 2)]
    return np.asarray(flips[0] | flips[1])


def _stretches(pixels: Ints, ways: Floats, reach: float) -> list[Ints]:
    """Group pixels (n, 2) that are within reach and have nearly parallel ways to a wall (n, 2)."""
    pairs = KDTree(pixels).query_pairs(reach, output_type="ndarray")
    pairs = pairs[np.abs(ways[pairs].prod(axis=1).sum(axis=1)) > _STRAIGHT]
    count, groups = linked_groups(len(pixels), *pairs.T)
    return [pixels[groups == group] for group in range(count)]


def _walls_beside(space: FreeSpace, spot: Ints, middle: Ints, width: float) -> Floats:
    """Return where a line through a spot, square to the middle line, meets the walls (2, 2)."""
    near = middle[np.hypot(*(middle - spot).T) * space.pixel <= _SHORTEST]
    across = np.linalg.eigh(np.cov(near.T))[1][:, 0]
    ways = np.array([across, -across])
    runs = np.array([space.run(spot[None].astype(float), way, width) for way in ways])
    return np.asarray(spot + ways * runs / space.pixel)
