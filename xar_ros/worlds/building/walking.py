"""The length of a route as it is walked, without the zigzag of eight-way moves."""

import numpy as np

from xar_ros.aliases import Floats, Ints
from xar_ros.worlds.building.floor import Floor

_WAYPOINTS = 24
"""How many points are spread along a route, besides those where it turns round a corner."""
_AHEAD = 8
"""How many waypoints a straight line may skip."""


def walked_length(floor: Floor, cells: Ints) -> float:
    """Return the metres along a route's cells, pulled tight like a string.

    The string stays the robot's radius from the walls, and on the route's side of each of them.
    """
    points = floor.points[cells]
    if len(points) > 2:
        bends = np.diff(points, 2, axis=0).round(6).any(axis=1)
        kept = np.ones(len(points), bool)
        kept[1:-1] = bends & (floor.neighbours[cells[1:-1]] < 0).any(axis=1)
        kept[:: max(2, len(points) // _WAYPOINTS)] = True
        points = _pulled(floor, points[kept])
        thirds = points[:-1, None] + np.diff(points, axis=0)[:, None] * [[0], [1 / 3], [2 / 3]]
        points = _pulled(floor, np.vstack([*thirds, points[-1]]))
    return float(np.hypot(*np.diff(points, axis=0).T).sum())


def _pulled(floor: Floor, points: Floats) -> Floats:
    """Return the shortest line (points, 2) that skips some points, and sweeps over no wall."""
    count = len(points)
    targets = (np.arange(count)[:, None] + np.arange(1, _AHEAD + 1)).clip(max=count - 1)
    rays = (points[targets] - points[:, None]).reshape(-1, 2)
    lengths = np.hypot(*rays.T)
    samples = (lengths / floor.cell).astype(np.intp) + 1
    firsts = samples.cumsum() - samples
    shares = (np.arange(samples.sum()) - (firsts - 0.5).repeat(samples)) / samples.repeat(samples)
    origins = points.repeat(_AHEAD, axis=0).repeat(samples, axis=0)
    fits = floor.fits(origins + rays.repeat(samples, axis=0) * shares[:, None])
    clear = np.logical_and.reduceat(fits, firsts).reshape(count, _AHEAD)
    clear[:, 0] = True
    reaches = np.logical_and.accumulate(clear, axis=1).sum(axis=1).tolist()

    least, before = [0.0] + [np.inf] * (count - 1), [0] * count
    for here, ahead in enumerate(lengths.reshape(count, _AHEAD).tolist()):
        for there, length in zip(range(here + 1, count), ahead[: reaches[here]], strict=False):
            if least[here] + length < least[there] - 1e-9:
                least[there], before[there] = least[here] + length, here
    line = [count - 1]
    while line[-1]:
        line.append(before[line[-1]])
    return np.asarray(points[line[::-1]])
