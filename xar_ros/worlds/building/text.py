"""A map in characters."""

from collections.abc import Iterable

import numpy as np

from xar_ros.aliases import Floats, Ints
from xar_ros.worlds.building.area import Area, bounds, distances, is_box
from xar_ros.worlds.building.occupancy import OccupancyMap

_COLUMNS, _LINES = 76, 30


def sketch(
    grid: OccupancyMap,
    floor: Floats,
    areas: Iterable[tuple[str, Area]],
    marks: Iterable[tuple[str, Floats]],
) -> str:
    """Draw the walls around the `floor` points, north up, with a character per area and mark."""
    low, high = floor.min(axis=0) - 0.5, floor.max(axis=0) + 0.5
    # A character is about twice as high as it is wide.
    size = ((high - low) / (_COLUMNS - 1, 2 * (_LINES - 1))).max() * np.array([1, 2])

    def position(points: Floats) -> Ints:
        return np.asarray((np.clip(points, low, high) - low) // size, int).T

    canvas = np.full(position(high) + 1, " ")
    walls = grid.outline()
    canvas[tuple(position(walls[((walls >= low) & (walls <= high)).all(axis=1)]))] = "#"
    for character, area in areas:
        (left, right), (bottom, top) = position(bounds(area))
        spots = np.mgrid[left : right + 1, bottom : top + 1].reshape(2, -1).T
        if not is_box(area):
            spots = spots[distances(area, low + spots * size, low + (spots + 1) * size) == 0]
        canvas[tuple(spots.T)] = character
    for character, point in marks:
        canvas[tuple(position(point))] = character
    return "\n".join("".join(line).rstrip() for line in canvas.T[::-1])
