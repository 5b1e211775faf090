"""Telling our goals from other clients' by their ids, and remembering them across a restart."""

import contextlib
import math
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from action_msgs.msg import GoalStatus
from pydantic import BaseModel, StringConstraints, ValidationError

from xar_ros.errors import XarError
from xar_ros.io.files import read_bytes, write_atomically

NAVIGATE, FOLLOW = "navigate_to_pose", "follow_path"
NAVIGATORS = (NAVIGATE, "navigate_through_poses")
MOVERS = (FOLLOW, "spin", "backup", "drive_on_heading")
"""The actions by which a navigator's behaviour tree moves the robot."""

_ACTIVE = (GoalStatus.STATUS_ACCEPTED, GoalStatus.STATUS_EXECUTING, GoalStatus.STATUS_CANCELING)
_IN_FLIGHT_SECONDS = 1.0
"""How long a goal that Nav2 does not know may still be on its way."""
_TREE_SECONDS = 0.5
"""How long a behaviour tree is given to cancel the goals that it has started."""
_REMEMBERED = 20
_JOURNAL_LIMIT = 2**20


@dataclass(eq=False)
class SentGoal:
    """A goal that we have sent.

    Attributes:
        code: its `GoalStatus`; unknown until Nav2 has confirmed it.
        missing: whether Nav2 has rejected it, does not know it, or has gone away.
        error: why it failed, if Nav2 has said so.
    """

    action: str
    id: str
    sent_at: float
    code: int = GoalStatus.STATUS_UNKNOWN
    missing: bool = False
    error: str = ""

    @property
    def ended(self) -> bool:
        """Whether Nav2 has said that it is over."""
        return bool(self.code >= GoalStatus.STATUS_SUCCEEDED)

    @property
    def open(self) -> bool:
        """Whether Nav2 is at work on it, or may be about to be."""
        return not self.ended and not self.missing


class _Journal(BaseModel):
    version: Literal[2]
    actions: dict[
        Annotated[str, StringConstraints(pattern="^[0-9a-f]{32}$")],
        Literal["navigate_to_pose", "follow_path"],
    ]


class Goals:
    """The goals of one Nav2: ours, those that its behaviour tree starts for ours, and others'.

    Args:
        journal: the file that keeps the ids of our goals until they have ended.
        now: the time, in seconds on any steady clock, as in all the methods.
    """

    def __init__(self, journal: Path, now: float) -> None:
        self._journal = journal
        self._saved: dict[str, str] = {}
        with contextlib.suppress(XarError, ValidationError):
            kept = _Journal.model_validate_json(read_bytes(journal, _JOURNAL_LIMIT))
            self._saved = dict(kept.actions)
        self._ours = {key: SentGoal(action, key, now) for key, action in self._saved.items()}
        self._latest: SentGoal | None = None
        self._active: dict[str, str] = {}
        self._children: set[str] = set()
        self._foreign_at = self._wanted_at = -math.inf

    @property
    def open(self) -> list[SentGoal]:
        """Those of our goals that Nav2 is at work on, or may be about to be."""
        return [goal for goal in self._ours.values() if goal.open]

    @property
    def busy(self) -> bool:
        """Whether Nav2 may be moving the robot for us."""
        return bool(self._children or self.open)

    def announce(self, action: str, now: float) -> SentGoal:
        """Record a goal that is about to be sent. Raises XarError if that would not be kept."""
        goal = SentGoal(action, uuid.uuid4().hex, now)
        self._save([*self._ours.values(), goal])
        self._ours[goal.id] = self._latest = goal
        return goal

    def release(self) -> None:
        """Take what begins from now on for another client's, since our drive is over."""
        self._latest = None

    def hear_statuses(self, action: str, codes: dict[str, int], now: float) -> None:
        """Take an action's list of goals, as `GoalStatus` codes by id."""
        self._active = {key: of for key, of in self._active.items() if of != action}
        # To cancel the zero id is to cancel all goals.
        self._active |= {k: action for k, code in codes.items() if code in _ACTIVE and int(k, 16)}
        for key in self._ours.keys() & codes.keys():
            self._ours[key].code, self._ours[key].missing = codes[key], False
        others = {key: of for key, of in self._active.items() if key not in self._ours}
        if any(of in NAVIGATORS for of in others.values()):
            self._children = set()  # the tree now works for another client
        elif self._navigating():
            self._children = set(others)
        else:
            self._children &= others.keys()
        if self._foreign():
            self._foreign_at = now

    def hear_unknown(self, key: str, now: float) -> None:
        """Take Nav2's answer that it has no active goal with an id."""
        goal = self._ours.get(key)
        if goal and key not in self._active and now - goal.sent_at >= _IN_FLIGHT_SECONDS:
            goal.missing = True

    def lose_server(self, action: str, now: float) -> None:
        """Forget what an action's server has said. Our goals are still known if they turn up."""
        self.hear_statuses(action, {}, now)
        for goal in self._ours.values():
            goal.missing |= goal.action == action

    def taken_over(self, since: float) -> bool:
        """Say whether another client is driving the robot, or has since some time."""
        return self._foreign() or self._foreign_at >= since

    def to_cancel(self, wanted: SentGoal | None, now: float) -> list[tuple[str, str]]:
        """Return the action and id of all that Nav2 does for us, but for one goal."""
        ours = [(g.action, g.id) for g in self.open if g is not wanted]
        if wanted:
            self._wanted_at = now
        if now - self._wanted_at < _TREE_SECONDS:
            return ours
        return ours + [(self._active[key], key) for key in sorted(self._children)]

    def tidy(self) -> None:
        """Drop the goals that have ended, and bring the journal up to date if the disk allows."""
        kept = [goal for goal in self._ours.values() if not goal.ended]
        self._ours = {g.id: g for g in kept if g.open or g in kept[-_REMEMBERED:]}
        with contextlib.suppress(XarError):
            self._save(list(self._ours.values()))

    def _navigating(self) -> bool:
        if self._latest and self._latest.action == NAVIGATE:
            return True
        return any(self._active.get(key) == NAVIGATE for key in self._ours)

    def _foreign(self) -> bool:
        return bool(self._active.keys() - self._ours.keys() - self._children)

    def _save(self, goals: list[SentGoal]) -> None:
        actions = {goal.id: goal.action for goal in goals}
        if actions != self._saved:
            journal = _Journal.model_validate({"version": 2, "actions": actions})
            write_atomically(self._journal, journal.model_dump_json().encode())
            self._saved = actions
