"""Which of the bridge's goals nobody looks after any more."""

import math
import re

from action_msgs.msg import GoalStatus

_GOAL_ID = re.compile("(?!0{32})[0-9a-f]{32}")
"""To cancel the zero id is to cancel every client's goals."""
_LINGER_SECONDS = 10.0
"""How long a goal that Nav2 has not listed may still turn up."""


class Leases:
    """The bridge's goals on one action, each until a time on any steady clock."""

    def __init__(self) -> None:
        self._leases: dict[str, float] = {}
        self._codes: dict[str, int] = {}

    def __bool__(self) -> bool:
        return bool(self._leases)

    def renew(self, goal_id: str, until: float) -> None:
        """Note that the bridge looks after a goal. A malformed lease is ignored."""
        if _GOAL_ID.fullmatch(goal_id) and math.isfinite(until):
            self._leases[goal_id] = until

    def hear_statuses(self, codes: dict[str, int]) -> None:
        """Take the action's list of goals, as `GoalStatus` codes by id."""
        self._codes = codes

    def abandoned(self, now: float) -> list[str]:
        """Return the ids of the goals that may be running though their lease has ended."""
        self._leases = {
            key: end for key, end in self._leases.items() if self._may_run(key, now - end)
        }
        return [key for key, end in self._leases.items() if end < now]

    def _may_run(self, goal_id: str, overdue: float) -> bool:
        if goal_id in self._codes:
            return bool(self._codes[goal_id] < GoalStatus.STATUS_SUCCEEDED)
        return overdue < _LINGER_SECONDS
