"""Nav2's costmap and keepout mask, both on the scale of an occupancy grid."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import distance_transform_edt

from xar_ros.ros.nav2.layout import Layout
from xar_ros.worlds.building.occupancy import FREE, OCCUPIED, UNKNOWN, OccupancyMap

TOUCHING = 99
"""The cost of a place where the robot would touch an obstacle."""

_FADE_METRES = 0.5
_FADE_PER_METRE = 3.0
"""Costs fade beyond the robot's radius about as under Nav2's default inflation."""
_FROM_RAW = np.array([FREE, *np.linspace(1, 98, 252), TOUCHING, OCCUPIED, UNKNOWN]).astype(np.int8)


def from_raw(costs: NDArray[np.uint8]) -> NDArray[np.int8]:
    """Turn Nav2's costs of 0 to 255 into occupancies."""
    return _FROM_RAW[costs]


def keepout(layout: Layout) -> OccupancyMap:
    """Return the mask for Nav2's keepout filter, in which a closed passage is like a wall.

    The filter refreshes only as many cells as the mask has, so the mask covers the map. It is not
    inflated, so the mask brings its own falling costs. The rest is unknown, which changes nothing.
    """
    building = layout.building
    floor, radius = building.map, building.robot_radius
    grid = np.full(floor.grid.shape, UNKNOWN, np.int8)
    reach = int((radius + _FADE_METRES) / floor.resolution) + 1
    for name in layout.closed:
        pixels = floor.under(building.areas[name])
        if not len(pixels[0]):
            continue
        window = tuple(slice(max(a.min() - reach, 0), a.max() + reach + 1) for a in pixels)
        outside = np.ones(grid[window].shape, bool)
        outside[pixels[0] - window[0].start, pixels[1] - window[1].start] = False
        gaps = distance_transform_edt(outside) * floor.resolution - radius
        costs = TOUCHING * np.exp(-_FADE_PER_METRE * gaps.clip(0))
        near = (gaps <= _FADE_METRES) & (floor.grid[window] == FREE)
        if not building.site.description.passages[name].keepout:
            grid[window] = np.maximum(grid[window], np.where(near, costs, UNKNOWN).astype(np.int8))
        grid[pixels] = OCCUPIED
    return OccupancyMap(grid, floor.resolution, floor.origin)


def shows(costmap: OccupancyMap, mask: OccupancyMap, layout: Layout) -> bool:
    """Say whether a costmap has taken in a mask: the same passages are barred in both."""
    floor = layout.building.map
    for area in layout.building.areas.values():
        points = floor.to_points(np.column_stack(floor.under(area)[::-1]) + 0.5)
        points = points[costmap.contains(points) & (floor.at(points) == FREE)]
        if not len(points):
            continue
        # Where the costmap's cells are not the mask's, those at an area's edge may be either way.
        barred, meant = ((grid.at(points) == OCCUPIED).mean() for grid in (costmap, mask))
        if abs(barred - meant) > 0.5:
            return False
    return True
