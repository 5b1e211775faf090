"""PPO's settings. They grow with the family, and were chosen on seeds from 100."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

_MANY_STATES = 1000
"""Beyond this, routes are long, and news of the goal must travel further in each round."""


@dataclass(frozen=True)
class Recipe:
    """A round runs `episodes` at once for `horizon` steps, then learns from each step once."""

    rounds: int
    episodes: int
    discount: float
    horizon: int = 8
    carried: float = 0.0
    """The share of episodes that go on into the next round. They gather where the policy stalls."""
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
        """Return the settings for a family.

        Args:
            places: how many pairs of a world and a state an episode can begin in.
            states: how many states there are.
        """
        recipe = cls(
            rounds=int(np.clip(1.25 * math.sqrt(places), 200, 1200)),
            episodes=int(np.clip(places // 4, 128, 1024)),
            discount=max(0.95, 1 - 0.6 / math.sqrt(states)),  # routes grow like the square root
        )
        if states > _MANY_STATES:
            return replace(
                recipe, horizon=16, carried=0.8, entropy=(0.4, 0.04), gae_lambda=0.8, reward=0.05
            )
        return recipe

    @property
    def steps(self) -> int:
        """The number of steps in all rounds."""
        return self.rounds * self.episodes * self.horizon
