"""Steps, costs and goals, as tables over numbered worlds, states and actions."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from xar_ros.aliases import Bools, Floats, Index, Ints
from xar_ros.worlds.steps import step_graph

UNAVAILABLE = -1
"""In a table: the action cannot be taken in this state."""
UNTRIED = -2
"""In a table: nobody has tried the action in this state, so its outcome is unknown."""
TIE = 1e-9
"""Costs closer than this share of their size are equal."""


class Tables(ABC):
    """The steps of some numbered worlds.

    Each method takes world numbers and state numbers that broadcast against each other.
    """

    is_random = False
    """Whether a step may have other outcomes than the one that `successors` gives."""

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

    def reached(self, worlds: Index, states: Ints, actions: Ints) -> Ints:
        """Return where each step of a route leads: an array (..., steps).

        Args:
            worlds: world numbers, which broadcast against the steps.
            states: the route's states (steps,). A random step leads to the next, if it can.
            actions: the action taken in each (steps,).
        """
        return np.asarray(self.successors(worlds, states)[..., np.arange(len(states)), actions])

    def may_lead(self, worlds: Index, states: Index, actions: Index, reached: Index) -> Bools:
        """Say whether each step can have the outcome `reached`."""
        successors, chosen = np.broadcast_arrays(
            self.successors(worlds, states), np.expand_dims(actions, -1)
        )
        return np.asarray(np.take_along_axis(successors, chosen, -1)[..., 0] == reached)

    def draw(self, world: int, state: int, action: int, rng: np.random.Generator) -> int:
        """Return where one step leads this time, which may be by chance; negative for nowhere."""
        return int(self.successors(world, state)[action])

    def links(self, worlds: Ints, states: Ints) -> csr_array:
        """Return the moves of some worlds that change the state, as a `step_graph`."""
        table = self.successors(worlds[:, None], states)
        return step_graph(np.where(table == states[:, None], UNAVAILABLE, table))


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
