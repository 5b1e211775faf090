"""A building in the world that the robot plans in: where it may be, and what is closed."""

import numpy as np
import shapely

from xar_ros.aliases import Floats, Row
from xar_ros.worlds.building import Building
from xar_ros.worlds.building.area import distances, shape

_NEAR_PASSAGE = 1.5
"""Metres within which a passage serves to say where the robot is."""


class Layout:
    """One world of a building.

    Attributes:
        closed: each closed passage's area.
    """

    def __init__(self, building: Building, world: Row) -> None:
        self.building, self.world = building, building.whole_world(world)
        closed = sorted(building.closed_in(self.world))
        self.closed = {name: np.array(building.areas[name]) for name in closed}
        self._shapes = shapely.STRtree([shape(area) for area in self.closed.values()])
        exists = building.world(self.world).has(np.arange(len(building.points)))
        self._cells = building.points[exists]

    def locate(self, point: Floats, held: Row | None, tolerance: float) -> Row | None:
        """Return the state of a robot at a point; None if it cannot be there.

        It stays in the state `held` while it is within `tolerance` of it, so that a jittering pose
        does not change the plan under discussion.
        """
        if held:
            cell = np.array([held["x"], held["y"]], float)
            if np.hypot(*(cell - point)) <= tolerance and self._reaches(point, cell):
                return held
        building = self.building
        gaps = np.hypot(*(self._cells - point).T)
        near = np.flatnonzero(gaps <= building.robot_radius + building.cell_size + tolerance)
        for cell in self._cells[near[gaps[near].argsort()]]:
            if self._reaches(point, cell):
                return dict(zip("xy", cell.tolist(), strict=True))
        return None

    def entered(self, path: Floats) -> str | None:
        """Name a closed passage that a line through some points runs into. Leaving one is fine."""
        steps = shapely.linestrings(np.stack([path[:-1], path[1:]], axis=1))
        step, passage = self._shapes.query(steps, "intersects")
        inside = shapely.intersects_xy(self._shapes.geometries[passage], path[step])
        return None if inside.all() else list(self.closed)[passage[~inside].min()]

    def describe(self, point: Floats) -> str:
        """Give a point, with the name of a passage that is close by."""
        wording = self.building.wording
        gaps = {name: float(distances(area, point)) for name, area in self.building.areas.items()}
        name = min(gaps, key=gaps.__getitem__, default=None)
        text = wording.place(tuple(point.round(2).tolist()))
        return f"{text} by {wording.place(name)}" if name and gaps[name] < _NEAR_PASSAGE else text

    def _reaches(self, point: Floats, cell: Floats) -> bool:
        in_sight = self.building.map.sees(point, cell[None])[0]
        return bool(in_sight) and not self.entered(np.array([point, cell]))
