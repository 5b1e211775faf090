"""The lane graphs that Open-RMF and Nav2's route server publish, as `LaneGraph`s."""

from dataclasses import replace
from typing import Any

import numpy as np

from xar_ros.errors import XarError
from xar_ros.worlds.lanes.graph import Lane, LaneGraph, Vertex
from xar_ros.worlds.lanes.rmf_graph import door_name

_NANOSECONDS = 1e9
_SAME_SPOT = 0.01
"""Metres. Both planners publish coordinates in single precision."""


def rmf_graph(message: Any) -> LaneGraph:
    """Return the graph in an `rmf_building_map_msgs/Graph` from a fleet adapter.

    Doors and lifts are known there only by the events at a lane's entry and exit.
    """
    vertices = [
        Vertex(v.x, v.y, _parameters(v).get("map_name", ""), v.name) for v in message.vertices
    ]
    lanes = []
    for number, edge in enumerate(message.edges):
        start, end, events = edge.v1_idx, edge.v2_idx, _parameters(edge)
        if max(start, end) >= len(vertices):
            raise XarError(f"lane {number}: joins a vertex that does not exist")
        # The adapter writes the beginning of a session as "lift_end" too, but at the entry.
        cabins = {
            start: events.get("entry_lift_door_open_lift_name"),
            end: events.get("entry_lift_end_lift_name"),
        }
        is_mock = cabins[end] and "exit_lift_end_lift_name" in events
        for vertex, lift in cabins.items():
            if not is_mock and (lift := lift or events.get("entry_lift_move_lift_name")):
                vertices[vertex] = vertices[vertex]._replace(lift=lift)
        closes = events.get("exit_door_close_name")
        waits = sum(value for name, value in events.items() if name.endswith("_duration"))
        door = "" if closes is None else door_name(closes)
        limit = round(events.get("speed_limit", 0.0), 6)
        lanes.append(Lane(start, end, limit, door, round(waits / _NANOSECONDS, 3)))
    return LaneGraph(message.name, vertices, lanes)


def marker_graph(message: Any) -> LaneGraph:
    """Return the graph in the route server's `visualization_msgs/MarkerArray`, costed by length.

    Each node's id comes before the ids of the edges that leave it, and their lines in that order.
    A line does not tell which of several nodes on one spot it ends at, so it leads to them all.
    """
    spaces: dict[str, list[Any]] = {}
    for marker in message.markers:
        spaces.setdefault(marker.ns.removeprefix("route_graph_"), []).append(marker)
    try:
        points = [(point.x, point.y) for point in spaces["nodes"][0].points]
        ends = ((point.x, point.y) for point in spaces["edges"][0].points[1::2])
        nodes_at: dict[tuple[float, float], list[int]] = {}
        for number, point in enumerate(points):
            nodes_at.setdefault(point, []).append(number)
        vertices: list[Vertex] = []
        lanes: list[Lane] = []
        for marker in message.markers:
            if marker.ns == "route_graph_node_ids":
                vertices.append(Vertex(*points[len(vertices)], id=int(marker.text)))
            elif marker.ns == "route_graph_edge_ids":
                start, edge = len(vertices) - 1, int(marker.text)
                lanes += [Lane(start, end, id=edge) for end in nodes_at[next(ends)] if end != start]
    except (LookupError, StopIteration, ValueError):
        raise XarError("the markers do not hold a route graph as Nav2 Jazzy draws it") from None
    return LaneGraph("route graph", vertices, lanes, scoring="distance", speed=1, in_seconds=False)


def with_drawings(graph: LaneGraph, building: LaneGraph) -> LaneGraph:
    """Give a published graph the walls, doorposts and cabins of its building's file."""
    if unknown := set(graph.level_names) - set(building.level_names):
        raise XarError(f"{building.name} has no level {min(unknown)}, which {graph.name} uses")
    return replace(graph, doors=building.doors, lifts=building.lifts, levels=building.levels)


def is_same_graph(one: LaneGraph, other: LaneGraph) -> bool:
    """Say whether two route graphs have the same nodes and edges, whatever their costs."""

    def edges(graph: LaneGraph) -> set[tuple[int, int | None]]:
        return {(lane.start, lane.id) for lane in graph.lanes if lane.start != lane.end}

    return (
        [vertex.id for vertex in one.vertices] == [vertex.id for vertex in other.vertices]
        and np.allclose(one.points, other.points, atol=_SAME_SPOT)
        and edges(one) == edges(other)
    )


def _parameters(part: Any) -> dict[str, Any]:
    """Return a vertex's or an edge's texts and numbers by name. Type 1 is a text."""
    return {p.name: p.value_string if p.type == 1 else p.value_float for p in part.params}
