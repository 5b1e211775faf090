"""Reading a lane graph from any of the files that Open-RMF and Nav2 keep them in."""

from dataclasses import replace
from pathlib import Path

from xar_ros.errors import XarError
from xar_ros.io.document import naming, read_yaml
from xar_ros.io.files import GRAPH_LIMIT
from xar_ros.worlds.lanes import fields
from xar_ros.worlds.lanes.graph import LaneGraph
from xar_ros.worlds.lanes.nav2_graph import read_route_graph
from xar_ros.worlds.lanes.nav2_scorers import DISTANCE_AND_PENALTY, read_scorers
from xar_ros.worlds.lanes.rmf_building import read_building
from xar_ros.worlds.lanes.rmf_graph import fleet_speed, read_nav_graph


def read_graph(
    path: Path, graph: int | None = None, fleet: Path | None = None, nav2: Path | None = None
) -> LaneGraph:
    """Read an Open-RMF building or nav graph, or a Nav2 route graph.

    Args:
        path: a `.building.yaml`, a nav graph's `.yaml` or a `.geojson`.
        graph: which of a building's graphs is this fleet's; 0 unless it is given.
        fleet: for RMF, the fleet adapter's configuration, which gives the speed.
        nav2: for Nav2, the parameter file, which gives the scorers.
    """
    if path.suffix.lower() in (".geojson", ".json"):
        if graph is not None or fleet is not None:
            raise XarError(f"{path}: graph and fleet go with Open-RMF's files, not with Nav2's")
        return read_route_graph(path, DISTANCE_AND_PENALTY if nav2 is None else read_scorers(nav2))
    content, name = read_yaml(path, GRAPH_LIMIT), path.name.partition(".")[0]
    with naming(path):
        if nav2 is not None:
            raise XarError("nav2 goes with a Nav2 .geojson, not with Open-RMF's files")
        content = fields.mapping(content, "the file")
        if not content.get("levels"):
            raise XarError("it has no levels")
        if not _is_nav_graph(content):
            found = read_building(content, name, graph or 0)
        elif graph is None:
            found = read_nav_graph(content, name)
        else:
            raise XarError("it is a nav graph, which holds one graph only; leave out graph")
    return found if fleet is None else replace(found, speed=fleet_speed(fleet))


def _is_nav_graph(content: dict[str, object]) -> bool:
    """A building's vertices are [x, y, z, name], and a nav graph's [x, y, {name: ...}]."""
    for level in fields.mapping(content.get("levels"), "levels").values():
        vertices = level.get("vertices") if isinstance(level, dict) else None
        if isinstance(vertices, list) and vertices and isinstance(vertices[0], list):
            return len(vertices[0]) < 3 or isinstance(vertices[0][2], dict)
    return "building_name" in content
