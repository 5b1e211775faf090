"""Which passages lie to the left and to the right of a path, as someone on it counts them."""

from collections.abc import Mapping

import numpy as np

from xar_ros.aliases import Floats
from xar_ros.worlds.building.area import Area, frame
from xar_ros.worlds.building.occupancy import OccupancyMap
from xar_ros.worlds.building.polylines import resampled

_REACH = 3.0
"""Metres from a path, within which a door is beside it."""
_APPROACH = 4.0
"""Metres of path before a door, which show the direction that one comes from."""
_SPACING = 0.25


def passages_beside(
    path: Floats, areas: Mapping[str, Area], grid: OccupancyMap
) -> dict[str, list[str]]:
    """Return the names on the "left" and on the "right", each in the order of passing.

    A door that the path meets head on is on neither side.

    Args:
        path: points (points, 2), in metres.
        areas: each passage's box or polygon.
        grid: the map, whose walls hide some passages from the path.
    """
    path = resampled(path, _SPACING)
    walked = np.append(0, np.hypot(*np.diff(path, axis=0).T).cumsum())
    found: list[tuple[float, str, str]] = []
    for name, area in areas.items():
        axes, box = frame(area)
        middle, along = box.mean(axis=0) @ axes, axes[(box[1] - box[0]).argmax()]
        apart = np.hypot(*(path - middle).T)
        near = np.flatnonzero(apart <= _REACH)
        if not len(near) or not len(near := near[grid.sees(middle, path[near])]):
            continue
        nearest = near[apart[near].argmin()]
        earlier = path[np.searchsorted(walked, walked[nearest] - _APPROACH)]
        travel = path[min(nearest + 1, len(path) - 1)] - earlier
        forward = along @ travel
        is_behind = nearest == 0 and (middle - earlier) @ travel < 0
        if is_behind or abs(forward) < np.hypot(*travel) / 2:
            continue
        (x, y), (to_x, to_y) = np.sign(forward) * along, middle - earlier
        found.append((walked[nearest], "left" if x * to_y > y * to_x else "right", name))
    return {side: [n for _, s, n in sorted(found) if s == side] for side in ("left", "right")}
