"""A scene as a building, in which each obstacle and keepout zone is a closed passage."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Bools, Floats, Goal, Row, Value
from xar_ros.checks import folded
from xar_ros.errors import XarError
from xar_ros.observation.causes import SOMETHING, Cause
from xar_ros.observation.lines import distances
from xar_ros.observation.obstacles import Obstacle
from xar_ros.observation.scene import Scene
from xar_ros.observation.sites import Sites, sites_of
from xar_ros.observation.surroundings import WALL_SLACK
from xar_ros.worlds.building import Building
from xar_ros.worlds.building.area import Area, as_area, bounds, corners, frame
from xar_ros.worlds.building.description import CLOSED, Passage
from xar_ros.worlds.building.polylines import standing_near
from xar_ros.worlds.building.wording import BuildingWording

_LOOSE = 0.4
"""Metres that a box may reach beyond the cells that it stands for."""


class ObservedBuilding(Building):
    """The robot's floor as Nav2 sees it now, with Nav2's costs. Its goal is where the robot is.

    Attributes:
        scene: what it was made from.
        causes: what each closed passage stands for.
    """

    def __init__(self, scene: Scene) -> None:
        if scene.pose is None:
            raise XarError("the robot's pose is not known")
        self.scene, self._here = scene, scene.pose[:2]
        self.causes: dict[str, Cause] = {}
        sites = sites_of(scene.map, scene.nav2, scene.preferences)
        passages = dict(sites.open_passages(scene.names))
        for label, cause, area in self._barriers(sites):
            door = scene.names.passage_at(cause.points)
            name = label
            if door in passages and door not in self.causes and self._seals(area, passages[door]):
                name = door
            aliases = passages[name].aliases if name in passages else ()
            passages[name] = Passage(
                area=area, open=False, keepout=cause.kind == "keepout", aliases=aliases
            )
            self.causes[name] = cause
        super().__init__("the robot's map", sites.site(self._here, scene.names, passages))
        self._set_goal(self._here)

    @property
    @override
    def wording(self) -> BuildingWording:
        return _ObservedWording(self)

    @cached_property
    def robot_cell(self) -> int:
        """The cell where the robot is or, if an obstacle is too near for that, one beside it."""
        closed, nearest = self.closed_without([]), self.site.floor.snap(self._here)
        cell = standing_near(self.site.closures, closed, self.points[nearest])
        return nearest if cell is None else cell

    def closed_without(self, lifted: Iterable[Cause]) -> Bools:
        """Mark the closed passages, but for those that are part of some obstacles or zones."""
        gone = {id(cause.obstacle or cause.points) for cause in lifted}
        kept = {name for name, c in self.causes.items() if id(c.obstacle or c.points) not in gone}
        return np.array([name in kept for name in self.areas], bool)

    def _barriers(self, sites: Sites) -> Iterator[tuple[str, Cause, Area]]:
        """Yield a free name, the cause and the area of each thing that is to be closed."""
        scene = self.scene
        found = [
            (f"obstacle {each.number}", self._obstacle_parts(each)) for each in scene.obstacles
        ]
        for number, zone in enumerate(scene.keepout, 1):
            parts = [(Cause("keepout", zone), area) for area in sites.outlines(zone)]
            found.append((f"keepout zone {number}", parts))
        taken = set(map(folded, [*scene.names.places, *scene.names.passages]))
        for name, parts in found:
            for part, (cause, area) in enumerate(parts, 1):
                label = name if part == 1 and name not in taken else f"{name}, part {part}"
                yield label, cause, area

    def _obstacle_parts(self, obstacle: Obstacle) -> list[tuple[Cause, Area]]:
        grid, parts = self.scene.map, []
        for points in _boxy_parts(obstacle.points) if len(obstacle.points) else ():
            box = as_area(bounds(points) + np.array([[-0.5], [0.5]]) * grid.resolution)
            if grid.has_floor(box):
                parts.append((Cause("obstacle", points, obstacle), box))
        return parts

    def _seals(self, area: Area, passage: Passage) -> bool:
        """Say whether an area leaves no room for the robot at either side of a passage."""
        axes, (low, high) = frame(passage.area)
        first, last = bounds(corners(area) @ axes.T)
        room = np.maximum(first - low, high - last)[(high - low).argmax()]
        return bool(room < 2 * self.scene.radius + WALL_SLACK)


class _ObservedWording(BuildingWording):
    """Speaks of ways that are blocked or clear, since nobody has shut a door."""

    model: ObservedBuilding

    def __init__(self, model: ObservedBuilding) -> None:
        super().__init__(model, model.site)

    @override
    def place(self, place: Goal) -> str:
        scene = self.model.scene
        if place in self.model.causes and place not in scene.names.passages:
            return scene.way(self.model.causes[str(place)].points)
        return super().place(place)

    @override
    def destination(self) -> str:
        return self.model.scene.destination

    @override
    def condition(self, feature: str, value: Value) -> str:
        cause = self.model.causes.get(feature)
        if cause and cause.kind == "keepout":
            return str(value)
        return "blocked" if value == CLOSED else "clear"

    @override
    def truth(self, feature: str, value: Value) -> str:
        cause = self.model.causes.get(feature)
        if cause is None or value != CLOSED:
            return self.condition(feature, value)
        if cause.obstacle is None:
            return "closed to me by a keepout zone"
        seen = self.model.scene.ago(cause.obstacle.first_seen)
        return f"blocked by {SOMETHING}, which I first saw {seen}"

    @override
    def statements(self, features: Row) -> str:
        """Name a stretch once, though several boxes may lie on it."""
        distinct = {(self.thing(name), self.truth(name, v)): name for name, v in features.items()}
        return super().statements({name: features[name] for name in distinct.values()})


def _boxy_parts(points: Floats) -> Iterator[Floats]:
    """Halve a shape (points, 2) until each part nearly fills its bounding box."""
    low, high = points.min(axis=0), points.max(axis=0)
    axes = (np.linspace(a, b, int((b - a) / _LOOSE) + 2) for a, b in zip(low, high, strict=True))
    probes = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
    if (high - low).min() <= _LOOSE or distances(probes, points).max() <= _LOOSE:
        yield points
        return
    axis = (high - low).argmax()
    lower = points[:, axis] <= (low + high)[axis] / 2
    yield from _boxy_parts(points[lower])
    yield from _boxy_parts(points[~lower])
