"""The line along which a route is driven, without the zigzag of eight-way moves."""

import numpy as np

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.worlds.building.closures import Closures
from xar_ros.worlds.building.floor import STANDING
from xar_ros.worlds.building.polylines import simplified

_WAYPOINTS = 24
"""How many points are spread along a route, besides those where it bends."""
_AHEAD = 8
"""How many waypoints a straight line may skip."""
_ZIGZAG = 0.9
"""Cells by which the moves of a straight run of strides stray from their line."""
_DEAREST = 2.0
"""The weight of a wall's very edge."""


def driven_line(closures: Closures, closed: Bools, cells: Ints) -> Floats:
    """Return the corners (corners, 2) of the line along a route's cells, given what is `closed`.

    Strides already run straight. A route of single moves is pulled tight like a string, which stays
    on the route's side of each obstacle, and as clear of the walls as is worth the way round.
    """
    floor = closures.floor
    points = floor.points[cells]
    if len(points) <= 2:
        return points
    if floor.rule.any_angle:
        return simplified(points, _ZIGZAG * floor.cell)
    barred = closures.lost_bits(closed[None])[0] >= STANDING
    kept = np.ones(len(points), bool)
    kept[1:-1] = np.diff(points, 2, axis=0).round(5).any(axis=1)
    kept[:: max(2, len(points) // _WAYPOINTS)] = True
    points = _pulled(closures, barred, points[kept])
    thirds = points[:-1, None] + np.diff(points, axis=0)[:, None] * [[0], [1 / 3], [2 / 3]]
    return _pulled(closures, barred, np.vstack([*thirds, points[-1]]))


def _pulled(closures: Closures, barred: Bools, points: Floats) -> Floats:
    """Return the cheapest line (points, 2) that skips some points, and sweeps over no obstacle.

    `barred` marks the zones of the floor that closed passages take away.
    """
    floor = closures.floor
    count = len(points)
    targets = (np.arange(count)[:, None] + np.arange(1, _AHEAD + 1)).clip(max=count - 1)
    rays = (points[targets] - points[:, None]).reshape(-1, 2)
    lengths = np.hypot(*rays.T)
    samples = (lengths / floor.cell).astype(np.intp) + 1
    firsts = samples.cumsum() - samples
    shares = (np.arange(samples.sum()) - (firsts - 0.5).repeat(samples)) / samples.repeat(samples)
    origins = points.repeat(_AHEAD, axis=0)
    x, y = (origins[:, i].repeat(samples) + rays[:, i].repeat(samples) * shares for i in (0, 1))
    cells = floor.cells_at(x, y)
    fits = (cells >= 0) & ~barred.take(closures.zones.take(cells))
    weights = np.where(fits, floor.weights.take(cells), _DEAREST)
    costs = lengths * np.add.reduceat(weights, firsts) / samples
    clear = np.logical_and.reduceat(fits, firsts).reshape(count, _AHEAD)
    clear[:, 0] = True
    reaches = np.logical_and.accumulate(clear, axis=1).sum(axis=1).tolist()

    least, before = [0.0] + [np.inf] * (count - 1), [0] * count
    for here, ahead in enumerate(costs.reshape(count, _AHEAD).tolist()):
        for there, cost in enumerate(ahead[: min(reaches[here], count - 1 - here)], here + 1):
            if least[here] + cost < least[there] - 1e-9:
                least[there], before[there] = least[here] + cost, here
    line = [count - 1]
    while line[-1]:
        line.append(before[line[-1]])
    return np.asarray(points[line[::-1]])
