"""The route graphs of Nav2's route server, in GeoJSON."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.io.document import naming
from xar_ros.io.files import GRAPH_LIMIT, read_json
from xar_ros.worlds.lanes import fields
from xar_ros.worlds.lanes.graph import Lane, LaneGraph, Vertex, check_size
from xar_ros.worlds.lanes.nav2_scorers import DISTANCE_AND_PENALTY, Scorer

_Feature = tuple[int, dict[str, Any], dict[str, Any]]
"""Its position in the file, its properties and its geometry."""


def read_route_graph(path: Path, scorers: Sequence[Scorer] = DISTANCE_AND_PENALTY) -> LaneGraph:
    """Read a `.geojson` file, and cost its edges as the route server would with these scorers."""
    content = read_json(path, GRAPH_LIMIT)
    with naming(path):
        nodes, edges = _nodes_and_edges(content)
        costing = _Costing(scorers, nodes)
        lanes = []
        for position, properties, _ in edges:
            with naming(f"feature {position}"):
                lane_id = fields.index(properties.get("id"), "id")
            with naming(f"edge {lane_id}"):
                lanes.append(costing.lane(lane_id, properties))
        driving = costing.driving
        timed = driving.plugin == "TimeScorer"
        return LaneGraph(
            path.stem,
            costing.vertices,
            lanes,
            scoring="time" if timed else "distance",
            speed=driving.speed,
            weight=driving.weight,
            in_seconds=timed and driving.weight == 1 and not any(lane.delay for lane in lanes),
        )


class _Costing:
    """Makes lanes between some nodes. One scorer costs the driving, and the others are delays."""

    def __init__(self, scorers: Sequence[Scorer], nodes: list[_Feature]) -> None:
        self._scorers = scorers
        unscored = Scorer("DistanceScorer", {"weight": 0, "speed_tag": ""})
        self.driving = next((scorer for scorer in scorers if scorer.speed), unscored)
        self.vertices: list[Vertex] = []
        self._metadata: list[dict[str, Any]] = []
        self._numbers: dict[int, int] = {}
        frames = set()
        for position, properties, geometry in nodes:
            with naming(f"feature {position}"):
                node_id = fields.index(properties.get("id"), "id")
            with naming(f"node {node_id}"):
                if node_id in self._numbers:
                    raise XarError("another node has the same id")
                given = fields.sequence(geometry.get("coordinates"), "coordinates", 2)
                x, y = (fields.real(value, "a coordinate") for value in given[:2])
                frames.add(fields.text(properties.get("frame"), "frame") or "map")
                if len(frames) > 1:
                    raise XarError(f"the nodes are in several frames, {quoted(sorted(frames))}")
                self._numbers[node_id] = len(self.vertices)
                self._metadata.append(fields.mapping(properties.get("metadata"), "metadata"))
                self.vertices.append(Vertex(x, y, name=_name(properties), id=node_id))

    def lane(self, lane_id: int, properties: dict[str, Any]) -> Lane:
        start, end = self._node(properties, "startid"), self._node(properties, "endid")
        metadata = fields.mapping(properties.get("metadata"), "metadata")
        limit, delay, fixed = self.driving.speed_limit(metadata), 0.0, 0.0
        if self._scorers and fields.flag(properties.get("overridable", True), "overridable"):
            length = math.dist(self.vertices[start][:2], self.vertices[end][:2])
            scored = length, metadata, self._metadata[end]
            delay = sum(s.cost(*scored) for s in self._scorers if s is not self.driving)
            if delay < 0 or self.driving.measured_time(metadata):
                fixed = fields.positive(self.driving.cost(*scored) + delay, "its cost in all")
                delay = 0.0
        else:
            fixed = fields.positive(properties.get("cost"), "its cost, which no scorer overrides,")
        return Lane(start, end, limit, "", delay, fixed, _name(properties), lane_id)

    def _node(self, properties: dict[str, Any], key: str) -> int:
        node_id = fields.index(properties.get(key), key)
        if node_id not in self._numbers:
            raise XarError(f"its {key} is {node_id}, and there is no such node")
        return self._numbers[node_id]


def _nodes_and_edges(content: Any) -> tuple[list[_Feature], list[_Feature]]:
    """Sort the features by their geometry. Nav2 passes over any others, such as polygons."""
    nodes: list[_Feature] = []
    edges: list[_Feature] = []
    features = fields.sequence(fields.mapping(content, "the file").get("features"), "features")
    for position, given in enumerate(features):
        with naming(f"feature {position}"):
            feature = fields.mapping(given, "it")
            geometry = fields.mapping(feature.get("geometry"), "geometry")
            properties = fields.mapping(feature.get("properties"), "properties")
        if geometry.get("type") == "Point":
            nodes.append((position, properties, geometry))
        elif geometry.get("type") in ("LineString", "MultiLineString"):
            edges.append((position, properties, geometry))
    check_size(len(nodes), len(edges))
    if not (nodes and edges):
        raise XarError("a route graph needs nodes (Point) and edges (LineString) in its features")
    return nodes, edges


def _name(properties: dict[str, Any]) -> str:
    metadata = fields.mapping(properties.get("metadata"), "metadata")
    return fields.text(properties.get("name") or metadata.get("name"), "name")
