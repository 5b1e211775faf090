"""What the robot concludes and would say, while its own world, goal and plan stay the same."""

from __future__ import annotations

from dataclasses import replace

from xar_ros.aliases import Row
from xar_ros.dialogue.options import Options
from xar_ros.estimation import Acceptance, Drawn, Query, Setting, Tell, Via, make_belief
from xar_ros.estimation.history import History
from xar_ros.explanation import Explanation, explain
from xar_ros.explanation.facts import Facts
from xar_ros.explanation.guesses import alters_best_cost
from xar_ros.explanation.news import with_news
from xar_ros.policies import Way


class Reasoning:
    """Joins the facts about the robot's plan to the belief about the person.

    Attributes:
        way: the robot's plan.
        facts: answers questions about it.
        belief: the estimate of the person's world.
    """

    def __init__(self, setting: Setting, options: Options, history: History, way: Way) -> None:
        self.setting, self.way, self._history = setting, way, history
        self._follow_ups = options.follow_ups
        self.facts = Facts(setting.atlas, setting.robot_world, setting.start, way)
        self.belief = make_belief(options.method, setting, history, way.route)
        self._facts: dict[object, Explanation] = {}
        self._explanations: dict[object, Explanation] = {}

    def settled(self) -> bool:
        """Say whether further check plans would leave the explanation as it is."""
        history = self._history
        if history.own_is_confirmed:
            return True
        return self.belief.settled({*history.known, *self.fact().told})

    def explanation(self) -> Explanation:
        """Return the answer to the last question, in the style "contrast"."""
        history = self._history
        moment = history.moment, history.last_plan
        if moment not in self._explanations:
            fact = with_news(self.fact(), self.belief, history.known)
            said = explain(fact, self.belief, history.known, follow_ups=self._follow_ups)
            self._explanations = {moment: said}
        return self._explanations[moment]

    def fact(self) -> Explanation:
        """Return the certain part of the answer to the last question."""
        moment = self._history.moment
        if moment not in self._facts:
            self._facts = {moment: self._answer(self._history.known)}
        return self._facts[moment]

    def _answer(self, known: Row) -> Explanation:
        """Answer the last question. A yes to a check plan leads back to the one that began it."""
        history, setting = self._history, self.setting
        accepted = bool(history.answers) and isinstance(history.answers[-1], Acceptance)
        asked = history.questions[0] if accepted and history.question else history.question
        world = setting.atlas.model.world(setting.robot_world)
        if isinstance(asked, Query) and not world.has(asked.state):
            asked = history.questions[0]
        if isinstance(asked, Query):
            return self.facts.about_step(asked.state, asked.action, known)
        if isinstance(asked, Via):
            return self._facts_from(asked.start).about_place(asked.place, known)
        if isinstance(asked, Drawn):
            return self._facts_from(asked.start).about_route(asked, known)
        if isinstance(asked, Tell):
            return self._about_belief(asked, known)
        return self.facts.status(accepted)

    def _about_belief(self, tell: Tell, known: Row) -> Explanation:
        """A mistake that the person owns to is harmless if the plan would be best even so."""
        fact = self.facts.about_belief(tell.feature, tell.value, known)
        matters = any(
            name == tell.feature or (suspect.is_likely and name not in known)
            for suspect in self.belief.suspects(())
            for name, _, _ in suspect.differences
        )
        if fact.kind != "difference" or matters or not self.belief.probabilistic:
            return fact
        if alters_best_cost(self.setting, {tell.feature: tell.value}):
            return fact
        return replace(fact, text=f"{fact.text} My plan is best either way.", kind="harmless")

    def _facts_from(self, start: int) -> Facts:
        """Return the facts from the start of a check plan, if the robot could be there."""
        atlas, world = self.setting.atlas, self.setting.robot_world
        if start == self.setting.start or not atlas.model.world(world).has(start):
            return self.facts
        return Facts(atlas, world, start, atlas.way(world, start))
