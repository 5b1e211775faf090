"""The geometry of a passage's area: an upright box by two corners, or a polygon by three or more.

Areas are arrays or tuples (corners, 2), in metres of the map frame.
"""

from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike

from xar_ros.aliases import Floats

Area = tuple[tuple[float, float], ...]
"""A lower left and an upper right corner, or the corners of a polygon in order."""
MOST_CORNERS = 100
DOOR_DEPTH = 0.15
"""Metres along the way through a door, for one that is given as a line."""


class Frame(NamedTuple):
    """The smallest rectangle around an area. A box is its own frame.

    Attributes:
        axes: the unit vectors along its sides (2, 2).
        box: its least and greatest coordinates along them (2, 2).
    """

    axes: Floats
    box: Floats


def is_box(area: ArrayLike) -> bool:
    """Say whether an area is given by two corners."""
    return len(np.asarray(area)) == 2


def as_area(points: ArrayLike) -> Area:
    """Return corners as an area; a box, if they are two, or those of an upright rectangle.

    Raises:
        ValueError: if the sides of a polygon cross, or enclose nothing.
    """
    given = np.asarray(points, float)
    if not is_box(given):
        polygon = shapely.Polygon(given)
        if not polygon.is_valid:
            raise ValueError("has sides that cross or enclose nothing; list its corners in order")
        if not polygon.equals(polygon.envelope):
            return tuple((x, y) for x, y in polygon.exterior.coords[:-1])
    return tuple((x, y) for x, y in bounds(given).tolist())


def strip(ends: Floats, depth: float, pixel: float) -> Area:
    """Return the area of some depth along a line (2, 2), a pixel longer at each end.

    It is a box if the line lies along an axis, as far as pixels of that size can tell.
    """
    span = ends[1] - ends[0]
    along = span / np.hypot(*span)
    first, last = ends + np.outer((-pixel, pixel), along)
    half = np.array([-along[1], along[0]]) * depth / 2
    around = np.array([first - half, last - half, last + half, first + half]).round(2)
    return as_area(bounds(around) if np.abs(span).min() <= 2.5 * pixel else around)


def bounds(area: ArrayLike) -> Floats:
    """Return the lower left and upper right corner of the box around an area."""
    return np.array([np.min(area, axis=0), np.max(area, axis=0)], float)


def corners(area: ArrayLike) -> Floats:
    """Return all corners of an area in order, which for a box are four."""
    given = np.asarray(area, float)
    return given[[[0, 0], [1, 0], [1, 1], [0, 1]], [0, 1]] if is_box(given) else given


def shape(area: ArrayLike) -> shapely.Geometry:
    """Return an area for Shapely. A box without thickness is a line or a point."""
    polygon = shapely.Polygon(corners(area))
    return polygon.convex_hull if is_box(area) else polygon


def centre(area: ArrayLike) -> tuple[float, float]:
    """Return the middle of an area or, if it bends around that, another point within it."""
    polygon = shape(area)
    middle = polygon.centroid
    if not (is_box(area) or polygon.contains(middle)):
        middle = polygon.point_on_surface()
    return middle.x, middle.y


def frame(area: ArrayLike) -> Frame:
    """Return the smallest rectangle around an area, which may be turned."""
    axes = np.eye(2)
    if not is_box(area):
        x, y = np.diff(shapely.oriented_envelope(shape(area)).exterior.coords[:2], axis=0)[0]
        axes = np.array([(x, y), (-y, x)]) / np.hypot(x, y)
    return Frame(axes, bounds(np.asarray(area) @ axes.T))


def distances(area: ArrayLike, low: ArrayLike, high: ArrayLike | None = None) -> Floats:
    """Return how far an area is from points (..., 2), or from the boxes from `low` to `high`."""
    given, low = np.asarray(area), np.asarray(low)
    high = low if high is None else np.asarray(high)
    if is_box(given):
        apart = np.maximum(given[0] - high, low - given[1]).clip(0)
        return np.asarray(np.hypot(apart[..., 0], apart[..., 1]))
    boxes = shapely.box(low[..., 0], low[..., 1], high[..., 0], high[..., 1])
    return np.asarray(shapely.distance(shape(given), boxes))


def widened(area: ArrayLike, cell: float) -> Floats:
    """Return an area that is thick enough that no move between cells of this size steps over it."""
    if is_box(area):
        low, high = np.asarray(area)
        margin = np.maximum(cell - (high - low), 0) / 2
        return np.array([low - margin, high + margin])
    polygon = shape(area)
    missing = np.sqrt(2) * cell - 2 * polygon.area / polygon.length
    grown = polygon.buffer(max(missing, 0) / 2, join_style="mitre", mitre_limit=2)
    return np.array(grown.exterior.coords[:-1])
