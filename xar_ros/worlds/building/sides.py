"""Which passages lie to the left and to the right of a path, as someone on it counts them."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from xar_ros.aliases import Bools, Floats
from xar_ros.worlds.building.area import Area, frame
from xar_ros.worlds.building.occupancy import OccupancyMap
from xar_ros.worlds.building.polylines import resampled, walked

_REACH = 3.0
"""Metres from a path, within which a door is beside it."""
_APPROACH = 4.0
"""Metres of path before a door, which show the direction that one comes from."""
_SPACING = 0.25


class Opening(NamedTuple):
    """A door or the like: its middle (2,), and the unit vector (2,) from post to post."""

    name: str
    middle: Floats
    along: Floats


def passages_beside(
    path: Floats, areas: Mapping[str, Area], grid: OccupancyMap
) -> dict[str, list[str]]:
    """Return the passages on the "left" and the "right" of a path, each in the order of passing.

    Args:
        path: points (points, 2), in metres.
        areas: each passage's box or polygon.
        grid: the map, whose walls hide passages.
    """
    openings = []
    for name, area in areas.items():
        axes, box = frame(area)
        openings.append(Opening(name, box.mean(axis=0) @ axes, axes[(box[1] - box[0]).argmax()]))
    return openings_beside(path, openings, grid.sees)


def openings_beside(
    path: Floats, openings: Iterable[Opening], sees: Callable[[Floats, Floats], Bools]
) -> dict[str, list[str]]:
    """Return the names on the "left" and on the "right", each in the order of passing.

    A door that the path meets head on is on neither side.

    Args:
        path: points (points, 2), in metres.
        openings: those on the path's level.
        sees: says which of some points (points, 2) no wall hides from one point.
    """
    path = resampled(path, _SPACING)
    metres = walked(path)
    found: list[tuple[float, str, str]] = []
    for name, middle, along in openings:
        apart = np.hypot(*(path - middle).T)
        near = np.flatnonzero(apart <= _REACH)
        if not len(near) or not len(near := near[sees(middle, path[near])]):
            continue
        nearest = near[apart[near].argmin()]
        earlier = path[np.searchsorted(metres, metres[nearest] - _APPROACH)]
        travel = path[min(nearest + 1, len(path) - 1)] - earlier
        forward = along @ travel
        is_behind = nearest == 0 and (middle - earlier) @ travel < 0
        if is_behind or abs(forward) <= np.hypot(*travel) / 2:
            continue
        (x, y), (to_x, to_y) = np.sign(forward) * along, middle - earlier
        found.append((metres[nearest], "left" if x * to_y > y * to_x else "right", name))
    return {side: [n for _, s, n in sorted(found) if s == side] for side in ("left", "right")}
