"""A blocking client for scripts and tests."""

import threading
import time
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import Any, Self, TypeVar

from rclpy.action import ActionClient
from rclpy.node import Node

from xar_ros import action, msg, srv
from xar_ros.aliases import Goal, Point, Row, Value
from xar_ros.checks import line, number, whole_number
from xar_ros.errors import XarError
from xar_ros.ros import qos
from xar_ros.ros.actions import GoalCall
from xar_ros.ros.base import answer_roll_calls
from xar_ros.ros.conversions import line_to_ros, place_to_ros, row_to_ros, value_to_ros
from xar_ros.ros.requests import REPEAT_SECONDS, Request
from xar_ros.ros.results import ResultError, check
from xar_ros.ros.runner import Runner

_Value = TypeVar("_Value")
_DISCOVERY_SECONDS = 0.02
_SETTLING_SECONDS = 5.0
"""How long nodes that have just started may take to find each other."""

TOPICS = {
    "atlas": msg.AtlasInfo,
    "state": msg.RobotState,
    "plan": msg.Plan,
    "check_plan": msg.Plan,
    "estimate": msg.Estimate,
    "explanation": msg.Explanation,
}
SERVICES = {
    "ask": srv.AskInWords,
    "query": srv.Ask,
    "observe": srv.Observe,
    "tell": srv.Tell,
    "accept": srv.Respond,
    "undo": srv.Respond,
    "next_check": srv.Respond,
    "finish": srv.Respond,
    "reset_dialogue": srv.ResetDialogue,
    "set_world": srv.SetWorld,
    "set_goal": srv.SetGoal,
    "reset_env": srv.ResetEnv,
    "explain": srv.Explain,
    "what_if": srv.WhatIf,
    "round": srv.Round,
}
ACTIONS = {"execute": action.Execute, "learn": action.Learn, "act": action.Act, "turn": action.Turn}


