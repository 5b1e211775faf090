"""Answering a bystander's own words, from what an observer knows now."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from xar_ros.atlas import Atlas
from xar_ros.dialogue import Dialogue
from xar_ros.dialogue.answering import Answering
from xar_ros.errors import XarError
from xar_ros.explanation import Explanation
from xar_ros.language import Context, Meaning, Vocabulary, understand
from xar_ros.language.replies import reply_to
from xar_ros.observation.floor_model import ObservedBuilding
from xar_ros.observation.observer import Observer
from xar_ros.observation.questions import dialogue_in, why_not, why_slow, why_stopped, why_turned
from xar_ros.observation.scene import Scene
from xar_ros.worlds.building.description import CLOSED, OPEN
from xar_ros.worlds.building.sides import passages_beside
from xar_ros.worlds.wording import with_article

_ABOUT_DRIVING = {"why_stopped": why_stopped, "why_slow": why_slow, "why_turned": why_turned}
_ONLY_LISTENS = {"claimed": "believed", "changed": "status", "go_to": "order"}
"""An observer has no world or goal to change, so it offers neither."""


class Conversation:
    """One bystander's sentences. It keeps their thread, for "that one" and "and the lab?"."""

    def __init__(self) -> None:
        self._context = Context()

    def ask(self, observer: Observer, text: str) -> Explanation:
        """Answer a sentence, as `Dialogue.ask` does, from what Nav2 has published so far."""
        scene = observer.scene()
        answer = partial(_answer, observer, scene)
        return self.reply(text, _vocabulary(scene), answer, with_article, lambda: _beside(scene))

    def reply(
        self,
        text: str,
        vocabulary: Vocabulary,
        answer: Callable[[Meaning], Explanation],
        spoken: Callable[[str], str],
        beside: Callable[[], dict[str, list[str]]] = dict,
    ) -> Explanation:
        """Answer a sentence for any observer.

        Args:
            text: the sentence.
            vocabulary: the names that it may hold.
            answer: answers a meaning that is clear.
            spoken: puts a name into a sentence.
            beside: returns the passages on the robot's left and right.
        """
        meaning = understand(text, vocabulary, replace(self._context, beside=beside))
        if meaning.intent == "go_to":
            meaning = Meaning("order")
        meaning = replace(meaning, intent=_ONLY_LISTENS.get(meaning.intent, meaning.intent))
        if meaning.question == "unclear":
            said = reply_to(meaning, vocabulary, spoken)
        else:
            said = answer(meaning)
            said = replace(said, question=meaning.question, subject=meaning.subject)
        self._context = self._context.after(meaning, said)
        return said


def _vocabulary(scene: Scene) -> Vocabulary:
    passages = scene.names.passages
    things, values = {name: [name] for name in passages}, dict.fromkeys(passages, (OPEN, CLOSED))
    aliases = {alias: name for name, passage in passages.items() for alias in passage.aliases}
    places = [*passages, *scene.names.places]
    return Vocabulary(places, things, values, aliases)


def _beside(scene: Scene) -> dict[str, list[str]]:
    areas = {name: passage.area for name, passage in scene.names.passages.items()}
    return {} if scene.route is None else passages_beside(np.asarray(scene.route), areas, scene.map)


def _answer(observer: Observer, scene: Scene, meaning: Meaning) -> Explanation:
    if meaning.intent in _ABOUT_DRIVING:
        return _ABOUT_DRIVING[meaning.intent](observer)
    is_about_trip = meaning.intent in ("why", "why_before", "what_if") or meaning == Meaning(
        "where"
    )
    if is_about_trip and scene.route is None:
        return why_stopped(observer)
    try:
        if meaning.intent == "why_not":
            return why_not(observer, str(meaning.subject))
        building = ObservedBuilding(scene)
        if meaning.subject:
            building.place(meaning.subject)
        if is_about_trip and observer.trip:
            dialogue = dialogue_in(building, scene, has_path=not observer.trip.behaviour.no_path)
        else:
            dialogue = Dialogue(Atlas.learn(building), start=building.states[building.robot_cell])
    except XarError:
        if meaning == Meaning("where"):
            return Explanation(f"I am going to {scene.destination}.", "fact")
        return Explanation("I do not know: I cannot work that out on my map just now.", "fact")
    answering = Answering(dialogue, Vocabulary.of(dialogue.atlas.model))
    if meaning.intent == "believed":  # all that it knows is the fact, which has no guess
        meaning = Meaning("status", meaning.subject)
    return answering.to(meaning)
