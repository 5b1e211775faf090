"""Open-RMF's `.building.yaml`, read into the graph that RMF's own generator makes of it."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from xar_ros.checks import known_name
from xar_ros.errors import XarError
from xar_ros.io.document import naming
from xar_ros.worlds.lanes import fields
from xar_ros.worlds.lanes.graph import Door, Lane, LaneGraph, Level, Lift, Segment, Vertex
from xar_ros.worlds.lanes.rmf_frames import Frame, Points, level_frames
from xar_ros.worlds.lanes.rmf_graph import FileLane, joined_levels, waits
from xar_ros.worlds.lanes.rmf_levels import DrawnLevel

_SHAFT_GAP = 0.05
"""Metres around a cabin that count as inside it."""


@dataclass(frozen=True)
class _Shaft:
    """A lift, and the elevations between which a vertex can be in it."""

    lift: Lift
    lowest: float
    highest: float


class _PlacedLevel:
    """A level in metres, whose vertices know their lifts and whose lanes know their doors."""

    def __init__(self, drawn: DrawnLevel, points: Points, shafts: list[_Shaft]) -> None:
        self.drawn, self._points, self._doors = drawn, points, drawn.doors_on_lanes()
        self._lifts = np.full(len(points), "", object)
        for shaft in reversed(shafts):  # the first lift wins
            lift = shaft.lift
            if lift.levels and shaft.lowest <= drawn.elevation <= shaft.highest:
                local = (points - complex(lift.x, lift.y)) * np.exp(-1j * lift.yaw)
                inside = np.abs(local.real) <= lift.width / 2 + _SHAFT_GAP
                inside &= np.abs(local.imag) <= lift.depth / 2 + _SHAFT_GAP
                self._lifts[inside] = lift.name

    def vertex(self, number: int) -> Vertex:
        """Return the drawn vertex of a number, in metres."""
        point, drawn = complex(self._points[number]), self.drawn
        return Vertex(point.real, point.imag, drawn.name, drawn.names[number], self._lifts[number])

    def segment(self, start: int, end: int) -> Segment:
        """Return the line between two drawn vertices, in metres."""
        first, last = self._points[[start, end]].tolist()
        return first.real, first.imag, last.real, last.imag

    def lanes(self, graph: int) -> list[FileLane]:
        """Return the directed lanes of one graph, between the numbers of the drawn vertices."""
        lanes = []
        for lane, door in zip(self.drawn.lanes, self._doors, strict=True):
            if lane.graph == graph:
                for start, end in [lane[:2], lane[1::-1]][: 1 + lane.two_way]:
                    rest = lane.speed_limit, door, self.drawn.docks[end], lane.mock_lift, lane.name
                    lanes.append(FileLane(start, end, *rest))
        return lanes

    def nav_graph(self, graph: int) -> tuple[list[int], list[FileLane]]:
        """Return the drawn vertices that one graph uses, and its lanes between those."""
        numbers: dict[int, int] = {}
        lanes = [
            FileLane(
                numbers.setdefault(lane.start, len(numbers)),
                numbers.setdefault(lane.end, len(numbers)),
                *lane[2:],
            )
            for lane in self.lanes(graph)
        ]
        return list(numbers), lanes


def read_building(content: dict[str, Any], name: str, graph: int = 0) -> LaneGraph:
    """Return one fleet's graph from the parsed content of a building's file.

    The other fleets' lanes follow its own, each marked with its `other_graph`.

    Args:
        content: the parsed file.
        name: for the graph.
        graph: the `graph_idx` of the fleet's lanes.
    """
    given = fields.mapping(content.get("levels"), "levels")
    drawn = {level: DrawnLevel.read(level, value) for level, value in given.items()}
    graphs = sorted({lane.graph for level in drawn.values() for lane in level.lanes})
    if graph not in graphs:
        others = f"; choose one of {', '.join(map(str, graphs))}" if graphs else ""
        raise XarError(f"graph {graph} has no lanes{others}")
    reference = _level_named(content, "reference_level_name", drawn) or next(iter(drawn))
    frames = level_frames(content, drawn, reference)
    lifts = fields.mapping(content.get("lifts"), "lifts")
    shafts = [_shaft(lift, value, drawn, frames, reference) for lift, value in lifts.items()]
    levels = []
    for level in sorted(drawn):  # the generator writes them in this order
        with naming(f"level {level}"):
            levels.append(_PlacedLevel(drawn[level], frames[level](drawn[level].points), shafts))
    vertices, lanes, numbers = _fleet_graph(levels, graph)
    for other in graphs:
        if other != graph:
            _add_other_graph(levels, other, vertices, lanes, numbers)
    return LaneGraph(
        name,
        vertices,
        lanes,
        [
            Door(door, level.drawn.name, level.segment(start, end))
            for level in levels
            for start, end, door in level.drawn.doors
        ],
        [shaft.lift for shaft in shafts],
        [_outline(level) for level in levels],
    )


_Numbers = dict[tuple[str, int], int]
"""The position in the graph of each vertex, by its level and its number in the building's file."""


