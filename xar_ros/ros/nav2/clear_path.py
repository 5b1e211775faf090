"""A path for Nav2's controller: along the explained route, and clear of walls and obstacles."""

import numpy as np
from scipy.ndimage import distance_transform_edt, gaussian_filter1d
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import dijkstra

from xar_ros.aliases import Bools, Floats
from xar_ros.ros.nav2.costs import TOUCHING
from xar_ros.ros.nav2.limits import Limits
from xar_ros.ros.nav2.route import RouteLine
from xar_ros.worlds.building.occupancy import OCCUPIED, UNKNOWN, OccupancyMap

_WIDEST = 3.0
"""Metres from the route beyond which no path is looked for."""
_LEEWAY = 0.5
"""The share of the allowed detour that costs nothing."""
_COST_WEIGHT = 0.04
"""Beside a free cell's 1, as in NavFn."""
_ESCAPE = 0.3
"""Metres around the robot within which it may be too close to an obstacle."""
_SMOOTHING = 0.2
"""Metres over which the steps from cell to cell are rounded off."""


def clear_path(
    route: RouteLine, start: Floats, costmap: OccupancyMap, mask: OccupancyMap, limits: Limits
) -> Floats | None:
    """Return the cheapest path to a route's end within `max_detour` of it; None if there is none.

    Args:
        route: what has been explained.
        start: where the robot is.
        costmap: Nav2's global costmap.
        mask: the keepout mask, which counts even if the costmap lacks it.
        limits: the allowed detour, and how near to the end is near enough.

    Returns:
        Rows of x, y and yaw, about a cell of the costmap apart.
    """
    if not costmap.contains([start, route.end[:2]]).all():
        return None
    width = min(limits.max_detour, _WIDEST)
    points, gaps = _surroundings(route, start, costmap, width)
    costs = _costs(points, costmap, mask)
    escape = np.linalg.norm(points - start, axis=-1)
    allowed = ((costs < TOUCHING) & (gaps <= width)) | ((costs < OCCUPIED) & (escape <= _ESCAPE))
    if not allowed.flat[escape.argmin()]:
        return None
    weights = 1 + _COST_WEIGHT * costs + 4 * (gaps / width - _LEEWAY).clip(0)
    cells, first = points[allowed], int(escape[allowed].argmin())
    totals, before = dijkstra(
        _graph(allowed, weights), directed=False, indices=first, return_predecessors=True
    )
    short = np.where(np.isfinite(totals), np.hypot(*(cells - route.end[:2]).T), np.inf)
    if short.min() > max(limits.tolerance / 2, costmap.resolution):
        return None
    chain = [int(short.argmin())]
    while chain[-1] != first:
        chain.append(before[chain[-1]])
    path = cells[chain[::-1]]
    smooth = _smoothed(path, _SMOOTHING / costmap.resolution)
    too_close = _costs(smooth, costmap, mask) >= TOUCHING
    path = np.where(too_close[:, None], path, smooth)
    x, y = np.diff(path, axis=0).T
    return np.column_stack([path, np.append(np.arctan2(y, x), route.end[2])])


def _surroundings(
    route: RouteLine, start: Floats, costmap: OccupancyMap, width: float
) -> tuple[Floats, Floats]:
    """Return the centres of the costmap's cells around a route, and their distances from it."""
    on_route = np.floor(costmap.to_pixels(route.points)).astype(int)
    spanned = np.vstack([on_route, costmap.to_pixels(start).astype(int)])
    reach = int(width / costmap.resolution) + 1
    low, high = spanned.min(axis=0) - reach, spanned.max(axis=0) + reach + 1
    off_route = np.ones(high - low, bool)
    off_route[tuple((on_route - low).T)] = False
    pixels = np.moveaxis(np.indices(off_route.shape), 0, -1) + low
    return costmap.to_points(pixels + 0.5), distance_transform_edt(off_route) * costmap.resolution


def _costs(points: Floats, costmap: OccupancyMap, mask: OccupancyMap) -> Floats:
    costs = costmap.at(points).astype(float)
    return np.where(costs == UNKNOWN, OCCUPIED, np.maximum(costs, mask.at(points)))


def _graph(allowed: Bools, weights: Floats) -> csr_matrix:
    """Join each allowed cell, numbered in order, to its eight neighbours."""
    weights = weights[allowed]
    numbers = np.full(np.add(allowed.shape, 2), -1)
    x, y = np.argwhere(allowed).T + 1
    numbers[x, y] = np.arange(len(x))
    edges = []
    for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1)):
        sides = np.minimum(numbers[x + dx, y], numbers[x, y + dy])  # no corner is cut
        here = np.flatnonzero(np.minimum(numbers[x + dx, y + dy], sides) >= 0)
        there = numbers[x[here] + dx, y[here] + dy]
        edges.append((np.hypot(dx, dy) * (weights[here] + weights[there]), here, there))
    lengths, begins, ends = map(np.concatenate, zip(*edges, strict=True))
    return csr_matrix((lengths, (begins, ends)), shape=(len(x), len(x)))


def _smoothed(path: Floats, sigma: float) -> Floats:
    """Round off a path, and leave its ends where they are."""
    margin = int(4 * sigma) + 1
    extended = np.pad(path, ((margin, margin), (0, 0)), "reflect", reflect_type="odd")
    return np.asarray(gaussian_filter1d(extended, sigma, axis=0)[margin:-margin])
