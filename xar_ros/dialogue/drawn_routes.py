"""The likeliest reason for drawing a route: what the person would have to believe."""

import math
from collections.abc import Collection

import numpy as np

from xar_ros.aliases import Value
from xar_ros.estimation.belief import Belief
from xar_ros.policies.change_search import Found
from xar_ros.policies.path_planner import Change, DrawnWay

SEARCH_SECONDS = 1.0
"""The processor time for proving that a set of changes is the smallest."""
_CHANCES = (1e-9, 0.45)
"""Every change weighs something, however likely, and none is ruled out."""
_FORGOTTEN = 0.05
"""How much lower the odds of a mistake are about something that the person has been told."""


def likeliest_changes(drawn: DrawnWay, belief: Belief, known: Collection[str]) -> Found[Change]:
    """Return the likeliest changes to the robot's world that make a drawn way the best.

    Each change weighs the log odds against the person being wrong about it, so the lightest set
    of changes is the likeliest.

    Args:
        drawn: The way that the person's line means.
        belief: The estimate from before that line.
        known: The features that the person has been told of.
    """
    robot = belief.setting.robot_world

    def weigh(feature: str, value: Value) -> float:
        believed = belief.chance([(feature, value, robot[feature])])
        chance = float(np.clip(_CHANCES[1] if believed is None else believed, *_CHANCES))
        return -math.log(chance / (1 - chance) * (_FORGOTTEN if feature in known else 1.0))

    return drawn.changes(weigh, SEARCH_SECONDS)
