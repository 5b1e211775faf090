"""DoorKey's grid, with its key, its wall and its door."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Ints, Row
from xar_ros.policies import Way
from xar_ros.ui.drawings.base import Scene
from xar_ros.ui.drawings.family import FamilyDrawing
from xar_ros.ui.rviz_layout import RvizLayout, Thing
from xar_ros.worlds.building.occupancy import FREE, OCCUPIED, OccupancyMap
from xar_ros.worlds.doorkey import DoorKey

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_KEY_COLOUR = "#b8860b"


class DoorKeyDrawing(FamilyDrawing):
    """Shows DoorKey as a grid."""

    model: DoorKey

    @override
    def layout(self) -> Scene:
        return {"kind": "doorkey", "size": self.model.size}

    @override
    def cells(self, states: Ints) -> list[tuple[float, float]]:
        rows = (self.model.states[state] for state in states.tolist())
        return [(float(row["x"]), float(row["y"])) for row in rows]

    @override
    def figure(self, world: Row, start: int, way: Way) -> Figure:
        from xar_ros.ui import plotting

        size = self.model.size
        key, door = ((int(world[f"{n}_x"]), int(world[f"{n}_y"])) for n in ("key", "door"))
        shades = np.pad(np.ones((size - 2, size - 2)), 1, constant_values=plotting.WALL_SHADE)
        shades[:, door[0]] = plotting.WALL_SHADE
        door_corners = np.add(door, [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])
        with plotting.new_figure(self.model.name) as (figure, axes):
            axes.imshow(shades, cmap="gray", vmin=0, vmax=1)
            axes.fill(*door_corners.T, color=_KEY_COLOUR, label="door")
            axes.plot(*key, "D", color=_KEY_COLOUR, markersize=12, label="key")
            plotting.paint_goal(axes, np.full(2, size - 2))
            plotting.paint_way(axes, self.model, world, start, way)
            axes.set(xticks=range(size), yticks=range(size), xlabel="x", ylabel="y")
        return figure

    @override
    def rviz_layout(self) -> RvizLayout:
        return _DoorKeyLayout(self.model.size)


class _DoorKeyLayout(RvizLayout):
    """One cell is one metre. MiniGrid's y runs downwards, and its headings clockwise."""

    def __init__(self, size: int) -> None:
        self._size = size

    @override
    def occupancy(self, world: Row) -> OccupancyMap:
        grid = np.full((self._size, self._size), OCCUPIED, np.int8)
        grid[1:-1, 1:-1] = FREE
        grid[:, int(world["door_x"])] = OCCUPIED
        grid[int(world["door_y"]), int(world["door_x"])] = FREE
        return OccupancyMap(grid[::-1], 1.0, (0.0, 0.0, 0.0))

    @override
    def pose(self, state: Row) -> tuple[float, float, float]:
        return *self._centre(state, "x", "y"), -int(state["dir"]) * math.pi / 2

    @override
    def thing(self, group: str, world: Row) -> Thing:
        return Thing(group, self._centre(world, f"{group}_x", f"{group}_y"), (0.8, 0.8))

    def _centre(self, row: Row, x: str, y: str) -> tuple[float, float]:
        return int(row[x]) + 0.5, self._size - int(row[y]) - 0.5
