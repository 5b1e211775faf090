"""A trained PPO network as a policy, in NumPy."""

from __future__ import annotations

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Arrays, Floats, Ints, Progress
from xar_ros.errors import XarError
from xar_ros.policies.networks import NetworkPolicy, dense, require_rl
from xar_ros.policies.ppo.encoding import Encoding
from xar_ros.worlds import Family
from xar_ros.worlds.experience import Experience

VERSION = 1
"""The version of stored weights: of their layers, and of the `Encoding` that they read."""
PAIR_LIMIT = 40_000_000
"""The most worlds times states that PPO trains on."""

_LAYERS = ("0", "2", "4")


class Ppo(NetworkPolicy):
    """One network for all worlds, trained by proximal policy optimisation (Schulman et al.)."""

    name = "ppo"

    def __init__(self, family: Family, weights: Arrays) -> None:
        super().__init__(family)
        self._encode = Encoding(family)
        # In double precision, a stored probability does not depend on the batch that computed it.
        self._weights = {name: array.astype(float) for name, array in weights.items()}

    @classmethod
    @override
    def learn(cls, experience: Experience, seed: int, progress: Progress) -> Arrays:
        """Train, or go on from this family and seed's checkpoint, and return the actor's layers."""
        family = experience.family
        if family.is_random:
            raise XarError(
                f"the steps of {family.name} are random, and ppo trains only on sure ones; train "
                "on the environment itself, and give the model to Atlas.from_env"
            )
        if len(family.worlds) * len(family.states) > PAIR_LIMIT:
            raise XarError(
                f"{family.name} has {len(family.worlds):,} worlds of {len(family.states):,} "
                f"states, and ppo is limited to {PAIR_LIMIT:,} pairs of them; use the planner"
            )
        require_rl(cls.name)
        from xar_ros.policies.ppo.training import train  # loads torch

        return {"version": np.array(VERSION), **train(experience, seed, progress)}

    @classmethod
    @override
    def restore(cls, family: Family, weights: Arrays) -> Ppo:
        if weights["version"] != VERSION:
            raise XarError(
                f"its ppo weights have version {weights['version']}, and this release reads "
                f"version {VERSION}; upgrade xar_ros"
            )
        return cls(family, weights)

    @override
    def logits(self, worlds: Ints, states: Ints) -> Floats:
        return dense(self._weights, _LAYERS, self._encode(worlds, states))
