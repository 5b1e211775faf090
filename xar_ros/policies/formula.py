"""The exact policy of a large family that can work out its own costs to go."""

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Bools, Floats, Index, Ints
from xar_ros.policies.optimal import OptimalPolicy
from xar_ros.policies.policy import Policy
from xar_ros.worlds.tables import TIE


class FormulaPolicy(OptimalPolicy):
    """Asks the family's `cost_formula` about just the states in question, and keeps no table."""

    @override
    def solve(self, worlds: Index) -> None:
        """Do nothing: the formula needs no search."""

    @override
    def costs_to_go(self, worlds: Index, states: Index) -> Floats:
        assert self.family.cost_formula is not None
        return self.family.cost_formula(worlds, states)

    @override
    def endorses(self, worlds: Index, states: Index) -> Bools:
        reached, best = self.family.successors(worlds, states), self.costs_to_go(worlds, states)
        after = self.costs_to_go(np.expand_dims(worlds, -1), reached)
        limit = np.where(np.isfinite(best), best * (1 + TIE), -1.0)[..., None]
        return np.asarray((reached >= 0) & (after + self.family.costs(worlds, states) <= limit))

    @override
    def wishes(self, worlds: Index, states: Ints, actions: Ints) -> Ints:
        return Policy.wishes(self, worlds, states, actions)
