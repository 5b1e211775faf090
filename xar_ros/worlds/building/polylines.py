"""Lines through points, as other planners give their routes, and the cells that follow them."""

from itertools import pairwise

import numpy as np
import shapely
from scipy.spatial import KDTree

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.errors import XarError
from xar_ros.worlds.building.closures import Closures
from xar_ros.worlds.building.occupancy import point_text
from xar_ros.worlds.building.search import CellSearch

_BENT = 1.2
"""A part of a line that is longer than this many times the distance of its ends may turn back."""
_ON_LINE = 0.75
"""Cells within which a route counts as on a line."""
_LEEWAY = 0.5
"""Metres, besides the robot's radius, by which the cells may stray from the line."""


def length(line: Floats) -> float:
    """Return the metres along a line (points, 2)."""
    return float(np.hypot(*np.diff(line, axis=0).T).sum())


def walked(line: Floats) -> Floats:
    """Return the metres along a line (points, 2) from its first point to each (points,)."""
    return np.append(0, np.hypot(*np.diff(line, axis=0).T).cumsum())


def resampled(line: Floats, spacing: float) -> Floats:
    """Return evenly spread points along a line, both ends included, at most `spacing` apart."""
    along = walked(line)
    stops = np.linspace(0, along[-1], int(along[-1] / spacing) + 2)
    return np.column_stack([np.interp(stops, along, axis) for axis in line.T])


def simplified(line: Floats, tolerance: float) -> Floats:
    """Return the few of a line's points that keep it within a tolerance, both ends included."""
    if len(line) < 3:
        return line
    return np.array(shapely.LineString(line).simplify(tolerance, preserve_topology=False).coords)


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

    Args:
        closures: has the floor.
        closed: marks the closed passages.
        line: another planner's path (points, 2).
        goal: the goal's cell.

    Raises:
        XarError: if the line leads through a wall or one of the `closed` passages.
    """
    floor, legs = closures.floor, _legs(resampled(line, closures.floor.cell / 2))
    stops = [_stop(closures, closed, point) for point in (line[0], *(leg[-1] for leg in legs))]
    if goal in floor.near(line[-1], floor.radius + _LEEWAY):
        stops[-1] = goal
    cells = stops[:1]
    for leg, (here, there) in zip(legs, pairwise(stops), strict=True):
        cells += _followed(closures, closed, leg, here, there)[1:].tolist()
    return np.array(cells[: cells.index(goal) + 1] if goal in cells else cells)


def _legs(line: Floats) -> list[Floats]:
    """Halve a line of close points until no part comes back on itself."""
    if length(line) <= _BENT * length(line[[0, -1]]) + _LEEWAY / 2 or len(line) < 3:
        return [line]
    return _legs(line[: len(line) // 2 + 1]) + _legs(line[len(line) // 2 :])


def _stop(closures: Closures, closed: Bools, point: Floats) -> int:
    if (cell := standing_near(closures, closed, point)) is None:
        raise XarError(f"the path leads by {point_text(point)}, where the robot cannot be")
    return cell


def _followed(closures: Closures, closed: Bools, leg: Floats, here: int, there: int) -> Ints:
    """Return the cells from `here` to `there` that keep nearest to a line of close points."""
    floor = closures.floor
    reach = floor.radius + _LEEWAY + floor.cell
    around = np.union1d(floor.near_line(leg, reach), [here, there])
    astray = (KDTree(leg).query(floor.points[around])[0] / floor.cell - _ON_LINE).clip(0)
    weights = np.zeros(len(floor.points))
    weights[around] = floor.weights[around] + astray
    moves, costs = closures.moves(closed, around), floor.move_costs(around, weights)
    search = CellSearch(floor, around, moves, costs, strides=floor.rule.any_angle)
    found = search.run(there)
    if np.isinf(found[search.positions(here)]):
        reached = floor.points[around[np.isfinite(search.run(here))]]
        lost = leg[(KDTree(reached).query(leg)[0] > floor.cell).argmax()]
        raise XarError(f"the path is barred at {point_text(lost)}")
    return search.path(found, here)
