"""Both ends of an action, driven by callbacks, so that no goal holds a thread or is polled."""

import uuid
from collections.abc import Callable
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient, ActionServer, CancelResponse
from rclpy.action.client import ClientGoalHandle
from rclpy.action.server import ServerGoalHandle
from rclpy.clock import Clock, ClockType
from unique_identifier_msgs.msg import UUID

from xar_ros.msg import Result
from xar_ros.ros.base import XarNode
from xar_ros.ros.requests import REPEAT_SECONDS
from xar_ros.ros.sender import Sender, process_of

_REPEATS = 5
"""How often a result is asked for again, at first and after a server has come or gone."""


class GoalServer(ActionServer):
    """Runs one goal at a time, from `on_goal` until the node calls `finish`.

    Every goal is accepted, because a rejection cannot say why. What `on_goal` raises becomes the
    goal's result, and a goal that arrives while another runs ends as BUSY.

    Attributes:
        goal: the handle of the running goal, if any.
    """

    def __init__(
        self,
        node: XarNode,
        kind: Any,
        name: str,
        on_goal: Callable[[Any], None],
        on_cancel: Callable[[], None],
    ) -> None:
        self.goal: ServerGoalHandle | None = None
        self._owner, self._on_goal, self._on_cancel = node, on_goal, on_cancel
        self._name, self._process = name, b""
        self._sender: Sender | None = None
        super().__init__(
            node,
            kind,
            name,
            self._begin,
            cancel_callback=self._accept_cancel,
            result_timeout=60,
        )

    def watch_sender(self, patience: float, on_news: Callable[[], None]) -> Sender:
        """Follow the sender of each goal from now on. `Sender` describes the arguments."""
        self._sender = Sender(self._owner, self.action_type, self._name, patience, on_news)
        return self._sender

    async def execute(self, taken_data: dict[str, Any]) -> None:
        """Note who has sent a goal, which rclpy tells no callback."""
        if self._sender and "goal" in taken_data:
            self._process = process_of(taken_data["goal"][0])
        await super().execute(taken_data)

    def feedback(self, **fields: Any) -> None:
        """Report on the running goal, if any."""
        if self.goal:
            self.goal.publish_feedback(self.action_type.Feedback(**fields))

    def finish(self, result: Result, **fields: Any) -> None:
        """End the running goal, if any. `fields` are the other fields of the action's result."""
        handle, self.goal = self.goal, None
        if self._sender:
            self._sender.rest()
        if handle:
            self._end(handle, self.action_type.Result(result=result, **fields))

    def notify_execute(self, goal_handle: ServerGoalHandle, execute_callback: Any) -> None:
        """Begin a goal. rclpy would end it as soon as its callback returns."""
        self._begin(goal_handle)

    def _begin(self, handle: ServerGoalHandle) -> None:
        if self.goal:
            busy = Result(code=Result.BUSY, text="another goal is running; cancel it first")
            self._end(handle, self.action_type.Result(result=busy))
            return
        self.goal = handle
        self._owner.fault = ""
        try:
            if self._sender:
                self._sender.watch(self._process)
            self._on_goal(handle.request)
        except Exception as error:  # noqa: BLE001
            self.finish(self._owner.result_of(error))

    def _end(self, handle: ServerGoalHandle, response: Any) -> None:
        def conclude(_: ServerGoalHandle) -> Any:
            if response.result.code == Result.OK:
                handle.succeed()
            elif handle.is_cancel_requested:
                handle.canceled()
            else:
                handle.abort()
            return response

        super().notify_execute(handle, conclude)

    def _accept_cancel(self, handle: ServerGoalHandle) -> CancelResponse:
        def cancel() -> None:
            if self.goal is handle:
                self._on_cancel()

        self._owner.soon(cancel)  # rclpy marks the goal only after this callback
        return CancelResponse.ACCEPT


class GoalCall:
    """One goal sent to a server. `on_result` is called once, also if the server dies.

    The goal and a request to cancel it are repeated until they are heard. The goal keeps its id,
    by which the server knows a copy.

    Args:
        client: the action's client, whose node's thread this must be.
        goal: the goal's message.
        on_result: gets this call and the action's result.
        on_feedback: gets each of the server's reports.
        patience: the seconds without a server after which the goal is LOST.

    Attributes:
        accepted: whether the server has confirmed the goal.
        canceling: whether `cancel` has been called.
        outcome: the action's result, once there is one.
    """

    def __init__(
        self,
        client: ActionClient,
        goal: Any,
        on_result: Callable[["GoalCall", Any], None],
        on_feedback: Callable[[Any], None] = lambda _: None,
        patience: float = 10.0,
    ) -> None:
        self.goal = goal
        self.accepted = self.canceling = False
        self.outcome: Any = None
        self._client, self._node, self._patience = client, client._node, patience
        self._on_result, self._on_feedback = on_result, on_feedback
        self._handle = ClientGoalHandle(client, UUID(uuid=list(uuid.uuid4().bytes)), None)
        self._status = f"{self._node.resolve_topic_name(client._action_name)}/_action/status"
        self._known_servers = self._servers()
        self._repeats, self._absence = _REPEATS, 0.0
        self._send()
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self._timer = self._node.create_timer(REPEAT_SECONDS, self._tick, clock=steady)

    def cancel(self) -> None:
        """Ask the server to stop."""
        asked, self.canceling = self.canceling, True
        if not asked and self.outcome is None:
            self._handle.cancel_goal_async()

    def _servers(self) -> set[bytes]:
        found = self._node.get_publishers_info_by_topic(self._status)
        return {bytes(server.endpoint_gid) for server in found}

    def _send(self) -> None:
        sent = self._client.send_goal_async(
            self.goal, lambda message: self._on_feedback(message.feedback), self._handle.goal_id
        )
        sent.add_done_callback(self._on_response)

    def _tick(self) -> None:
        servers = self._servers()
        self._absence = 0.0 if servers else self._absence + REPEAT_SECONDS
        if servers != self._known_servers:
            self._known_servers, self._repeats = servers, _REPEATS
        if self._absence > self._patience:
            self._give_up(Result.LOST, f"no node serves {self._client._action_name} any more")
        elif not self.accepted and not self.canceling:
            self._send()
        elif self.canceling or self._repeats > 0:
            self._repeats -= 1
            self._follow_up()

    def _on_response(self, _: Any) -> None:
        """A server rejects a copy of a goal that it has, so only the result tells."""
        self.accepted = True
        self._follow_up()

    def _follow_up(self) -> None:
        if self.canceling:
            self._handle.cancel_goal_async()
        self._handle.get_result_async().add_done_callback(self._on_done)

    def _on_done(self, future: Any) -> None:
        response = future.result()
        # A server that does not know the goal answers with an empty result, which reads as OK.
        if response.status == GoalStatus.STATUS_SUCCEEDED or response.result.result.code:
            self._end(response.result)
        elif self.canceling and not self.accepted:
            self._give_up(Result.CANCELED, "stopped on request")
        else:
            self._give_up(Result.ABORTED, "the goal was rejected, or its server has been restarted")

    def _give_up(self, code: int, text: str) -> None:
        self._end(self._client._action_type.Result(result=Result(code=code, text=text)))

    def _end(self, outcome: Any) -> None:
        if self.outcome is None:
            self._node.destroy_timer(self._timer)
            self.outcome = outcome
            self._on_result(self, outcome)
