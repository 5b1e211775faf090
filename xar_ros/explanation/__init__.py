"""What the robot says: a fact from its own world, and then a guess at the person's."""

from xar_ros.explanation.explain import STYLES, explain, restyled
from xar_ros.explanation.explanation import Explanation

__all__ = ["STYLES", "Explanation", "explain", "restyled"]
