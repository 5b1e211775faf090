"""Open-RMF's nav graphs, and the lanes, numbers and waits that its fleet adapter makes of them."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.io.document import naming, read_yaml
from xar_ros.worlds.lanes import fields
from xar_ros.worlds.lanes.graph import Door, Lane, LaneGraph, Level, Lift, Vertex, check_size

DOOR_SECONDS = 4.0
"""To open a door, and as many to close it."""
LIFT_SECONDS = 4.0
"""To enter a lift, and as many to leave it."""
RIDE_SECONDS = 1.0
"""From one of a lift's waypoints to the next."""
DOCK_SECONDS = 5.0


class FileLane(NamedTuple):
    """A directed lane as a nav graph lists it, between two of its level's vertices."""

    start: int
    end: int
    speed_limit: float = 0.0
    door: str = ""
    docks: bool = False
    mock_lift: bool = False
    name: str = ""


def waits(start: Vertex, end: Vertex, door: str = "") -> tuple[float, float]:
    """Return the seconds that RMF waits before a lane and after it, for a lift or a door."""
    if start.lift and end.lift:
        return RIDE_SECONDS if start.level != end.level else 0.0, 0.0
    if start.lift or end.lift:
        return LIFT_SECONDS, 0.0
    return (DOOR_SECONDS, DOOR_SECONDS) if door else (0.0, 0.0)


def joined_levels(
    levels: Iterable[tuple[str, Sequence[Vertex], Sequence[FileLane]]],
) -> tuple[list[Vertex], list[Lane]]:
    """Number the vertices and lanes of all levels as the fleet adapter does, and add the rides.

    Args:
        levels: each level's name, vertices and lanes, in the order of the nav graph.
    """
    vertices: list[Vertex] = []
    lanes: list[Lane] = []
    cabins: dict[str, list[int]] = {}
    named: dict[str, str] = {}
    for level, own_vertices, own_lanes in levels:
        first = len(vertices)
        vertices += own_vertices
        with naming(f"level {level}"):
            for number, vertex in enumerate(own_vertices, first):
                if vertex.name in named:
                    raise XarError(
                        f"the name {quoted(vertex.name)} is also that of a vertex on level "
                        f"{named[vertex.name]}, and RMF takes no name twice"
                    )
                if vertex.name:
                    named[vertex.name] = level
                if vertex.lift:
                    cabins.setdefault(vertex.lift, []).append(number)
            for lane in own_lanes:
                _add_lane(vertices, lanes, first + lane.start, first + lane.end, lane)
    for stops in cabins.values():
        for low, high in pairwise(stops):
            lanes += [Lane(low, high, delay=RIDE_SECONDS), Lane(high, low, delay=RIDE_SECONDS)]
    return vertices, lanes


def read_nav_graph(content: dict[str, Any], name: str) -> LaneGraph:
    """Return the graph in the parsed content of a nav graph's file."""
    lifts = [_lift(*item) for item in fields.mapping(content.get("lifts"), "lifts").items()]
    doors = [_door(*item) for item in fields.mapping(content.get("doors"), "doors").items()]
    levels = [_level(*item) for item in fields.mapping(content.get("levels"), "levels").items()]
    vertices, lanes = joined_levels(levels)
    name = fields.text(content.get("building_name"), "building_name") or name
    return LaneGraph(name, vertices, lanes, doors, lifts, [Level(level[0]) for level in levels])


def fleet_speed(path: Path) -> float:
    """Return the metres a second in a fleet adapter's configuration."""
    content = read_yaml(path)
    with naming(path):
        fleet = fields.mapping(fields.mapping(content, "the file").get("rmf_fleet"), "rmf_fleet")
        linear = fields.mapping(fleet.get("limits"), "rmf_fleet: limits").get("linear")
        noun = "rmf_fleet: limits: linear"
        return fields.positive(fields.sequence(linear, noun, 1)[0], f"{noun}: the speed")


def _add_lane(
    vertices: list[Vertex], lanes: list[Lane], start: int, end: int, lane: FileLane
) -> None:
    """Append a lane. One that both waits and docks becomes two, with a new vertex between them."""
    first, last = vertices[start], vertices[end]
    if first.lift and last.lift and first.lift != last.lift:
        raise XarError(f"a lane joins the cabins of {quoted(first.lift)} and {quoted(last.lift)}")
    before, after = waits(first, last, lane.door)
    if lane.mock_lift and not (first.lift or last.lift):
        before, after = LIFT_SECONDS, 0.0
    if lane.docks:
        if before:
            lanes.append(Lane(start, len(vertices), delay=before))
            start = len(vertices)
            vertices.append(first._replace(name=""))
        before = DOCK_SECONDS
    lanes.append(Lane(start, end, lane.speed_limit, lane.door, before + after, name=lane.name))


def _level(name: str, content: Any) -> tuple[str, list[Vertex], list[FileLane]]:
    vertices, lanes = [], []
    with naming(f"level {name}"):
        content = fields.mapping(content, "it")
        vertex_rows = fields.sequence(content.get("vertices"), "vertices")
        lane_rows = fields.sequence(content.get("lanes"), "lanes")
        check_size(len(vertex_rows), len(lane_rows))
        for number, row in enumerate(vertex_rows):
            with naming(f"vertex {number}"):
                x, y, options = _row(row)
                own, lift = (fields.text(options.get(key), key) for key in ("name", "lift"))
                vertices.append(Vertex(fields.real(x, "x"), fields.real(y, "y"), name, own, lift))
        for number, row in enumerate(lane_rows):
            with naming(f"lane {number}"):
                options = _row(row)[2]
                door = fields.text(options.get("door_name"), "door_name")
                lane = FileLane(
                    *fields.vertex_pair(row, len(vertices)),
                    max(0.0, fields.real(options.get("speed_limit", 0), "speed_limit")),
                    door_name(door) if "door_name" in options else "",
                    bool(fields.text(options.get("dock_name"), "dock_name")),
                    "demo_mock_floor_name" in options,
                    fields.text(options.get("name"), "name"),
                )
                lanes.append(lane)
    return name, vertices, lanes


def door_name(given: str) -> str:
    """Return a door's name. RMF takes all doors without one for a single door."""
    return given or "unnamed door"


def _row(row: Any) -> tuple[Any, Any, dict[str, Any]]:
    first, second, *rest = fields.sequence(row, "it", 2)
    return first, second, fields.mapping(rest[0] if rest else None, "its third entry")


def _lift(name: str, content: Any) -> Lift:
    with naming(f"lift {name}"):
        content = fields.mapping(content, "it")
        x, y, yaw = _numbers(content.get("position"), "position", 3)
        width, depth = _numbers(content.get("dims"), "dims", 2)
        return Lift(name, x, y, yaw, width, depth)


def _door(name: str, content: Any) -> Door:
    with naming(f"door {name}"):
        content = fields.mapping(content, "it")
        ends = fields.sequence(content.get("endpoints"), "endpoints", 2)[:2]
        (x1, y1), (x2, y2) = (_numbers(end, "an endpoint", 2) for end in ends)
        return Door(door_name(name), fields.text(content.get("map"), "map"), (x1, y1, x2, y2))


def _numbers(value: Any, noun: str, count: int) -> list[float]:
    return [fields.real(number, noun) for number in fields.sequence(value, noun, count)[:count]]
