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
_BURST = 32
"""How many steps `rollouts` takes between two looks at whether all routes have ended."""


class Policy(ABC):
    """P(action | world, state) for all worlds of a family."""

    name: ClassVar[str]

    def __init__(self, family: Family) -> None:
        self.family = family

    @classmethod
    @abstractmethod
    def learn(cls, experience: Experience, seed: int, progress: Progress) -> Arrays:
        """Train on `experience.family`, record the steps taken, and return the weights."""

    @classmethod
    @abstractmethod
    def restore(cls, family: Family, weights: Arrays) -> Policy:
        """Return the policy that `learn` found."""

    @abstractmethod
    def probabilities(self, worlds: Index, states: Index) -> Floats:
        """Return each action's probability (the last axis).

        All are 0 where the policy has no opinion: in a goal, or a state that the world lacks.
        """

    def endorses(self, worlds: Index, states: Index) -> Bools:
        """Say which actions count as best: those at least half as likely as the likeliest."""
        chances = self.probabilities(worlds, states)
        return np.asarray((chances > 0) & (chances >= chances.max(axis=-1, keepdims=True) / 2))

    def opposes(self, worlds: Index, states: Ints, actions: Ints) -> Bools:
        """Say where the policy has best actions, and the given one is not among them."""
        best = self.endorses(worlds, states)
        chosen = np.broadcast_to(actions, best.shape[:-1])[..., None]
        return np.asarray(best.any(axis=-1) > np.take_along_axis(best, chosen, axis=-1)[..., 0])

    def route(self, world: int, start: int) -> Route:
        """Follow the likeliest actions until the goal, a dead end or a state already visited."""
        states, actions = (column[:, 0] for column in self.rollouts(np.array([world]), start))
        distinct = len(np.unique(states[actions >= 0]))
        return Route(states[:distinct], actions[:distinct])

    def arrives(self, world: int, start: int) -> bool:
        """Say whether `route` ends at a goal."""
        end = self.route(world, start).visited(World(self.family, world), start)[-1]
        return bool(self.family.is_goal(world, int(end)))

    def rollouts(self, worlds: Ints, starts: Index) -> tuple[Ints, Ints]:
        """Follow many routes at once; return their states and actions, as steps by routes.

        A route that has ended stays in its last state, with the action -1. A loop is cut off soon
        after it closes.
        """
        count, (actions, strides) = len(self.family.states), self._moves
        undecided = len(actions) > _DECIDED_AT_ONCE
        nodes = [worlds * count + starts]
        while True:
            for _ in range(_BURST):
                here = nodes[-1]
                if undecided and not actions[here].all():
                    actions[here], strides[here] = self._decide(*np.divmod(here, count))
                nodes.append(here + strides[here])
            walked = np.array(nodes[:-1])
            if (walked == nodes[-1]).any(axis=0).all():
                taken = actions[walked].astype(np.intp) - 2
                length = min(len(walked), np.count_nonzero(taken.max(axis=1) >= 0) + 1)
                return walked[:length] % count, taken[:length]

    @cached_property
    def _moves(self) -> tuple[Ints, Ints]:
        """What `_decide` gave for each world and state. In a large family it is 0 until asked."""
        states = len(self.family.states)
        count = len(self.family.worlds) * states
        if count > _DECIDED_AT_ONCE:
            return np.zeros(count, np.int16), np.zeros(count, np.int32)
        return self._decide(*np.divmod(np.arange(count), states))

    def _decide(self, worlds: Ints, states: Ints) -> tuple[Ints, Ints]:
        """Return 2 + the likeliest action that moves on, and what it adds to the state's number.

        Where no action moves on, they are 1 and 0.
        """
        strides = self.family.successors(worlds, states) - states[:, None]
        chances = self.probabilities(worlds, states) * (
            (strides >= -states[:, None]) & (strides != 0)
        )
        order = np.array(self.family.preference)
        actions, moves = order[chances[:, order].argmax(axis=1)], chances.any(axis=1)
        return np.where(moves, actions + 2, 1), strides[np.arange(len(states)), actions] * moves
