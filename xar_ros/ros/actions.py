"""Both ends of an action, driven by callbacks, so that no goal holds a thread or is polled."""

from collections.abc import Callable
from typing import Any

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient, ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle

from xar_ros.msg import Result
from xar_ros.ros.base import XarNode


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
        super().__init__(
            node,
            kind,
            name,
            self._begin,
            cancel_callback=self._accept_cancel,
            result_timeout=60,
        )

    def feedback(self, **fields: Any) -> None:
        """Report on the running goal, if any."""
        if self.goal:
            self.goal.publish_feedback(self.action_type.Feedback(**fields))

    def finish(self, result: Result, **fields: Any) -> None:
        """End the running goal, if any. `fields` are the other fields of the action's result."""
        handle, self.goal = self.goal, None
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
        try:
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
    """One goal sent to a server. `on_result` is called once, unless the server dies.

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
    ) -> None:
        self.goal = goal
        self.accepted = self.canceling = False
        self.outcome: Any = None
        self._handle: Any = None
        self._on_result = on_result
        self._rejection = client._action_type.Result(
            result=Result(code=Result.ABORTED, text="the goal was rejected or forgotten")
        )
        sent = client.send_goal_async(goal, lambda message: on_feedback(message.feedback))
        sent.add_done_callback(self._on_response)

    def cancel(self) -> None:
        """Ask the server to stop, now or as soon as it has accepted the goal."""
        asked, self.canceling = self.canceling, True
        if self.accepted and not asked:
            self._handle.cancel_goal_async()

    def _on_response(self, future: Any) -> None:
        self._handle = future.result()
        if not self._handle.accepted:
            self._end(self._rejection)
            return
        self.accepted = True
        if self.canceling:
            self._handle.cancel_goal_async()
        self._handle.get_result_async().add_done_callback(self._on_done)

    def _on_done(self, future: Any) -> None:
        response = future.result()
        # A server that does not know the goal answers with an empty result, which reads as OK.
        succeeded = response.status == GoalStatus.STATUS_SUCCEEDED
        trusted = succeeded or response.result.result.code != Result.OK
        self._end(response.result if trusted else self._rejection)

    def _end(self, outcome: Any) -> None:
        self.outcome = outcome
        self._on_result(self, outcome)
