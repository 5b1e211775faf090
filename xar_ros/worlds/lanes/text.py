"""A lane graph in characters."""

import numpy as np

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.worlds.lanes.graph import LaneGraph

LEGEND = "R: the robot   G: its goal   .: a lane   X: a closed one   D: a door   L: a lift"

_COLUMNS, _LINES = 76, 15


def sketch(graph: LaneGraph, real: int, closed: Bools, marks: dict[str, int]) -> str:
    """Return a drawing in characters of each level of a fleet's lanes, north up.

    Args:
        graph: the graph with its supposed lanes, which are not drawn.
        real: how many of its lanes, from the first, exist.
        closed: marks its lanes that are barred.
        marks: a character for each of some vertices.
    """
    own = np.array([lane.other_graph is None for lane in graph.lanes])
    own[real:] = False
    doors = np.array([bool(lane.door) for lane in graph.lanes])
    shown = np.union1d(graph.ends[own], list(marks.values()))
    low, high = graph.points[shown].min(axis=0), graph.points[shown].max(axis=0)
    # A character is about twice as high as it is wide.
    size = max(((high - low) / (_COLUMNS - 1, 2 * (_LINES - 1))).max(), 0.25) * np.array([1, 2])

    def position(points: Floats) -> tuple[Ints, ...]:
        return tuple(np.round((points.reshape(-1, 2) - low) / size).astype(int).T)

    start, end = graph.points[graph.ends.T]
    shares = np.linspace(0, 1, int(graph.lengths[own].max() / size[0]) + 2)[:, None, None]
    pictures = []
    for level in np.unique(graph.vertex_levels[shown]):
        here = graph.vertex_levels == level
        lanes = own & here[graph.ends].all(axis=1)
        canvas = np.full(np.ravel(position(high)) + 1, " ")
        canvas[position(start[lanes] + shares * (end - start)[lanes])] = "."
        for character, chosen in (("D", doors), ("X", closed)):
            canvas[position((start + end)[lanes & chosen] / 2)] = character
        cabins = [("L", vertex) for vertex in shown if graph.vertices[vertex].lift]
        for character, vertex in (*cabins, *marks.items()):
            if here[vertex]:
                canvas[position(graph.points[vertex])] = character
        lines = "\n".join("".join(line).rstrip() for line in canvas.T[::-1]).strip("\n")
        pictures.append(f"{graph.level_names[level]}:\n{lines}".removeprefix(":\n"))
    return "\n\n".join(pictures)
