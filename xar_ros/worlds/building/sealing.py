"""Passages that are drawn too short, so that the robot would slip past one that is closed."""

import numpy as np

from xar_ros.aliases import Floats
from xar_ros.errors import XarError
from xar_ros.worlds.building.description import Area
from xar_ros.worlds.building.occupancy import FREE, point_text
from xar_ros.worlds.building.site import Site

_FARTHEST_WALL = 2.0
"""Metres by which an area is stretched at most, at either end."""
_THICKEST_DOOR = 0.5
"""Metres. A thicker area that stands in the open is an obstacle, which routes may bend around."""


def stretched_areas(site: Site) -> dict[str, Area]:
    """Return an area that reaches from wall to wall for each passage that leaves a way past it.

    Raises:
        XarError: if a door has no wall in reach. The message says where the gap begins.
    """
    stretched = {}
    corners_of_all = np.reshape(list(site.areas.values()), (-1, 2, 2))
    for number, (name, area) in enumerate(site.areas.items()):
        others = np.delete(corners_of_all, number, axis=0)
        gaps = np.array(
            [[_gap(site, area, axis, end, others) for end in (0, 1)] for axis in (0, 1)]
        )
        sizes = np.ptp(area, axis=0)
        is_door = sizes.min() <= _THICKEST_DOOR and sizes.max() > 1.5 * sizes.min()
        axis = int(sizes.argmax() if is_door else gaps.sum(axis=1).argmin())
        if gaps.max(axis=1).min() == 0 or not _leaks(site, name, gaps[axis].max()):
            continue
        if np.isfinite(gaps[axis]).all():
            corners = np.array(area)
            corners[:, axis] += gaps[axis] * (-1, 1)
            (left, bottom), (right, top) = corners.round(6).tolist()
            stretched[name] = (left, bottom), (right, top)
        elif is_door:
            end = np.mean(area, axis=0)
            end[axis] = area[int(gaps[axis].argmax())][axis]
            raise XarError(
                f"passages: {name}: area: leaves a gap of over {_FARTHEST_WALL:g} m at "
                f"{point_text(end)}, so closing it would not stop the robot; let it reach from "
                "wall to wall"
            )
    return stretched


def _leaks(site: Site, name: str, widest: float) -> bool:
    """Say whether the robot can reach a passage, and get round it while it is closed."""
    if widest < 2 * site.floor.radius or not len(site.region(name)):
        return False
    return not site.closures.doorway(site.passages[name]).has_two_sides


def _gap(site: Site, area: Area, axis: int, end: int, others: Floats) -> float:
    """Return how far it is from one end of an area to a wall or another passage; maybe infinite."""
    grid, corners = site.floor.map, np.array(area)
    step, (low, high) = grid.resolution / 2, corners[:, 1 - axis]
    reaches = np.arange(step / 2, _FARTHEST_WALL + step, step)
    across = np.linspace(low, high, 3 + int((high - low) / grid.resolution))
    points = np.empty((len(reaches), len(across), 2))
    points[..., axis] = corners[end, axis] + reaches[:, None] * (1 if end else -1)
    points[..., 1 - axis] = low + (across - low) * 0.998 + (high - low) * 0.001
    near = others[
        (np.maximum(others[:, 0] - corners[1], corners[0] - others[:, 1]) < 3).all(axis=1)
    ]
    in_others = ((points[:, :, None] >= near[:, 0]) & (points[:, :, None] <= near[:, 1])).all(
        axis=3
    )
    stopped = ((grid.at(points) != FREE) | in_others.any(axis=2)).any(axis=1)
    return float(stopped.argmax() * step) if stopped.any() else np.inf
