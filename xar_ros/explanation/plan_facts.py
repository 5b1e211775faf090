"""Facts about the plan as a whole, and about how and where things are."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xar_ros.aliases import Row
from xar_ros.explanation.explanation import Explanation
from xar_ros.explanation.facts import Facts
from xar_ros.explanation.phrases import gap
from xar_ros.policies import Way
from xar_ros.worlds.wording import capitalised, joined

_MOST_LISTED = 6
"""How many things one sentence names."""


class PlanFacts(Facts):
    """Also answers "why this way?", "where to?", "where is it?" and "is it open?"."""

    def passages_beside(self) -> dict[str, list[str]]:
        """Return the passages on the "left" and the "right" of the plan, in order."""
        return self._model.passages_beside(self.visited)

    def passages_on(self, way: Way | None = None) -> list[str]:
        """Return the passages by which to describe a way, by default the plan, in order."""
        route = (way or self._plan).route
        return (
            self._model.landmarks_on(route.states, route.actions) if self._model.place_names else []
        )

    def destination(self) -> Explanation:
        """Answer "where are you going?"."""
        goal = self._wording.destination()
        if not len(self._plan.route):
            return self._going_nowhere()
        return Explanation(f"I am going to {goal}. My route is {self._course(self._plan)}.", "fact")

    def why(self, opened: Row) -> Explanation:
        """Answer "why this way?", given the value with which each passage would be open."""
        if not len(self._plan.route):
            return self._going_nowhere()
        goal, best = self._wording.destination(), self._planner.plan(self._world, self._start)
        text = f"My route to {goal} is {self._course(self._plan)}."
        if gap(best.cost, self._plan.cost) < 0 and self._phrases.longer(best) < 0:
            text += f" I know of a way that is {self._phrases.compared(best, 'that')}."
            return Explanation(text, "better", extra=gap(best.cost, self._plan.cost))
        text += " I know of no better way, as things are."
        if not self._model.place_names:  # then no way has passages to name
            return Explanation(text, "fact")
        ideal = self._planner.plan({**self._world, **opened}, self._start)
        passed = self._model.features_on(ideal.route.states, ideal.route.actions)
        changes = {n: opened[n] for n in passed if n in opened and opened[n] != self._world[n]}
        if not changes or self._phrases.longer(ideal) >= 0:
            return Explanation(text, "fact")
        barred = self.barred(replace(ideal, changes=changes), changes)
        margin = self._phrases.compared(ideal, "mine")
        text += f" There is one that is {margin}, but {self._phrases.statement(*changes)}."
        return replace(barred, text=text, told=self._phrases.values(changes))

    def why_by(self, subject: str, closed: Row, opened: Row) -> Explanation:
        """Answer "why by this?". `closed` would close it; see `why` for `opened`."""
        said = self.why(opened)
        if not self._plan.exists:
            return said
        if not self._is_passed(subject):
            text = f"My route does not pass {self._wording.place(subject)}."
            return in_turn(Explanation(text, "fact"), said)
        if not closed:
            return said
        without = self.what_if({**self._world, **closed})
        return replace(said, text=f"{said.text} {without.text}")

    def state(self, features: Sequence[str]) -> Explanation:
        """Say how one thing is, given its features."""
        told = self._phrases.values(features)
        truths = joined([self._wording.truth(name, value) for name, value in told.items()])
        thing = capitalised(self._wording.thing(features[0]))
        return Explanation(f"{thing} is {truths}.", "fact", told=told)

    def listing(self, wanted: Row, condition: str) -> Explanation:
        """Name the features that have these values, which one word, the `condition`, sums up."""
        names = [name for name, value in wanted.items() if self._world[name] == value]
        if not names:
            return Explanation(f"I know of nothing that is {condition}.", "fact")
        named, more = names[:_MOST_LISTED], len(names) - _MOST_LISTED
        text = f"{capitalised(self._phrases.statement(*named))}."
        if more > 0:
            text += f" {more} more {'is' if more == 1 else 'are'} {condition}."
        return Explanation(text, "fact", told=self._phrases.values(named))

    def whereabouts(self, subject: str) -> Explanation:
        """Answer "where is it?" with the way there."""
        region, name = self._model.region(subject), capitalised(self._wording.place(subject))
        if self._start in region:
            return Explanation(f"{name} is right here.", "fact")
        if subject == self._model.goal and self._plan.exists:
            return self.destination()
        way = self._plan
        if not self._is_passed(subject):
            way = self._planner.way_by(self._world, self._start, subject)
        states = self.states_on(way) if way.exists else ()
        if not (there := np.flatnonzero(np.isin(states, region))).size:
            return Explanation(f"I know of no way to {self._wording.place(subject)}.", "fact")
        cleared, route = {**self._world, **way.changes}, way.route[: there[0]]
        part = self._planner.measure(cleared, self._start, route)
        distance = self._wording.extent(part.cost, part.length)
        text = f"{name} is about {distance} from me{self._by(part, leaving_out=subject)}."
        met = {subject, *self._model.features_on(route.states, route.actions)}
        blockers = [other for other in way.changes if other in met]
        if blockers:
            text += f" {capitalised(self._phrases.statement(*blockers))}."
        told, shown = self._phrases.values(blockers), states[: there[0] + 1]
        return Explanation(
            text, "fact", blockers=self._phrases.subjects(blockers), told=told, way=shown
        )

    def why_stopped(self) -> Explanation:
        """Answer "why have you stopped?" from the map alone."""
        if not len(self._plan.route):
            return self._going_nowhere()
        goal = self._wording.destination()
        return Explanation(f"Nothing on my map stops me: my route to {goal} is open.", "fact")

    def why_slow(self) -> Explanation:
        """Answer "why so slow?", as far as a plan can."""
        if not len(self._plan.route):
            return self._going_nowhere()
        text = self._wording.slowness(self.visited) or (
            f"I cannot tell how fast I am going. My route is {self._course(self._plan)}."
        )
        return Explanation(text, "fact")

    def _going_nowhere(self) -> Explanation:
        if self._plan.exists:
            return Explanation(f"I have reached {self._wording.destination()}.", "stopped")
        return self.status(accepted=False)

    def _is_passed(self, subject: str) -> bool:
        return self._model.passes(subject, self.visited, self._plan.route.actions)

    def _course(self, way: Way) -> str:
        """Word a way, as in "31 m long, by the east corridor and the pharmacy door"."""
        return f"{self._wording.extent(way.cost, way.length)} long{self._by(way)}"

    def _by(self, way: Way, leaving_out: str = "") -> str:
        passed = [name for name in self.passages_on(way) if name != leaving_out]
        stride = math.ceil(len(passed) / _MOST_LISTED) or 1
        names = [self._wording.place(name) for name in passed[::stride]]
        return f", by {joined(names)}" if names else ""


def in_turn(first: Explanation, then: Explanation) -> Explanation:
    """Return the second answer, with the first said before it."""
    return replace(then, text=f"{first.text} {then.text}", told=first.told | then.told)
