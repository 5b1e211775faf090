"""What the map, the costmap and the masks say together: obstacles, zones and the robot's size."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import ndimage

from xar_ros.aliases import Bools, Floats
from xar_ros.observation.inflation import USUAL, measured
from xar_ros.observation.lines import NOWHERE
from xar_ros.observation.obstacles import ObstacleTracker
from xar_ros.worlds.building.keepout import barred_floor
from xar_ros.worlds.building.occupancy import FREE, OCCUPIED, OccupancyMap

WALL_SLACK = 0.15
"""Metres. A mark this near a wall is that wall, seen with an error in the robot's pose."""
_MEASURE_SECONDS = 30.0
_NEW_SECONDS, _MOST_ADDITIONS = 10.0, 20
_SAMPLED = 500
"""How many cells of a zone show whether the costmap obeys it."""


class Surroundings:
    """The latest of each grid, and what follows from them.

    Attributes:
        map: the static map, or the latest of SLAM's.
        nav2: the robot's size and the inflation, as the costmap shows them.
        preferences: the latest keepout mask that has costs from 1 to 99, if any.
        obstacles: what the costmap holds besides walls and keepout zones.
        keepout: the centres (cells, 2) of each keepout zone that the costmap obeys.
        new_walls: the centres (cells, 2) of the walls that the latest maps have added.
    """

    def __init__(self) -> None:
        self.map: OccupancyMap | None = None
        self.nav2 = USUAL
        self.preferences: OccupancyMap | None = None
        self.obstacles = ObstacleTracker()
        self.keepout: list[Floats] = []
        self._costmap: OccupancyMap | None = None
        self._costmap_time = self._measured = 0.0
        self.new_walls = NOWHERE
        self._additions: list[tuple[float, Floats]] = []
        self._zones: list[Floats] = []
        self._walls: OccupancyMap | None = None
        self._masks: dict[str, tuple[OccupancyMap, OccupancyMap]] = {}

    @property
    def radius(self) -> float:
        """The robot's inscribed radius."""
        return self.nav2.robot_radius

    def see_map(self, grid: OccupancyMap) -> None:
        """Take in the map, and forget the obstacles that it now shows."""
        before, self.map = self.map, grid
        if before is not None:
            self._note_new_walls(before, grid)
        self._walls = _grown(grid, grid.grid == OCCUPIED, WALL_SLACK)
        self.obstacles.keep(self._unexplained)
        self._find_zones()
        if before is None:
            self._look()

    def see_keepout(self, name: str, mask: OccupancyMap) -> None:
        """Take in a keepout mask, in place of the last one of that name."""
        self._masks[name] = _grown(mask, mask.grid == OCCUPIED, mask.resolution), mask
        self.obstacles.keep(self._unexplained)
        self._find_zones()

    def drop_keepout(self, name: str) -> None:
        """Forget the keepout mask of a name, if there is one."""
        if self._masks.pop(name, None):
            self._find_zones()

    def see_costmap(self, time: float, costmap: OccupancyMap) -> None:
        """Take in a whole global costmap, whose costs run from 0 to 100."""
        self._costmap, self._costmap_time = costmap, time
        if self.nav2 is USUAL or time - self._measured >= _MEASURE_SECONDS:
            self.nav2, self._measured = measured(costmap) or self.nav2, time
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

    def _note_new_walls(self, before: OccupancyMap, grid: OccupancyMap) -> None:
        walls, time = _lethal(grid), self._costmap_time
        recent = [each for each in self._additions if time - each[0] <= _NEW_SECONDS]
        self._additions = [*recent[-_MOST_ADDITIONS:], (time, walls[before.at(walls) != OCCUPIED])]
        added = np.vstack([points for _, points in self._additions])
        self.new_walls = added[grid.at(added) == OCCUPIED]

    def _look(self) -> None:
        if self._costmap is None or self.map is None:
            return
        points = _lethal(self._costmap)
        self.obstacles.see(self._costmap_time, points[self._unexplained(points)])
        self._find_keepout()

    def _find_zones(self) -> None:
        self._zones, self.preferences = [], None
        for _, mask in self._masks.values():
            if ((mask.grid > FREE) & (mask.grid < OCCUPIED)).any():
                self.preferences = mask
            if grid := self.map:
                labels, _ = ndimage.label(barred_floor(grid, mask, self.radius), np.ones((3, 3)))
                cells = ndimage.value_indices(labels, ignore_value=0).values()
                self._zones += [grid.to_points(np.column_stack([x, y]) + 0.5) for y, x in cells]
        self._find_keepout()

    def _find_keepout(self) -> None:
        if costmap := self._costmap:
            samples = ((zone, zone[:: 1 + len(zone) // _SAMPLED]) for zone in self._zones)
            self.keepout = [z for z, some in samples if np.mean(costmap.at(some) == OCCUPIED) > 0.5]

    def _unexplained(self, points: ArrayLike) -> Bools:
        grids = [self._walls, *(mask for mask, _ in self._masks.values())]
        return np.asarray(np.all([grid.at(points) <= 0 for grid in grids if grid], axis=0))


def _lethal(grid: OccupancyMap) -> Floats:
    """Return the centres (cells, 2) of a grid's occupied cells."""
    rows, columns = np.divmod(np.flatnonzero(grid.grid == OCCUPIED), grid.grid.shape[1])
    return grid.to_points(np.column_stack([columns, rows]) + 0.5).round(3)


def _grown(grid: OccupancyMap, cells: Bools, metres: float) -> OccupancyMap:
    """Return a grid that is 1 within some metres of the marked cells, and else 0."""
    size = 2 * max(1, round(metres / grid.resolution)) + 1
    return replace(grid, grid=ndimage.maximum_filter(cells.astype(np.int8), size))
