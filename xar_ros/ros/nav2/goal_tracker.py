"""Telling our goals from other clients', and remembering them across a restart.

A pose sent to `goal_pose` gets its id from Nav2, and the status topic gives ids without poses. So
a goal that appears soon after we sent one is presumed ours, and Nav2's plan for it, which ends at
the goal's pose, then proves or disproves that.
"""

import contextlib
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from action_msgs.msg import GoalStatus
from pydantic import BaseModel, ValidationError

from xar_ros.errors import XarError
from xar_ros.io.files import read_bytes, write_atomically

_ACTIVE = (GoalStatus.STATUS_ACCEPTED, GoalStatus.STATUS_EXECUTING, GoalStatus.STATUS_CANCELING)
_SAME_PLACE = 0.6
"""Metres between a goal and the end of its plan. Nav2's planners default to a tolerance of 0.5."""
_PRESUMED_SECONDS = 5.0
_REMEMBERED_SECONDS = 60.0
_PROOF_SECONDS = 0.5
"""How long a presumed goal is spared for its plan, without which Nav2 does not set out."""
_JOURNAL_LIMIT = 2**20


class Status(NamedTuple):
    """A goal's `GoalStatus` code, and when Nav2 accepted it, by Nav2's clock."""

    code: int
    stamp: float


@dataclass(eq=False)
class Sent:
    """A pose that we have sent, and the goal that it became, if any yet."""

    point: tuple[float, float]
    at: float
    presume_until: float
    goal: str = ""
    code: int = GoalStatus.STATUS_UNKNOWN
    seen_at: float = 0.0
    proved: bool = False

    @property
    def active(self) -> bool:
        """Whether Nav2 is at work on it."""
        return bool(self.goal) and self.code in _ACTIVE

    def leads_to(self, end: tuple[float, float]) -> bool:
        """Say whether a plan that ends at a point could be for this pose."""
        return math.dist(self.point, end) <= _SAME_PLACE


class _Journal(BaseModel):
    version: Literal[1]
    sent: list[Sent]


class GoalTracker:
    """The goals of one Nav2. Times are `time.monotonic()`, which a machine's processes share.

    Attributes:
        sent: our poses that still matter, oldest first.
    """

    def __init__(self, journal: Path, now: float) -> None:
        self.sent: list[Sent] = []
        self._journal, self._saved = journal, b""
        self._statuses: dict[str, Status] = {}
        self._foreign: dict[str, float] = {}
        self._plan: tuple[tuple[float, float], float] | None = None
        with contextlib.suppress(XarError, ValidationError):
            self.sent = _Journal.model_validate_json(read_bytes(journal, _JOURNAL_LIMIT)).sent
        for sent in self.sent:  # what happened meanwhile is unknown
            sent.presume_until, sent.seen_at = 0.0, min(sent.seen_at, now)
        self.tidy(now)

    def announce(self, point: tuple[float, float], now: float, *, again: bool = False) -> Sent:
        """Record a pose that is about to be sent. Raises XarError if that would not be kept."""
        if not again:
            for earlier in self.sent:
                earlier.presume_until = 0.0
        self.sent.append(Sent(point, now, now + _PRESUMED_SECONDS))
        try:
            self._save()
        except XarError:
            self.sent.pop()
            raise
        return self.sent[-1]

    def hear_statuses(self, statuses: dict[str, Status], now: float) -> None:
        """Take Nav2's list of goals, by id."""
        known = {*self._statuses, *(sent.goal for sent in self.sent)}
        first, self._statuses = not self._statuses, statuses
        self._foreign = {goal: at for goal, at in self._foreign.items() if goal in statuses}
        waiting = [sent for sent in self.sent if not sent.goal and now <= sent.presume_until]
        for goal in sorted(statuses.keys() - known, key=lambda goal: statuses[goal].stamp):
            if waiting:
                sent = waiting.pop(0)
                sent.goal, sent.seen_at = goal, now
            else:  # the first list also has the goals that ended long ago
                past = first and statuses[goal].code not in _ACTIVE
                self._foreign[goal] = -math.inf if past else now
        for sent in self.sent:
            if sent.goal:
                gone = sent.goal not in statuses
                sent.code = GoalStatus.STATUS_ABORTED if gone else statuses[sent.goal].code
        self._weigh_plan()

    def hear_plan(self, end: tuple[float, float], stamp: float) -> None:
        """Take the end of a plan, and when it was made, by Nav2's clock."""
        self._plan = end, stamp
        self._weigh_plan()

    def forget(self, goal: str) -> None:
        """Take note that Nav2 does not know a goal."""
        for sent in self.sent:
            if sent.goal == goal:
                sent.code = GoalStatus.STATUS_ABORTED

    def forget_others(self) -> None:
        """Drop what an earlier Nav2 has said, as a new one lists no goals until it has one."""
        self._statuses, self._foreign, self._plan = {}, {}, None

    def taken_over(self, since: float) -> bool:
        """Say whether another client's goal is active, or has appeared since some time."""
        return any(
            at >= since or self._statuses[goal].code in _ACTIVE
            for goal, at in self._foreign.items()
        )

    def to_cancel(self, wanted: list[Sent], now: float) -> list[str]:
        """Return the ids of our active goals, but for the wanted ones."""
        return [
            sent.goal
            for sent in self.sent
            if sent.active and sent not in wanted
            if sent.proved or now - sent.seen_at >= _PROOF_SECONDS
        ]

    def tidy(self, now: float) -> None:
        """Drop what no longer matters, and bring the journal up to date if the disk allows."""
        self.sent = [
            sent
            for sent in self.sent
            if sent.active or (not sent.proved and 0 <= now - sent.at < _REMEMBERED_SECONDS)
        ]
        if self.sent or self._saved:
            with contextlib.suppress(XarError):
                self._save()

    def _weigh_plan(self) -> None:
        """Settle whose the newest goal is, by a plan that was made for it."""
        statuses = self._statuses
        goal = max(statuses, key=lambda goal: statuses[goal].stamp, default="")
        if not goal or self._plan is None or self._plan[1] < statuses[goal].stamp:
            return
        end = self._plan[0]
        holder = next((sent for sent in self.sent if sent.goal == goal), None)
        if holder and (holder.proved or holder.leads_to(end)):
            holder.proved = True
            return
        if holder:
            holder.goal, self._foreign[goal] = "", holder.seen_at
        seen_at = self._foreign.get(goal, -math.inf)
        for sent in reversed(self.sent):
            # A pose that has a goal already may have been given one that came just before its own.
            free = not sent.goal or (not sent.proved and seen_at <= sent.presume_until)
            if free and sent.at <= seen_at and sent.leads_to(end):
                if sent.goal in statuses:
                    self._foreign[sent.goal] = sent.seen_at
                sent.goal, sent.code, sent.proved = goal, statuses[goal].code, True
                sent.seen_at = self._foreign.pop(goal)
                return

    def _save(self) -> None:
        content = _Journal(version=1, sent=self.sent).model_dump_json().encode()
        if content != self._saved:
            write_atomically(self._journal, content)
            self._saved = content
