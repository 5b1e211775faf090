"""The path planner of a listed family: shortest paths in each world's table."""

from dataclasses import replace

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Bools, Ints, Row
from xar_ros.policies.optimal import OptimalPolicy
from xar_ros.policies.path_planner import PathPlanner, Regrets, Way
from xar_ros.worlds.tables import TIE


class TablePlanner(PathPlanner):
    """Reads its answers off the optimal policy's costs to go."""

    exact_regrets = True

    def __init__(self, optimal: OptimalPolicy) -> None:
        super().__init__(optimal.family)
        self._optimal, self._family = optimal, optimal.family

    @override
    def plan(self, world: Row, start: int) -> Way:
        number = self._family.worlds.find(world)
        if np.isinf(self._optimal.costs_to_go(number, start)):
            return Way()
        return self.measure(world, start, self._optimal.route(number, start))

    @override
    def reopen(self, world: Row, start: int) -> Way:
        family = self._family
        costs = self._optimal.costs_to_go(family.all_worlds, start)
        nearest = np.lexsort((costs, family.differing(world).sum(axis=1), np.isinf(costs)))[0]
        other = family.worlds[int(nearest)]
        names = [name for group in family.groups.values() for name in group]
        changes = {name: other[name] for name in names if other[name] != world[name]}
        way = self.plan(other, start)
        return replace(way, changes=changes) if way.exists else way

    @override
    def step_regrets(self, worlds: Ints, states: Ints) -> Regrets:
        family, numbers = self._family, self._family.worlds.numbers_of(worlds)[:, None]
        reached, costs = family.successors(numbers, states), family.costs(numbers, states)
        best = self._optimal.costs_to_go(numbers, states)[..., None]
        after = self._optimal.costs_to_go(numbers[..., None], reached) + costs
        undecided = np.isinf(best) | (best == 0)
        futile = (reached < 0) | (reached == states[:, None])
        extra = np.where(futile, np.inf, after) - np.where(undecided, np.nan, best)
        return Regrets(np.where(extra <= TIE * best, 0.0, extra), best, float(costs.mean()))

    @override
    def stranded(self, worlds: Ints, start: int) -> Bools:
        numbers = self._family.worlds.numbers_of(worlds)
        stuck = np.isinf(self._optimal.costs_to_go(numbers, start))
        return np.asarray(stuck & self._family.is_start(numbers, start))
