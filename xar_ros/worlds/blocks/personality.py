"""What the paper calls an agent's personality."""

from dataclasses import dataclass

from xar_ros.checks import number
from xar_ros.worlds.blocks import rules


@dataclass(frozen=True)
class Personality:
    """How much an agent values its own reward, and what a change of goal costs it.

    Attributes:
        alpha: the weight of its own reward, from 0 to 1; the paper's alpha 1. The other agent's
            reward has the weight `1 - alpha`.
        penalty: the reward that it loses by a change of goal, from 0 to 1000.
    """

    alpha: float = 0.5
    penalty: float = rules.CHANGE_PENALTY

    def __post_init__(self) -> None:
        number(self.alpha, "alpha", high=1)
        number(self.penalty, "the penalty for a change of goal", high=1000)
