"""The exact policy: shortest paths in each world's table."""

from __future__ import annotations

import numpy as np
from scipy.sparse.csgraph import dijkstra

from xar_ros.aliases import Arrays, Bools, Floats, Index, Ints, Progress
from xar_ros.policies.effects import Effects
from xar_ros.policies.policy import Policy
from xar_ros.worlds import Family
from xar_ros.worlds.barriers import Barriers
from xar_ros.worlds.experience import Experience
from xar_ros.worlds.steps import step_graph

TIE = 1e-9
"""Costs closer than this share of their size are equal."""


class OptimalPolicy(Policy):
    """Takes only optimal actions, and equally good ones share the probability.

    A world is solved when it is first asked about, and only one bit per action is kept.
    """

    name = "planner"

    def __init__(self, family: Family) -> None:
        super().__init__(family)
        shape = (len(family.worlds), len(family.states), -(-len(family.actions) // 8))
        self._best = np.zeros(shape, np.uint8)
        self._unsolved = np.ones(len(family.worlds), bool)
        self._passed: tuple[int, Bools] | None = None

    @classmethod
    def learn(cls, experience: Experience, seed: int, progress: Progress) -> Arrays:
        """Return no weights: the tables are all that the planner needs."""
        return {}

    @classmethod
    def restore(cls, family: Family, weights: Arrays) -> OptimalPolicy:
        """Return the planner of a family."""
        return cls(family)

    def carried_to(self, family: Family) -> OptimalPolicy:
        """Return the planner of a related family, keeping the worlds already solved."""
        planner = OptimalPolicy(family)
        if family.goal == self.family.goal:
            for new, row in enumerate(family.worlds.rows):
                old = self.family.worlds.numbers.get(row)
                if old is not None and not self._unsolved[old]:
                    planner._best[new], planner._unsolved[new] = self._best[old], False
        return planner

    def endorses(self, worlds: Index, states: Index) -> Bools:
        """Say which actions are optimal."""
        self.solve(worlds)
        bits = np.unpackbits(self._best[worlds, states], axis=-1, count=len(self.family.actions))
        return bits.view(bool)

    def opposes(self, worlds: Index, states: Ints, actions: Ints) -> Bools:
        if self._best.shape[-1] > 1:
            return super().opposes(worlds, states, actions)
        self.solve(worlds)
        best = self._best.ravel()[worlds * len(self.family.states) + states]
        return np.asarray((best != 0) & (best & (128 >> actions).astype(np.uint8) == 0))

    def probabilities(self, worlds: Index, states: Index) -> Floats:
        """Share the probability among the optimal actions."""
        best = self.endorses(worlds, states)
        return np.asarray(best / np.maximum(best.sum(axis=-1, keepdims=True), 1))

    def solve(self, worlds: Index) -> None:
        """Find the optimal actions of these worlds, unless they are known."""
        if not self._unsolved[worlds].any():
            return
        wanted = np.unique(worlds)
        if isinstance(self.family, Barriers) and len(wanted) > len(self.family.groups):
            self._piece_together(wanted[self._unsolved[wanted]])
        for batch in self.family.batches(wanted[self._unsolved[wanted]]):
            self._search(batch)

    def costs_to_go(self, world: int) -> tuple[Floats, Floats]:
        """Return the least cost to a goal from each state, and with each first action there."""
        remaining, after = self._costs_to_go(np.array([world]))
        return remaining[0], after[0]

    def cost_via(self, world: int, start: int, region: Ints) -> float:
        """Return the cost of the best route from `start` to a goal through one of these states."""
        family = self.family
        table = family.successors(world, family.all_states)[None]
        there = dijkstra(step_graph(table, family.costs(world, family.all_states)), indices=start)
        return float((there + self.costs_to_go(world)[0])[region].min(initial=np.inf))

    def passed(self, start: int) -> Bools:
        """Mark the states on any optimal route from `start`: an array of worlds by states."""
        if self._passed is None or self._passed[0] != start:
            count = len(self.family.states)
            passed = np.zeros(len(self.family.worlds) * count, bool)
            worlds = self.family.all_worlds
            frontier = (worlds * count + start)[self.endorses(worlds, start).any(axis=-1)]
            while len(frontier):
                passed[frontier] = True
                worlds, states = np.divmod(frontier, count)
                reached = self.family.successors(worlds, states) + (worlds * count)[:, None]
                reached = reached[self.endorses(worlds, states)]
                frontier = np.sort(reached[~passed[reached]])
                frontier = frontier[np.diff(frontier, prepend=-1) > 0]  # faster than np.unique
            self._passed = start, passed.reshape(-1, count)
        return self._passed[1]

    def _search(self, batch: Ints) -> Floats:
        """Solve some worlds, and return their costs to go."""
        remaining, after = self._costs_to_go(batch)
        limit = np.where(np.isfinite(remaining), remaining * (1 + TIE), -1.0)
        self._best[batch] = np.packbits(after <= limit[..., None], axis=-1)
        self._unsolved[batch] = False
        return remaining

    def _piece_together(self, worlds: Ints) -> None:
        """Solve those worlds that follow from their single mistakes, if that saves searches."""
        effects = Effects(self.family)
        combined, searched = effects.combined(worlds), np.append(0, effects.singles)
        if len(combined) <= len(searched):
            return
        remaining = np.concatenate([self._search(batch) for batch in self.family.batches(searched)])
        for world, patches in effects.patches(combined, remaining, TIE):
            self._best[world], self._unsolved[world] = self._best[0], False
            for single, states in patches:
                self._best[world, states] = self._best[single, states]

    def _costs_to_go(self, batch: Ints) -> tuple[Floats, Floats]:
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
