"""The route that the robot has explained."""

import math

import numpy as np
from scipy.spatial import KDTree

from xar_ros.aliases import Floats

_FINENESS = 0.1
"""Metres between the points that stand for the route, at most."""
_LAST_STRETCH = 1.0
"""The metres at the route's end whose direction is the final heading."""


class RouteLine:
    """A line through two or more cell centres.

    Attributes:
        points: close together, from the first cell to the last.
        end: the x, y and yaw in which to arrive.
    """

    def __init__(self, cells: Floats) -> None:
        moves = np.diff(cells, axis=0)
        self._parts = max(math.ceil(np.hypot(*moves.T).max() / _FINENESS), 1)
        between = cells[:-1, None] + moves[:, None] * np.arange(self._parts)[:, None] / self._parts
        self.points = np.vstack([*between, cells[-1]])
        self._nearest = KDTree(self.points)
        x, y = cells[-1] - self.points[-round(_LAST_STRETCH / _FINENESS) :][0]
        self.end = np.append(cells[-1], math.atan2(y, x))

    def distance(self, points: Floats) -> float:
        """Return how far from the route the farthest of some points is."""
        return float(np.max(self._nearest.query(points)[0]))

    def progress(self, point: Floats) -> int:
        """Return the steps behind a robot. Only arriving completes the last one."""
        nearest = int(self._nearest.query(point)[1])
        return min(round(nearest / self._parts), (len(self.points) - 2) // self._parts)
