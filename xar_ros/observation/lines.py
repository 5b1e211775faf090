"""Comparing routes, each an array (points, 2) in metres."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from xar_ros.aliases import Floats
from xar_ros.worlds.building.occupancy import OccupancyMap
from xar_ros.worlds.building.polylines import length

NOWHERE: Floats = np.empty((0, 2))
NOTICEABLE = 2.0
"""Metres of length by which a route differs from another for that alone."""
_APART = 1.0
"""Metres that a route may shift sideways and still be the same way."""


def distances(points: Floats, others: Floats) -> Floats:
    """Return how far each point is from the nearest of the others; infinite if there are none."""
    if not len(others):
        return np.full(len(points), np.inf)
    return np.asarray(KDTree(others).query(points)[0])


def nearest(points: Floats, point: ArrayLike) -> int:
    """Return the number of the one of some points that is nearest to another."""
    return int(np.hypot(*(points - np.asarray(point)).T).argmin())


def middle(points: Floats) -> tuple[float, float]:
    """Return the one of some points that is nearest to their mean."""
    x, y = points[nearest(points, points.mean(axis=0))].round(2).tolist()
    return x, y


def ahead(route: Floats, point: ArrayLike) -> Floats:
    """Return what is left of a route for a robot at a point."""
    return route[nearest(route, point) :]


def is_other_way(before: Floats, after: Floats, walls: OccupancyMap) -> bool:
    """Say whether two routes from one point are different ways, and not one that has shifted.

    They are if they part, and either a wall stands between them or their lengths differ.
    """
    one, other = max((before, after), (after, before), key=lambda pair: distances(*pair).max())
    apart = distances(one, other)
    if apart.max() < _APART:
        return False
    farthest = one[apart.argmax()]
    in_sight = walls.sees(farthest, other[[nearest(other, farthest)]])[0]
    return not in_sight or abs(length(after) - length(before)) >= NOTICEABLE
