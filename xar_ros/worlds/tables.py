"""Steps, costs and goals, as tables over numbered worlds, states and actions."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from xar_ros.aliases import Bools, Floats, Index, Ints

UNAVAILABLE = -1
"""In a table: the action cannot be taken in this state."""
UNTRIED = -2
"""In a table: nobody has tried the action in this state, so its outcome is unknown."""


class Tables(ABC):
    """The steps of some numbered worlds.

    Each method takes world numbers and state numbers that broadcast against each other.
    """

    @abstractmethod
    def successors(self, worlds: Index, states: Index) -> Ints:
        """Return where each action leads (the last axis): a state, UNAVAILABLE or UNTRIED.

        No action is available in a goal, nor in a state that the world lacks.
        """

    @abstractmethod
    def costs(self, worlds: Index, states: Index) -> Floats:
        """Return each action's cost, above 0, in a shape that broadcasts against `successors`."""

    @abstractmethod
    def has(self, worlds: Index, states: Index) -> Bools:
        """Say whether each state occurs in its world."""

    @abstractmethod
    def is_goal(self, worlds: Index, states: Index) -> Bools:
        """Say whether each state is a goal of its world."""


@dataclass(frozen=True, eq=False)
class World:
    """The steps of one world. The methods take a state's number, or an array of them."""

    tables: Tables
    number: int

    def successors(self, states: Index) -> Ints:
        """Return where each action leads, as `Tables.successors` does."""
        return self.tables.successors(self.number, states)

    def costs(self, states: Index) -> Floats:
        """Return each action's cost, in the shape of `successors`."""
        costs = self.tables.costs(self.number, states)
        return np.broadcast_to(costs, (*np.shape(states), costs.shape[-1]))

    def has(self, states: Index) -> Bools:
        """Say whether the world has each state."""
        return self.tables.has(self.number, states)

    def is_goal(self, states: Index) -> Bools:
        """Say whether each state is a goal."""
        return self.tables.is_goal(self.number, states)
