"""What every policy offers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property
from typing import ClassVar

import numpy as np

from xar_ros.aliases import Arrays, Bools, Floats, Index, Ints, Progress
from xar_ros.policies.route import Route
from xar_ros.worlds import Family, World
from xar_ros.worlds.experience import Experience

_DECIDED_AT_ONCE = 1 << 17
"""In a family of up to so many worlds times states, all moves are decided on first use."""
_OFFSET = 2
"""Added to a stored action, which may be -1, so that 0 can stand for "not decided yet"."""
_BURST = 32
"""How many steps `rollouts` takes between two looks at whether all routes have ended."""


class Policy(ABC):
    """P(action | world, state) for all worlds of a family.

    Its methods take world and state numbers that broadcast against each other.
    """

    name: ClassVar[str]
    """The name by which users choose it, and under which atlases store it."""

    def __init__(self, family: Family) -> None:
        self.family = family

    @classmethod
    @abstractmethod
    def learn(cls, experience: Experience, seed: int, progress: Progress) -> Arrays:
        """Train on `experience.family`, record the steps taken, and return the weights."""

    @classmethod
    @abstractmethod
    def restore(cls, family: Family, weights: Arrays) -> Policy:
        """Return the policy that has the weights which `learn` returned."""

    @abstractmethod
    def probabilities(self, worlds: Index, states: Index) -> Floats:
        """Return each action's probability (the last axis).

        All are 0 where the policy has no opinion: in a goal, or a state that the world lacks.
        """

    def endorses(self, worlds: Index, states: Index) -> Bools:
        """Say which actions (the last axis) are at least half as likely as the likeliest."""
        chances = self.probabilities(worlds, states)
        return np.asarray((chances > 0) & (chances >= chances.max(axis=-1, keepdims=True) / 2))

    def opposes(self, worlds: Index, states: Ints, actions: Ints) -> Bools:
        """Say where the policy has best actions, and the given one is not among them."""
        return self.wishes(worlds, states, actions) >= 0

    def wishes(self, worlds: Index, states: Ints, actions: Ints) -> Ints:
        """Return the first of the best actions where the policy `opposes`, and elsewhere -1."""
        best = self.endorses(worlds, states)
        chosen = np.broadcast_to(actions, best.shape[:-1])[..., None]
        opposed = best.any(axis=-1) > np.take_along_axis(best, chosen, axis=-1)[..., 0]
        return np.where(opposed, best.argmax(axis=-1), -1)

    def route(self, world: int, start: int) -> Route:
        """Return the likeliest steps from a state, up to a goal, a dead end or a repeated state."""
        states, actions = (column[:, 0] for column in self.rollouts(np.array([world]), start))
        distinct = len(np.unique(states[actions >= 0]))
        return Route(states[:distinct], actions[:distinct])

    def arrives(self, world: int, start: int) -> bool:
        """Say whether `route` ends at a goal."""
        end = self.route(world, start).visited(World(self.family, world), start)[-1]
        return bool(self.family.is_goal(world, int(end)))

    def rollouts(self, worlds: Ints, starts: Index) -> tuple[Ints, Ints]:
        """Follow the likeliest actions in many worlds at once.

        Args:
            worlds: each route's world (routes,).
            starts: each route's first state, or one for all.

        Returns:
            The states and the actions, both (steps, routes). A route that has ended stays in its
            last state, with the action -1. A loop is cut off soon after it closes.
        """
        count, (actions, strides) = len(self.family.states), self._moves
        undecided = len(actions) > _DECIDED_AT_ONCE
        nodes = [worlds * count + starts]
        while True:
            for _ in range(_BURST):
                here = nodes[-1]
                if undecided and not actions[here].all():
                    actions[here], strides[here] = self._moves_at(here)
                nodes.append(here + strides[here])
            walked = np.array(nodes[:-1])
            if (walked == nodes[-1]).any(axis=0).all():
                taken = actions[walked].astype(np.intp) - _OFFSET
                length = min(len(walked), np.count_nonzero(taken.max(axis=1) >= 0) + 1)
                return walked[:length] % count, taken[:length]

    @cached_property
    def _moves(self) -> tuple[Ints, Ints]:
        """What `_moves_at` gives for every node. In a large family, it is 0 until it is needed."""
        count = len(self.family.worlds) * len(self.family.states)
        if count > _DECIDED_AT_ONCE:
            return np.zeros(count, np.int16), np.zeros(count, np.int32)
        return self._moves_at(np.arange(count))

    def _moves_at(self, nodes: Ints) -> tuple[Ints, Ints]:
        """Return the action at each node, plus `_OFFSET`, and what it adds to the node's number.

        A node's number is `world * len(states) + state`.
        """
        worlds, states = np.divmod(nodes, len(self.family.states))
        actions, reached = self._next_steps(worlds, states)
        return actions + _OFFSET, np.where(actions < 0, 0, reached - states)

    def _next_steps(self, worlds: Ints, states: Ints) -> tuple[Ints, Ints]:
        """Return the likeliest action that leaves each state, or -1, and where it leads."""
        reached = self.family.successors(worlds, states)
        leaves = (reached >= 0) & (reached != states[:, None])
        chances = self.probabilities(worlds, states) * leaves
        order = np.array(self.family.preference)
        actions = order[chances[:, order].argmax(axis=1)]
        return np.where(chances.any(axis=1), actions, -1), reached[np.arange(len(states)), actions]
