"""The clauses that facts share: how things are, how they might be, and how two ways compare."""

import math
from collections.abc import Iterable

from xar_ros.aliases import Row
from xar_ros.explanation.explanation import Explanation
from xar_ros.policies import Way
from xar_ros.policies.path_planner import TIE
from xar_ros.worlds import WorldModel
from xar_ros.worlds.wording import joined

_ABOUT_AS_LONG = 0.5
"""Metres. On a map, nobody notices less."""


def gap(cost: float, other: float) -> float:
    """Return by how much one cost exceeds another; 0 for a tie, also of two infinite ones."""
    return 0.0 if math.isclose(cost, other, rel_tol=TIE) else float(cost - other)


def verdict(sentence: str, longer: float, extra: float) -> Explanation:
    """Return a comparison with the kind that it comes to, given the `longer` that it spoke of."""
    if longer < 0:
        return Explanation(f"You are right. {sentence}", "better", extra=extra)
    return Explanation(sentence, "worse" if longer else "just_as_good", extra=extra)


class Phrases:
    """Words things as they are in the robot's world, and other ways beside its plan."""

    def __init__(self, model: WorldModel, world: Row, plan: Way) -> None:
        self._wording, self._world, self._plan = model.wording, world, plan
        self._in_metres = model.from_map

    def values(self, features: Iterable[str]) -> dict[str, int | float | str]:
        """Return the true values of some features."""
        return {name: self._world[name] for name in features}

    def statement(self, *features: str) -> str:
        """Say how some features really are, as in "the north door is closed"."""
        return self._wording.statements(self.values(features))

    def supposition(self, changes: Row, *, just_named: bool = False) -> str:
        """Word some changes to follow "if". What was `just_named` becomes "it" or "they"."""
        thing, condition = self._wording.thing, self._wording.condition
        conditions = {condition(name, value) for name, value in changes.items()}
        if just_named and len(conditions) == 1:
            return f"{'it' if len(changes) == 1 else 'they'} were {conditions.pop()}"
        return joined([f"{thing(name)} were {condition(name, v)}" for name, v in changes.items()])

    def longer(self, way: Way) -> float:
        """Return how much longer than the plan a way is to walk; 0 if nobody would notice."""
        longer = gap(way.length, self._plan.length)
        return 0.0 if self._in_metres and abs(longer) < _ABOUT_AS_LONG else longer

    def margin(self, longer: float, than: str) -> str:
        """Word a difference, as in "15 m longer than my route"."""
        if longer == 0:
            return f"{'about as long as' if self._in_metres else 'just as good as'} {than}"
        amount = self._wording.cost(abs(longer))
        return f"{amount} {'longer' if longer > 0 else 'shorter'} than {than}"
