"""Answering a bystander's own words to a robot on lanes."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from itertools import islice

from xar_ros.dialogue import Dialogue
from xar_ros.dialogue.answering import Answering
from xar_ros.explanation import Explanation
from xar_ros.language import Meaning, Vocabulary
from xar_ros.observation.fleet.live_lanes import LiveLanes
from xar_ros.observation.fleet.observer import FleetObserver
from xar_ros.observation.fleet.questions import UnknownRouteError, dialogue_on_route, why, why_not
from xar_ros.observation.fleet.site import Site
from xar_ros.observation.listener import ABOUT_DRIVING, Listener
from xar_ros.worlds.lanes import Lanes
from xar_ros.worlds.lanes.names import spoken_level
from xar_ros.worlds.lanes.restrictions import Kind
from xar_ros.worlds.wording import capitalised, joined

_DOOR_STATES = {
    "open": "is open",
    "closed": "is shut just now, and opens when a robot asks",
    "moving": "is opening or closing",
    "offline": "reports that it is offline",
}
_MOST_NAMED = 8
"""How many robots, or broken doors and lifts, one answer names."""


class FleetConversation:
    """One bystander's sentences. They go to the robot that was last named, as in "cart1, why?"."""

    def __init__(self) -> None:
        self._listener, self._robot = Listener(), ""

    def ask(self, observer: FleetObserver, text: str, robot: str = "") -> Explanation:
        """Answer a sentence, as `Dialogue.ask` does, from what has been published so far.

        Args:
            observer: what has been heard.
            text: the sentence, which may begin or end with a robot's name.
            robot: who is asked otherwise; by default the robot that was last named.

        Returns:
            The answer or, if it is not clear which of several robots is meant, that question.
        """
        names = sorted(observer.placed())
        addressed, text = _without_address(text, names)
        self._robot = addressed or robot or self._robot
        if self._robot not in names and len(names) > 1:
            some = (
                f": {joined(names, 'or')}" if len(names) <= _MOST_NAMED else f", as in {names[0]}"
            )
            text = f"Which robot do you mean? Begin with its name{some}."
            return Explanation(text, "unexplained", question="unclear")
        name = self._robot if self._robot in names else ""
        model = observer.site.fleets[observer.robot(name).fleet].model
        answer, beside = partial(_answer, observer, name), partial(_beside, observer, name)
        return self._listener.reply(text, Vocabulary.of(model), answer, model.wording.place, beside)


def _without_address(text: str, robots: Collection[str]) -> tuple[str, str]:
    """Return the robot whose name begins or ends a sentence, or "", and what else it says."""
    for name in sorted(filter(None, robots), key=len, reverse=True):
        spelt = r"[\s_-]*".join(map(re.escape, re.findall(r"\d+|[^\d\s_-]+", name)))
        if found := re.search(rf"^\W*{spelt}\b\W*|[ ,]+{spelt}(?=[?.! ]*$)", text, re.IGNORECASE):
            return name, text[: found.start()] + text[found.end() :]
    return "", text


def _beside(observer: FleetObserver, name: str) -> dict[str, list[str]]:
    """Return the doors on either side of what is left of a robot's route."""
    robot = observer.robot(name)
    lanes = observer.site.fleets[robot.fleet]
    try:
        dialogue = dialogue_on_route(lanes, robot)
    except UnknownRouteError:
        return {}
    return Answering(dialogue, Vocabulary.of(lanes.model)).facts.passages_beside()


def _answer(observer: FleetObserver, name: str, meaning: Meaning) -> Explanation:
    """Answer a clear question to the robot of a name."""
    site, robot, intent = observer.site, observer.robot(name), meaning.intent
    lanes = site.fleets[robot.fleet]
    if intent in ABOUT_DRIVING:
        return why(observer, ABOUT_DRIVING[intent], name)
    if intent == "why_not":
        return why_not(observer, str(meaning.subject), name)
    if intent == "status":
        return _status(site, lanes, meaning)
    if meaning == Meaning("where") and (goal := robot.goal(lanes)) is not None:
        return Explanation(f"I am going to {lanes.spoken(goal)}.", "fact")
    try:
        dialogue = dialogue_on_route(lanes, robot)
    except UnknownRouteError as reason:
        return Explanation(f"I cannot say: {reason}.", "fact")
    return Answering(dialogue, Vocabulary.of(lanes.model)).to(meaning)


def _status(site: Site, lanes: LiveLanes, meaning: Meaning) -> Explanation:
    """Say how one thing is, or which things are open or closed."""
    if meaning.subject and (text := _reported(site, lanes.model, meaning.subject)):
        return Explanation(text, "fact")
    if not lanes.tells_closures:
        return Explanation(f"I do not know. {lanes.blind_spots}", "fact")
    said = Answering(Dialogue(lanes.atlas, lanes.world), Vocabulary.of(lanes.model)).to(meaning)
    if meaning.subject or meaning.is_open:
        return said
    # The planner's world holds no broken door or lift, but a bystander means those too.
    broken = filter(site.trouble, lanes.model.places.landmarks)
    reports = [_reported(site, lanes.model, name) for name in islice(broken, _MOST_NAMED)]
    if said.told or not reports:  # otherwise it says that nothing is closed
        reports.append(said.text)
    return replace(said, text=" ".join(reports))


def _reported(site: Site, model: Lanes, name: str) -> str:
    """Say in a sentence what a door or a lift reports. Of anything else, say nothing."""
    if name not in model.layout.things:
        return ""
    thing = capitalised(model.wording.place(name))
    if model.layout.restriction(name).kind is Kind.DOOR:
        door = site.facilities.doors.get(name, site.time) or ""
        return f"{thing} {_DOOR_STATES.get(door, 'does not report its state')}."
    if name not in model.layout.lifts:
        return ""
    if (lift := site.facilities.lifts.get(name, site.time)) is None:
        return f"{thing} does not report its state."
    if lift.trouble:
        return f"{thing} reports that it is {lift.trouble}."
    where = "moving" if lift.moving else f"on {spoken_level(lift.level)}"
    return f"{thing} is working, and is {where}."
