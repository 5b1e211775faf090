"""Lines through points, as other planners give their routes, and the cells that follow them."""

from itertools import pairwise

import numpy as np

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.errors import XarError
from xar_ros.worlds.building.closures import Closures
from xar_ros.worlds.building.occupancy import point_text

_CELLS_PER_LEG = 6
_LEEWAY = 0.5
"""Metres, besides the robot's radius, by which the cells may stray from the line."""


def length(line: Floats) -> float:
    """Return the metres along a line (points, 2)."""
    return float(np.hypot(*np.diff(line, axis=0).T).sum())


def resampled(line: Floats, spacing: float) -> Floats:
    """Return evenly spread points along a line, both ends included, at most `spacing` apart."""
    along = np.append(0, np.hypot(*np.diff(line, axis=0).T).cumsum())
    stops = np.linspace(0, along[-1], int(along[-1] / spacing) + 2)
    return np.column_stack([np.interp(stops, along, axis) for axis in line.T])


def standing_near(closures: Closures, closed: Bools, point: Floats) -> int | None:
    """Return the nearest cell in sight of a point that the `closed` passages leave, if any."""
    floor = closures.floor
    cells = floor.near(point, floor.radius + _LEEWAY)
    cells = cells[(closures.moves(closed, cells) >= 0).any(axis=1)]
    cells = cells[np.hypot(*(floor.points[cells] - point).T).argsort(kind="stable")]
    in_sight = (cell for cell in cells.tolist() if floor.map.sees(point, floor.points[[cell]])[0])
    return next(in_sight, None)


def cells_along(closures: Closures, closed: Bools, line: Floats, goal: int) -> Ints:
    """Return neighbouring cells that follow a line, and go on to the `goal` cell if it is near.

    Raises:
        XarError: if the line leads through a wall or one of the `closed` passages.
    """
    floor = closures.floor
    stops = []
    for point in resampled(line, _CELLS_PER_LEG * floor.cell):
        if (cell := standing_near(closures, closed, point)) is None:
            raise XarError(f"the path leads by {point_text(point)}, where the robot cannot be")
        stops.append(cell)
    if goal in floor.near(line[-1], floor.radius + _LEEWAY):
        stops[-1] = goal
    cells = stops[:1]
    for here, there in pairwise(stops):
        ends = floor.points[[here, there]]
        around = floor.near(ends.mean(axis=0), length(ends) / 2 + floor.radius + _LEEWAY)
        search = closures.search(closed, around)
        costs = search.run(there)
        if np.isinf(costs[search.positions(here)]):
            raise XarError(f"the path is barred between {' and '.join(map(point_text, ends))}")
        cells += search.path(costs, here)[1:].tolist()
    return np.array(cells[: cells.index(goal) + 1] if goal in cells else cells)
