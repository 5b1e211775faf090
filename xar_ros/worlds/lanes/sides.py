"""Which doors lie to the left and to the right of a route on lanes, level by level."""

from functools import partial
from itertools import groupby

import numpy as np
import shapely

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.worlds.building.sides import Opening, openings_beside
from xar_ros.worlds.lanes.graph import Door, LaneGraph

_DOOR_DEPTH = 0.2
"""Metres around a door's middle in which no wall hides it. Some walls are drawn across doors."""


def doors_beside(graph: LaneGraph, route: Ints) -> dict[str, list[str]]:
    """Return the doors on the "left" and on the "right" of some vertices, in the order of passing.

    Only doors whose posts the graph gives are counted.
    """
    walls = {level.name: level.walls for level in graph.levels}
    sides: dict[str, list[str]] = {"left": [], "right": []}
    for level, vertices in groupby(route.tolist(), lambda vertex: graph.vertices[vertex].level):
        doors = [_opening(door) for door in graph.doors if door.level == level]
        lines = shapely.linestrings(np.reshape(walls.get(level, ()), (-1, 2, 2)))
        sees = partial(_sees, shapely.STRtree(lines))
        for side, names in openings_beside(graph.points[list(vertices)], doors, sees).items():
            sides[side] += names
    return sides


def _opening(door: Door) -> Opening:
    posts = np.reshape(door.ends, (2, 2))
    x, y = posts[1] - posts[0]
    angle = np.arctan2(y, x)
    return Opening(door.name, posts.mean(axis=0), np.array([np.cos(angle), np.sin(angle)]))


def _sees(walls: shapely.STRtree, point: Floats, others: Floats) -> Bools:
    """Say which of the others (points, 2) no wall hides from a door's middle."""
    lines = shapely.linestrings(np.stack(np.broadcast_arrays(point, others), axis=1))
    beyond_door = shapely.difference(lines, shapely.Point(point).buffer(_DOOR_DEPTH))
    hidden, _ = walls.query(beyond_door, "intersects")
    return ~np.isin(np.arange(len(others)), hidden)
