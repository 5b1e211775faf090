"""What came of each step that was tried, and those outcomes as a decision problem."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xar_ros.aliases import Bools, Floats, Ints


class Outcomes(NamedTuple):
    """One entry for each state that an action in a state of a world has led to."""

    world: Ints
    state: Ints
    action: Ints
    reached: Ints
    times: Ints
    """How often the action led there."""
    reward: Floats
    """The mean reward of those times."""
    variance: Floats
    """The variance of that reward."""
    cost: Floats
    """The mean cost of those times; 1 where steps have no costs."""

    def only(self, rows: Ints | Bools | slice) -> Outcomes:
        """Return the entries that an index array, a mask or a slice selects."""
        return Outcomes._make(column[rows] for column in self)


@dataclass(frozen=True, eq=False)
class DecisionProblem:
    """Some worlds as one Markov decision process.

    A node is a state of a world. The nodes of the first world come first, in the states' order.

    Attributes:
        source, action, target: for each outcome, the node it leaves, by what, and the node reached.
        chance: its share of the tries of that action at that node.
        tries: how many those are.
        reward, variance, cost: as in `Outcomes`.
        discount: the factor on all that follows the outcome.
        goal: for each node, whether it is a goal.
        ended: for each node, whether an episode is known to end there.
        final_value: for each node, the return that counts if no action is taken there.
        actions: how many actions there are.
    """

    source: Ints
    action: Ints
    target: Ints
    chance: Floats
    tries: Ints
    reward: Floats
    variance: Floats
    cost: Floats
    discount: Floats
    goal: Bools
    ended: Bools
    final_value: Floats
    actions: int

    @property
    def nodes(self) -> int:
        """How many nodes there are."""
        return len(self.goal)

    @cached_property
    def tried(self) -> Bools:
        """Which actions have been tried: (nodes, actions)."""
        return self.expected(np.ones(len(self.source))) > 0

    def expected(self, amounts: Floats) -> Floats:
        """Return each step's expected amount (nodes, actions), given an amount for each outcome."""
        sums = np.bincount(self._steps, self.chance * amounts, self.nodes * self.actions)
        return np.asarray(sums, float).reshape(self.nodes, self.actions)

    def returns(self, values: Floats) -> Floats:
        """Return each outcome's reward plus the discounted value of the node that it reaches."""
        return np.asarray(self.reward + self.discount * values[self.target])

    def squared_errors(self, amounts: Floats, variance: Floats) -> Floats:
        """Return the squared standard error of `expected(amounts)`: (nodes, actions).

        Args:
            amounts: the mean amount of each outcome.
            variance: how much the amount varies within each outcome.
        """
        spread = (amounts - self.expected(amounts)[self.source, self.action]) ** 2
        return self.expected((spread + variance) / self.tries)

    @cached_property
    def _steps(self) -> Ints:
        return self.source * self.actions + self.action
