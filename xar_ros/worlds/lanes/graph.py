"""A lane graph as plain data. Lengths are in metres, and points in the map's frame.

Example:
    vertices = [Vertex(0, 0, "L1", "desk"), Vertex(8, 0, "L1", "store")]
    graph = LaneGraph("ward", vertices, [Lane(0, 1), Lane(1, 0, speed_limit=0.2)])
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
        x: Metres in the map's frame.
        y: Metres in the map's frame.
        level: The name of its level; may be empty where there is only one.
        name: The name of the place; without one it is called "node 7", by its number.
        lift: The name of the lift in whose cabin it lies, if any.
        id: Its number in Nav2. Without one, its position in the graph is its number, as in RMF.
    """

    x: float
    y: float
    level: str = ""
    name: str = ""
    lift: str = ""
    id: int | None = None


class Lane(NamedTuple):
    """One direction of travel between two vertices. Between two levels of a lift, it is a ride.

    Attributes:
        start: The position in `LaneGraph.vertices` of the vertex at which it begins.
        end: The position of the vertex at which it ends.
        speed_limit: 0 for none. In metres a second or, for Nav2's distance scorer, a share of
            full speed.
        door: The name of the door that it passes, if any.
        delay: What it costs besides the driving: the wait for a door or a lift, or a penalty.
        fixed_cost: If above 0, its whole cost, whatever the other fields say.
        name: Lanes of one name are one thing to ask about, and are closed together. Without one
            it is called "lane 12", by its number.
        id: Its number in Nav2. Without one, its position in the graph is its number, as in RMF.
        other_graph: The number of the graph that it belongs to, if that is another fleet's.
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
    """Where a door stands, for drawings and for "the door on the left".

    Attributes:
        name: What `Lane.door` calls it.
        level: The name of its level.
        ends: The x and y of one post, and then of the other.
    """

    name: str
    level: str
    ends: Segment


class Lift(NamedTuple):
    """A lift and its cabin.

    Attributes:
        name: What `Vertex.lift` calls it.
        x: The middle of the cabin, in metres.
        y: The middle of the cabin, in metres.
        yaw: How far the cabin is turned, in radians.
        width: The cabin's metres along its own x axis.
        depth: The cabin's metres along its own y axis.
        levels: The names of the levels where it has doors; empty if they are not known.
    """

    name: str
    x: float
    y: float
    yaw: float = 0.0
    width: float = 1.0
    depth: float = 1.0
    levels: tuple[str, ...] = ()

    def corners(self) -> Floats:
        """Return the x and y of the cabin's corners (4, 2)."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        box = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (self.width / 2, self.depth / 2)
        return np.asarray(box @ np.array([[cos, sin], [-sin, cos]]) + (self.x, self.y))


class Level(NamedTuple):
    """One floor of a building.

    Attributes:
        name: What `Vertex.level` calls it.
        elevation: Its height in metres, which decides what is up and what is down.
        walls: For each wall, the x and y of one end and then of the other.
    """

    name: str
    elevation: float = 0.0
    walls: tuple[Segment, ...] = ()


@dataclass(frozen=True, eq=False)
class LaneGraph:
    """Vertices and directed lanes, in the order in which their planner numbers them.

    Doors, lifts and levels that only the vertices and lanes name need not be listed.

    Attributes:
        name: What the site is called in messages.
        vertices: The points at which lanes meet.
        lanes: One for each direction of travel.
        doors: Where the doors stand.
        lifts: The lifts' cabins.
        levels: The levels' heights and walls.
        scoring: How a speed limit counts. For "rmf", it can only lower `speed`. For "distance" and
            "time", Nav2's scorers of those names, it replaces `speed`.
        speed: What a lane's length is divided by, where it has no limit.
        weight: A factor on the cost of driving.
        in_seconds: Whether the costs are seconds, rather than a score.

    Raises:
        XarError: There are no lanes or too many, a lane joins a vertex that does not exist, or a
            number is unusable.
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
        usable = (self._numbers >= 0) & np.isfinite(self._numbers)
        exists = (self.ends >= 0) & (self.ends < len(self.vertices))
        faults = {
            "joins a vertex that does not exist": ~exists,
            "its speed limit and costs must be numbers, at least 0": ~usable,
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
        """Return each lane's cost (lanes,): with its speed limit or, unless `limited`, without."""
        limits, delays, fixed = self._numbers.T
        speeds = np.where(limited & (limits > 0), limits, self.speed)
        if self.scoring == "rmf":
            speeds = speeds.clip(max=self.speed)
        costs = np.where(fixed > 0, fixed, self.weight * self.lengths / speeds + delays)
        return np.asarray(costs.clip(_LEAST_COST))

    def vertex_id(self, vertex: int) -> int:
        """Return the planner's number for the vertex at a position in `vertices`."""
        number = self.vertices[vertex].id
        return int(vertex) if number is None else number

    def lane_id(self, lane: int) -> int:
        """Return the planner's number for the lane at a position in `lanes`."""
        number = self.lanes[lane].id
        return int(lane) if number is None else number

    def as_json(self) -> dict[str, Any]:
        """Return the graph as data that `json.dumps` can write and `from_json` can read."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> LaneGraph:
        """Return the graph that `as_json` described."""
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
    """Raise `XarError` if there are more vertices or lanes than `MOST_LANES`."""
    if max(vertices, lanes) > MOST_LANES:
        raise XarError(
            f"it has {vertices:,} vertices and {lanes:,} lanes; the limit is {MOST_LANES:,} of each"
        )
