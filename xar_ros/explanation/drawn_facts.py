"""The fact for "I would go this way": how that way stands, and what would make it the best."""

from collections.abc import Collection
from dataclasses import replace

from xar_ros.aliases import Row
from xar_ros.estimation import Drawn
from xar_ros.explanation.explanation import Explanation
from xar_ros.explanation.way_facts import WayFacts


class DrawnFacts(WayFacts):
    """Sets drawn ways, too, beside one plan of the robot's."""

    def along(self, asked: Drawn, known: Collection[str]) -> Explanation:
        """Answer a drawn route, to a person who knows the `known` features."""
        way, chosen = asked.drawn.way, asked.remedy.chosen
        if asked.drawn.too_narrow is not None:
            return self.by(asked.drawn.too_narrow, known)
        changes = dict(sorted(chosen or (), key=lambda c: (c[0] not in way.changes, c[0])))
        if way.changes:
            fact = self.barred(way, known)
        elif asked.drawn.is_along(self._plan.route):
            fact = Explanation("We agree: that is my route.", "agreed", extra=0.0)
        else:
            fact = self.unbarred(way)
        sentences = [self._caveat(asked), fact.text, self._remedy(asked, changes, fact)]
        return replace(
            fact,
            text=" ".join(filter(None, sentences)),
            changes=None if chosen is None else changes,
            proven=asked.remedy.proven,
        )

    def _caveat(self, asked: Drawn) -> str:
        if (spot := asked.drawn.parts_at) is None:
            return ""
        if near := self._wording.near(spot):
            return f"I know of no way along your line near {near}, so I take the nearest way to it."
        return "I know of no way along part of your line, so I take the nearest way to it."

    def _remedy(self, asked: Drawn, changes: Row, fact: Explanation) -> str:
        """Say what would make the robot take the way, and whether that is surely the least."""
        remedy = asked.remedy
        if not self._plan.exists or fact.kind == "better":
            return ""
        if remedy.chosen is None and remedy.proven:
            return "Nothing that might be opened or closed would make it my best way."
        if remedy.chosen is None:
            return "In the time I had, I found nothing that would make it my best way."
        if not changes:
            return ""
        if changes == asked.drawn.way.changes:
            return "Then it would be my best way."
        text = f"It would be my best way if {self._wording.supposition(changes)}."
        return text if remedy.proven else f"{text} Less might do; I had no time to make sure."
