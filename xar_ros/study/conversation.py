"""One trial's dialogue with its log, and the robots that can run it."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Callable, Hashable, MutableMapping
from typing import Any, Protocol, TypeVar, cast

from typing_extensions import override

from xar_ros.atlas import Atlas
from xar_ros.dialogue import Dialogue, Evidence
from xar_ros.dialogue.log import Event, stamped
from xar_ros.dialogue.replay import replay_events
from xar_ros.estimation import METHODS
from xar_ros.study.design import Condition, Setup
from xar_ros.study.records import Attempt

T = TypeVar("T")
ResultCache = MutableMapping[Hashable, Any]
"""What has been worked out for any participant. Most give the same answers as someone before."""


class Conversation:
    """A dialogue in this process, with its log as a list.

    Attributes:
        dialogue: for reading; change it through the methods here.
        events: the log's header and events.
        log: the file of the node that runs the dialogue, if one does.
        live: whether it can take answers, which ends when that node turns to another dialogue.
    """

    log = ""
    live = True

    def __init__(self, dialogue: Dialogue, events: list[Event]) -> None:
        self.dialogue, self.events = dialogue, events
        dialogue.log = self  # type: ignore[assignment]  # a dialogue only ever appends to its log
        header = events[0]
        self._digest = hashlib.sha256(repr((header["atlas"], header["options"])).encode())
        self._digested = 1

    @staticmethod
    def replayed(events: list[Event], atlas: Atlas, method: str) -> Conversation:
        """Carry on from a log's header and events, with the method that the study file names."""
        return Conversation(replay_events(events, atlas, method), events)

    def append(self, event: Event) -> None:
        """Log an event of the dialogue. Times never run backwards."""
        self.events.append({"time": max(time.time(), self.events[-1]["time"]), **event})

    def hear(self, evidence: Evidence) -> None:
        """Take in an answer."""
        self.dialogue.hear(evidence)

    def cached(self, cache: ResultCache, question: Hashable, work_out: Callable[[], T]) -> T:
        """Return `work_out()`, or what that gave for the same `question` after the same events.

        A method of the user's own is asked every time, since it may draw on more than the events.
        """
        if self.events[0]["options"]["method"] not in METHODS:
            return work_out()
        for event in self.events[self._digested :]:
            self._digest.update(_gist(event).encode())
        self._digested = len(self.events)
        key = question, self._digest.digest()
        if key not in cache:
            cache[key] = work_out()
        return cast(T, cache[key])

    def share(self, cache: ResultCache) -> None:
        """Show the next check plan, which may be known from someone who answered alike."""
        before = len(self.events)
        plan = self.cached(cache, "check plan", self.dialogue.share)
        if len(self.events) == before:
            self.dialogue.adopt(plan.steps, start=plan.start, check_world=plan.world, checked=False)

    def undo(self) -> None:
        """Take back the last answer."""
        self.dialogue.undo()

    def leave(self) -> Conversation:
        """Let go of whatever runs the dialogue, and return it as one of this process."""
        return self


class Robot(Protocol):
    """Where a study's dialogues run."""

    def is_ready(self) -> bool:
        """Say whether a dialogue could begin or go on now."""

    def begin(
        self, atlas: Atlas, setup: Setup, condition: Condition, about: dict[str, Any]
    ) -> Conversation:
        """Begin a dialogue with `about` in its log's header, and share the robot's plan."""

    def follow(self, attempt: Attempt, kept: Conversation) -> Conversation:
        """Return an attempt's dialogue as it is now, given the records' copy."""


class LocalRobot(Robot):
    """Runs any number of dialogues in this process, with no ROS.

    Args:
        stop: the dialogues' stopping rule; by default "settled".
    """

    def __init__(self, stop: str | None = None) -> None:
        self._stop = stop or "settled"

    @override
    def is_ready(self) -> bool:
        return True

    @override
    def begin(
        self, atlas: Atlas, setup: Setup, condition: Condition, about: dict[str, Any]
    ) -> Conversation:
        dialogue = Dialogue(
            atlas,
            setup.robot_world,
            setup.start,
            method=condition.method,
            seed=setup.seed,
            follow_ups=condition.follow_ups,
            stop=self._stop,
            about=about,
        )
        given = {"robot": dialogue.robot, "start": dialogue.start, "goal": dialogue.goal}
        header = stamped(atlas, {"options": given | dialogue.options.stored(), "about": about})
        conversation = Conversation(dialogue, [header])
        dialogue.share()
        return conversation

    @override
    def follow(self, attempt: Attempt, kept: Conversation) -> Conversation:
        return kept


def _gist(event: Event) -> str:
    """Return an event as text, without its time, and with only the actions of a plan's steps."""
    gist = {name: value for name, value in event.items() if name not in ("time", "request")}
    return repr(gist | {"steps": [action for _, action in event.get("steps", ())]})
