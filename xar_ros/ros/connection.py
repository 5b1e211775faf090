"""Blocking calls to the nodes of one namespace: their topics, services and actions by name."""

import threading
import time
import uuid
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any, Self, TypeVar

from rclpy.action import ActionClient
from rclpy.node import Node

from xar_ros import msg
from xar_ros.errors import XarError
from xar_ros.ros.actions import GoalCall
from xar_ros.ros.base import answer_roll_calls
from xar_ros.ros.interfaces import ACTIONS, SERVICES, TOPICS, action_client, follow, service_client
from xar_ros.ros.requests import REPEAT_SECONDS, Request
from xar_ros.ros.results import ResultError, check
from xar_ros.ros.runner import Runner

_Value = TypeVar("_Value")
_POLL_SECONDS = 0.02
_SETTLING_SECONDS = 5.0
"""How long nodes that have just started may take to find each other."""
_MOVES = ("ask", "query", "observe", "tell", "accept", "undo", "next_check", "finish")
"""Once a dialogue has begun, NOT_READY from these means that `user_model` is restarting."""


class Connection:
    """Reaches the nodes in one namespace, from a ROS context and a thread of its own.

    The methods block, so don't call them from a ROS callback. A refusal or a time-out raises an
    `XarError` whose `code` is one of the constants of `xar_ros/msg/Result`.

    Args:
        namespace: the namespace of the robot's nodes.
        timeout: the seconds to wait for a node, a reply or a message.
        domain_id: the ROS domain; by default that of `ROS_DOMAIN_ID`.
        node: a node to use in place of a new one. It must spin on another thread than the caller's.

    Attributes:
        node: the rclpy node.
        latest: the last message on `atlas`, `state`, `plan`, `check_plan`, `estimate` and
            `explanation`, by name; an empty one until then.
        on_message: called on the node's thread whenever `latest` has changed.
    """

    def __init__(
        self,
        namespace: str = "",
        timeout: float = 30.0,
        domain_id: int | None = None,
        *,
        node: Node | None = None,
    ) -> None:
        self.timeout = timeout
        self.on_message: Callable[[], None] = lambda: None
        self._changed = threading.Condition()
        self._actions: dict[str, ActionClient] = {}
        self._runner: Runner | None = None
        if node is None:
            self._runner = Runner(domain_id=domain_id)
            self.node = self._runner.add(self._make_node, namespace)
        else:
            self.node = self._connect(node)

    def close(self) -> None:
        """Leave the ROS graph."""
        if self._runner:
            self._runner.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def wait(self, topic: str, until: Callable[[Any], object], timeout: float | None = None) -> Any:
        """Wait for a message.

        Args:
            topic: a key of `latest`.
            until: says whether a message is the one to wait for.
            timeout: the seconds to wait; by default the client's own.

        Returns:
            The latest message on the topic, as soon as it satisfies `until`.
        """

        def found() -> Any:
            message = self.latest[topic]
            return until(message) and message

        return self.wait_until(found, topic, timeout)

    def call(self, service: str, **fields: Any) -> Any:
        """Call a service.

        The request is sent again until it is answered, so it outlasts a restart of the server and
        still counts once. It is also repeated for a few seconds while its server is not ready.

        Args:
            service: its name under `xar/`, such as "query".
            **fields: the fields of its request.

        Returns:
            The response, whose result is OK.
        """
        client = self._services[service]
        request = _checked(client.srv_type.Request, fields)
        self.wait_for_server(client.service_is_ready, service)
        restarting = service in _MOVES and self.latest["estimate"].revision
        patience = self.timeout if restarting else _SETTLING_SECONDS
        return self._once_ready(partial(self._request, service, request), patience)

    def send(
        self, name: str, on_feedback: Callable[[Any], None] = lambda _: None, **fields: Any
    ) -> GoalCall:
        """Send a goal to an action, and return at once.

        Args:
            name: "execute", "learn", "act" or "turn".
            on_feedback: gets each of the server's reports, on the node's thread.
            **fields: the fields of the goal.

        Returns:
            The call, for `result` to wait for or `cancel` to stop.
        """
        if name not in self._actions:  # rclpy hands it to the executor before it is whole
            self._actions[name] = self.in_thread(action_client, self.node, name)
        client = self._actions[name]
        self.wait_for_server(client.server_is_ready, name)
        goal = _checked(ACTIONS[name].Goal, fields)
        return self.in_thread(GoalCall, client, goal, self._notify, on_feedback)

    def cancel(self, call: GoalCall) -> None:
        """Ask the server to stop a goal that `send` has sent."""
        self.in_thread(call.cancel)

    def result(self, call: GoalCall, timeout: float | None = None) -> Any:
        """Wait for a goal to end. A time-out or Ctrl-C cancels it.

        Args:
            call: what `send` returned.
            timeout: the seconds to wait; by default the client's own.

        Returns:
            The action's result, whose code is OK.
        """
        began, limit = time.monotonic(), self.timeout if timeout is None else timeout
        try:
            self.wait_until(
                lambda: call.accepted or call.outcome, "the goal", min(limit, self.timeout)
            )
            left = limit - (time.monotonic() - began)
            outcome = self.wait_until(lambda: call.outcome, "the action", left)
        except (ResultError, KeyboardInterrupt):
            self.cancel(call)
            raise
        check(outcome.result)
        return outcome

    def estimate_after(self, service: str, **fields: Any) -> msg.Estimate:
        """Call a service of the dialogue, and return the first estimate that includes the call."""
        return self._message_after("estimate", _includes, service, fields)

    def explanation_after(self, service: str, **fields: Any) -> msg.Explanation:
        """Call a service of the dialogue, and return the explanation that follows."""
        return self._message_after("explanation", _includes, service, fields)

    def plan_after(self, service: str, **fields: Any) -> msg.Plan:
        """Call `set_world` or `set_goal`, and return the new plan once the dialogue has it."""
        self._message_after("plan", lambda reply, plan: plan.id == reply.plan_id, service, fields)
        return self.plan()

    def plan(self) -> msg.Plan:
        """Return the robot's plan, as soon as there is one and the dialogue has taken it up."""
        latest = self.latest
        return self.wait("plan", lambda p: p.id and p.id == latest["estimate"].robot_plan_id)

    def in_thread(self, function: Callable[..., _Value], *args: object) -> _Value:
        """Return `function(*args)`, called on the node's thread."""
        task = self.node.executor.create_task(function, *args)
        task.add_done_callback(self._notify)
        self.wait_until(task.done, "the client's thread")
        value: _Value = task.result()
        return value

    def wait_until(self, get: Callable[[], Any], name: str, timeout: float | None = None) -> Any:
        """Return the first true value of `get`, which is tried after each message or reply.

        Args:
            get: returns what is waited for, or something false.
            name: what a time-out's error calls it.
            timeout: the seconds to wait; by default the client's own.
        """
        with self._changed:
            value = self._changed.wait_for(get, self.timeout if timeout is None else timeout)
        if not value:
            cause = self.latest["atlas"].result.text
            text = f"timed out waiting for {name}" + (f" ({cause})" if cause else "")
            raise ResultError(msg.Result.TIMED_OUT, text)
        return value

    def wait_for_server(self, ready: Callable[[], bool], name: str) -> None:
        """Wait until `ready` says that some node serves the service or action `name`."""
        deadline = time.monotonic() + self.timeout
        while not ready():
            if time.monotonic() > deadline:
                where = self.node.resolve_service_name(f"xar/{name}")
                raise ResultError(msg.Result.NOT_READY, f"no node serves {where}")
            time.sleep(_POLL_SECONDS)

    def _make_node(self, namespace: str, **options: Any) -> Node:
        name = f"xar_client_{uuid.uuid4().hex[:8]}"
        node = Node(name, namespace=namespace, start_parameter_services=False, **options)
        answer_roll_calls(node)
        return self._connect(node)

    def _connect(self, node: Node) -> Node:
        self.latest: dict[str, Any] = {}
        follow(node, TOPICS, self.latest, self._on_message)
        self._services = {name: service_client(node, name) for name in SERVICES}
        return node

    def _on_message(self, _: str) -> None:
        self._notify()
        self.on_message()

    def _notify(self, *_: object) -> None:
        with self._changed:
            self._changed.notify_all()

    def _request(self, service: str, message: Any) -> Any:
        deadline = time.monotonic() + self.timeout
        with closing(Request(self._services[service], message, self._notify)) as request:
            while request.reply is None:
                request.send()
                left = deadline - time.monotonic()
                try:
                    self.wait_until(lambda: request.reply, service, min(left, REPEAT_SECONDS))
                except ResultError:
                    if left <= REPEAT_SECONDS:
                        raise
        check(request.reply.result)
        return request.reply

    def _once_ready(
        self, attempt: Callable[[], _Value], seconds: float = _SETTLING_SECONDS
    ) -> _Value:
        """Repeat an attempt for some seconds while it ends as NOT_READY."""
        deadline = time.monotonic() + min(self.timeout, seconds)
        while True:
            try:
                return attempt()
            except ResultError as error:
                if error.code != msg.Result.NOT_READY or time.monotonic() >= deadline:
                    raise
            time.sleep(_POLL_SECONDS)

    def _message_after(
        self, topic: str, follows: Callable[[Any, Any], bool], service: str, fields: dict[str, Any]
    ) -> Any:
        """Make a request, and return the message on a topic that `follows` from its reply.

        If that is missed, a repeat of the request has the server publish its latest again.
        """
        fields, deadline = {"request_id": uuid.uuid4().hex, **fields}, None
        while True:
            reply = self.call(service, **fields)
            deadline = deadline or time.monotonic() + self.timeout
            try:
                return self.wait(topic, partial(follows, reply), REPEAT_SECONDS)
            except ResultError:
                if time.monotonic() > deadline:
                    raise


def _includes(reply: Any, message: Any) -> bool:
    return bool(message.revision >= reply.revision)


def _checked(kind: Any, fields: dict[str, Any]) -> Any:
    """Build a message with its fields' types checked: a wrong one would abort the process."""
    try:
        return kind(check_fields=True, **fields)
    except AssertionError as error:
        raise XarError(str(error)) from None
