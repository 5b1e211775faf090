"""A researcher's own policy, kept as a table of its answers."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Integral
from typing import Any, cast

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Arrays, Bools, Floats, Index, Ints, Progress
from xar_ros.checks import known_name, quoted
from xar_ros.errors import XarError
from xar_ros.policies.sampled.chains import likeliest_runs
from xar_ros.policies.sampled.policy import SampledPolicy
from xar_ros.worlds import Family
from xar_ros.worlds.experience import Experience


class OwnPolicy(SampledPolicy):
    """A researcher's policy, as the table of what it said in each state that was explored.

    The robot takes its likeliest action. The table is all that an atlas keeps of it.

    Args:
        family: the sampled worlds.
        chances: each action's probability: (worlds, states, actions).
    """

    name = "own"

    def __init__(self, family: Family, chances: Floats) -> None:
        super().__init__(family)
        self._chances = chances

    @classmethod
    @override
    def learn(cls, experience: Experience, seed: int, progress: Progress) -> Arrays:
        raise XarError("a policy of your own is given to Atlas.from_env, as a function or a model")

    @classmethod
    @override
    def restore(cls, family: Family, weights: Arrays) -> OwnPolicy:
        return cls(family, cast(Floats, weights["chances"]))

    @staticmethod
    def weights(family: Family, answers: Mapping[tuple[int, int], Floats]) -> Arrays:
        """Return the weights for `restore`, given each action's chance in some (world, state)."""
        chances = np.zeros(family.table_shape, np.float32)
        for where, answer in answers.items():
            chances[where] = answer
        return {"chances": chances}

    @override
    def probabilities(self, worlds: Index, states: Index) -> Floats:
        return np.asarray(self._chances[worlds, states], float)

    @override
    def choices(self, world: int) -> Ints:
        """Return each state's likeliest action, and of several one that leads towards a goal."""
        actions, _ = self._likeliest_runs(world)
        chances = self._chances[world] * (
            self.family.successors(world, self.family.all_states) >= 0
        )
        return np.where((actions < 0) & chances.any(axis=1), chances.argmax(axis=1), actions)

    @override
    def _next_steps(self, worlds: Ints, states: Ints) -> tuple[Ints, Ints]:
        distinct, position = np.unique(worlds, return_inverse=True)
        runs = np.array([self._likeliest_runs(world) for world in distinct])
        return runs[position, 0, states], runs[position, 1, states]

    def _likeliest_runs(self, world: int) -> tuple[Ints, Ints]:
        chances = self._chances[world]
        likeliest: Bools = (chances > 0) & (chances == chances.max(axis=1, keepdims=True))
        return likeliest_runs(self.family.problem(np.array([world])), likeliest)


def answer_as_chances(answer: Any, actions: Mapping[str, Any]) -> Floats:
    """Read what a researcher's policy returned.

    Args:
        answer: an action as `step` takes it or by name, or probabilities as a list or by name.
        actions: each action's name, with what `step` takes for it.

    Returns:
        Each action's probability.
    """
    names = list(actions)
    if isinstance(answer, str):
        answer = {answer: 1.0}
    if isinstance(answer, Mapping):
        named = {known_name(name, names, "action"): chance for name, chance in answer.items()}
        answer = [named.get(name, 0.0) for name in names]
    given = np.squeeze(np.asarray(answer))
    taken = np.array([np.array_equal(given, np.squeeze(step)) for step in actions.values()])
    if taken.any():
        return np.asarray(taken / taken.sum())
    one_each = given.shape == (len(names),) and given.dtype.kind in "biuf"
    if one_each and (given >= 0).all() and abs(given.sum() - 1) < 0.01:
        return np.asarray(given / given.sum())
    count = "" if isinstance(answer, Integral) else f", or {len(names)} probabilities that sum to 1"
    raise XarError(
        f"the policy returned {quoted(answer)}; expected one of {quoted(dict(actions))}{count}"
    )
