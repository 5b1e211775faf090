"""What the policies of sampled worlds share."""

from __future__ import annotations

from abc import abstractmethod

from xar_ros.aliases import Ints
from xar_ros.policies.policy import Policy
from xar_ros.worlds.recorded.sampled import Sampled


class SampledPolicy(Policy):
    """A policy whose route is the likeliest of its runs that reach a goal."""

    family: Sampled

    @abstractmethod
    def choices(self, world: int) -> Ints:
        """Return the action that the robot takes in each state of a world; -1 for none."""
