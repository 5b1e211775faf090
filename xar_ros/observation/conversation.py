"""Answering a bystander's own words, from what an observer knows now."""

from functools import partial

import numpy as np

from xar_ros.atlas import Atlas
from xar_ros.dialogue import Dialogue
from xar_ros.dialogue.answering import Answering
from xar_ros.errors import XarError
from xar_ros.explanation import Explanation
from xar_ros.language import Meaning, Vocabulary
from xar_ros.observation.floor_model import ObservedBuilding
from xar_ros.observation.listener import ABOUT_DRIVING, Listener
from xar_ros.observation.observer import Observer
from xar_ros.observation.questions import dialogue_in, why, why_not, why_stopped
from xar_ros.observation.scene import Scene
from xar_ros.worlds.building.description import CLOSED, OPEN
from xar_ros.worlds.building.sides import passages_beside
from xar_ros.worlds.wording import with_article


class Conversation:
    """Answers one person's sentences, and remembers what "that one" or "and the lab?" means."""

    def __init__(self) -> None:
        self._listener = Listener()

    def ask(self, observer: Observer, text: str) -> Explanation:
        """Answer a sentence, as `Dialogue.ask` does, from what Nav2 has published so far.

        Args:
            observer: What has followed the robot.
            text: The person's sentence, in English.

        Returns:
            The answer, or a request to say it another way.

        Raises:
            XarError: The observer has no map yet.
        """
        scene = observer.scene()
        answer = partial(_answer, observer, scene)
        vocabulary, beside = _vocabulary(scene), partial(_beside, scene)
        return self._listener.reply(text, vocabulary, answer, with_article, beside)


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
    if meaning.intent in ABOUT_DRIVING:
        return why(observer, ABOUT_DRIVING[meaning.intent])
    asks_destination = meaning == Meaning("where")
    is_about_trip = asks_destination or meaning.intent in ("why", "why_before", "what_if")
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
        if asks_destination:
            return Explanation(f"I am going to {scene.destination}.", "fact")
        return Explanation("I do not know: I cannot work that out on my map just now.", "fact")
    return Answering(dialogue, Vocabulary.of(dialogue.atlas.model)).to(meaning)
