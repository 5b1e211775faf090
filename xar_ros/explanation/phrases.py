"""The clauses that facts share: how things are, how they might be, and how two ways compare."""

import math
from collections.abc import Iterable

from xar_ros.aliases import Row
from xar_ros.explanation.explanation import Explanation
from xar_ros.policies import Way
from xar_ros.worlds import WorldModel
from xar_ros.worlds.tables import TIE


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
        self._model = model

    def values(self, features: Iterable[str]) -> dict[str, int | float | str]:
        """Return the true values of some features."""
        return {name: self._world[name] for name in features}

    def statement(self, *features: str) -> str:
        """Say how some features really are, as in "the north door is closed"."""
        return self._wording.statements(self.values(features))

    def barriers(self, *features: str) -> str:
        """Say the same of some features that stand in a way."""
        return self._wording.barriers(self.values(features))

    def subjects(self, features: Iterable[str]) -> list[str]:
        """Return the things that some features are about, each once."""
        return list(dict.fromkeys(map(self._model.subject_of, features)))

    def longer(self, way: Way) -> float:
        """Return by how much a way exceeds the plan, in the terms that the wording compares by.

        A difference in the length of a walk is 0 if nobody would notice it.
        """
        if not self._wording.goes_by_length:
            return gap(way.cost, self._plan.cost)
        longer = gap(way.length, self._plan.length)
        return 0.0 if abs(longer) < self._wording.unnoticed else longer

    def compared(self, way: Way, than: str) -> str:
        """Set a way beside the plan, as in "15 m longer than my route"."""
        return self._wording.margin(self.longer(way), gap(way.length, self._plan.length), than)

    def drawback(self, way: Way, other: Way) -> str:
        """Say why a way costs more than another, after "it would"; nothing if it is just longer."""
        world = {**self._world, **way.changes, **other.changes}
        one, two = ((each.route.states, each.route.actions) for each in (way, other))
        return self._wording.drawback(world, one, two, gap(way.cost, other.cost))
