"""From what a sentence means to the robot's answer."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Protocol

from xar_ros.aliases import Goal, Row, Value
from xar_ros.dialogue.evidence import Evidence
from xar_ros.errors import XarError
from xar_ros.estimation.belief import Belief
from xar_ros.estimation.plan import Plan
from xar_ros.explanation import Explanation
from xar_ros.explanation.plan_facts import PlanFacts, in_turn
from xar_ros.explanation.rounds import Round
from xar_ros.language import Meaning, Vocabulary
from xar_ros.language.replies import reply_to
from xar_ros.worlds.wording import capitalised


class Speaker(Protocol):
    """The part of a `Dialogue` that words may use. None of it changes the world or the goal."""

    @property
    def belief(self) -> Belief:
        """The estimate of the person's world."""

    @property
    def requests(self) -> Collection[str]:
        """The ids of the requests that were carried out."""

    def share(self) -> Plan:
        """Show the next plan."""

    def hear(self, evidence: Evidence, *, request: str | None = None) -> None:
        """Take in what the person said."""

    def explain(self) -> Explanation:
        """Answer the last question."""

    def preview(self) -> Explanation:
        """Return that answer, without taking it as heard."""

    def said(self, text: str, told: Row) -> None:
        """Note what the person has heard."""

    def what_if(self, changes: Row) -> Explanation:
        """Say what the route would be after some changes."""

    def plan_round(self, stops: Sequence[Goal]) -> Round:
        """Plan a round of several stops."""


