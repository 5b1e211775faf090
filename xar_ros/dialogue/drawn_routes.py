"""Reading a drawn route: the way that the line means, and the likeliest reason for drawing it."""

import math
from collections.abc import Sequence

import numpy as np

from xar_ros.aliases import Point, Value
from xar_ros.errors import XarError
from xar_ros.estimation import Drawn
from xar_ros.estimation.belief import Belief
from xar_ros.estimation.history import Plan

SEARCH_SECONDS = 1.0
"""The processor time for proving that a set of changes is the smallest."""
_CHANCES = (1e-9, 0.45)
"""Every change weighs something, however likely, and none is ruled out."""
_FORGOTTEN = 0.05
"""How much lower the odds of a mistake are about something that the person has been told."""


def drawn_answer(line: Sequence[Point], belief: Belief, plan: Plan | None) -> Drawn:
    """Match a line to a way in the robot's world, from the start of the plan that it answers.

    Each change weighs the log odds against the person being wrong about it, as `belief` has them
    before this line. So the lightest set of changes is the likeliest.
    """
    setting, known = belief.setting, belief.history.knowing(plan)
    model, robot = setting.atlas.model, setting.robot_world
    start = model.state_number(plan.start) if plan else setting.start
    if plan is None or not model.world(robot).has(start):
        start, route = setting.start, belief.route
    else:
        route = plan.route
    if model.world(robot).is_goal(start):
        raise XarError("the robot is at its goal, so there is no route to draw")

    def weigh(feature: str, value: Value) -> float:
        believed = belief.chance([(feature, value, robot[feature])])
        chance = float(np.clip(_CHANCES[1] if believed is None else believed, *_CHANCES))
        return -math.log(chance / (1 - chance) * (_FORGOTTEN if feature in known else 1.0))

    drawn = setting.atlas.path_planner.way_along(robot, start, line)
    return Drawn(
        line=tuple(line),
        start=start,
        drawn=drawn,
        remedy=drawn.changes(weigh, SEARCH_SECONDS),
        avoided=None if drawn.is_along(route) else route,
    )
