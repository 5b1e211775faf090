"""Phrases for worlds of which only labels and feature names are known."""

from collections.abc import Collection

from xar_ros.aliases import Row
from xar_ros.worlds.family import UNAVAILABLE, Family
from xar_ros.worlds.wording import Contrast, Wording


class RecordedWording(Wording):
    """Speaks of the `world` label as a place, and of costs as steps only if each is 1."""

    def __init__(self, family: Family, *, unit_costs: bool) -> None:
        super().__init__(family)
        self._unit_costs = unit_costs

    def cost(self, cost: float) -> str:
        return super().cost(cost) if self._unit_costs else f"{cost:g} in cost"

    def contrast(
        self, group: str, features: Collection[str], believed: Row, actual: Row
    ) -> Contrast:
        if group != "world":
            return super().contrast(group, features, believed, actual)
        return Contrast(
            f"think we are in world {believed[group]}", f"We are in world {actual[group]}"
        )

    def mishap(self, believed: int, actual: int, state: int, action: int) -> str:
        family = self.family
        reached = int(family.successors(actual, state)[action])
        if reached in (UNAVAILABLE, state):
            return super().mishap(believed, actual, state, action)
        step = f"'{family.actions[action]}' in {self.row(family.states[state])}"
        return f"go astray: {step} leads to {self.row(family.states[reached])}"
