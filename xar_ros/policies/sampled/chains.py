"""What follows in a decision problem once each node has its action: a Markov chain."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from scipy.sparse import csc_array, csr_array, identity
from scipy.sparse.csgraph import dijkstra
from scipy.sparse.linalg import SuperLU, splu

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.worlds.recorded.outcomes import DecisionProblem
from xar_ros.worlds.tables import TIE

_SHORTNESS = 1e-3
"""What a step weighs beside the logarithm of its chance: of two sure runs, the shorter wins."""
_MOST_IMPROVEMENTS = 1_000
_SWEEPS = 10
"""Sweeps of value iteration between two exact evaluations, which cost far more."""


def likeliest_runs(problem: DecisionProblem, allowed: Bools) -> tuple[Ints, Ints]:
    """Find the likeliest run from each node to a goal that takes only `allowed` (nodes, actions).

    Returns:
        For each node, the run's first action and the node that it leads to; -1 if there is no run.
    """
    usable = np.flatnonzero(allowed[problem.source, problem.action])
    weight = _SHORTNESS - np.log(problem.chance[usable])
    target, source = problem.target[usable], problem.source[usable]
    order = np.lexsort((weight, source, target))
    order = order[np.diff(target[order] * problem.nodes + source[order], prepend=-1) != 0]
    actions, onward = np.full(problem.nodes, -1), np.full(problem.nodes, -1)
    if problem.goal.any():
        ends = target[order].astype(np.int32), source[order].astype(np.int32)
        backwards = csr_array((weight[order], ends), shape=(problem.nodes,) * 2)
        goals = np.flatnonzero(problem.goal)
        _, after, _ = dijkstra(backwards, indices=goals, min_only=True, return_predecessors=True)
        taken = usable[order[after[source[order]] == target[order]]]
        actions[problem.source[taken]] = problem.action[taken]
        onward[problem.source[taken]] = problem.target[taken]
    return actions, onward


def action_values(problem: DecisionProblem, values: Floats) -> Floats:
    """Return the expected returns (nodes, actions), given each node's; -inf where untried."""
    return np.where(problem.tried, problem.expected(problem.returns(values)), -np.inf)


def best_values(problem: DecisionProblem) -> Floats:
    """Return each node's highest expected return, by policy iteration."""
    free = problem.tried.any(axis=1)
    choices, _ = likeliest_runs(problem, problem.tried)
    choices = np.where(free & (choices < 0), problem.tried.argmax(axis=1), choices)
    for _ in range(_MOST_IMPROVEMENTS):
        ahead = values = Chain(problem, choices).values
        for sweep in range(_SWEEPS):
            returns = action_values(problem, ahead)
            ahead = np.where(free, returns.max(axis=1), values)
            if sweep == 0 and (ahead - values <= TIE / 10 * np.abs(values)).all():
                return values
        choices = np.where(free, returns.argmax(axis=1), -1)
    return values


class Chain:
    """The Markov chain of a robot that takes one fixed action at each node.

    Args:
        problem: the decision problem.
        choices: the action at each node, or -1 for none.
    """

    def __init__(self, problem: DecisionProblem, choices: Ints) -> None:
        self.problem, self.choices = problem, choices
        self.chance = problem.chance * (problem.action == choices[problem.source])
        """Each outcome's chance, once the robot is at its source: 0 for the other actions."""

    @cached_property
    def values(self) -> Floats:
        """Each node's expected discounted return."""
        final = np.where(self.choices < 0, self.problem.final_value, 0.0)
        return np.asarray(self._discounted.solve(self._mean(self.problem.reward) + final))

    @cached_property
    def may_arrive(self) -> Bools:
        """The nodes, other than goals, from which some run reaches a goal."""
        allowed = self.choices[:, None] == np.arange(self.problem.actions)
        return np.asarray(likeliest_runs(self.problem, allowed)[0] >= 0)

    @cached_property
    def arrival(self) -> Floats:
        """Each node's chance of ever reaching a goal."""
        return np.asarray(self._undiscounted.solve(self.problem.goal.astype(float)).clip(0, 1))

    def summed_if_arriving(self, amounts: Floats) -> Floats:
        """Return each node's expected sum of the outcomes' amounts; failed runs count as 0."""
        arriving = self._mean(amounts * self.arrival[self.problem.target])
        return np.asarray(self._undiscounted.solve(arriving * self.may_arrive))

    def visits(self, first: Floats, *, discounted: bool) -> Floats:
        """Return how often each outcome's step is taken after the first, while a goal is in reach.

        Args:
            first: for each outcome, the chance that it is the run's first.
            discounted: count a later step for less, and count hopeless ones too.
        """
        problem = self.problem
        begun = np.bincount(problem.target, first * problem.discount**discounted, problem.nodes)
        at_nodes = (self._discounted if discounted else self._undiscounted).solve(begun, "T")
        return np.asarray(at_nodes[problem.source] * (self.chance > 0))

    def _mean(self, amounts: Floats) -> Floats:
        """Return the expected amount of each node's step, given an amount for each outcome."""
        sums = np.bincount(self.problem.source, self.chance * amounts, self.problem.nodes)
        return sums.astype(float)

    @cached_property
    def _discounted(self) -> SuperLU:
        return self._factorised(self.chance * self.problem.discount)

    @cached_property
    def _undiscounted(self) -> SuperLU:
        return self._factorised(self.chance * self.may_arrive[self.problem.source])

    def _factorised(self, weights: Floats) -> SuperLU:
        """Factorise I - P. Diagonal pivots keep even tiny values exact to their last digits."""
        problem, kept = self.problem, weights > 0
        ends = problem.source[kept].astype(np.int32), problem.target[kept].astype(np.int32)
        steps = csc_array((weights[kept], ends), shape=(problem.nodes,) * 2)
        matrix = csc_array(identity(problem.nodes, format="csc") - steps)
        return splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
