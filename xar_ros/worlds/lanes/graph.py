"""A lane graph as plain data. Lengths are in metres, and points in the map's frame.

graph = LaneGraph(
    "ward",
    [Vertex(0, 0, "L1", "desk"), Vertex(8, 0, "L1", "store")],
    [Lane(0, 1), Lane(1, 0, speed_limit=0.2)],
)
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from xar_ros.aliases import Floats, Ints
from xar_ros.errors import XarError

MOST_LANES = 500_000
"""Directed lanes, and also vertices."""
USUAL_SPEED = 0.5
"""Metres a second, where no fleet's configuration says otherwise."""
_FARTHEST = 1e8
_LEAST_COST = 1e-6
"""Every lane costs something, so that no best route runs in a circle."""

Segment = tuple[float, float, float, float]
"""The x and y of one end, and then of the other."""


class Vertex(NamedTuple):
    """A point at which lanes meet.

    Attributes:
        lift: the lift in whose cabin it lies, if any.
        id: its number in Nav2. Without one, its position in the graph is its number, as in RMF.
    """

    x: float
    y: float
    level: str = ""
    name: str = ""
    lift: str = ""
    id: int | None = None


class Lane(NamedTuple):
    """One direction of travel, between two positions in `LaneGraph.vertices`.

    A lane between two levels of one lift is a ride.

    Attributes:
        speed_limit: 0 for none. In metres a second, or for Nav2's distance scorer a share.
        door: the door that it passes, if any.
        delay: what it costs besides the driving: the wait for a door or a lift, or a penalty.
        fixed_cost: if above 0, its whole cost, whatever the other fields say.
        name: lanes of one name are one thing to ask about, and close together.
        id: its number in Nav2. Without one, its position in the graph is its number, as in RMF.
        other_graph: the number of the graph that it belongs to, if that is another fleet's.
    """

    start: int
    end: int
    speed_limit: float = 0.0
    door: str = ""
    delay: float = 0.0
    fixed_cost: float = 0.0
    name: str = ""
    id: int | None = None
    other_graph: int | None = None


class Door(NamedTuple):
    """A door, from one post to the other."""

    name: str
    level: str
    ends: Segment