class Client:
    """Talks to the nodes in one namespace, from a ROS context and a thread of its own.

    Methods take plain mappings and return messages. A refusal or a time-out raises `ResultError`,
    an `XarError` with the result's `code`. Don't call them from a ROS callback.

    Attributes:
        node: the client's rclpy node.
        latest: the last message on each of `TOPICS`; an empty one until then.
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
        """Make a node, unless given one that spins on another thread than the caller's."""
        self.timeout = timeout
        self.latest: dict[str, Any] = {name: kind() for name, kind in TOPICS.items()}
        self.on_message: Callable[[], None] = lambda: None
        self._changed = threading.Condition()
        self._runner: Runner | None = None
        if node is None:
            self._runner = Runner(domain_id=domain_id)
            self.node = self._runner.add(self._make_node, namespace)
        else:
            self.node = self._connect(node)

    def _make_node(self, namespace: str, **options: Any) -> Node:
        name = f"xar_client_{uuid.uuid4().hex[:8]}"
        node = Node(name, namespace=namespace, start_parameter_services=False, **options)
        answer_roll_calls(node)
        return self._connect(node)

    def _connect(self, node: Node) -> Node:
        for topic, kind in TOPICS.items():
            keep = partial(self._store, topic)
            node.create_subscription(kind, f"xar/{topic}", keep, qos.LATCHED)
        self._services = {
            name: node.create_client(kind, f"xar/{name}", qos_profile=qos.REQUESTS)
            for name, kind in SERVICES.items()
        }
        self._actions: dict[str, ActionClient] = {}
        return node

    def close(self) -> None:
        """Leave the ROS graph."""
        if self._runner:
            self._runner.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def wait(self, topic: str, until: Callable[[Any], object], timeout: float | None = None) -> Any:
        """Return the latest message on one of `TOPICS`, as soon as it satisfies `until`."""
        latest = self.latest
        return self._until(lambda: until(latest[topic]) and latest[topic], topic, timeout)

    def plan(self) -> msg.Plan:
        """Return the robot's plan, once the dialogue has taken it up."""
        latest = self.latest
        return self.wait("plan", lambda p: p.id and p.id == latest["estimate"].robot_plan_id)

    def query(
        self, at: int | Row, action: str, weight: float = 1.0, plan_id: str = ""
    ) -> msg.Explanation:
        """Object at a step of the plan last shared, or in a state; return the robot's answer."""
        where: dict[str, Any] = (
            {"state": row_to_ros(at)}
            if isinstance(at, Mapping)
            else {"step": whole_number(at, "step")}
        )
        return self._ask(action=str(action), weight=weight, plan_id=plan_id, **where)

    def query_via(self, place: Goal, weight: float = 1.0, plan_id: str = "") -> msg.Explanation:
        """Ask "why not this way?" of a name or a point; return the robot's answer."""
        via = place_to_ros(place)
        return self._ask(via=via.name, via_point=via.point, weight=weight, plan_id=plan_id)

    def query_route(
        self, points: Iterable[Point], weight: float = 1.0, plan_id: str = ""
    ) -> msg.Explanation:
        """Say "I would go this way" of a rough line; return the robot's answer."""
        return self._ask(route=line_to_ros(line(points)), weight=weight, plan_id=plan_id)

    def ask(self, text: str) -> msg.Explanation:
        """Return the answer to a sentence in the user's own words."""
        reply = self.call("ask", text=text, request_id=uuid.uuid4().hex)
        self.wait("estimate", partial(_includes, reply))
        return reply.explanation

    def tell(self, feature: str, value: Value) -> msg.Explanation:
        """Say what the user believed, as in reply to a follow-up; return the robot's answer."""
        return self._explanation_after("tell", feature=str(feature), value=value_to_ros(value))

    def what_if(self, changes: Row) -> msg.Explanation:
        """Return what the robot's route would be with some features otherwise. Nothing changes."""
        return self.call("what_if", world=row_to_ros(changes)).explanation

    def plan_round(
        self,
        stops: Sequence[str],
        *,
        ordered: bool = False,
        back: bool = False,
        why_before: tuple[str, str] = ("", ""),
    ) -> srv.Round.Response:
        """Return a round of some places, and why one of them comes before another if asked."""
        if isinstance(stops, str):
            raise XarError(f"a round is a list of stops; got {stops!r}")
        first, second = map(str, why_before)
        options = {"ordered": bool(ordered), "back": bool(back), "first": first, "second": second}
        return self.call("round", stops=[str(stop) for stop in stops], **options)

    def observe(self, state: Row, action: str) -> msg.Estimate:
        """Report what the user did themselves."""
        return self._estimate_after("observe", state=row_to_ros(state), action=str(action))

    def accept(self, plan_id: str = "") -> msg.Estimate:
        """Agree with the plan last shared."""
        return self._estimate_after("accept", plan_id=plan_id)

    def undo(self) -> msg.Estimate:
        """Take back the last answer."""
        return self._estimate_after("undo")

    def next_check(self) -> msg.Plan:
        """Ask for the next check plan."""
        wanted = self._estimate_after("next_check").plan_id
        return self.wait("check_plan", lambda plan: plan.id == wanted)

    def finish(self) -> msg.Estimate:
        """Close the objection, so that the robot may drive."""
        return self._estimate_after("finish")

    def explain(self, style: str = "") -> msg.Explanation:
        """Return the explanation of the latest estimate, in a style of choice."""
        return self.call("explain", style=style).explanation

    def reset_dialogue(
        self, robot_world: Row | None = None, start: Row | None = None, **fields: Any
    ) -> msg.Estimate:
        """Begin again. `fields` may set `method`, `seed`, `participant`, `condition`, `unheard`."""
        rows = {"robot_world": row_to_ros(robot_world), "start": row_to_ros(start)}
        new = self.call("reset_dialogue", **rows, **fields).dialogue
        return self.wait("estimate", lambda e: e.dialogue == new and e.robot_plan_id)

    def set_world(self, world: Row) -> msg.Plan:
        """Correct some features of the robot's world; return its new plan, maybe `no_route`."""
        return self._plan_after("set_world", world=row_to_ros(world))

    def set_goal(self, goal: Goal) -> msg.Plan:
        """Send the robot to a name or a point; return its new plan."""
        place = place_to_ros(goal)
        return self._plan_after("set_goal", goal=place.name, point=place.point)

    def execute(self, timeout: float = 3600.0) -> action.Execute.Result:
        """Let the robot drive, and return when it has reached the goal."""
        return self._once_ready(lambda: self.result(self.send("execute"), timeout))

    def turn(self, move: str = "") -> action.Turn.Result:
        """Make a partner's move, or pass; return once the robot has had its turn."""
        return self.result(self.send("turn", action=str(move)))

    def learn(self, timeout: float = 3600.0, **fields: Any) -> str:
        """Learn an atlas, with the fields of `Learn.Goal`; return its hash."""
        return str(self.result(self.send("learn", **fields), timeout).hash)

    def call(self, service: str, **fields: Any) -> Any:
        """Call one of `SERVICES` and return the response.

        The request is sent again until it is answered, so it outlasts a restart of the server and
        still counts once. It is also repeated for a few seconds while its server is not ready.
        """
        client = self._services[service]
        request = _checked(client.srv_type.Request, fields)
        self._discover(client.service_is_ready, service)
        restarting = client.srv_type in (
            srv.Ask,
            srv.AskInWords,
            srv.Observe,
            srv.Respond,
            srv.Tell,
        )
        patience = self.timeout if restarting and self.latest["estimate"].revision else None
        return self._once_ready(partial(self._request, service, request), patience)

    def _request(self, service: str, message: Any) -> Any:
        deadline = time.monotonic() + self.timeout
        with closing(Request(self._services[service], message, self._notify)) as request:
            while request.reply is None:
                request.send()
                left = deadline - time.monotonic()
                try:
                    self._until(lambda: request.reply, service, min(left, REPEAT_SECONDS))
                except ResultError:
                    if left <= REPEAT_SECONDS:
                        raise
        check(request.reply.result)
        return request.reply

    def _once_ready(self, attempt: Callable[[], _Value], seconds: float | None = None) -> _Value:
        """Repeat an attempt that ends as NOT_READY, by default for as long as nodes may settle."""
        settled = time.monotonic() + min(self.timeout, seconds or _SETTLING_SECONDS)
        while True:
            try:
                return attempt()
            except ResultError as error:
                if error.code != msg.Result.NOT_READY or time.monotonic() >= settled:
                    raise
            time.sleep(_DISCOVERY_SECONDS)

    def send(
        self, name: str, on_feedback: Callable[[Any], None] = lambda _: None, **fields: Any
    ) -> GoalCall:
        """Send a goal to one of `ACTIONS`, for `result` to wait for or `cancel` to stop."""
        if name not in self._actions:  # rclpy hands it to the executor before it is whole
            made = self._in_thread(ActionClient, self.node, ACTIONS[name], f"xar/{name}")
            self._actions[name] = made
        self._discover(self._actions[name].server_is_ready, name)
        goal = _checked(ACTIONS[name].Goal, fields)
        return self._in_thread(GoalCall, self._actions[name], goal, self._notify, on_feedback)

    def cancel(self, call: GoalCall) -> None:
        """Ask the server to stop a goal."""
        self._in_thread(call.cancel)

    def result(self, call: GoalCall, timeout: float | None = None) -> Any:
        """Wait for a goal's result. A time-out or Ctrl-C cancels the goal."""
        begun, limit = time.monotonic(), self.timeout if timeout is None else timeout
        try:
            self._until(lambda: call.accepted or call.outcome, "the goal", min(limit, self.timeout))
            left = limit - (time.monotonic() - begun)
            outcome = self._until(lambda: call.outcome, "the action", left)
        except (ResultError, KeyboardInterrupt):
            self.cancel(call)
            raise
        check(outcome.result)
        return outcome

    def _ask(self, weight: float, **fields: Any) -> msg.Explanation:
        return self._explanation_after("query", weight=number(weight, "weight"), **fields)

    def _explanation_after(self, service: str, **fields: Any) -> msg.Explanation:
        return self._message_after("explanation", _includes, service, fields)

    def _estimate_after(self, service: str, **fields: Any) -> msg.Estimate:
        return self._message_after("estimate", _includes, service, fields)

    def _plan_after(self, service: str, **fields: Any) -> msg.Plan:
        self._message_after("plan", lambda reply, plan: plan.id == reply.plan_id, service, fields)
        return self.plan()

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

    def _store(self, topic: str, message: Any) -> None:
        with self._changed:
            self.latest[topic] = message
            self._changed.notify_all()
        self.on_message()

    def _notify(self, *_: object) -> None:
        with self._changed:
            self._changed.notify_all()

    def _in_thread(self, function: Callable[..., _Value], *args: object) -> _Value:
        task = self.node.executor.create_task(function, *args)
        task.add_done_callback(self._notify)
        self._until(task.done, "the client's thread")
        value: _Value = task.result()
        return value

    def _until(self, get: Callable[[], Any], name: str, timeout: float | None = None) -> Any:
        with self._changed:
            value = self._changed.wait_for(get, self.timeout if timeout is None else timeout)
        if not value:
            cause = self.latest["atlas"].result.text
            text = f"timed out waiting for {name}" + (f" ({cause})" if cause else "")
            raise ResultError(msg.Result.TIMED_OUT, text)
        return value

    def _discover(self, ready: Callable[[], bool], name: str) -> None:
        deadline = time.monotonic() + self.timeout
        while not ready():
            if time.monotonic() > deadline:
                where = self.node.resolve_service_name(f"xar/{name}")
                raise ResultError(msg.Result.NOT_READY, f"no node serves {where}")
            time.sleep(_DISCOVERY_SECONDS)


def _includes(reply: Any, message: Any) -> bool:
    return bool(message.revision >= reply.revision)


def _checked(kind: Any, fields: dict[str, Any]) -> Any:
    """Build a message with its fields' types checked: a wrong one would abort the process."""
    try:
        return kind(check_fields=True, **fields)
    except AssertionError as error:
        raise XarError(str(error)) from None
