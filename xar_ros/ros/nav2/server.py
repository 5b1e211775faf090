"""One of Nav2's action servers, reached by its services and its list of goals.

rclpy's `ActionClient` would decode the feedback on every client's goals, a hundred times a second,
and cannot cancel a goal that it has not seen accepted.
"""

import math
import time
from collections.abc import Callable
from typing import Any

from action_msgs.msg import GoalStatusArray
from action_msgs.srv import CancelGoal
from unique_identifier_msgs.msg import UUID

from xar_ros.ros import qos
from xar_ros.ros.base import XarNode

_REPEAT_SECONDS = 0.2
_STALL_SECONDS, _RECOVERY_SECONDS = 3.0, 2.0
"""After a stall of this process, no subscription is replaced for a while. Fast DDS 2.14 would then
never let the others find it again."""


class GoalSender:
    """Sends goals of one `kind` to the action `name`, and fetches their results."""

    def __init__(self, node: XarNode, kind: Any, name: str) -> None:
        self._goals = node.create_client(kind.Impl.SendGoalService, f"{name}/_action/send_goal")
        self._results = node.create_client(kind.Impl.GetResultService, f"{name}/_action/get_result")

    def ready(self) -> bool:
        """Say whether the server is there."""
        return bool(self._goals.service_is_ready() and self._results.service_is_ready())

    def send(self, key: str, goal: Any, on_result: Callable[[Any], None]) -> None:
        """Send a goal under an id. `on_result` gets its result, or None if it is rejected."""

        def hear_response(future: Any) -> None:
            if not future.result().accepted:
                on_result(None)
                return
            request = self._results.srv_type.Request(goal_id=_uuid(key))
            ended = self._results.call_async(request)
            ended.add_done_callback(lambda _: on_result(ended.result().result))

        request = self._goals.srv_type.Request(goal_id=_uuid(key), goal=goal)
        self._goals.call_async(request).add_done_callback(hear_response)


class GoalWatcher:
    """Follows the goals of the action `name`, and cancels them.

    Args:
        node: whose endpoints these are.
        name: the action.
        on_statuses: gets the `GoalStatus` codes by id, whenever they change.
        on_unknown: gets an id that the server, asked to cancel it, has no active goal for.
    """

    def __init__(
        self,
        node: XarNode,
        name: str,
        on_statuses: Callable[[dict[str, int]], None],
        on_unknown: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._node, self._on_statuses, self._on_unknown = node, on_statuses, on_unknown
        self._topic = node.resolve_topic_name(f"{name}/_action/status")
        self._cancel = node.create_client(CancelGoal, f"{name}/_action/cancel_goal")
        self._subscription: Any = None
        self._servers: set[bytes] = set()
        self._looked_at, self._recovered_at = math.inf, -math.inf
        self._requests: dict[str, tuple[Any, float]] = {}

    def ready(self) -> bool:
        """Say whether goals can be followed and canceled."""
        heard = self._subscription and self._subscription.get_publisher_count()
        return bool(heard and self._cancel.service_is_ready())

    def server_changed(self) -> bool:
        """Say whether a server has come, or the last has gone, since the call before.

        The subscription is then made afresh, so that no list of goals outlives its server.
        """
        last, self._looked_at = self._looked_at, time.monotonic()
        if self._looked_at - last > _STALL_SECONDS:
            self._recovered_at = self._looked_at + _RECOVERY_SECONDS
        if self._looked_at < self._recovered_at:
            return False
        publishers = self._node.get_publishers_info_by_topic(self._topic)
        before, self._servers = self._servers, {bytes(info.endpoint_gid) for info in publishers}
        if self._servers == before or (self._servers and self._servers < before):
            return False
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
        self._subscription = self._node.create_subscription(
            GoalStatusArray, self._topic, self._hear_statuses, qos.LATCHED
        )
        return True

    def cancel(self, keys: list[str], now: float) -> None:
        """Ask to cancel the goals with some ids, unless that has only just been asked."""
        for key, (future, at) in list(self._requests.items()):
            if now - at >= _REPEAT_SECONDS:
                self._cancel.remove_pending_request(future)
                del self._requests[key]
        for key in keys:
            if key not in self._requests and self._cancel.service_is_ready():
                self._requests[key] = self._ask_to_cancel(key), now

    def _ask_to_cancel(self, key: str) -> Any:
        def hear(future: Any) -> None:
            answer, codes = future.result(), CancelGoal.Response
            gone = codes.ERROR_UNKNOWN_GOAL_ID, codes.ERROR_GOAL_TERMINATED
            if answer and answer.return_code in gone:
                self._on_unknown(key)

        # The stamp stays zero: any other would also cancel every goal accepted before it.
        request = CancelGoal.Request()
        request.goal_info.goal_id = _uuid(key)
        future = self._cancel.call_async(request)
        future.add_done_callback(hear)
        return future

    def _hear_statuses(self, message: GoalStatusArray) -> None:
        goals = message.status_list
        self._on_statuses({bytes(g.goal_info.goal_id.uuid).hex(): g.status for g in goals})


def _uuid(key: str) -> UUID:
    return UUID(uuid=list(bytes.fromhex(key)))
