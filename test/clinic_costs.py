"""The clinic's layouts, and costmaps of them."""

from functools import cache

import numpy as np
from scipy.ndimage import distance_transform_edt

from xar_ros.resources import resource_path
from xar_ros.ros.nav2.layout import Layout
from xar_ros.ros.nav2.route import RouteLine
from xar_ros.worlds.building import Building
from xar_ros.worlds.building.occupancy import FREE, OccupancyMap


@cache
def clinic(north_door="closed"):
    return Layout(Building.read(resource_path("clinic.yaml")), {"north door": north_door})


def costmap(mask=None, obstacle=None):
    """Return the clinic's walls and an obstacle's area, inflated, with a mask on top."""
    floor = clinic().building.map
    free = floor.grid == FREE
    if obstacle:
        free[floor.under(obstacle)] = False
    gaps = distance_transform_edt(free) * floor.resolution
    grid = np.select([~free, gaps <= 0.22, gaps <= 0.7], [100, 99, 98 * np.exp(0.66 - 3 * gaps)])
    grid = np.maximum(grid, mask.grid) if mask else grid
    return OccupancyMap(grid.astype(np.int8), floor.resolution, floor.origin)


def through(*corners):
    return RouteLine(np.array(corners, float))
