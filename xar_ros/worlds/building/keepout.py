"""The zones of a keepout mask, as areas."""

from collections.abc import Iterator

import numpy as np
import shapely
from scipy import ndimage

from xar_ros.aliases import Bools
from xar_ros.worlds.building.area import MOST_CORNERS, Area, as_area
from xar_ros.worlds.building.occupancy import FREE, OCCUPIED, OccupancyMap


def barred_floor(grid: OccupancyMap, mask: OccupancyMap, radius: float) -> Bools:
    """Mark the pixels of a map that a keepout mask takes from a robot of some radius.

    A mask is often painted on a copy of the map, so what only repeats the walls is left out.
    """
    barred = mask.on_pixels_of(grid) == OCCUPIED
    size = 2 * int(0.7 * radius / grid.resolution) + 1
    roomy = ndimage.minimum_filter(grid.grid == FREE, size)
    zones = ndimage.maximum_filter(barred & roomy, size + 2) & barred
    around, count = ndimage.label(~zones)
    has_floor = np.bincount(around[roomy & ~barred], minlength=count + 1) > 0
    return np.asarray(~has_floor[around])


def outlines(grid: OccupancyMap, zones: Bools) -> list[Area]:
    """Return polygons that cover some of a map's pixels, from the west to the east."""
    changes = np.diff(zones.astype(np.int8), axis=1, prepend=0, append=0)
    (rows, begins), (_, ends) = np.nonzero(changes > 0), np.nonzero(changes < 0)
    covered = shapely.union_all(shapely.box(begins, rows, ends, rows + 1))
    parts = (part for zone in shapely.get_parts(covered) for part in _simple(zone.simplify(1)))
    areas = (as_area(grid.to_points(part.exterior.coords[:-1]).round(6)) for part in parts)
    return sorted(area for area in areas if grid.has_floor(area))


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
