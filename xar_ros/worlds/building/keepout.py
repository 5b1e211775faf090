"""The zones of a keepout mask, as areas."""

from collections.abc import Iterator

import numpy as np
import shapely
from scipy import ndimage

from xar_ros.aliases import Bools
from xar_ros.worlds.building.area import MOST_CORNERS, Area, as_area
from xar_ros.worlds.building.occupancy import FREE, OccupancyMap


def keepout_areas(grid: OccupancyMap, barred: Bools, radius: float) -> list[Area]:
    """Return polygons that cover the barred floor, from the west to the east.

    Args:
        grid: the map.
        barred: the pixels of that map on which the mask forbids the robot's centre. A mask is
            often painted on a copy of the map, so what only repeats the walls is left out.
        radius: the robot's.
    """
    size = 2 * int(0.7 * radius / grid.resolution) + 1
    roomy = ndimage.minimum_filter(grid.grid == FREE, size)
    zones = ndimage.maximum_filter(barred & roomy, size + 2) & barred
    around, count = ndimage.label(~zones)
    has_floor = np.bincount(around[roomy & ~barred], minlength=count + 1) > 0
    zones = ~has_floor[around]

    changes = np.diff(zones.astype(np.int8), axis=1, prepend=0, append=0)
    (rows, begins), (_, ends) = np.nonzero(changes > 0), np.nonzero(changes < 0)
    covered = shapely.union_all(shapely.box(begins, rows, ends, rows + 1))
    parts = (part for zone in shapely.get_parts(covered) for part in _simple(zone.simplify(1)))
    areas = (as_area(grid.to_points(part.exterior.coords[:-1]).round(6)) for part in parts)
    return sorted(area for area in areas if roomy[grid.under(area)].any())


def _simple(polygon: shapely.Polygon) -> Iterator[shapely.Polygon]:
    """Halve a polygon until no part has a hole or too many corners."""
    if not polygon.interiors and len(polygon.exterior.coords) <= MOST_CORNERS:
        yield polygon
        return
    box = np.reshape(polygon.bounds, (2, 2))
    axis = np.ptp(box, axis=0).argmax()
    cut = (polygon.interiors[0] if polygon.interiors else polygon.envelope).centroid.coords[0][axis]
    for end in (0, 1):
        half = box.copy()
        half[end, axis] = cut
        for part in shapely.get_parts(polygon & shapely.box(*half.ravel())):
            if part.area > 0:
                yield from _simple(part)
