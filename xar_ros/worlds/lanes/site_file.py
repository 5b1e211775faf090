"""The optional file that goes with a graph's own: which fleet, which map, and names for lanes."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field

from xar_ros.checks import folded, quoted
from xar_ros.errors import XarError
from xar_ros.io.document import Document, naming, top_level_keys
from xar_ros.io.files import GRAPH_LIMIT
from xar_ros.worlds.lanes.graph import LaneGraph
from xar_ros.worlds.lanes.names import numbered_lane, numbered_vertex, vertex_names


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


class SiteFile(Document):
    """The content of a site file. Its paths are relative to the file.

    Attributes:
        lanes: the `.building.yaml`, nav graph or `.geojson`.
        graph, fleet, nav2: as for `read_graph`.
        map: a map_server file to draw the lanes over.
        start, goal: the robot's usual place and goal.
        world: the features that are not as usual, as in `lane 12: closed`.
        names: for each name, its lanes by number, or the places along it.
    """

    lanes: str
    graph: int | None = Field(default=None, ge=0)
    fleet: str | None = None
    nav2: str | None = None
    map: str | None = None
    start: str | None = None
    goal: str | None = None
    world: dict[str, str] = Field(default_factory=dict)
    names: dict[str, Annotated[list[str], BeforeValidator(_listed)]] = Field(default_factory=dict)

    @classmethod
    def of(cls, path: Path) -> Self:
        """Read a site file. For a graph's own file, return one that only names that graph."""
        is_yaml = path.suffix.lower() in (".yaml", ".yml")
        if is_yaml and "lanes" in top_level_keys(path, GRAPH_LIMIT, "levels"):
            return cls.read(path)
        return cls.model_construct(lanes=path.name)


def with_names(graph: LaneGraph, names: dict[str, list[str]]) -> LaneGraph:
    """Return a graph in which some of the fleet's lanes have names.

    Args:
        graph: the graph.
        names: for each name, lanes ("lane 12") or a chain of places ("lobby", "node 7"). A chain
            names the lanes in both directions between each place and the next.
    """
    if not names:
        return graph
    lanes = list(graph.lanes)
    numbered: dict[str, list[int]] = {}
    between: dict[frozenset[int], list[int]] = {}
    for number, lane in enumerate(lanes):
        if lane.other_graph is None:
            numbered.setdefault(numbered_lane(graph, number), []).append(number)
            between.setdefault(frozenset(lane[:2]), []).append(number)
    vertices = {numbered_vertex(graph, i): i for i in range(len(graph.vertices))}
    vertices |= {folded(name): i for i, name in enumerate(vertex_names(graph))}
    for name, parts in names.items():
        with naming(f"names: {name}"):
            keys = [folded(part) for part in parts]
            if unknown := [key for key in keys if key not in numbered and key not in vertices]:
                raise XarError(f"there is no lane or place {quoted(unknown[0])}")
            found = [lane for key in keys for lane in numbered.get(key, ())]
            chain = [key for key in keys if key not in numbered]
            for first, second in zip(chain, chain[1:] or chain, strict=False):
                if (pair := frozenset((vertices[first], vertices[second]))) not in between:
                    raise XarError(f"no lane joins {quoted(first)} and {quoted(second)}")
                found += between[pair]
            for number in found:
                lanes[number] = lanes[number]._replace(name=name)
    return replace(graph, lanes=lanes)
