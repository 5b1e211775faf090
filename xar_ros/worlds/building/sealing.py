"""Passages that are drawn too short, so that the robot would slip past one that is closed."""

import math

import numpy as np
import shapely

from xar_ros.errors import XarError
from xar_ros.worlds.building.area import (
    Area,
    Frame,
    as_area,
    bounds,
    corners,
    distances,
    frame,
    is_box,
    shape,
)
from xar_ros.worlds.building.occupancy import FREE, point_text
from xar_ros.worlds.building.site import Site

_FARTHEST_WALL = 2.0
"""Metres by which an area is stretched at most, at either end."""
_THICKEST_DOOR = 0.5
"""Metres. A thicker area that stands in the open is an obstacle, which routes may bend around."""
_RECTANGULAR = 0.85
"""The share of its frame that an area fills if it is meant as a rectangle."""


def stretched_areas(site: Site) -> dict[str, Area]:
    """Return an area that reaches from wall to wall for each passage that leaves a way past it.

    That is done for rectangles, upright or slanted. Any other polygon is taken as it is drawn,
    and so is one far larger than the map.

    Raises:
        XarError: if a door has no wall in reach. The message says where the gap begins.
    """
    stretched = {}
    areas = list(site.areas.values())
    boxes = np.reshape([bounds(area) for area in areas], (-1, 2, 2))
    for number, (name, area) in enumerate(site.areas.items()):
        if site.description.passages[name].keepout or not _has_way_round(site, name):
            continue
        axes, box = around = frame(area)
        sizes = np.ptp(box, axis=0)
        if (
            sizes.max() > 2 * math.dist(*site.floor.map.bounds)
            or shape(area).area < _RECTANGULAR * sizes.prod()
        ):
            continue
        near = distances(boxes[number], boxes[:, 0], boxes[:, 1]) < 2 * _FARTHEST_WALL
        others = [areas[other] for other in np.flatnonzero(near) if other != number]
        gaps = np.array(
            [[_gap(site, around, axis, end, others) for end in (0, 1)] for axis in (0, 1)]
        )
        is_door = sizes.min() <= _THICKEST_DOOR and sizes.max() > 1.5 * sizes.min()
        axis = int(sizes.argmax() if is_door else gaps.sum(axis=1).argmin())
        if gaps.max(axis=1).min() == 0 or gaps[axis].max() < 2 * site.floor.radius:
            continue
        if np.isfinite(gaps[axis]).all():
            box[:, axis] += gaps[axis] * (-1, 1)
            stretched[name] = as_area((box if is_box(area) else corners(box) @ axes).round(6))
        elif is_door:
            end = box.mean(axis=0)
            end[axis] = box[int(gaps[axis].argmax()), axis]
            raise XarError(
                f"passages: {name}: area: leaves a gap of over {_FARTHEST_WALL:g} m at "
                f"{point_text(end @ axes)}, so closing it would not stop the robot; let it "
                "reach from wall to wall"
            )
    return stretched


def _has_way_round(site: Site, name: str) -> bool:
    """Say whether the robot can reach a passage, and closing it does not part the floor there."""
    reached = len(site.region(name)) > 0
    return reached and not site.closures.doorway(site.passages[name]).has_two_sides


def _gap(site: Site, around: Frame, axis: int, end: int, others: list[Area]) -> float:
    """Return how far it is from one end of an area to a wall or another passage; maybe infinite."""
    grid, (axes, box) = site.floor.map, around
    step, (low, high) = grid.resolution / 2, box[:, 1 - axis]
    reaches = np.arange(step / 2, _FARTHEST_WALL + step, step)
    across = np.linspace(low, high, 3 + int((high - low) / grid.resolution))
    points = np.empty((len(reaches), len(across), 2))
    points[..., axis] = box[end, axis] + reaches[:, None] * (1 if end else -1)
    points[..., 1 - axis] = low + (across - low) * 0.998 + (high - low) * 0.001
    points = points @ axes
    stopped = (grid.at(points) != FREE).any(axis=1)
    for other in others:
        stopped |= shapely.intersects_xy(shape(other), points[..., 0], points[..., 1]).any(axis=1)
    return float(stopped.argmax() * step) if stopped.any() else np.inf
