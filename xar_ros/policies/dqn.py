"""Nguyen, Hieida and Nagai's policy for the block task: a Q-network. Using it needs no torch."""

from __future__ import annotations

import numpy as np

from xar_ros.aliases import Arrays, Floats, Index, Ints, Progress
from xar_ros.errors import XarError
from xar_ros.policies.networks import NetworkPolicy, dense, require_rl
from xar_ros.worlds import Family
from xar_ros.worlds.blocks import Blocks, rules, views
from xar_ros.worlds.experience import Experience

LAYERS = ("q_net.0", "q_net.2", "q_net.4")
"""The names of the dense network's layers."""
UNIT = 10.0
"""The networks count rewards in tens, which keeps their outputs near 1."""
TEMPERATURE = 1.0
"""In reward units. A wasted move costs about 3 or more, and so is at least 20 times less likely."""


def features(goals: Index, boards: Index) -> Floats:
    """Return the dense network's input: the board's and the goal shape's cells, as 1 and -1."""
    cells = views.cells(goals, boards)
    return cells.reshape(*cells.shape[:-3], -1).astype(np.float32) * 2 - 1


class Dqn(NetworkPolicy):
    """The softmax of the dense network's values for the 16 board actions."""

    name = "dqn"

    def __init__(self, family: Family, weights: Arrays) -> None:
        super().__init__(family)
        self.weights = weights

    @classmethod
    def learn(cls, experience: Experience, seed: int, progress: Progress) -> Arrays:
        """Run the paper's training phase with the dense network."""
        if not isinstance(experience.family, Blocks):
            raise XarError(
                f"dqn learns from the block task's rewards, so it cannot learn "
                f"{experience.family.name}; use the policy planner or ppo"
            )
        require_rl(cls.name)
        from xar_ros.policies.dqn_training import train

        return train("dense", seed, progress=progress, experience=experience).weights

    @classmethod
    def restore(cls, family: Family, weights: Arrays) -> Dqn:
        """Return the policy of stored weights."""
        return cls(family, weights)

    def logits(self, worlds: Ints, states: Ints) -> Floats:
        values = UNIT * dense(self.weights, LAYERS, features(worlds, states))
        return values[..., : rules.FIRST_CHANGE] / TEMPERATURE
