"""Scoring the route that a participant expects the robot to take."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any

import numpy as np

from xar_ros.aliases import Row
from xar_ros.atlas import Atlas
from xar_ros.errors import XarError
from xar_ros.study.design import Setup

_SAMPLES = 48
"""Two lines are compared at so many evenly spaced points."""
_DIGITS = 3

Point = tuple[float, float]


@dataclass(frozen=True)
class Sketch:
    """A route as `points` on a map, as the names of its `actions`, or as both."""

    points: Sequence[Point]
    actions: Sequence[str]


def route_in(atlas: Atlas, world: Row, start: Row) -> Sketch:
    """Return the robot's route in a world. It has points where the states have positions."""
    model, first = atlas.model, atlas.model.state_number(start)
    route = atlas.way(world, first).route
    points = atlas.path_planner.path(world, first, route)
    if points is None and all(isinstance(start.get(axis), int | float) for axis in "xy"):
        states = (model.states[int(s)] for s in route.visited(model.world(world), first))
        points = [(float(state["x"]), float(state["y"])) for state in states]
    return Sketch(
        [(point[0], point[1]) for point in points or []],
        [model.actions[action] for action in route.actions],
    )


def score(atlas: Atlas, setup: Setup, drawn: Sketch) -> dict[str, Any]:
    """Compare a drawn route with the robot's, and with the best one on the participant's map.

    Returns:
        `drawn`: the points or the actions.
        `route_error`: how far it is from the robot's route. For points, that is the Fréchet
        distance in the map's unit; for actions, the share that the two lists do not have in common.
        `route_right`: 1 if it is nearer to the robot's route than to the other, else 0; None if
        those two are the same.
    """
    robot, own = (
        route_in(atlas, w, setup.route_start) for w in (setup.robot_world, setup.user_world)
    )
    if drawn.points and robot.points:
        distance, drawn = _between_lines, Sketch([robot.points[0], *drawn.points], [])
    elif drawn.actions and set(drawn.actions) <= set(atlas.model.actions):
        distance, drawn = _between_actions, Sketch([], drawn.actions)
    else:
        raise XarError("Please show the route first.")
    error = distance(drawn, robot)
    return {
        "drawn": list(drawn.points or drawn.actions),
        "route_error": error,
        "route_right": int(error < distance(drawn, own)) if distance(robot, own) else None,
    }


def _between_lines(one: Sketch, other: Sketch) -> float:
    import shapely

    shares = np.linspace(0, 1, _SAMPLES)
    lines = (shapely.LineString([*each.points, each.points[-1]]) for each in (one, other))
    even = (
        shapely.LineString(shapely.line_interpolate_point(line, shares, normalized=True))
        for line in lines
    )
    return round(float(shapely.frechet_distance(*even)), _DIGITS)


def _between_actions(one: Sketch, other: Sketch) -> float:
    matcher = SequenceMatcher(None, one.actions, other.actions, autojunk=False)
    return round(1 - matcher.ratio(), _DIGITS)
