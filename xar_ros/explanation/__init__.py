"""From the robot's world and an estimate of the person's to words."""

from xar_ros.explanation.explain import STYLES, explain
from xar_ros.explanation.situation import Explanation, Situation

__all__ = ["STYLES", "Explanation", "Situation", "explain"]
