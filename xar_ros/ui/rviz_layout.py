"""A model's worlds in the map frame, for RViz: metres, y upwards, and angles counter-clockwise."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from xar_ros.aliases import Row
from xar_ros.worlds import WorldModel
from xar_ros.worlds.building import Building
from xar_ros.worlds.building.area import Area, centre, is_box
from xar_ros.worlds.building.occupancy import FREE, OCCUPIED, OccupancyMap
from xar_ros.worlds.doorkey import DoorKey


@dataclass(frozen=True)
class Thing:
    """Something a person can be wrong about, as a labelled rectangle or polygon."""

    label: str
    centre: tuple[float, float]
    size: tuple[float, float]
    outline: Area = ()
    """The corners of a polygon, which is then drawn in place of the rectangle."""


class RvizLayout(ABC):
    """Where a model's walls, states and things lie."""

    @abstractmethod
    def occupancy(self, world: Row) -> OccupancyMap:
        """Return a world's walls."""

    @abstractmethod
    def pose(self, state: Row) -> tuple[float, float, float | None]:
        """Return a state's x, y and, if it has one, its heading."""

    @abstractmethod
    def thing(self, group: str, world: Row) -> Thing:
        """Return one of the model's `groups` as it is in a world."""


def rviz_layout(model: WorldModel) -> RvizLayout | None:
    """Lay a model out, if its states are places."""
    if isinstance(model, Building):
        return _BuildingLayout(model)
    return _DoorKeyLayout(model.size) if isinstance(model, DoorKey) else None


class _BuildingLayout(RvizLayout):
    def __init__(self, building: Building) -> None:
        self._building = building

    def occupancy(self, world: Row) -> OccupancyMap:
        plain = self._building.map
        grid = np.where(self._building.closed_mask(world), np.int8(OCCUPIED), plain.grid)
        return OccupancyMap(grid, plain.resolution, plain.origin)

    def pose(self, state: Row) -> tuple[float, float, None]:
        return float(state["x"]), float(state["y"]), None

    def thing(self, group: str, world: Row) -> Thing:
        area = self._building.areas[group]
        width, depth = np.ptp(area, axis=0).tolist()
        outline = () if is_box(area) else area
        return Thing(f"{group} {world[group]}", centre(area), (width, depth), outline)


class _DoorKeyLayout(RvizLayout):
    """One cell is one metre. MiniGrid's y runs downwards, and its headings clockwise."""

    def __init__(self, size: int) -> None:
        self._size = size

    def occupancy(self, world: Row) -> OccupancyMap:
        grid = np.full((self._size, self._size), OCCUPIED, np.int8)
        grid[1:-1, 1:-1] = FREE
        grid[:, int(world["door_x"])] = OCCUPIED
        grid[int(world["door_y"]), int(world["door_x"])] = FREE
        return OccupancyMap(grid[::-1], 1.0, (0.0, 0.0, 0.0))

    def pose(self, state: Row) -> tuple[float, float, float]:
        return *self._centre(state, "x", "y"), -int(state["dir"]) * math.pi / 2

    def thing(self, group: str, world: Row) -> Thing:
        return Thing(group, self._centre(world, f"{group}_x", f"{group}_y"), (0.8, 0.8))

    def _centre(self, row: Row, x: str, y: str) -> tuple[float, float]:
        return int(row[x]) + 0.5, self._size - int(row[y]) - 0.5
