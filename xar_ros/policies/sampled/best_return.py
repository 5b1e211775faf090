"""The policy with the highest expected return in sampled worlds."""

from __future__ import annotations

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Floats, Index, Ints
from xar_ros.policies.optimal import OptimalPolicy
from xar_ros.policies.prospect import SURE
from xar_ros.policies.sampled.chains import action_values, best_values, likeliest_runs
from xar_ros.policies.sampled.policy import SampledPolicy
from xar_ros.worlds import Family
from xar_ros.worlds.tables import TIE


class BestReturn(SampledPolicy, OptimalPolicy):
    """Takes the actions with the highest expected return, as far as the samples tell.

    It `endorses` any action that the samples cannot tell from the best, so that nobody is taken to
    be mistaken on account of noise.
    """

    def __init__(self, family: Family) -> None:
        super().__init__(family)
        shape = family.table_shape[:2]
        self._values = np.zeros(shape)
        self._regrets = np.zeros(family.table_shape, np.float32)
        self._highest = np.zeros(family.table_shape, bool)
        """The actions with the very highest return, whatever the sampling error."""
        self._actions, self._onward = np.zeros((2, *shape), np.int32)
        """Each state's action, and the next state of its likeliest run to a goal or else -1."""

    def values(self, worlds: Index, states: Index) -> Floats:
        """Return each state's highest expected return."""
        self.solve(worlds)
        return np.asarray(self._values[worlds, states])

    def regrets(self, worlds: Index, states: Index) -> Floats:
        """Return how much expected return each action (the last axis) loses beyond sampling error.

        It is infinite for an action that is untried or fatal, and NaN where no goal is reached.
        """
        self.solve(worlds)
        return np.asarray(self._regrets[worlds, states], float)

    @override
    def probabilities(self, worlds: Index, states: Index) -> Floats:
        """Share the probability among the actions with the very highest return."""
        self.solve(worlds)
        best = self._highest[worlds, states]
        return np.asarray(best / np.maximum(best.sum(axis=-1, keepdims=True), 1))

    @override
    def choices(self, world: int) -> Ints:
        self.solve(world)
        return np.asarray(self._actions[world])

    @override
    def _next_steps(self, worlds: Ints, states: Ints) -> tuple[Ints, Ints]:
        self.solve(worlds)
        actions = self._actions[worlds, states]
        onward = self._onward[worlds, states]
        return np.where(onward < 0, -1, actions), onward

    @override
    def _search(self, batch: Ints) -> Floats:
        family, shape = self.family, (len(batch), len(self.family.states))
        problem = family.problem(batch)
        values = best_values(problem)
        returns = action_values(problem, values)
        best = returns.argmax(axis=1)
        loss = values[:, None] - returns
        highest = loss <= TIE * np.abs(values)[:, None]
        actions, onward = likeliest_runs(problem, highest)
        arrives = actions >= 0
        errors = problem.squared_errors(problem.returns(values), problem.variance)
        margin = SURE * np.sqrt(errors + errors[np.arange(len(best)), best, None])
        regrets = np.where(highest, 0.0, (loss - margin).clip(0))
        fatal = problem.expected((arrives | problem.goal)[problem.target].astype(float)) == 0
        regrets = np.where(arrives[:, None], np.where(fatal, np.inf, regrets), np.nan)

        self._values[batch] = values.reshape(shape)
        self._regrets[batch] = regrets.reshape(*shape, -1)
        self._highest[batch] = (highest & arrives[:, None]).reshape(*shape, -1)
        self._best[batch] = np.packbits(regrets == 0, axis=-1).reshape(*shape, -1)
        idle = np.where(problem.tried.any(axis=1), best, -1)
        self._actions[batch] = np.where(arrives, actions, idle).reshape(shape)
        self._onward[batch] = np.where(arrives, onward % shape[1], -1).reshape(shape)
        self._unsolved[batch] = False
        return np.where(arrives | problem.goal, family.as_cost(values), np.inf).reshape(shape)
