"""A model's worlds in the map frame, for RViz: metres, y upwards, and angles counter-clockwise."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from xar_ros.aliases import Floats, Row
from xar_ros.ui.lanes_scene import door_outlines
from xar_ros.worlds import WorldModel
from xar_ros.worlds.building import Building
from xar_ros.worlds.building.area import Area, centre, is_box
from xar_ros.worlds.building.occupancy import FREE, OCCUPIED, OccupancyMap
from xar_ros.worlds.doorkey import DoorKey
from xar_ros.worlds.lanes import Lanes

_BETWEEN_LEVELS = 5.0
_ARROW = 0.3
"""Metres."""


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
    def occupancy(self, world: Row) -> OccupancyMap | None:
        """Return a world's walls, if they are a grid."""

    def lines(self, world: Row) -> dict[str, Floats]:
        """Return a world's lines (lines, 2, 2) by kind: "lanes", "closed", "foreign" or "walls"."""
        return {}

    def labels(self) -> list[tuple[str, tuple[float, float]]]:
        """Return the names that are the same in all worlds, each with its point."""
        return []

    def is_shown(self, group: str) -> bool:
        """Say whether one of the model's `groups` is drawn even if nobody is wrong about it."""
        return True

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
    if isinstance(model, Lanes):
        return _LanesLayout(model)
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


class _LanesLayout(RvizLayout):
    """The lowest level lies where it is, and each of the others to the east of the one below."""

    def __init__(self, lanes: Lanes) -> None:
        self._lanes, graph = lanes, lanes.layout.supposed
        walls = {level.name: np.reshape(level.walls, (-1, 2)) for level in graph.levels}
        extent = np.vstack([graph.points, *walls.values()])
        width = np.ptp(extent[:, 0]) + _BETWEEN_LEVELS
        self._shifts = {name: np.array([n * width, 0]) for n, name in enumerate(graph.level_names)}
        self._points = graph.points + np.outer(graph.vertex_levels, (width, 0))
        self._walls = np.vstack([extent[:0], *(walls[name] + self._shifts[name] for name in walls)])
        self._north_west = np.array([extent[:, 0].min(), extent[:, 1].max() + 1])
        self._doors = {
            name: outline + self._shifts[graph.level_names[level]]
            for name, level, outline in door_outlines(lanes)
        }

    def occupancy(self, world: Row) -> OccupancyMap | None:
        return self._lanes.map

    def pose(self, state: Row) -> tuple[float, float, None]:
        x, y = self._points[self._lanes.state_number(state)].tolist()
        return x, y, None

    def lines(self, world: Row) -> dict[str, Floats]:
        """A lane has half an arrowhead on its right, so that a two-way lane shows both."""
        lanes, graph = self._lanes, self._lanes.graph
        barred = lanes.network.barred(lanes.features.encode(world)[None])[0, : len(graph.lanes)]
        own = np.array([lane.other_graph is None for lane in graph.lanes])
        ends, driven = self._points[graph.ends], graph.lengths > 0
        along = (ends[:, 1] - ends[:, 0]) / graph.lengths.clip(4 * _ARROW)[:, None] * _ARROW
        tips = ends.mean(axis=1) + along
        barbs = np.stack([tips, tips - along + along[:, ::-1] * (0.6, -0.6)], axis=1)
        kinds = {"lanes": ~barred, "closed": own & barred, "foreign": ~own & barred}
        lines = {k: np.vstack([ends[i & driven], barbs[i & driven]]) for k, i in kinds.items()}
        return lines | {"walls": self._walls.reshape(-1, 2, 2)}

    def labels(self) -> list[tuple[str, tuple[float, float]]]:
        layout = self._lanes.layout
        levels = [(name, self._north_west + shift) for name, shift in self._shifts.items() if name]
        places = [(layout.vertex_names[v], self._points[v]) for v in self._lanes.places.named]
        return [(name, (float(x), float(y))) for name, (x, y) in levels + places]

    def is_shown(self, group: str) -> bool:
        """Lanes are too many, and `lines` shows which are closed."""
        return group in self._doors or group in self._lanes.layout.lifts

    def thing(self, group: str, world: Row) -> Thing:
        layout = self._lanes.layout
        restriction = layout.restrictions[self._lanes.features.columns([group])[0]]
        if lift := layout.lifts.get(restriction.subject):
            level = restriction.level or layout.graph.level_names[0]
            outline = lift.corners() + self._shifts[level]
        elif restriction.subject in self._doors:
            outline = self._doors[restriction.subject]
        else:
            outline = self._points[layout.supposed.ends[layout.things[restriction.subject][:1]]]
        corners = tuple((x, y) for x, y in np.reshape(outline, (-1, 2)).tolist()) or ((0.0, 0.0),)
        x, y = np.mean(corners, axis=0).tolist()
        return Thing(f"{group} {world[group]}", (x, y), (0.0, 0.0), corners)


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
