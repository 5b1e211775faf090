"""Policies for sampled worlds: the one with the highest expected return, and a researcher's own."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping
from numbers import Integral
from typing import Any, cast

import numpy as np

from xar_ros.aliases import Arrays, Bools, Floats, Index, Ints, Progress
from xar_ros.checks import known_name, quoted
from xar_ros.errors import XarError
from xar_ros.policies.chains import action_values, best_values, likeliest_runs
from xar_ros.policies.optimal import OptimalPolicy
from xar_ros.policies.path_planner import TIE
from xar_ros.policies.policy import Policy
from xar_ros.policies.prospect import SURE
from xar_ros.worlds import Family
from xar_ros.worlds.experience import Experience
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


class BestReturn(SampledPolicy, OptimalPolicy):
    """Takes the actions with the highest expected return, as far as the samples tell.

    It `endorses` any action that the samples cannot tell from the best, so that nobody is taken to
    be mistaken on account of noise.
    """

    def __init__(self, family: Family) -> None:
        super().__init__(family)
        shape = len(family.worlds), len(family.states)
        self._values = np.zeros(shape)
        self._regrets = np.zeros((*shape, len(family.actions)), np.float32)
        self._highest = np.zeros(self._regrets.shape, bool)
        self._actions, self._onward = np.zeros((2, *shape), np.int32)

    def values(self, worlds: Index, states: Index) -> Floats:
        """Return each state's highest expected return."""
        self.solve(worlds)
        return np.asarray(self._values[worlds, states])

    def regrets(self, worlds: Index, states: Index) -> Floats:
        """Return how much expected return each action (the last axis) loses beyond doubt.

        It is infinite for an action that is untried or fatal, and NaN where no goal is reached.
        """
        self.solve(worlds)
        return np.asarray(self._regrets[worlds, states], float)

    def probabilities(self, worlds: Index, states: Index) -> Floats:
        """Share the probability among the actions with the very highest return."""
        self.solve(worlds)
        best = self._highest[worlds, states]
        return np.asarray(best / np.maximum(best.sum(axis=-1, keepdims=True), 1))

    def choices(self, world: int) -> Ints:
        self.solve(world)
        return np.asarray(self._actions[world])

    def _runs(self, worlds: Ints, states: Ints) -> tuple[Ints, Ints]:
        self.solve(worlds)
        actions = self._actions[worlds, states]
        onward = self._onward[worlds, states]
        return np.where(onward < 0, -1, actions), onward

    def _search(self, batch: Ints) -> Floats:
        family, shape = self.family, (len(batch), len(self.family.states))
        problem = family.problem(batch)
        values = best_values(problem)
        returns = action_values(problem, values)
        best = returns.argmax(axis=1)
        loss = values[:, None] - returns
        highest = loss <= TIE * np.abs(values)[:, None]
        actions, onward = likeliest_runs(problem, highest)
        hopeful = actions >= 0
        errors = problem.squared_errors(problem.returns(values), problem.variance)
        doubt = SURE * np.sqrt(errors + errors[np.arange(len(best)), best, None])
        regrets = np.where(highest, 0.0, (loss - doubt).clip(0))
        fatal = problem.expected((hopeful | problem.goal)[problem.target].astype(float)) == 0
        regrets = np.where(hopeful[:, None], np.where(fatal, np.inf, regrets), np.nan)

        self._values[batch] = values.reshape(shape)
        self._regrets[batch] = regrets.reshape(*shape, -1)
        self._highest[batch] = (highest & hopeful[:, None]).reshape(*shape, -1)
        self._best[batch] = np.packbits(regrets == 0, axis=-1).reshape(*shape, -1)
        idle = np.where(problem.tried.any(axis=1), best, -1)
        self._actions[batch] = np.where(hopeful, actions, idle).reshape(shape)
        self._onward[batch] = np.where(hopeful, onward % shape[1], -1).reshape(shape)
        self._unsolved[batch] = False
        return np.where(hopeful | problem.goal, family.as_cost(values), np.inf).reshape(shape)


class OwnPolicy(SampledPolicy):
    """A researcher's policy, as the table of what it said in each state that was explored.

    The robot takes its likeliest action. The table is all that an atlas keeps of it.
    """

    name = "own"

    def __init__(self, family: Family, chances: Floats) -> None:
        super().__init__(family)
        self._chances = chances

    @classmethod
    def learn(cls, experience: Experience, seed: int, progress: Progress) -> Arrays:
        raise XarError("a policy of your own is given to Atlas.from_env, as a function or a model")

    @classmethod
    def restore(cls, family: Family, weights: Arrays) -> OwnPolicy:
        return cls(family, cast(Floats, weights["chances"]))

    @staticmethod
    def weights(family: Family, answers: Mapping[tuple[int, int], Floats]) -> Arrays:
        """Return the weights for `restore`, given each action's chance in some (world, state)."""
        chances = np.zeros((len(family.worlds), len(family.states), len(family.actions)), "f4")
        for where, answer in answers.items():
            chances[where] = answer
        return {"chances": chances}

    def probabilities(self, worlds: Index, states: Index) -> Floats:
        return np.asarray(self._chances[worlds, states], float)

    def choices(self, world: int) -> Ints:
        """Of equally likely actions, take one that gets on towards a goal."""
        actions, _ = self._likeliest_runs(world)
        chances = self._chances[world] * (
            self.family.successors(world, self.family.all_states) >= 0
        )
        return np.where((actions < 0) & chances.any(axis=1), chances.argmax(axis=1), actions)

    def _runs(self, worlds: Ints, states: Ints) -> tuple[Ints, Ints]:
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
