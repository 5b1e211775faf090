"""What a person means who points just before or just beyond a barrier: the way through it."""

from dataclasses import replace
from operator import attrgetter

import numpy as np
from scipy import ndimage

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.errors import XarError
from xar_ros.observation.causes import Cause
from xar_ros.observation.floor_model import ObservedBuilding
from xar_ros.observation.lines import distances
from xar_ros.observation.scene import Scene
from xar_ros.worlds.building.occupancy import FREE, OccupancyMap
from xar_ros.worlds.building.polylines import length, resampled
from xar_ros.worlds.building.search import CellSearch

_BESIDE = 1.2
"""Metres within which a spot is beside a barrier."""
_AROUND = _BESIDE + 0.5
_SLIT = 0.1
"""Metres from the walls, below which a gap is no way even to look at."""
_TIGHT_COST = 4.0
"""What a metre costs where the robot does not fit, so that a way does not graze each corner."""
_SHORTER = 1.0
"""Metres that a short cut saves at least."""


def barrier_beside(scene: Scene, spot: tuple[float, float]) -> Cause | None:
    """Return the obstacle, keepout zone or narrow gap that bars a short cut by a spot.

    The barrier must be nearer to the spot than the robot's route is. Returns None if there is none.
    """
    if scene.route is None:
        return None
    here = np.array([spot])
    if distances(scene.route[[0, -1]], here).sum() > length(scene.route) - _SHORTER:
        return None
    reach = min(_BESIDE, distances(here, scene.route)[0])
    barriers = [Cause("keepout", zone) for zone in scene.keepout]
    barriers += [Cause("obstacle", each.points, each) for each in scene.obstacles]
    beside = [each for each in barriers if distances(here, each.points)[0] <= reach]
    window = _cut_out(scene.map, here[0] - _AROUND, here[0] + _AROUND)
    free = window.grid == FREE
    has_gap = _has_gap(_clearance(window, free), scene.radius)
    if not has_gap and not beside:
        return None

    try:
        building = ObservedBuilding(scene)
    except XarError:
        return None
    for other in barriers:
        if other not in beside:
            free[_pixels(window, other.points[window.contains(other.points)])] = False
    clearance = _clearance(window, free)
    if (way := _short_cut(building, spot, beside, window, clearance)) is None:
        return None
    for each in beside:
        if len(touched := each.points[distances(each.points, way) <= scene.radius]):
            return replace(each, points=touched)
    near = way[distances(way, here) <= reach]
    tight = near[clearance[_pixels(window, near)] < scene.radius] if has_gap else near[:0]
    gap = min(
        filter(None, map(building.site.gaps.at, tight)), key=attrgetter("width"), default=None
    )
    return Cause("narrow", np.array([gap.point])) if gap else None


def _has_gap(clearance: Floats, radius: float) -> bool:
    """Say whether something too narrow for the robot joins two parts of the floor in a window."""
    roomy = clearance >= radius
    joined = np.unique(ndimage.label(clearance >= _SLIT)[0][roomy])
    return bool(len(joined) < ndimage.label(roomy)[1])


def _short_cut(
    building: ObservedBuilding,
    spot: tuple[float, float],
    lifted: list[Cause],
    window: OccupancyMap,
    clearance: Floats,
) -> Floats | None:
    """Return the shortest way (points, 2) by a spot, or None if it saves too little on the route.

    The way runs over the floor's cells. But they leave out what is too narrow for the robot, so
    around the spot it runs over the map's pixels.

    Args:
        building: has the floor, and the robot's route.
        spot: what the way leads by.
        lifted: the barriers that it may cross.
        window: the map around the spot.
        clearance: the metres from each pixel of the window to a wall or any other barrier.
    """
    from skimage.graph import MCP_Geometric

    floor, route = building.site.floor, building.scene.route
    assert route is not None
    apart, on_route = floor.nearest(route)
    if not len(mapped := np.flatnonzero(apart <= floor.cell)):  # a route may end beyond the map
        return None
    cells, closed = np.arange(len(floor.points)), building.closed_without(lifted)
    search = CellSearch(floor, cells, building.site.closures.moves(closed, cells), floor.lengths)

    fits, squeezes = clearance >= building.scene.radius, clearance >= _SLIT
    around = MCP_Geometric(np.select([fits, squeezes], [1, _TIGHT_COST], np.inf))
    from_spot = around.find_costs([_pixels(window, np.array(spot))])[0] * window.resolution
    joints = np.flatnonzero(window.contains(floor.points))
    legs = []
    for end in (building.robot_cell, int(on_route[mapped[-1]])):
        from_end = search.run(end)
        totals = from_end[joints] + from_spot[_pixels(window, floor.points[joints])]
        if not np.isfinite(totals).any():
            return None
        joint = joints[totals.argmin()]
        pixels = np.array(around.traceback(_pixels(window, floor.points[joint])))
        beyond = resampled(floor.points[search.path(from_end, joint)], window.resolution)
        legs.append(np.vstack([window.to_points(pixels[:, ::-1] + 0.5), beyond]))
    way = np.vstack([legs[0][::-1], legs[1]])
    return way if length(way) <= length(route[: mapped[-1] + 1]) - _SHORTER else None


def _cut_out(grid: OccupancyMap, low: Floats, high: Floats) -> OccupancyMap:
    (left, bottom), (right, top) = grid.to_pixels([low, high]).clip(0).astype(int)
    x, y = grid.to_points([left, bottom]).tolist()
    return OccupancyMap(grid.grid[bottom:top, left:right], grid.resolution, (x, y, 0.0))


def _pixels(grid: OccupancyMap, points: Floats) -> tuple[Ints, Ints]:
    columns, rows = grid.to_pixels(points).astype(int).T
    return rows, columns


def _clearance(grid: OccupancyMap, free: Bools) -> Floats:
    return np.asarray(ndimage.distance_transform_edt(free) * grid.resolution)
