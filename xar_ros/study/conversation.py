"""One trial's dialogue: when it is over, how it ended, and what the participant is told."""

from __future__ import annotations

import time
from collections.abc import Iterable
from typing import Any, Protocol

from xar_ros.atlas import Atlas
from xar_ros.dialogue import Dialogue, Evidence, Plan
from xar_ros.dialogue.log import Event, stamped
from xar_ros.dialogue.replay import replay_events
from xar_ros.explanation import Explanation
from xar_ros.study.conclusions import Conclusions
from xar_ros.study.design import Condition, Setup
from xar_ros.study.records import Attempt

COMPLETED = ("accepted", "settled", "capped", "completed")
"""The outcomes of a trial that ran to its end. "completed" is for one whose log is lost."""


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

    def share(self, conclusions: Conclusions) -> None:
        """Show the next check plan, which may be known from someone who answered alike."""
        before = len(self.events)
        plan = conclusions.of(self.events, "check plan", self.dialogue.share)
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


class LocalRobot:
    """Runs any number of dialogues in this process, with no ROS.

    Args:
        stop: the dialogues' stopping rule; by default "settled".
    """

    def __init__(self, stop: str | None = None) -> None:
        self._stop = stop or "settled"

    def is_ready(self) -> bool:
        return True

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

    def follow(self, attempt: Attempt, kept: Conversation) -> Conversation:
        return kept


def awaited(dialogue: Dialogue) -> Plan | None:
    """Return the plan that awaits an answer, if any. A check plan without steps awaits none."""
    plan = dialogue.plan
    if plan is None or dialogue.answered or dialogue.outcome:
        return None
    return plan if plan.kind == "robot" or len(plan.route) else None


def ending(dialogue: Dialogue, max_updates: int | None) -> str:
    """Return "accepted", "settled" or "capped" once a trial's dialogue is over, and else "".

    Only a yes to the robot's own plan counts as "accepted". "settled" stands for the stopping rule.
    """
    if dialogue.outcome:
        return dialogue.outcome if dialogue.outcome in COMPLETED else ending_of(dialogue)
    if not dialogue.answers or awaited(dialogue):
        return ""
    outcome = ending_of(dialogue)
    capped = dialogue.finished or (max_updates is not None and dialogue.updates >= max_updates)
    return outcome if outcome != "capped" or capped else ""


def ending_of(dialogue: Dialogue) -> str:
    """Return the outcome of a dialogue that is known to be over."""
    confirmed = dialogue.belief.history.confirmed
    if dialogue.belief.history.own_is_confirmed:
        return "accepted"
    stop = dialogue.options.stop
    met = dialogue.settled if stop == "settled" else stop == "accepted" and confirmed is not None
    return "settled" if met else "capped"


def counted(attempts: Iterable[Attempt]) -> list[Attempt]:
    """Return, of one participant's attempts in order, the one that counts for each trial.

    That is the first that ran to its end, since they knew the answer after it; else the last.
    """
    chosen: dict[int, Attempt] = {}
    for attempt in attempts:
        if attempt.trial not in chosen or chosen[attempt.trial].outcome not in COMPLETED:
            chosen[attempt.trial] = attempt
    return list(chosen.values())


def explanation(dialogue: Dialogue, condition: Condition) -> Explanation | None:
    """Return what the robot says at the end of a trial, in a condition's style."""
    if condition.explanation == "none":
        return None
    if condition.explanation == "fact":
        return dialogue.fact()
    return dialogue.preview("words" if condition.explanation == "words" else "contrast")
