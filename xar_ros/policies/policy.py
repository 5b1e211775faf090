"""What every policy offers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from xar_ros.aliases import Arrays, Bools, Floats, Index, Ints, Progress, Step
from xar_ros.errors import XarError
from xar_ros.worlds import Family
from xar_ros.worlds.experience import Experience


@dataclass(frozen=True, eq=False)
class Route:
    """Numbered steps: `actions[i]` is taken in `states[i]`."""

    states: Ints
    actions: Ints

    @classmethod
    def of(cls, family: Family, steps: list[Step]) -> Route:
        """Check and number a user's steps."""
        states = [family.state_number(state) for state, _ in steps]
        actions = [family.action_number(action) for _, action in steps]
        return cls(np.array(states, np.intp), np.array(actions, np.intp))

    def __len__(self) -> int:
        return len(self.states)

    def __getitem__(self, part: slice) -> Route:
        return Route(self.states[part], self.actions[part])

    def steps(self, family: Family) -> list[Step]:
        """Return the steps as users see them."""
        pairs = zip(self.states.tolist(), self.actions.tolist(), strict=True)
        return [(family.states[state], family.actions[action]) for state, action in pairs]

    def pick(self, table: Floats | Ints | Bools) -> Floats:
        """From an array that ends in steps by actions, take each step's own action."""
        return np.asarray(table[..., np.arange(len(self)), self.actions])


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

    def carried_to(self, family: Family) -> Policy:
        """Return the policy for other candidates or another goal of a `derived` family."""
        raise XarError(
            f"the {self.name} policy knows only the goal and the worlds that it was trained on; "
            "use the planner to change them"
        )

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

    def rollouts(self, worlds: Ints, starts: Index) -> tuple[Ints, Ints]:
        """Follow many routes at once; return their states and actions, as steps by routes.

        A route that has ended stays in its last state, with the action -1. A loop is cut off soon
        after it closes, by Brent's test.
        """
        count, moves = len(self.family.states), self._moves
        first = worlds * count
        here = mark = np.broadcast_to(starts, worlds.shape)
        looped = np.zeros(len(worlds), bool)
        states, actions = [], []
        while True:
            move = moves[first + here]
            if not move[:, 0].all():
                move = moves[first + here] = self._decide(worlds, here)
            states.append(here)
            actions.append(move[:, 0])
            here = move[:, 1]
            looped |= here == mark
            if looped.all() or move[:, 0].max() == 1:
                return np.array(states, np.intp), np.array(actions, np.intp) - 2
            if len(states).bit_count() == 1:
                mark = here

    @cached_property
    def _moves(self) -> Ints:
        """What `_decide` gave for each world and state, or 0 until it is asked."""
        return np.zeros((len(self.family.worlds) * len(self.family.states), 2), np.int32)

    def _decide(self, worlds: Ints, states: Ints) -> Ints:
        """Return 2 + the likeliest action that moves on, and its outcome; or 1 and the state."""
        successors = self.family.successors(worlds, states)
        useful = (successors >= 0) & (successors != states[:, None])
        chances = self.probabilities(worlds, states) * useful
        order = np.array(self.family.preference)
        actions = order[chances[:, order].argmax(axis=1)]
        move = np.stack([actions + 2, successors[np.arange(len(states)), actions]], axis=1)
        ended = ~chances.any(axis=1)
        move[ended, 0], move[ended, 1] = 1, states[ended]
        return move
