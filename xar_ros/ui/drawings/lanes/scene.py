"""What the page draws of a lane graph: its levels, lanes, doors, lifts and places."""

from typing import Any

import numpy as np

from xar_ros.aliases import Floats
from xar_ros.worlds.lanes import Lanes

_MARGIN_METRES = 1.5
_DOOR_METRES = 0.5
"""How deep a door is drawn, and how wide where no file says."""


def lanes_scene(model: Lanes) -> dict[str, Any]:
    """Describe lanes as JSON data. A level or a node is given by its position in its list.

    Returns:
        `nodes` as [name, x, y, level]; `lanes` as [name, from, to, whether it is this fleet's],
        with the rides of lifts among them; `levels`, `doors`, `lifts` and `places`; and `subjects`,
        the lane or lift of each feature that is not named as that is.
    """
    graph, layout, spoken = model.graph, model.layout, model.wording.place
    supposed = layout.supposed
    walls = {level.name: np.reshape(level.walls, (-1, 4)).round(2) for level in graph.levels}
    cabins = (lift.corners() for lift in layout.lifts.values())
    extent = np.vstack([graph.points, *cabins, *(each.reshape(-1, 2) for each in walls.values())])
    bounds = [extent.min(axis=0) - _MARGIN_METRES, extent.max(axis=0) + _MARGIN_METRES]
    points, levels = supposed.points.round(2).tolist(), supposed.vertex_levels.tolist()
    named = [vertex for vertex in model.places.named.tolist() if layout.is_own[vertex]]
    return {
        "kind": "lanes",
        "bounds": np.array(bounds).tolist(),
        "levels": [
            {"name": name, "walls": walls[name].tolist() if name in walls else []}
            for name in graph.level_names
        ],
        "nodes": [
            [name, *point, level]
            for name, point, level in zip(layout.vertex_names, points, levels, strict=True)
        ],
        "lanes": [
            [name, lane.start, lane.end, lane.other_graph is None]
            for name, lane in zip(layout.lane_names, graph.lanes, strict=False)
        ],
        "doors": [
            {"name": name, "spoken": spoken(name), "level": level, "outline": outline.tolist()}
            for name, level, outline in door_outlines(model)
        ],
        "lifts": [
            {"name": name, "spoken": spoken(name), "outline": lift.corners().round(2).tolist()}
            for name, lift in layout.lifts.items()
        ],
        "places": [
            {"name": (name := layout.vertex_names[vertex]), "spoken": spoken(name)}
            for vertex in named or np.flatnonzero(layout.is_own).tolist()
        ],
        "subjects": {r.name: r.subject for r in layout.restrictions if r.name != r.subject},
    }


def door_outlines(model: Lanes) -> list[tuple[str, int, Floats]]:
    """Return each door's name, the number of its level, and its corners (4, 2).

    A door that only a lane names is put across the middle of that lane.
    """
    graph = model.graph
    posts = {
        (door.name, door.level): np.reshape(door.ends, (2, 2))
        for door in graph.doors
        if door.level in graph.level_names
    }
    for lane in graph.lanes:
        if lane.door and (key := (lane.door, graph.vertices[lane.start].level)) not in posts:
            ends = graph.points[[lane.start, lane.end]]
            posts[key] = ends.mean(axis=0) + np.outer((-1, 1), _across(ends)) * _DOOR_METRES
    outlines = []
    for (name, level), ends in posts.items():
        half = _across(ends) * _DOOR_METRES / 2
        corners = np.vstack([ends + half, ends[::-1] - half]).round(2)
        outlines.append((name, graph.level_names.index(level), corners))
    return outlines


def _across(ends: Floats) -> Floats:
    """Return the unit vector at right angles to a line (2, 2)."""
    dx, dy = ends[1] - ends[0]
    return np.asarray(np.array([-dy, dx]) / max(np.hypot(dx, dy), 1e-9))
