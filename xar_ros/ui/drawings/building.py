"""A floor of a building, with its passages and places."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Row
from xar_ros.policies import Way
from xar_ros.ui.drawings.base import Drawing, Scene
from xar_ros.ui.map_picture import map_picture
from xar_ros.ui.rviz_layout import RvizLayout, Thing
from xar_ros.worlds.building import Building
from xar_ros.worlds.building.area import Area, bounds, centre, is_box
from xar_ros.worlds.building.occupancy import OCCUPIED, OccupancyMap

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MARGIN_METRES = 0.75


class BuildingDrawing(Drawing):
    """Shows a floor as its map, with the passages and places on it."""

    model: Building
    is_map = True

    @override
    def layout(self) -> Scene:
        building, spoken = self.model, self.model.wording.place
        margin = _MARGIN_METRES + building.robot_radius
        places = np.reshape([*building.places.values()], (-1, 2))
        corners = np.reshape([bounds(area) for area in building.areas.values()], (-1, 2))
        points = np.concatenate([building.points, places, corners])
        low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
        return {
            "kind": "building",
            "bounds": [low.tolist(), high.tolist()],
            "picture": map_picture(building.map, [low, high, (low[0], high[1]), (high[0], low[1])]),
            "radius": building.robot_radius,
            "places": [
                {"name": name, "spoken": spoken(name), "at": at}
                for name, at in building.places.items()
            ],
            "passages": [
                {"name": name, "spoken": spoken(name)} | _shape(area)
                for name, area in building.areas.items()
            ],
        }

    @override
    def figure(self, world: Row, start: int, way: Way) -> Figure:
        from xar_ros.ui import plotting

        building = self.model
        with plotting.new_figure(building.name) as (figure, axes):
            plotting.paint_cells(axes, building.points, building.cell_size)
            plotting.paint_map(axes, building.map, building.places, building.areas, world)
            plotting.paint_goal(axes, building.points[building.goal_state])
            plotting.paint_way(axes, building, world, start, way)
        return figure

    @override
    def rviz_layout(self) -> RvizLayout:
        return _BuildingLayout(self.model)


def _shape(area: Area) -> dict[str, Any]:
    """Return the box around an area, its centre and, for a polygon, its outline."""
    outline = None if is_box(area) else area
    return {"area": bounds(area).tolist(), "centre": centre(area), "outline": outline}


class _BuildingLayout(RvizLayout):
    def __init__(self, building: Building) -> None:
        self._building = building

    @override
    def occupancy(self, world: Row) -> OccupancyMap:
        plain = self._building.map
        grid = np.where(self._building.closed_mask(world), np.int8(OCCUPIED), plain.grid)
        return OccupancyMap(grid, plain.resolution, plain.origin)

    @override
    def pose(self, state: Row) -> tuple[float, float, None]:
        return float(state["x"]), float(state["y"]), None

    @override
    def thing(self, group: str, world: Row) -> Thing:
        area = self._building.areas[group]
        width, depth = np.ptp(area, axis=0).tolist()
        outline = () if is_box(area) else area
        return Thing(f"{group} {world[group]}", centre(area), (width, depth), outline)
