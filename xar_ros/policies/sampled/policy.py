"""What the policies of sampled worlds share."""

from __future__ import annotations

from abc import abstractmethod

import numpy as np

from xar_ros.aliases import Ints
from xar_ros.policies.policy import Policy
from xar_ros.worlds.recorded.sampled import Sampled


class SampledPolicy(Policy):
    """A policy whose route is the likeliest of its runs that reach a goal."""

    family: Sampled

    @abstractmethod
    def choices(self, world: int) -> Ints:
        """Return the action that the robot takes in each state of a world; -1 for none."""

    @abstractmethod
    def _runs(self, worlds: Ints, states: Ints) -> tuple[Ints, Ints]:
        """Return the first action of the likeliest run to a goal and its next state, or -1."""

    def _decide(self, worlds: Ints, states: Ints) -> tuple[Ints, Ints]:
        actions, onward = self._runs(worlds, states)
        return np.where(actions < 0, 1, actions + 2), (onward - states) * (actions >= 0)
