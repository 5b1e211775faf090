"""Phrases for worlds of which only labels and feature names are known."""

from xar_ros.aliases import Row
from xar_ros.worlds.model import WorldModel
from xar_ros.worlds.wording import Refusal, Wording


class RecordedWording(Wording):
    """Speaks of costs as steps only if each is 1. A step that no row records was never tried."""

    def __init__(self, model: WorldModel, *, unit_costs: bool) -> None:
        super().__init__(model)
        self._unit_costs = unit_costs

    def cost(self, cost: float) -> str:
        return super().cost(cost) if self._unit_costs else f"{cost:g} in cost"

    def thing(self, feature: str) -> str:
        if feature != "world":
            return super().thing(feature)
        return "the goal" if self.model.worlds_are_goals else "the situation"

    def refusal(self, world: Row, state: int, action: int) -> Refusal:
        if self.model.world(world).successors(state)[action] < 0:
            return self.never_tried(action)
        return super().refusal(world, state, action)

    def mishap(self, believed: Row, actual: Row, state: int, action: int) -> str:
        reached = int(self.model.world(actual).successors(state)[action])
        if reached < 0:
            return "take a step that I have never tried"
        if reached == state:
            return super().mishap(believed, actual, state, action)
        return f"go astray at '{self.model.actions[action]}' {self.where(state)}"
