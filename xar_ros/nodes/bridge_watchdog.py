"""The node that cancels the bridge's goal if the bridge dies, hangs or is cut off."""

import time
from typing import Any

from typing_extensions import override

from xar_ros.msg import Lease
from xar_ros.ros import qos
from xar_ros.ros.base import XarNode
from xar_ros.ros.nav2.goals import FOLLOW, NAVIGATE
from xar_ros.ros.nav2.leases import Leases
from xar_ros.ros.nav2.server import GoalWatcher
from xar_ros.ros.runner import run

_BUSY_SECONDS, _SURVEY_SECONDS = 0.1, 1.0


class BridgeWatchdog(XarNode):
    """Hears `lease`, and cancels by its id a goal whose lease has ended. It can send no goal."""

    def __init__(self, **options: Any) -> None:
        super().__init__("bridge_watchdog", **options)
        self._leases = {action: Leases() for action in (NAVIGATE, FOLLOW)}
        self._watchers = {
            action: GoalWatcher(self, action, leases.hear_statuses)
            for action, leases in self._leases.items()
        }
        self._abandoned: list[str] = []
        self._last_tick = time.monotonic()
        self.create_subscription(Lease, "xar/lease", self._on_lease, qos.EVENTS)
        self._busy = self.every(_BUSY_SECONDS, self._tick, start=False)
        self.every(_SURVEY_SECONDS, self._survey)

    @override
    def waiting_for(self) -> str:
        missing = [action for action, watcher in self._watchers.items() if not watcher.ready()]
        return f"Nav2's {', '.join(missing)}" if missing else ""

    def _on_lease(self, lease: Lease) -> None:
        if lease.action in self._leases:
            self._leases[lease.action].renew(lease.goal_id, time.monotonic() + lease.seconds)
            if self._busy.is_canceled():
                self._busy.reset()

    def _survey(self) -> None:
        for action, watcher in self._watchers.items():
            if watcher.server_changed():
                self._leases[action].hear_statuses({})

    def _tick(self) -> None:
        # A lease is judged as of the tick before, so that a pause of this process ends none.
        caught_up, self._last_tick = self._last_tick, time.monotonic()
        before, self._abandoned = self._abandoned, []
        for action, watcher in self._watchers.items():
            keys = self._leases[action].abandoned(caught_up)
            watcher.cancel(keys, self._last_tick)
            self._abandoned += keys
        if set(self._abandoned) - set(before):
            self.get_logger().warning("the bridge has gone silent; canceling its goal")
        if not any(self._leases.values()):
            self._busy.cancel()


def main() -> int:
    """Run the node."""
    return run(BridgeWatchdog, patient=False)
