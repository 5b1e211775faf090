"""Where a lane graph's levels, lanes, doors and lifts lie in RViz."""

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Floats, Row
from xar_ros.ui.drawings.lanes.scene import door_outlines
from xar_ros.ui.rviz_layout import RvizLayout, Thing
from xar_ros.worlds.building.occupancy import OccupancyMap
from xar_ros.worlds.lanes import Lanes

_BETWEEN_LEVELS_METRES = 5.0
_ARROW_METRES = 0.3


class LanesLayout(RvizLayout):
    """The lowest level lies where it is, and each of the others to the east of the one below."""

    def __init__(self, lanes: Lanes) -> None:
        self._lanes, graph = lanes, lanes.layout.supposed
        walls = {level.name: np.reshape(level.walls, (-1, 2)) for level in graph.levels}
        extent = np.vstack([graph.points, *walls.values()])
        width = np.ptp(extent[:, 0]) + _BETWEEN_LEVELS_METRES
        self._shifts = {name: np.array([n * width, 0]) for n, name in enumerate(graph.level_names)}
        self._points = graph.points + np.outer(graph.vertex_levels, (width, 0))
        self._walls = np.vstack([extent[:0], *(walls[name] + self._shifts[name] for name in walls)])
        self._north_west = np.array([extent[:, 0].min(), extent[:, 1].max() + 1])
        self._doors = {
            name: outline + self._shifts[graph.level_names[level]]
            for name, level, outline in door_outlines(lanes)
        }

    @override
    def occupancy(self, world: Row) -> OccupancyMap | None:
        return self._lanes.map

    @override
    def pose(self, state: Row) -> tuple[float, float, None]:
        x, y = self._points[self._lanes.state_number(state)].tolist()
        return x, y, None

    @override
    def lines(self, world: Row) -> dict[str, Floats]:
        """A lane has half an arrowhead on its right, so that a two-way lane shows both."""
        lanes, graph = self._lanes, self._lanes.graph
        barred = lanes.network.barred(lanes.features.encode(world)[None])[0, : len(graph.lanes)]
        own = np.array([lane.other_graph is None for lane in graph.lanes])
        ends, driven = self._points[graph.ends], graph.lengths > 0
        shares = _ARROW_METRES / graph.lengths.clip(4 * _ARROW_METRES)
        along = (ends[:, 1] - ends[:, 0]) * shares[:, None]
        tips = ends.mean(axis=1) + along
        barbs = np.stack([tips, tips - along + along[:, ::-1] * (0.6, -0.6)], axis=1)
        kinds = {"lanes": ~barred, "closed": own & barred, "foreign": ~own & barred}
        lines = {k: np.vstack([ends[i & driven], barbs[i & driven]]) for k, i in kinds.items()}
        return lines | {"walls": self._walls.reshape(-1, 2, 2)}

    @override
    def labels(self) -> list[tuple[str, tuple[float, float]]]:
        layout = self._lanes.layout
        levels = [(name, self._north_west + shift) for name, shift in self._shifts.items() if name]
        places = [(layout.vertex_names[v], self._points[v]) for v in self._lanes.places.named]
        return [(name, (float(x), float(y))) for name, (x, y) in levels + places]

    @override
    def is_shown(self, group: str) -> bool:
        """Lanes are too many, and `lines` shows which are closed."""
        return group in self._doors or group in self._lanes.layout.lifts

    @override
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
