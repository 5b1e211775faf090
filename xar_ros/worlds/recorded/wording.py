"""Phrases for worlds of which only labels and feature names are known."""

from collections.abc import Collection
from itertools import compress

from typing_extensions import override

from xar_ros.aliases import Bools, Row, Value
from xar_ros.worlds.family import Family
from xar_ros.worlds.wording import Refusal, Wording


class RecordedWording(Wording):
    """Phrases for recorded worlds, in which a step that no row records was never tried.

    Args:
        model: the worlds.
        unit_costs: whether each step costs 1, so that costs can be called steps.
    """

    model: Family

    def __init__(self, model: Family, *, unit_costs: bool) -> None:
        super().__init__(model)
        self._unit_costs = unit_costs

    @override
    def cost(self, cost: float) -> str:
        if self._unit_costs:
            return super().cost(cost)
        return f"{cost:g} cost unit{'' if cost == 1 else 's'}"

    @override
    def thing(self, feature: str) -> str:
        if feature != "world":
            return super().thing(feature)
        return "the goal" if self.model.worlds_are_goals else "the situation"

    @override
    def refusal(self, world: Row, state: int, action: int) -> Refusal:
        """Say why a step fails, blaming the fewest features whose change would let it work."""
        family, plain = self.model, super().refusal(world, state, action)
        if family.world(world).successors(state)[action] < 0:
            return self.never_tried(action)
        reached = family.successors(family.all_worlds, state)[:, action]
        unlike = family.differing(world)[(reached >= 0) & (reached != state)]
        if not len(unlike) or "world" in family.groups:
            return plain
        blockers = tuple(compress(family.groups, unlike[unlike.sum(axis=1).argmin()]))
        cause = self.statements({name: world[name] for name in blockers})
        return Refusal(f"{plain.sentence}, because {cause}", blockers)

    @override
    def mishap(self, believed: Row, actual: Row, state: int, action: int) -> str:
        reached = int(self.model.world(actual).successors(state)[action])
        if reached < 0:
            return "take a step that I have never tried"
        if reached == state:
            return super().mishap(believed, actual, state, action)
        return f"go astray at '{self.model.actions[action]}' {self.where(state)}"


class SampledWording(RecordedWording):
    """Phrases for sampled worlds, in which an episode may fail and costs are means.

    Args:
        model: the worlds.
        failure: what happens in a dead end, to follow "I would".
        failed: where an episode is known to end without the goal: worlds by states.
        truths: the features whose values stand for true and false.
        unit_costs: whether each step costs 1.
    """

    def __init__(
        self,
        model: Family,
        failure: str,
        failed: Bools,
        truths: Collection[str],
        *,
        unit_costs: bool,
    ) -> None:
        super().__init__(model, unit_costs=unit_costs)
        self.tells_mishaps = not model.is_random  # by chance, any route may go wrong
        self._failure, self._failed, self._truths = failure, failed, truths

    @override
    def condition(self, feature: str, value: Value) -> str:
        return str(bool(value)).lower() if feature in self._truths else str(value)

    @override
    def cost(self, cost: float) -> str:
        """Give an amount of cost its unit. A mean over random runs is rounded."""
        rough = round(cost) if self._unit_costs else float(f"{cost:.3g}")
        inexact = self.model.is_random and rough != cost
        return f"about {super().cost(rough)}" if inexact else super().cost(cost)

    @override
    def failure(self) -> str:
        return self._failure or super().failure()

    @override
    def refusal(self, world: Row, state: int, action: int) -> Refusal:
        if self._failed[self.model.worlds.find(world), state]:
            return Refusal(f"I would {self.failure()} just by getting there")
        return super().refusal(world, state, action)

    @override
    def mishap(self, believed: Row, actual: Row, state: int, action: int) -> str:
        reached = int(self.model.world(actual).successors(state)[action])
        last = state if reached < 0 else reached
        if self._failed[self.model.worlds.find(actual), last]:
            return f"make me {self.failure()} {self.where(last)}"
        return super().mishap(believed, actual, state, action)
