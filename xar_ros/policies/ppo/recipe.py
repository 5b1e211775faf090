"""PPO's settings. They were chosen on DoorKey with seeds from 100, and grow with the family."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Recipe:
    """A round runs `episodes` at once for `horizon` steps, then learns from each step once."""

    rounds: int
    episodes: int
    discount: float
    horizon: int = 8
    width: int = 128
    learning_rate: float = 3e-3
    """Falls to 0 over the second half of the rounds."""
    entropy: tuple[float, float] = (0.3, 0.03)
    """The bonus in the first and the last round. A low start leaves the network with detours."""
    gae_lambda: float = 0.5
    value_weight: float = 2.0
    reward: float = 0.1
    """What a step of average cost loses."""

    @classmethod
    def sized(cls, places: int, states: int) -> Recipe:
        """Return the settings for so many places to act in, over all worlds, and states."""
        return cls(
            rounds=int(np.clip(1.25 * math.sqrt(places), 100, 2400)),
            episodes=int(np.clip(places // 16, 128, 1024)),
            discount=max(0.95, 1 - 0.6 / math.sqrt(states)),  # routes grow like the square root
        )

    @property
    def steps(self) -> int:
        """The number of steps in all rounds."""
        return self.rounds * self.episodes * self.horizon
