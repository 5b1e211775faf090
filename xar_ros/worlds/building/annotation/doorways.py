"""Doorways: short necks in line with a wall, with a room's worth of floor on either side.

The floor is first cut at every neck. The cuts are then undone, the widest first, unless they look
like a doorway. Lengths are in metres.
"""

import math
from dataclasses import replace

import numpy as np
from scipy import ndimage
from scipy.cluster.hierarchy import DisjointSet
from skimage.draw import line
from skimage.segmentation import watershed

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.worlds.building.annotation.necks import NARROWEST, Neck, find_necks
from xar_ros.worlds.building.annotation.space import TOUCHING, FreeSpace

_SINGLE, _WIDEST = 1.4, 3.3
"""The widest single door, and the widest doorway of all."""
_WIDENING = 1.1
"""The regions on both sides of a doorway are so many times as wide as it is, or wider."""
_ELBOW_ROOM, _SMALLEST_ROOM = 0.45, 1.0
"""So far from everything, a room has so many square metres. A nook behind a desk has fewer."""
_DEEP, _SHALLOW = 0.8, 0.3
"""How soon the floor opens out beyond a single door, and beyond a wider one."""
_OPENING = 0.2, 1.2
"""How much it opens out at least: on both sides, and on one."""
_CORNER = 0.3
"""A jamb has a corner on a side where the floor reaches this far past it."""
_CRACK = 0.4
"""A narrower gap does not make two regions one."""
_WALL_IN_LINE = 0.9
"""How far a wall goes on from a jamb."""
_LONG_WALL = 3.0
"""A smaller obstacle may be furniture, so a door at it needs a wall in line at both jambs."""


def find_doorways(space: FreeSpace) -> tuple[list[Neck], Ints]:
    """Return the doorways, and each pixel's region between them; 0 is no region.

    A doorway's `sides` are regions. They are the same one if a way round it has no door.
    """
    necks, basins = find_necks(space)
    regions = _Regions(basins, space)
    long_walls, cuts = _long_walls(space), []
    for neck in necks:
        if regions.widen_from(neck) and _has_door_shape(space, neck, long_walls):
            cuts.append(neck)
        else:
            regions.join(neck)
    for neck in cuts:
        if regions.least_area(neck) < _SMALLEST_ROOM:
            regions.join(neck)

    doorways: list[Neck] = []
    for neck in reversed(cuts):
        one, other = map(regions.of, neck.sides)
        if neck.width < NARROWEST or (one == other and not _between(long_walls, neck)):
            continue
        nearest = min((math.dist(neck.middle, door.middle) for door in doorways), default=math.inf)
        if nearest * space.pixel >= NARROWEST:
            doorways.append(neck)
    return _parted_by(doorways, space)


def _parted_by(doorways: list[Neck], space: FreeSpace) -> tuple[list[Neck], Ints]:
    """Shut the doorways, number the regions, and note those on each doorway's sides."""
    floor = space.floor.copy()
    for doorway in doorways:
        floor[line(*doorway.jambs.astype(int).ravel())] = False
    cores = ndimage.label(floor & (space.clearance >= _CRACK / 2))[0]
    cores[np.bincount(cores.ravel())[cores] * space.pixel**2 < _SMALLEST_ROOM] = 0
    regions = watershed(-space.clearance, cores, mask=floor)
    sided = []
    for doorway in doorways:
        beside = np.rint(doorway.middle + np.outer((2, -2), doorway.axes[1])).astype(int)
        one, other = regions[tuple(beside.T)].tolist()
        sided.append(replace(doorway, sides=(one, other)))
    return sided, regions


class _Regions:
    """Joined basins, with the roomy area and the greatest clearance of each group."""

    def __init__(self, basins: Ints, space: FreeSpace) -> None:
        roomy = space.elbow_room >= _ELBOW_ROOM
        self._areas = np.bincount(basins.ravel(), roomy.ravel()) * space.pixel**2
        self._groups = DisjointSet(range(len(self._areas)))
        self._peaks = np.zeros(len(self._areas))
        np.maximum.at(self._peaks, basins.ravel(), space.clearance.ravel())

    def of(self, basin: int) -> int:
        return int(self._groups[basin])

    def widen_from(self, neck: Neck) -> bool:
        narrower = 2 * min(self._peaks[self.of(side)] for side in neck.sides)
        return bool(narrower >= _WIDENING * neck.width)

    def least_area(self, neck: Neck) -> float:
        return float(min(self._areas[self.of(side)] for side in neck.sides))

    def join(self, neck: Neck) -> None:
        both = [self.of(side) for side in neck.sides]
        if self._groups.merge(*both):
            self._areas[both], self._peaks[both] = self._areas[both].sum(), self._peaks[both].max()


def _long_walls(space: FreeSpace) -> Bools:
    walls = ndimage.label(~space.floor, TOUCHING)[0]
    sizes = [[side.stop - side.start for side in box] for box in ndimage.find_objects(walls)]
    return np.asarray(
        np.append(False, np.hypot(*np.transpose(sizes)) * space.pixel > _LONG_WALL)[walls]
    )


def _between(walls: Bools, neck: Neck) -> bool:
    return bool(walls[tuple(neck.jambs.astype(int).T)].all())


def _has_door_shape(space: FreeSpace, neck: Neck, long_walls: Bools) -> bool:
    """Say whether a neck is a gap in a wall, and so no corridor and no gap between furniture."""
    if neck.width > _WIDEST or np.array_equal(*neck.jambs):
        return False
    across, along = neck.axes
    single = neck.width <= _SINGLE
    depths = np.arange(0.1, (_DEEP if single else _SHALLOW) + 0.05, 0.1) / space.pixel
    probes = neck.middle + np.outer(np.append(depths, -depths), along)
    runs = [space.run(probes, way, neck.width / 2 + 2) for way in (across, -across)]
    gains = np.reshape(runs, (2, 2, -1)) - neck.width / 2  # jambs, sides, depths
    corners = np.count_nonzero(gains.max(axis=2) >= _CORNER)
    less, more = sorted(gains.sum(axis=0).max(axis=1))
    opens_out = more >= _OPENING[1] and (less >= _OPENING[0] if single else corners >= 3)
    enough = any if _between(long_walls, neck) else all
    return bool(opens_out) and enough(
        _wall_goes_on(space, jamb, onward, along)
        for jamb, onward in zip(neck.jambs, (-across, across), strict=True)
    )


def _wall_goes_on(space: FreeSpace, jamb: Floats, onward: Floats, sideways: Floats) -> bool:
    directions = onward + np.outer(np.linspace(-0.2, 0.2, 5), sideways)
    lines = jamb + np.arange(2, _WALL_IN_LINE / space.pixel)[:, None, None] * directions
    on_wall = space.clearance_at(lines) < space.pixel
    return bool((on_wall.sum(axis=0) >= 0.9 * len(lines)).any())