def _fleet_graph(
    levels: list[_PlacedLevel], graph: int
) -> tuple[list[Vertex], list[Lane], _Numbers]:
    """Return one fleet's vertices and lanes as its adapter numbers them, and each one's origin."""
    parts = [(level, *level.nav_graph(graph)) for level in levels]
    vertices, lanes = joined_levels(
        (level.drawn.name, [level.vertex(number) for number in used], own_lanes)
        for level, used, own_lanes in parts
    )
    firsts = {vertex.level: number for number, vertex in reversed(list(enumerate(vertices)))}
    numbers = {
        (level.drawn.name, number): firsts[level.drawn.name] + position
        for level, used, _ in parts
        for position, number in enumerate(used)
    }
    return vertices, lanes, numbers


def _add_other_graph(
    levels: list[_PlacedLevel],
    graph: int,
    vertices: list[Vertex],
    lanes: list[Lane],
    numbers: _Numbers,
) -> None:
    """Add another fleet's lanes, except where there already is one between the same vertices.

    Both directions of a lane go by the number of the first.
    """
    joined, names = {lane[:2] for lane in lanes}, {vertex.name for vertex in vertices}
    listed = [(level, lane) for level in levels for lane in level.lanes(graph)]
    ids: dict[frozenset[int], int] = {}
    for position, (level, lane) in enumerate(listed):
        for number in (lane.start, lane.end):
            if (level.drawn.name, number) not in numbers:
                numbers[level.drawn.name, number], vertex = len(vertices), level.vertex(number)
                vertices.append(vertex._replace(name="") if vertex.name in names else vertex)
                names.add(vertex.name)
        start, end = numbers[level.drawn.name, lane.start], numbers[level.drawn.name, lane.end]
        if (start, end) not in joined:
            lane_id = ids.setdefault(frozenset((start, end)), position)
            delay = sum(waits(vertices[start], vertices[end], lane.door))
            common = Lane(start, end, lane.speed_limit, lane.door, delay, name=lane.name)
            lanes.append(common._replace(id=lane_id, other_graph=graph))


def _outline(level: _PlacedLevel) -> Level:
    walls = tuple(level.segment(start, end) for start, end in level.drawn.walls)
    return Level(level.drawn.name, level.drawn.elevation, walls)


def _level_named(content: dict[str, Any], key: str, levels: dict[str, DrawnLevel]) -> str:
    """Return the level that a field names, or "" if it names none."""
    name = fields.text(content.get(key), key)
    with naming(key):
        return name and known_name(name, levels, "level")


def _shaft(
    name: str, content: Any, levels: dict[str, DrawnLevel], frames: dict[str, Frame], reference: str
) -> _Shaft:
    with naming(f"lift {name}"):
        content = fields.mapping(content, "it")
        x, y, yaw = (fields.real(content.get(key), key) for key in ("x", "y", "yaw"))
        width, depth = (fields.positive(content.get(key), key) for key in ("width", "depth"))
        frame = frames[_level_named(content, "reference_floor_name", levels) or reference]
        middle = complex(frame(np.array([complex(x, y)]))[0])
        doors = fields.mapping(content.get("level_doors"), "level_doors")
        with naming("level_doors"):
            stops = tuple(known_name(level, levels, "level") for level in doors)
        low, high = (_level_named(content, k, levels) for k in ("lowest_floor", "highest_floor"))
        return _Shaft(
            Lift(name, middle.real, middle.imag, yaw, width, depth, stops),
            levels[low].elevation if low else -math.inf,
            levels[high].elevation if high else math.inf,
        )
