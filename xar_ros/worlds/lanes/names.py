"""What the vertices, lanes and levels of a graph are called."""

import re
from collections import Counter

from xar_ros.worlds.lanes.graph import LaneGraph


def numbered_vertex(graph: LaneGraph, vertex: int) -> str:
    """Name a vertex by its planner's number, as in "node 7"."""
    return f"node {graph.vertex_id(vertex)}"


def numbered_lane(graph: LaneGraph, lane: int) -> str:
    """Name a lane by its planner's number, as in "lane 12" or "lane 5 of graph 1"."""
    other = graph.lanes[lane].other_graph
    return f"lane {graph.lane_id(lane)}{'' if other is None else f' of graph {other}'}"


def vertex_names(graph: LaneGraph) -> list[str]:
    """Return a name for each vertex. One that several share gets each one's number added."""
    given = [vertex.name or numbered_vertex(graph, i) for i, vertex in enumerate(graph.vertices)]
    counts = Counter(given)
    return [
        name if counts[name] == 1 else f"{name} ({numbered_vertex(graph, vertex)})"
        for vertex, name in enumerate(given)
    ]


def lane_names(graph: LaneGraph) -> list[str]:
    """Return a name for each lane. Lanes that share one are one thing, as a corridor is.

    Another fleet's lane goes by its number if this fleet has a lane of its name.
    """
    own = {lane.name for lane in graph.lanes if lane.other_graph is None}
    return [
        lane.name
        if lane.name and (lane.other_graph is None or lane.name not in own)
        else numbered_lane(graph, number)
        for number, lane in enumerate(graph.lanes)
    ]


def spoken_level(name: str) -> str:
    """Name a level in a sentence, as in "level L3"."""
    spaced = name.replace("_", " ")
    return spaced if re.search("level|floor", name, re.IGNORECASE) else f"level {spaced}"
