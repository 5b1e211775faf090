"""Nguyen, Hieida and Nagai's policy for the block task: a Q-network. Using it needs no torch."""

from __future__ import annotations

from typing_extensions import override

from xar_ros.aliases import Arrays, Floats, Ints, Progress
from xar_ros.errors import XarError
from xar_ros.policies.dqn.network import LAYERS, REWARD_SCALE, features
from xar_ros.policies.networks import NetworkPolicy, dense, require_rl
from xar_ros.worlds import Family
from xar_ros.worlds.blocks import Blocks, rules
from xar_ros.worlds.experience import Experience

TEMPERATURE = 1.0
"""In reward units. A wasted move costs about 3 or more, and so is at least 20 times less likely."""


class Dqn(NetworkPolicy):
    """The softmax of the dense network's values for the 16 board actions.

    Args:
        family: the block task, `Blocks()`.
        weights: the dense network's layers, as `xar blocks train` saves them.
    """

    name = "dqn"

    def __init__(self, family: Family, weights: Arrays) -> None:
        super().__init__(family)
        self.weights = weights

    @classmethod
    @override
    def learn(cls, experience: Experience, seed: int, progress: Progress) -> Arrays:
        """Run the paper's training phase with the dense network."""
        if not isinstance(experience.family, Blocks):
            raise XarError(
                f"dqn learns from the block task's rewards, so it cannot learn "
                f"{experience.family.name}; use the policy planner or ppo"
            )
        require_rl(cls.name)
        from xar_ros.policies.dqn.training import train  # loads torch

        return train("dense", seed, progress=progress, experience=experience).weights

    @classmethod
    @override
    def restore(cls, family: Family, weights: Arrays) -> Dqn:
        return cls(family, weights)

    @override
    def logits(self, worlds: Ints, states: Ints) -> Floats:
        values = REWARD_SCALE * dense(self.weights, LAYERS, features(worlds, states))
        return values[..., : rules.FIRST_CHANGE] / TEMPERATURE
