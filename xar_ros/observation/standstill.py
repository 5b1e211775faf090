"""Why a robot that has a goal is getting nowhere."""

from contextlib import suppress

import numpy as np

from xar_ros.errors import XarError
from xar_ros.observation.behaviour import Behaviour
from xar_ros.observation.causes import Cause, blocking
from xar_ros.observation.floor_model import ObservedBuilding
from xar_ros.observation.scene import Scene
from xar_ros.policies.floor import FloorPlanner
from xar_ros.worlds.building.occupancy import OCCUPIED
from xar_ros.worlds.building.polylines import resampled
from xar_ros.worlds.wording import joined

_IN_FRONT = 2.0
"""Metres of the route in which an obstacle can hold the controller up."""


def hindrance(scene: Scene, behaviour: Behaviour) -> tuple[str, list[Cause]]:
    """Return a clause on what holds the robot up, and its causes; the clause is empty if none."""
    if behaviour.no_path:
        causes = fewest_to_clear(scene)
        trouble = f"I can find no way to {scene.destination}"
    else:
        causes = _in_front(scene)
        trouble = "I cannot follow my route" if behaviour.cannot_follow else ""
    clauses = joined(list(dict.fromkeys(cause.clause(scene) for cause in causes)))
    if not trouble:
        return clauses, causes
    return f"{trouble}: {clauses}" if causes else f"{trouble}, and I do not know why", causes


def fewest_to_clear(scene: Scene) -> list[Cause]:
    """Return the fewest things that part the robot from its goal; none if nothing seems to."""
    if scene.goal is None:
        return []
    goal = float(scene.goal[0]), float(scene.goal[1])
    at_goal = blocking(scene, scene.goal[None])
    if at_goal and at_goal.kind == "keepout":
        return [Cause("goal", at_goal.points)]
    if scene.map.at(goal) == OCCUPIED or not scene.map.contains(goal):
        return [Cause("unmapped", scene.goal[None])]
    with suppress(XarError):
        building = ObservedBuilding(scene)
        if narrow := building.site.narrow(goal):
            return [Cause("narrow", np.array([narrow[0].point]))]
        planner = FloorPlanner(building.with_goal(goal))
        way = planner.reopen(building.default_world, building.robot_cell)
        return [building.causes[name] for name in way.changes]
    on_route = at_goal if scene.route is None else blocking(scene, scene.route)
    return [on_route] if on_route else []


def _in_front(scene: Scene) -> list[Cause]:
    if scene.route is None:
        return []
    spacing = scene.map.resolution
    cause = blocking(scene, resampled(scene.route, spacing)[: int(_IN_FRONT / spacing)])
    return [cause] if cause else []
