"""The fact: how the thing asked about stands in the robot's own world. It needs no estimate."""

import math
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from xar_ros.aliases import Goal, Row, Value
from xar_ros.estimation import Drawn
from xar_ros.explanation.drawn_facts import DrawnFacts
from xar_ros.explanation.explanation import Explanation
from xar_ros.explanation.phrases import gap, verdict
from xar_ros.explanation.risk_facts import changed_route, step_beside_plan
from xar_ros.explanation.way_facts import WayFacts
from xar_ros.policies import Way
from xar_ros.worlds.wording import capitalised

_MOST_ALTERNATIVES = 5
"""How many ways to get a route again one answer gives."""
_MOST_IN_ALTERNATIVE = 3
"""Of larger sets of changes, the text gives only the first."""


class Facts(DrawnFacts):
    """Answers questions about one plan of the robot's.

    The methods' `known` are the features that the person has already been told of.
    """

    def status(self, accepted: bool) -> Explanation:
        """Say how things stand when nothing is asked, and the plan is `accepted` or not."""
        if not self._plan.exists:
            return self._no_route()
        return Explanation("We agree." if accepted else "I see nothing to explain.", "agreed")

    def about_place(self, place: Goal, known: Collection[str]) -> Explanation:
        """Answer "why not this way?"."""
        return self._answering("why_not", self.by(place, known))

    def about_route(self, asked: Drawn, known: Collection[str]) -> Explanation:
        """Answer "I would go this way"."""
        return self._answering("why_not", self.along(asked, known))

    def about_step(self, state: int, action: int, known: Collection[str]) -> Explanation:
        """Answer "why not do this here?", for a numbered state and action."""
        return self._answering("why_not", self._step(state, action, known))

    def about_belief(self, feature: str, value: Value, known: Collection[str]) -> Explanation:
        """Answer "I thought that this feature had this value"."""
        actual, statement = self._world[feature], self._phrases.statement(feature)
        if value == actual:
            fact = Explanation(f"You are right: {statement}.", "agreed")
        else:
            opening = "That explains it" if feature in known else "In fact"
            joint = ":" if feature in known else ""
            differences = [(feature, value, actual)]
            fact = Explanation(f"{opening}{joint} {statement}.", "difference", differences)
        return self._answering("belief", replace(fact, subject=feature, told={feature: actual}))

    def what_if(self, world: Row) -> Explanation:
        """Say what the robot's route would be in another whole world."""
        changed = self._model.changes(self._world, world)
        if not changed:
            text = "That is how things already are, so nothing would change."
            return Explanation(text, "fact", question="what_if", extra=0.0)
        phrases, goal = self._phrases, self._wording.destination()
        way = self._planner.plan(world, self._start)
        extra, blockers = gap(way.cost, self._plan.cost), []
        if not way.exists:
            blockers = phrases.subjects(self._planner.reopen(world, self._start).changes)
            outcome = f"I {'' if self._plan.exists else 'still '}could not get to {goal}"
        elif not self._plan.exists:
            outcome = f"I could get to {goal} in {self._wording.extent(way.cost, way.length)}"
        elif way.prospect and self._plan.prospect:
            outcome = changed_route(self._wording, way, self._plan)
        elif extra == 0 and not self._wording.goes_by_length:
            outcome = f"my route would be {phrases.compared(way, 'it is now')}"
        elif extra == 0:
            outcome = "my route would be no longer and no shorter than it is now"
        else:
            landmark = self.landmark(way, world)
            by = (
                f"go by {self._wording.place(landmark)} and "
                if landmark and landmark not in phrases.subjects(changed)
                else ""
            )
            outcome = f"my route would {by}be {phrases.compared(way, 'it is now')}"
        return Explanation(
            f"If {self._wording.supposition(changed)}, {outcome}.",
            "fact" if way.exists else "no_route",
            question="what_if",
            subject=next(iter(changed)) if len(changed) == 1 else None,
            blockers=blockers,
            extra=extra,
            way=self.states_on(way, world) if way.exists else (),
        )

    def _step(self, state: int, action: int, known: Collection[str]) -> Explanation:
        planner, world, route = self._planner, self._world, self._plan.route
        step, on_plan = self._wording.step(action), np.flatnonzero(route.states == state)
        if len(on_plan) and route.actions[on_plan[0]] == action:
            return Explanation(f"We agree: {step} there is my plan.", "agreed", extra=0.0)
        way = planner.way_after(world, state, action)
        if not (way.exists or way.changes or way.prospect):
            return self._leads_nowhere(state, action)
        if len(on_plan):
            own = planner.measure(world, state, route[on_plan[0] :])
        else:
            own = self._atlas.way(world, state)
        if way.prospect:
            fact = step_beside_plan(self._wording, action, way, own)
            return replace(fact, way=self.states_on(way) if way.exists else ())
        if way.changes:
            compared = way if own.exists or not self._plan.exists else Way(changes=way.changes)
            return WayFacts(self._atlas, world, state, own).barred(compared, known)
        extra = gap(way.cost, own.cost)
        longer = 0.0 if abs(extra) < planner.tie else extra
        outcome = self._phrases.drawback(way, own) if longer else ""
        outcome = outcome or f"be {self._wording.margin(longer, None, 'my plan')}"
        fact = verdict(f"{capitalised(step)} there would {outcome}.", longer, extra)
        fact = WayFacts(self._atlas, world, state, own).with_remarks(fact, way)
        return replace(fact, way=self.states_on(way))

    def _leads_nowhere(self, state: int, action: int) -> Explanation:
        steps, wording = self._model.world(self._world), self._wording
        if not steps.has(state):
            return Explanation("As things really are, I could never be in that position.", "worse")
        if steps.is_goal(state):
            return Explanation("I am already at my goal there.", "worse")
        if (reached := steps.successors(state)[action]) < 0 or reached == state:
            refusal = wording.refusal(self._world, state, action)
            return Explanation(f"{refusal.sentence}.", "worse", blockers=list(refusal.blockers))
        text = f"After {wording.step(action)} there, I know of no way to {wording.destination()}."
        return Explanation(text, "worse", extra=gap(math.inf, self._plan.cost))

    def _answering(self, question: str, fact: Explanation) -> Explanation:
        """Mark what a fact answers. If the robot has no route at all, it says that as well."""
        fact = replace(fact, question=question)
        if self._plan.exists:
            return replace(fact, text=fact.text + self._stand_in())
        if fact.blockers and fact.extra == -math.inf:  # it already says what would help
            return replace(fact, kind="no_route", alternatives=self._no_route().alternatives)
        stuck = self._no_route()
        text, blockers = f"{fact.text} {stuck.text}", fact.blockers or stuck.blockers
        told = stuck.told | fact.told
        return replace(
            fact,
            text=text,
            kind=stuck.kind,
            blockers=blockers,
            told=told,
            alternatives=stuck.alternatives,
        )

    def _stand_in(self) -> str:
        """Return a sentence, after a space, if the plan cannot be the learned policy's own."""
        atlas = self._atlas
        if not atlas.is_learned or atlas.policy.arrives(
            atlas.worlds.find(self._world), self._start
        ):
            return ""
        return " My own policy would never arrive from here, so I am not following it."

    def _no_route(self) -> Explanation:
        """Name the fewest things that would have to change for there to be a route.

        Other sets that are just as small follow as alternatives.
        """
        ways = self._planner.reopenings(self._world, self._start, _MOST_ALTERNATIVES)
        sets, phrases = [way.changes for way in ways], self._phrases
        text = f"I cannot get to {self._wording.destination()}"
        if not sets:
            return Explanation(f"{text}: I know of no way there.", "no_route")
        spoken = sets if len(sets[0]) <= _MOST_IN_ALTERNATIVE else sets[:1]
        named = {name: value for changes in spoken for name, value in changes.items()}
        cures = {self._wording.condition(name, value) for name, value in named.items()}
        if len(sets) > 1 and len(sets[0]) == len(cures) == 1:
            any_one = "either" if len(sets) == 2 else "any one of them"
            text += (
                f", because {phrases.barriers(*named)}. I could if {any_one} were {cures.pop()}."
            )
        else:
            text += f", because {phrases.barriers(*sets[0])}."
            text += f" I could if {self._wording.supposition(sets[0], just_named=True)}."
            if others := [self._wording.supposition(changes) for changes in spoken[1:]]:
                text += f" It would also do if {'; or if '.join(others)}."
        return Explanation(
            text,
            "no_route",
            blockers=phrases.subjects(sets[0]),
            told=phrases.values(named),
            alternatives=[phrases.subjects(changes) for changes in sets],
        )
