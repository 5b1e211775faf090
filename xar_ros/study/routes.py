"""Scoring the route that a participant expects the robot to take."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any

import numpy as np
import shapely

from xar_ros.aliases import Row
from xar_ros.atlas import Atlas
from xar_ros.errors import XarError
from xar_ros.study.design import Setup
from xar_ros.ui.drawings import drawing_of

_SAMPLES = 48
"""Two lines are compared at so many evenly spaced points."""
_DIGITS = 3

Point = tuple[float, float]


@dataclass(frozen=True)
class Sketch:
    """A route as `points` on a map, as the names of its `actions`, or as both."""

    points: Sequence[Point]
    actions: Sequence[str]

    @cached_property
    def line(self) -> shapely.LineString:
        """The points, evenly spaced."""
        given = shapely.linestrings([*self.points, self.points[-1]])
        even = shapely.line_interpolate_point(given, np.linspace(0, 1, _SAMPLES), normalized=True)
        return shapely.linestrings(shapely.get_coordinates(even))


def route_in(atlas: Atlas, world: Row, start: Row) -> Sketch:
    """Return the robot's route in a world. It has points on a map or a grid."""
    model, first = atlas.model, atlas.model.state_number(start)
    route = atlas.way(world, first).route
    points = atlas.path_planner.path(world, first, route)
    if points is None:
        points = drawing_of(model).cells(route.visited(model.world(world), first))
    return Sketch(
        [(point[0], point[1]) for point in points],
        [model.actions[action] for action in route.actions],
    )


class RouteScorer:
    """Compares drawn routes with the robot's, and with the best one on the participant's map."""

    def __init__(self, atlas: Atlas, setup: Setup) -> None:
        self._actions = set(atlas.model.actions)
        self._robot = route_in(atlas, setup.robot_world, setup.route_start)
        self._own = route_in(atlas, setup.user_world, setup.route_start)

    def score(self, drawn: Sketch) -> dict[str, Any]:
        """Score a route, whose points may leave out the start.

        Returns:
            `drawn`: the points or the actions.
            `route_error`: how far it is from the robot's route. For points, that is the Fréchet
            distance in the map's unit; for actions, the share that the lists do not have in common.
            `route_right`: 1 if it is nearer to the robot's route than to the other, else 0; None
            if those two are the same.
        """
        robot, own = self._robot, self._own
        if drawn.points and robot.points:
            distance, drawn = _between_lines, Sketch([robot.points[0], *drawn.points], [])
        elif drawn.actions and set(drawn.actions) <= self._actions:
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
    return round(float(shapely.frechet_distance(one.line, other.line)), _DIGITS)


def _between_actions(one: Sketch, other: Sketch) -> float:
    matcher = SequenceMatcher(None, one.actions, other.actions, autojunk=False)
    return round(1 - matcher.ratio(), _DIGITS)
