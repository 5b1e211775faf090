"""The exact policy: shortest paths in each world's table."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np
from scipy.sparse.csgraph import dijkstra
from typing_extensions import override

from xar_ros.aliases import Arrays, Bools, Floats, Index, Ints, Progress
from xar_ros.caching import cached_method
from xar_ros.policies.policy import Policy
from xar_ros.worlds import Family
from xar_ros.worlds.experience import Experience
from xar_ros.worlds.steps import step_graph
from xar_ros.worlds.tables import TIE

_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[None], axis=0).astype(bool)
_WISHES = np.where(_BITS.any(axis=0) & ~_BITS, _BITS.argmax(axis=0), -1).astype(np.int8)
"""What `wishes` gives for each action and each byte of optimal actions (8, 256)."""


class OptimalPolicy(Policy):
    """Takes only optimal actions, and equally good ones share the probability.

    A world is solved when it is first asked about, and only one bit per action is kept. Its costs
    to go are kept only if they are asked for.
    """

    name = "planner"

    def __init__(self, family: Family) -> None:
        super().__init__(family)
        worlds, states, actions = family.table_shape
        self._best = np.zeros((worlds, states, math.ceil(actions / 8)), np.uint8)
        """A bit for each optimal action, as `np.packbits` orders them."""
        self._unsolved = np.ones(worlds, bool)
        self._without_costs = self._unsolved.copy()

    @classmethod
    @override
    def learn(cls, experience: Experience, seed: int, progress: Progress) -> Arrays:
        """Return no weights: the tables are all that the planner needs."""
        return {}

    @classmethod
    @override
    def restore(cls, family: Family, weights: Arrays) -> OptimalPolicy:
        return cls(family)

    @override
    def endorses(self, worlds: Index, states: Index) -> Bools:
        """Say which actions (the last axis) are optimal."""
        self.solve(worlds)
        bits = np.unpackbits(self._best[worlds, states], axis=-1, count=len(self.family.actions))
        return bits.view(bool)

    @override
    def wishes(self, worlds: Index, states: Ints, actions: Ints) -> Ints:
        if self._best.shape[-1] > 1:
            return super().wishes(worlds, states, actions)
        self.solve(worlds)  # up to 8 actions fit in one byte, which is looked up without unpacking
        best = self._best.ravel().take(worlds * len(self.family.states) + states)
        return np.asarray(_WISHES.take(best + 256 * actions))

    @override
    def probabilities(self, worlds: Index, states: Index) -> Floats:
        best = self.endorses(worlds, states)
        return np.asarray(best / np.maximum(best.sum(axis=-1, keepdims=True), 1))

    def solve(self, worlds: Index) -> None:
        """Find the optimal actions of these worlds, unless they are known."""
        if not self._unsolved[worlds].any():
            return
        wanted = np.unique(worlds)
        for batch in self.family.batches(wanted[self._unsolved[wanted]]):
            self._search(batch)

    def costs_to_go(self, worlds: Index, states: Index) -> Floats:
        """Return the least cost from each state to a goal; infinite where there is no route."""
        if self._without_costs[worlds].any():
            wanted = np.unique(worlds)
            for batch in self.family.batches(wanted[self._without_costs[wanted]]):
                self._kept_costs[batch], self._without_costs[batch] = self._search(batch), False
        return np.asarray(
            self._kept_costs.take(np.asarray(worlds) * len(self.family.states) + states)
        )

    @cached_method(1)
    def passed(self, start: int) -> Bools:
        """Mark the states on any optimal route from the state `start`: (worlds, states)."""
        count, worlds = len(self.family.states), self.family.all_worlds
        passed = np.zeros(len(worlds) * count, bool)
        frontier = (worlds * count + start)[self.endorses(worlds, start).any(axis=-1)]
        while len(frontier):
            passed[frontier] = True
            worlds, states = np.divmod(frontier, count)
            reached = self.family.successors(worlds, states) + (worlds * count)[:, None]
            reached = reached[self.endorses(worlds, states)]
            frontier = np.sort(reached[~passed[reached]])
            frontier = frontier[np.diff(frontier, prepend=-1) > 0]  # faster than np.unique
        return passed.reshape(-1, count)

    @cached_property
    def _kept_costs(self) -> Floats:
        return np.empty(self._best.shape[:2])

    def _search(self, batch: Ints) -> Floats:
        """Solve some worlds, and return their costs to go."""
        remaining, after = self._shortest_paths(batch)
        limit = np.where(np.isfinite(remaining), remaining * (1 + TIE), -1.0)
        self._best[batch] = np.packbits(after <= limit[..., None], axis=-1)
        self._unsolved[batch] = False
        return remaining

    def _shortest_paths(self, batch: Ints) -> tuple[Floats, Floats]:
        """Return the costs to go (worlds, states), and by way of each action (..., actions)."""
        family, worlds = self.family, batch[:, None]
        table = family.successors(worlds, family.all_states)
        costs = family.costs(worlds, family.all_states)
        goals = family.is_goal(worlds, family.all_states) & family.has(worlds, family.all_states)
        remaining = np.full(table.shape[:2], np.inf)
        if goals.any():
            backwards = step_graph(table, costs).T.tocsr()
            remaining = dijkstra(backwards, indices=np.flatnonzero(goals), min_only=True)
            remaining = remaining.reshape(table.shape[:2])
        ahead = remaining[np.arange(len(batch))[:, None, None], table]
        return remaining, np.where(table >= 0, ahead + costs, np.inf)
