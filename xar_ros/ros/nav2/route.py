"""The route that the robot has explained, and the waypoints that keep Nav2 on it."""

import math
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from xar_ros.aliases import Floats

_FINENESS = 0.1
"""Metres between the points that stand for the route, at most."""
_SLACK = 0.2
"""How far, in metres, the straight way to a waypoint may cut a bend."""


class Waypoint(NamedTuple):
    """A goal for Nav2, and how many of the route's points lie before it."""

    point: tuple[float, float]
    yaw: float
    mark: int


class Route:
    """A line through two or more cell centres.

    Attributes:
        waypoints: at bends and at most `spacing` apart. Each faces the next, to save a turn.
    """

    def __init__(self, cells: Floats, spacing: float) -> None:
        moves = np.diff(cells, axis=0)
        self._parts = max(math.ceil(np.hypot(*moves.T).max() / _FINENESS), 1)
        between = cells[:-1, None] + moves[:, None] * np.arange(self._parts)[:, None] / self._parts
        self._points = np.vstack([*between, cells[-1]])
        self._nearest = KDTree(self._points)
        self._along = np.append(0, np.hypot(*np.diff(self._points, axis=0).T).cumsum())
        marks = [0]
        while marks[-1] < len(self._points) - 1:
            marks.append(self._next_mark(marks[-1], spacing))
        legs = np.diff(self._points[marks], axis=0)
        yaws = np.arctan2(legs[:, 1], legs[:, 0]).tolist()
        self.waypoints = [
            Waypoint(tuple(self._points[mark].tolist()), yaw, mark)
            for mark, yaw in zip(marks[1:], [*yaws[1:], yaws[-1]], strict=True)
        ]

    def distance(self, points: Floats) -> float:
        """Return how far from the route the farthest of some points is."""
        return float(np.max(self._nearest.query(points)[0]))

    def progress(self, point: Floats, toward: Waypoint, tolerance: float) -> int | None:
        """Return the steps behind a robot on its way to a waypoint; None if it is off the route.

        The last step is never among them: only arriving completes it.
        """
        gaps = np.hypot(*(self._points[: toward.mark + 1] - point).T)
        steps = min(round(gaps.argmin() / self._parts), (len(self._points) - 2) // self._parts)
        return int(steps) if gaps.min() <= tolerance else None

    def _next_mark(self, mark: int, spacing: float) -> int:
        farthest = int(np.searchsorted(self._along, self._along[mark] + spacing + 1e-9)) - 1
        for end in range(farthest, mark + 1, -1):
            x, y = (self._points[mark + 1 : end + 1] - self._points[mark]).T
            if np.abs(x * y[-1] - y * x[-1]).max() <= _SLACK * math.hypot(x[-1], y[-1]):
                return end
        return mark + 1
