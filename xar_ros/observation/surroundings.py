"""What the map, the costmap and the masks say together: obstacles, zones and the robot's size."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage

from xar_ros.aliases import Bools, Floats
from xar_ros.observation.obstacles import ObstacleTracker
from xar_ros.worlds.building.occupancy import OCCUPIED, OccupancyMap

WALL_SLACK = 0.15
"""Metres. A mark this near a wall is that wall, seen with an error in the robot's pose."""
_INSCRIBED = 99
"""In a published costmap: the robot's centre here would put it in collision."""
_USUAL_RADIUS = 0.22
"""Nav2's default, for a costmap that shows no inflation."""
_RADIUS_WINDOW = 100


class Surroundings:
    """The latest of each grid, and what follows from them.

    Attributes:
        map: the static map, or the latest of SLAM's.
        radius: the robot's inscribed radius, as the costmap's inflation shows it.
        obstacles: what the costmap holds besides walls and keepout zones.
        keepout: the centres (cells, 2) of each keepout zone that the costmap obeys.
    """

    def __init__(self) -> None:
        self.map: OccupancyMap | None = None
        self.radius = _USUAL_RADIUS
        self.obstacles = ObstacleTracker()
        self.keepout: list[Floats] = []
        self._costmap: OccupancyMap | None = None
        self._costmap_time = 0.0
        self._walls: OccupancyMap | None = None
        self._masks: dict[str, tuple[OccupancyMap, list[Floats]]] = {}

    def see_map(self, grid: OccupancyMap) -> None:
        """Take in the map, and forget the obstacles that it now shows."""
        first, self.map = self.map is None, grid
        self._walls = _grown(grid, grid.grid == OCCUPIED, WALL_SLACK)
        self.obstacles.keep(self._unexplained)
        if first:
            self._look()

    def see_keepout(self, name: str, mask: OccupancyMap) -> None:
        """Take in a keepout mask, in place of the last one of that name."""
        barred = mask.grid == OCCUPIED
        labels, _ = ndimage.label(barred, np.ones((3, 3)))
        cells = ndimage.value_indices(labels, ignore_value=0).values()
        zones = [mask.to_points(np.column_stack([x, y]) + 0.5) for y, x in cells]
        self._masks[name] = _grown(mask, barred, mask.resolution), zones
        self.obstacles.keep(self._unexplained)
        self._find_keepout()

    def drop_keepout(self, name: str) -> None:
        """Forget the keepout mask of a name, if there is one."""
        if self._masks.pop(name, None):
            self._find_keepout()

    def see_costmap(self, time: float, costmap: OccupancyMap) -> None:
        """Take in a whole global costmap, whose costs run from 0 to 100."""
        self._costmap, self._costmap_time = costmap, time
        self.radius = _inscribed_radius(costmap) or self.radius
        self._look()

    def see_costmap_update(self, time: float, x: int, y: int, patch: NDArray[np.int8]) -> None:
        """Take in new costs (rows, columns) from column `x` and row `y` on, if they fit."""
        if self._costmap is None or min(x, y) < 0:
            return
        costs = self._costmap.grid.copy()
        window = costs[y : y + patch.shape[0], x : x + patch.shape[1]]
        if window.shape == patch.shape:
            window[:] = patch
            self.see_costmap(time, replace(self._costmap, grid=costs))

    def _look(self) -> None:
        if self._costmap is None or self.map is None:
            return
        rows, columns = np.nonzero(self._costmap.grid == OCCUPIED)
        points = self._costmap.to_points(np.column_stack([columns, rows]) + 0.5).round(3)
        self.obstacles.see(self._costmap_time, points[self._unexplained(points)])
        self._find_keepout()

    def _find_keepout(self) -> None:
        if costmap := self._costmap:
            zones = (zone for _, zones in self._masks.values() for zone in zones)
            self.keepout = [zone for zone in zones if np.mean(costmap.at(zone) == OCCUPIED) > 0.5]

    def _unexplained(self, points: ArrayLike) -> Bools:
        grids = [self._walls, *(mask for mask, _ in self._masks.values())]
        return np.asarray(np.all([grid.at(points) <= 0 for grid in grids if grid], axis=0))


def _grown(grid: OccupancyMap, cells: Bools, metres: float) -> OccupancyMap:
    """Return a grid that is 1 within some metres of the marked cells, and else 0."""
    size = 2 * max(1, round(metres / grid.resolution)) + 1
    return replace(grid, grid=ndimage.maximum_filter(cells.astype(np.int8), size))


def _inscribed_radius(costmap: OccupancyMap) -> float | None:
    """Measure how far from a lethal cell the inscribed cost reaches, in one part of the map."""
    inscribed = costmap.grid == _INSCRIBED
    if not len(cells := np.flatnonzero(inscribed)):
        return None
    centre = np.unravel_index(cells[len(cells) // 2], inscribed.shape)
    inner, outer = (
        tuple(slice(max(0, int(at) - reach), int(at) + reach) for at in centre)
        for reach in (_RADIUS_WINDOW // 2, _RADIUS_WINDOW)
    )
    counted = np.zeros_like(inscribed)
    counted[inner] = inscribed[inner]
    if not (lethal := costmap.grid[outer] == OCCUPIED).any():
        return None
    reach = ndimage.distance_transform_edt(~lethal)[counted[outer]].max()
    return round(float(reach) * costmap.resolution, 2)
