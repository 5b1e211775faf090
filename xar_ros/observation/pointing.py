"""What a person means who points just before or just beyond a barrier: the way through it."""

from dataclasses import replace

import numpy as np
from scipy import ndimage

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.observation.causes import Cause
from xar_ros.observation.lines import NOWHERE, distances
from xar_ros.observation.scene import Scene
from xar_ros.worlds.building.occupancy import FREE, OCCUPIED, UNKNOWN, OccupancyMap
from xar_ros.worlds.building.polylines import length

_BESIDE = 1.2
"""Metres within which a spot is beside a barrier."""
_AROUND = _BESIDE + 0.5
_SLIT = 0.1
"""Metres from the walls, below which a gap is no way even to look at."""
_TIGHT_COST = 4.0
"""So that a way is too tight only in a gap, and not round each corner."""
_SHORTER = 1.0
_COARSE = 0.15


def barrier_beside(scene: Scene, spot: tuple[float, float]) -> Cause | None:
    """Return the obstacle, keepout zone or narrow gap that bars a short cut by a spot.

    The barrier must be nearer to the spot than the robot's route is. Returns None if there is none.
    """
    if scene.route is None:
        return None
    here, ends = np.array([spot]), scene.route[[0, -1]]
    reach, longest = min(_BESIDE, distances(here, scene.route)[0]), length(scene.route) - _SHORTER
    if distances(ends, here).sum() > longest:
        return None
    barriers = [Cause("keepout", zone) for zone in scene.keepout]
    barriers += [Cause("obstacle", each.points, each) for each in scene.obstacles]
    beside = [each for each in barriers if distances(here, each.points)[0] <= reach]
    if not (has_gap := _has_gap(scene, here[0])) and not beside:
        return None
    others = [each.points for each in barriers if each not in beside]
    way, room = _short_cut(scene, here[0], others, longest, 0.0 if has_gap else _COARSE)
    if not len(way) or length(way) > longest:
        return None
    for each in beside:
        if len(touched := each.points[distances(each.points, way) <= scene.radius]):
            return replace(each, points=touched)
    in_gap = (room < scene.radius) & (distances(way, here) <= reach)
    return (
        Cause("narrow", way[in_gap][[room[in_gap].argmin()]]) if has_gap and in_gap.any() else None
    )


def _has_gap(scene: Scene, spot: Floats) -> bool:
    """Say whether something too narrow for the robot joins two parts of the floor around a spot."""
    around = _cut_out(scene.map, spot - _AROUND, spot + _AROUND)
    room = _room(around, around.grid == FREE)
    roomy = room >= scene.radius
    return bool(len(np.unique(ndimage.label(room >= _SLIT)[0][roomy])) < ndimage.label(roomy)[1])


def _short_cut(
    scene: Scene, spot: Floats, barriers: list[Floats], longest: float, cell: float
) -> tuple[Floats, Floats]:
    """Return the shortest way by a spot for a robot that may squeeze through gaps around it.

    It is searched on cells of about `cell` metres, but none finer than the map's.

    Returns:
        Its points (points, 2), or none; and the metres from each to the nearest wall.
    """
    from skimage.graph import MCP_Geometric
    from skimage.measure import block_reduce

    assert scene.route is not None
    stops = np.array([spot, *scene.route[[0, -1]]])
    centre = stops[1:].mean(axis=0)
    part = _cut_out(scene.map, centre - longest / 2 - 1, centre + longest / 2 + 1)
    if not part.contains(stops).all():
        return NOWHERE, np.empty(0)
    explores = (scene.map.at(scene.route) == UNKNOWN).any()
    free = part.grid != OCCUPIED if explores else part.grid == FREE
    scale = max(1, round(cell / part.resolution))
    free = block_reduce(free, scale, np.all)
    part = replace(part, grid=free.astype(np.int8), resolution=scale * part.resolution)
    for points in barriers:
        free[_pixels(part, points[part.contains(points)])] = False
    room, pixels = _room(part, free), list(zip(*_pixels(part, stops), strict=True))
    rows, columns = np.ogrid[: free.shape[0], : free.shape[1]]
    tight = np.zeros_like(free)
    for (row, column), metres in zip(pixels, (_AROUND, scene.radius, scene.radius), strict=True):
        tight |= np.hypot(rows - row, columns - column) * part.resolution <= metres
    costs = np.select([room >= scene.radius, tight & (room >= _SLIT)], [1, _TIGHT_COST], np.inf)
    search = MCP_Geometric(costs)
    totals, _ = search.find_costs(pixels[:1], pixels[1:])
    if not all(np.isfinite(totals[end]) for end in pixels[1:]):
        return NOWHERE, np.empty(0)
    way = np.array([*search.traceback(pixels[1])[::-1], *search.traceback(pixels[2])])
    return part.to_points(way[:, ::-1] + 0.5), room[tuple(way.T)]


def _cut_out(grid: OccupancyMap, low: Floats, high: Floats) -> OccupancyMap:
    (left, bottom), (right, top) = grid.to_pixels([low, high]).clip(0).astype(int)
    x, y = grid.to_points([left, bottom]).tolist()
    return OccupancyMap(grid.grid[bottom:top, left:right], grid.resolution, (x, y, 0.0))


def _pixels(grid: OccupancyMap, points: Floats) -> tuple[Ints, Ints]:
    columns, rows = grid.to_pixels(points).astype(int).T
    return rows, columns


def _room(grid: OccupancyMap, free: Bools) -> Floats:
    return np.asarray(ndimage.distance_transform_edt(free) * grid.resolution)
