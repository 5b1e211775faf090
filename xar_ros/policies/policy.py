"""What every policy offers."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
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

    def moves(self, worlds: Index, states: Index) -> tuple[Ints, Ints]:
        """Return the action a plan takes in each state, and where it leads: below 0 for nowhere."""
        successors = self.family.successors(worlds, states)
        useful = (successors >= 0) & (successors != np.asarray(states)[..., None])
        chances = self.probabilities(worlds, states) * useful
        order = np.array(self.family.preference)
        actions = order[chances[..., order].argmax(axis=-1)]
        reached = np.take_along_axis(successors, actions[..., None], axis=-1)[..., 0]
        return actions, np.where(chances.any(axis=-1), reached, -1)

    def route(self, world: int, start: int) -> Route:
        """Follow the likeliest actions until the goal, a dead end or a state already visited."""
        actions, reached = self.moves(world, self.family.all_states)
        visited: dict[int, None] = {}
        while reached[start] >= 0 and start not in visited:
            visited[start] = None
            start = int(reached[start])
        states = np.array(list(visited), np.intp)
        return Route(states, actions[states])