class Answering:
    """Turns one meaning into evidence, or into a fact that changes nothing.

    Attributes:
        facts: about the robot's present plan.
    """

    def __init__(
        self, dialogue: Speaker, vocabulary: Vocabulary, request: str | None = None
    ) -> None:
        self._dialogue, self._vocabulary, self._request = dialogue, vocabulary, request
        setting, own = dialogue.belief.setting, dialogue.belief.history.own
        self._model, self._world = setting.atlas.model, setting.robot_world
        way = own.way if own else setting.atlas.way(self._world, setting.start)
        self.facts = PlanFacts(setting.atlas, self._world, setting.start, way)

    def to(self, meaning: Meaning) -> Explanation:
        """Return the answer to what a sentence means. The person is taken to hear it."""
        if meaning.intent == "go_to" and not self._can_be_goal(meaning):
            meaning = Meaning("order")
        if meaning.intent == "claimed" and self._knows(meaning.values):
            meaning = replace(meaning, intent="changed")  # they have been told, and say otherwise
        if meaning.intent == "status" and not (meaning.subject or meaning.doubt):
            meaning = meaning if self._vocabulary.all_as_open(True) else Meaning("unclear")
        if meaning.question == "unclear":
            return reply_to(meaning, self._vocabulary, self._spoken)
        if meaning.intent == "why_not" and (meaning.step or self._is_place(meaning.subject)):
            return self._why_not(meaning)
        if meaning.intent in ("believed", "claimed"):
            return self._belief(meaning)
        said = replace(self._fact(meaning), question=meaning.question, subject=meaning.subject)
        if said.told:
            self._dialogue.said(said.text, said.told)
        return said

    def _spoken(self, name: str) -> str:
        wording = self._model.wording
        if self._is_place(name):
            return wording.place(name)
        return wording.thing(self._vocabulary.main_features(name)[0])

    def _is_place(self, name: str | None) -> bool:
        return name in self._vocabulary.places

    def _knows(self, features: Collection[str]) -> bool:
        return self._dialogue.belief.history.knowing(None).keys() >= set(features)

    def _can_be_goal(self, meaning: Meaning) -> bool:
        return self._model.goal is not None and meaning.subject not in self._vocabulary.things

    def _why_not(self, meaning: Meaning) -> Explanation:
        history = self._dialogue.belief.history
        plan = history.own or self._dialogue.share()
        if meaning.step is None:
            asked = Evidence("query_via", place=str(meaning.subject), plan_id=plan.id)
        elif 0 <= meaning.step[0] < len(plan.route):
            asked = Evidence("query", *meaning.step, plan_id=plan.id)
        else:
            text = f"My plan has no step {meaning.step[0] + 1}: it has {len(plan.route)}."
            return Explanation(text, "unexplained", question="unclear")
        self._dialogue.hear(asked, request=self._request)
        return self._dialogue.explain()

    def _belief(self, meaning: Meaning) -> Explanation:
        """Hear each value. A wrong one comes last, since the answer is to the last."""
        *others, last = sorted(meaning.values, key=lambda n: meaning.values[n] != self._world[n])
        for feature in (*others, last):
            told = Evidence("tell", feature=feature, value=meaning.values[feature])
            self._dialogue.hear(told, request=self._request if feature == last else None)
        said = replace(self._dialogue.explain(), subject=meaning.subject)
        if wrong := {n: self._world[n] for n in others if n in self._unlike(meaning.values)}:
            text = f"{said.text} Also, {self._model.wording.statements(wrong)}."
            said = replace(said, text=text, told=said.told | wrong)
            self._dialogue.said(said.text, said.told)
        if meaning.intent == "believed" or not (changes := self._unlike(meaning.values)):
            return said
        text = said.text
        if not said.follow_up:
            text += " If my map is wrong, a correction has to be confirmed first."
        return replace(said, text=text, offered_world=changes)

    def _fact(self, meaning: Meaning) -> Explanation:
        facts, subject, vocabulary = self.facts, meaning.subject, self._vocabulary
        if meaning.intent == "what_if":
            return self._what_if(meaning.values)
        if meaning.intent == "why_before":
            return self._why_before(meaning.stops)
        if meaning.intent == "changed":
            return self._offer(meaning)
        if meaning.intent == "why_stopped":
            return self._why_stopped()
        if meaning.intent == "why_slow":
            return facts.why_slow()
        if meaning.intent == "where" and (subject is None or self._is_place(subject)):
            return facts.whereabouts(subject) if subject else facts.destination()
        if subject and (meaning.question == "status" or not self._is_place(subject)):
            return self._state(subject, meaning)
        if meaning.intent == "status":
            is_open = bool(meaning.is_open)
            wanted = vocabulary.asked_to_list(is_open, meaning.among)
            return facts.listing(wanted, "open" if is_open else "closed")
        if subject is None:
            return facts.why(vocabulary.all_as_open(True))
        closed = vocabulary.as_open(subject, False) if subject in vocabulary.things else {}
        return facts.why_by(subject, closed, vocabulary.all_as_open(True))

    def _why_before(self, stops: Sequence[str]) -> Explanation:
        """Say which order of two places would be the better. A dialogue has only one goal."""
        goal = self._model.wording.destination()
        opening = f"I know of no round of several stops, only of my trip to {goal}."
        try:
            said = self._dialogue.plan_round(stops).against_reverse()
        except XarError:  # a place may be one where the robot cannot stand
            said = Explanation("I cannot work out a round of those two.", "fact")
        return replace(said, text=f"{opening} {said.text}")

    def _what_if(self, values: Row) -> Explanation:
        if not self._unlike(values):  # name it, in case they meant another
            now = Explanation(f"{capitalised(self._model.wording.statements(values))}.", "fact")
            return in_turn(replace(now, told=dict(values)), self._dialogue.what_if(values))
        try:
            return self._dialogue.what_if(values)
        except XarError:  # where worlds are listed, not every mix of values is one
            supposed = self._model.wording.supposition(values)
            return Explanation(f"I do not know what I would do if {supposed}.", "fact")

    def _state(self, thing: str, meaning: Meaning) -> Explanation:
        """Say how a thing is. Of one that no way leads by, "why?" also asks about the plan."""
        said = self.facts.state(self._vocabulary.main_features(thing))
        if meaning.intent == "why_so" and self._lacks_reason(thing, meaning):
            return replace(said, text=f"{said.text} I do not know why.")
        if meaning.intent not in ("why", "why_not"):
            return said
        return in_turn(said, self.facts.why(self._vocabulary.all_as_open(True)))

    def _lacks_reason(self, thing: str, meaning: Meaning) -> bool:
        """Say whether a thing is as the person says, and the world gives no reason for that."""
        wording, asked = self._model.wording, self._vocabulary.as_open(thing, bool(meaning.is_open))
        return not self._unlike(asked) and all(
            wording.truth(*each) == wording.condition(*each) for each in asked.items()
        )

    def _why_stopped(self) -> Explanation:
        said = self.facts.why_stopped()
        if said.kind != "fact" or not self._dialogue.belief.history.objecting:
            return said
        text = f"I am waiting because my route has been questioned. {said.text}"
        return replace(said, text=text, kind="stopped")

    def _offer(self, meaning: Meaning) -> Explanation:
        """Offer what the person says has changed as a correction. It is no mistake of theirs."""
        wording, changes = self._model.wording, self._unlike(meaning.values)
        now = wording.statements({name: self._world[name] for name in meaning.values})
        if not changes:
            return Explanation(f"I know: on my map, {now}.", "agreed", told=dict(meaning.values))
        text = f"On my map, {now}. I can correct that, but it has to be confirmed first."
        return Explanation(text, "fact", offered_world=changes)

    def _unlike(self, values: Row) -> dict[str, Value]:
        return {name: value for name, value in values.items() if value != self._world[name]}
