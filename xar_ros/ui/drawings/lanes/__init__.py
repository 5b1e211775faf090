"""A lane graph on one or more levels."""

from __future__ import annotations

from typing import TYPE_CHECKING

from typing_extensions import override

from xar_ros.aliases import Row
from xar_ros.policies import Way
from xar_ros.ui.drawings.base import Drawing, Scene
from xar_ros.ui.drawings.lanes.rviz import LanesLayout
from xar_ros.ui.drawings.lanes.scene import lanes_scene
from xar_ros.ui.map_picture import map_picture
from xar_ros.ui.rviz_layout import RvizLayout
from xar_ros.worlds.lanes import Lanes

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class LanesDrawing(Drawing):
    """Shows lanes with their doors and lifts, over the occupancy map if they have one."""

    model: Lanes
    is_map = True

    @override
    def layout(self) -> Scene:
        grid = self.model.map
        return lanes_scene(self.model) | {"picture": grid and map_picture(grid, grid.bounds)}

    @override
    def figure(self, world: Row, start: int, way: Way) -> Figure:
        from xar_ros.ui.drawings.lanes.figure import lanes_figure

        return lanes_figure(self.model, world, start, way)

    @override
    def rviz_layout(self) -> RvizLayout:
        return LanesLayout(self.model)