class Lift(NamedTuple):
    """A lift: the middle, heading and size of its cabin, and the levels where it has doors."""

    name: str
    x: float
    y: float
    yaw: float = 0.0
    width: float = 1.0
    depth: float = 1.0
    levels: tuple[str, ...] = ()

    def corners(self) -> Floats:
        """Return the outline of the cabin (4, 2)."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        box = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (self.width / 2, self.depth / 2)
        return np.asarray(box @ np.array([[cos, sin], [-sin, cos]]) + (self.x, self.y))


class Level(NamedTuple):
    """A floor, with the walls to draw."""

    name: str
    elevation: float = 0.0
    walls: tuple[Segment, ...] = ()


@dataclass(frozen=True, eq=False)
class LaneGraph:
    """Vertices and directed lanes, in the order in which their planner numbers them.

    Doors, lifts and levels that only the vertices and lanes name need not be listed.

    Attributes:
        scoring: how a speed limit counts. For "rmf", it lowers `speed`. For "distance" and "time",
            Nav2's scorers of those names, it replaces `speed`; the first takes it as a share.
        speed: what a lane's length is divided by, where it has no limit.
        weight: a factor on the cost of driving.
        in_seconds: whether the costs are seconds, rather than a score.
    """

    name: str
    vertices: Sequence[Vertex] = field(repr=False)
    lanes: Sequence[Lane] = field(repr=False)
    doors: Sequence[Door] = field(default=(), repr=False)
    lifts: Sequence[Lift] = field(default=(), repr=False)
    levels: Sequence[Level] = field(default=(), repr=False)
    scoring: Literal["rmf", "distance", "time"] = "rmf"
    speed: float = USUAL_SPEED
    weight: float = 1.0
    in_seconds: bool = True

    def __post_init__(self) -> None:
        check_size(len(self.vertices), len(self.lanes))
        if not self.lanes:
            raise XarError("there are no lanes")
        if not 0 < self.speed < math.inf:
            raise XarError(f"the speed must be above 0; got {self.speed}")
        for vertex in np.flatnonzero(~(np.abs(self.points) < _FARTHEST).all(axis=1))[:1]:
            raise XarError(f"node {self.vertex_id(vertex)}: its position is not a usable number")
        faults = {
            "joins a vertex that does not exist": (self.ends < 0)
            | (self.ends >= len(self.vertices)),
            "its speed limit and costs must be numbers, at least 0": ~(
                (self._numbers >= 0) & np.isfinite(self._numbers)
            ),
        }
        for problem, marks in faults.items():
            for lane in np.flatnonzero(marks.any(axis=1))[:1]:
                raise XarError(f"lane {self.lane_id(lane)}: {problem}")

    @cached_property
    def points(self) -> Floats:
        """Each vertex's x and y (vertices, 2)."""
        return np.array([vertex[:2] for vertex in self.vertices], float).reshape(-1, 2)

    @cached_property
    def ends(self) -> Ints:
        """Each lane's start and end (lanes, 2)."""
        return np.array([lane[:2] for lane in self.lanes], np.int64)

    @cached_property
    def level_names(self) -> tuple[str, ...]:
        """The names of all levels, from the lowest up where their elevations are known."""
        listed = [level.name for level in sorted(self.levels, key=lambda level: level.elevation)]
        return tuple(dict.fromkeys([*listed, *(vertex.level for vertex in self.vertices)]))

    @cached_property
    def vertex_levels(self) -> Ints:
        """The position of each vertex's level in `level_names`."""
        numbers = {name: number for number, name in enumerate(self.level_names)}
        return np.array([numbers[vertex.level] for vertex in self.vertices])

    @cached_property
    def lengths(self) -> Floats:
        """The metres that each lane drives. A ride has none."""
        (start, end), levels = self.ends.T, self.vertex_levels
        lengths = np.hypot(*(self.points[end] - self.points[start]).T)
        return np.where(levels[start] == levels[end], lengths, 0.0)

    def costs(self, *, limited: bool = True) -> Floats:
        """Return each lane's cost, with its speed limit or, if not `limited`, without."""
        limits, delays, fixed = self._numbers.T
        speeds = np.where(limited & (limits > 0), limits, self.speed)
        if self.scoring == "rmf":
            speeds = speeds.clip(max=self.speed)
        costs = np.where(fixed > 0, fixed, self.weight * self.lengths / speeds + delays)
        return np.asarray(costs.clip(_LEAST_COST))

    def vertex_id(self, vertex: int) -> int:
        """Return the number by which the planner knows a vertex."""
        number = self.vertices[vertex].id
        return int(vertex) if number is None else number

    def lane_id(self, lane: int) -> int:
        """Return the number by which the planner knows a lane."""
        number = self.lanes[lane].id
        return int(lane) if number is None else number

    def as_json(self) -> dict[str, Any]:
        """Return all that `from_json` needs."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> LaneGraph:
        """Undo `as_json`."""
        parts: dict[str, Any] = {
            "vertices": [Vertex(*row) for row in data["vertices"]],
            "lanes": [Lane(*row) for row in data["lanes"]],
            "doors": [Door(name, level, tuple(ends)) for name, level, ends in data["doors"]],
            "lifts": [Lift(*row)._replace(levels=tuple(row[-1])) for row in data["lifts"]],
            "levels": [Level(n, up, tuple(map(tuple, walls))) for n, up, walls in data["levels"]],
        }
        return cls(**(data | parts))

    @cached_property
    def _numbers(self) -> Floats:
        return np.array([(lane.speed_limit, lane.delay, lane.fixed_cost) for lane in self.lanes])


def check_size(vertices: int, lanes: int) -> None:
    """Refuse a graph that is larger than the limit."""
    if max(vertices, lanes) > MOST_LANES:
        raise XarError(
            f"it has {vertices:,} vertices and {lanes:,} lanes; the limit is {MOST_LANES:,} of each"
        )
