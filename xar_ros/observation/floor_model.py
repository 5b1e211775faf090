"""A scene as a building, in which each obstacle and keepout zone is a closed passage."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from xar_ros.aliases import Floats, Goal, Row, Value
from xar_ros.checks import folded
from xar_ros.errors import XarError
from xar_ros.observation.causes import SOMETHING, Cause
from xar_ros.observation.lines import distances
from xar_ros.observation.scene import Scene
from xar_ros.observation.surroundings import WALL_SLACK
from xar_ros.worlds.building import Building
from xar_ros.worlds.building.area import bounds, corners, frame
from xar_ros.worlds.building.description import CLOSED, Description, Passage
from xar_ros.worlds.building.layers import Layers
from xar_ros.worlds.building.occupancy import FREE
from xar_ros.worlds.building.polylines import standing_near
from xar_ros.worlds.building.site import Site
from xar_ros.worlds.building.wording import BuildingWording

_FINEST_CELL, _MOST_CELLS = 0.1, 150_000
_LOOSE = 0.4
"""Metres that a box may reach beyond the cells that it stands for."""


class ObservedBuilding(Building):
    """The robot's floor as Nav2 sees it now. Its start and its goal are where the robot is.

    Attributes:
        scene: what it was made from.
        causes: what each closed passage stands for.
    """

    def __init__(self, scene: Scene) -> None:
        if scene.pose is None:
            raise XarError("the robot's pose is not known")
        self.scene = scene
        self.causes: dict[str, Cause] = {}
        grid, here = scene.map, scene.pose[:2]
        passages = {
            name: passage.model_copy(update={"open": True, "reason": ""})
            for name, passage in scene.names.passages.items()
            if self._has_floor(np.asarray(passage.area))
        }
        for label, cause, box in self._barriers():
            door = scene.names.passage_at(cause.points)
            name = label
            if door in passages and door not in self.causes and self._seals(box, passages[door]):
                name = door
            aliases = passages[name].aliases if name in passages else ()
            passages[name] = Passage(
                area=box.tolist(), open=False, reason=self._reason(cause), aliases=aliases
            )
            self.causes[name] = cause
        area = np.count_nonzero(grid.grid == FREE) * grid.resolution**2
        content = {
            "map": "map",
            "cell_size": max(_FINEST_CELL, round((area / _MOST_CELLS) ** 0.5, 2)),
            "robot_radius": scene.radius,
            "places": {name: at for name, at in scene.names.places.items() if grid.at(at) == FREE},
            "start": here,
            "goal": here,
            "passages": passages,
        }
        super().__init__("the robot's map", Site(Description.checked(content), Layers(grid)))

    @property
    def wording(self) -> BuildingWording:
        return _ObservedWording(self)

    @cached_property
    def robot_cell(self) -> int:
        """The cell where the robot is or, if an obstacle is too near for that, one beside it."""
        closed = self.features.encode(self.default_world).astype(bool)
        cell = standing_near(self.site.closures, closed, self.points[self.default_start])
        return self.default_start if cell is None else cell

    def _barriers(self) -> Iterator[tuple[str, Cause, Floats]]:
        """Yield a free name, the cause and the corners (2, 2) of each box that is to be closed."""
        scene, half = self.scene, self.scene.map.resolution / 2
        found = [
            (f"obstacle {each.number}", Cause("obstacle", each.points, each), -half)
            for each in scene.obstacles
            if len(each.points)
        ]
        # Nav2 lets the robot's centre come right up to a zone, and a passage keeps it a radius off.
        found += [
            (f"keepout zone {number}", Cause("keepout", zone), scene.radius - half)
            for number, zone in enumerate(scene.keepout, 1)
        ]
        taken = set(map(folded, [*scene.names.places, *scene.names.passages]))
        for name, cause, shrink in found:
            for part, points in enumerate(_boxy_parts(cause.points), 1):
                low, high = points.min(axis=0), points.max(axis=0)
                inward = np.minimum(shrink, (high - low) / 2)
                if self._has_floor(box := np.array([low + inward, high - inward])):
                    label = name if part == 1 and name not in taken else f"{name}, part {part}"
                    yield label, Cause(cause.kind, points, cause.obstacle), box

    def _has_floor(self, area: Floats) -> bool:
        return bool((self.scene.map.grid[self.scene.map.under(area)] == FREE).any())

    def _seals(self, box: Floats, passage: Passage) -> bool:
        """Say whether a box leaves no room for the robot at either side of a passage."""
        axes, (low, high) = frame(passage.area)
        first, last = bounds(corners(box) @ axes.T)
        room = np.maximum(first - low, high - last)[(high - low).argmax()]
        return bool(room < 2 * self.scene.radius + WALL_SLACK)

    def _reason(self, cause: Cause) -> str:
        if cause.obstacle is None:
            return "closed to me by a keepout zone"
        seen = self.scene.ago(cause.obstacle.first_seen)
        return f"blocked by {SOMETHING}, which I first saw {seen}"


class _ObservedWording(BuildingWording):
    """Speaks of ways that are blocked or clear, since nobody has shut a door."""

    model: ObservedBuilding

    def __init__(self, model: ObservedBuilding) -> None:
        super().__init__(model, model.site)

    def place(self, place: Goal) -> str:
        scene = self.model.scene
        if place in self.model.causes and place not in scene.names.passages:
            return scene.way(self.model.causes[str(place)].points)
        return super().place(place)

    def destination(self) -> str:
        return self.model.scene.destination

    def condition(self, feature: str, value: Value) -> str:
        cause = self.model.causes.get(feature)
        if cause and cause.kind == "keepout":
            return str(value)
        return "blocked" if value == CLOSED else "clear"

    def truth(self, feature: str, value: Value) -> str:
        reason = self._passages[feature].reason
        return reason if value == CLOSED and reason else self.condition(feature, value)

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
