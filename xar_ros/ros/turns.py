"""Taking turns with a partner: the executor's action `turn`."""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import Any

from rclpy.action import ActionClient

from xar_ros.action import Act, Execute, Turn
from xar_ros.atlas import Atlas
from xar_ros.cooperation.giving_way import GivingWay
from xar_ros.errors import XarError
from xar_ros.msg import Result, Step
from xar_ros.ros.actions import GoalCall, GoalServer
from xar_ros.ros.atlas_feed import AtlasFeed
from xar_ros.ros.base import XarNode
from xar_ros.ros.conversions import row_from_ros, row_to_ros
from xar_ros.ros.interfaces import TOPICS, action_client, follow, service_client
from xar_ros.ros.requests import RepeatedRequest
from xar_ros.ros.results import ResultError, check
from xar_ros.worlds.blocks.personality import Personality

_TICK_SECONDS = 0.1
_GRACE_TICKS = 3
_DISCOVERY_TICKS = 100
_PATIENCE_TICKS = 700
"""More than the longest step that a simulator may take."""
_TOPICS = "state", "plan", "estimate", "explanation"
_SERVICES = "observe", "explain", "set_world", "reset_env"

_Script = Generator[Callable[[], object], None, Any]
"""Runs until it yields a condition, and goes on once that holds."""


class Turns:
    """Serves `turn` on a node, through the same interfaces that any client has.

    A turn cannot be cancelled, since the partner's move cannot be taken back.
    """

    def __init__(self, node: XarNode, feed: AtlasFeed) -> None:
        self._node, self._feed = node, feed
        usual = Personality()
        self._personality = Personality(
            node.parameter(
                "alpha", usual.alpha, "In turns: how much the robot's own goal counts.", (0.0, 1.0)
            ),
            node.parameter(
                "penalty", usual.penalty, "In turns: the cost of changing its goal.", (0.0, 1e3)
            ),
        )
        self._giving_way: dict[str, GivingWay] = {}
        self._latest = {topic: TOPICS[topic]() for topic in _TOPICS}
        self._services: dict[str, Any] = {}
        self._actions: dict[str, ActionClient] = {}
        self._script: _Script | None = None
        self._condition: Callable[[], object] = bool
        self._ticks = 0
        self._timer = node.every(_TICK_SECONDS, self._tick, start=False)
        self._server = GoalServer(node, Turn, "xar/turn", self._begin, lambda: None)

    def on_atlas(self, atlas: Atlas) -> None:
        """Connect to the other nodes, once there is a family in which turns can be taken."""
        node = self._node
        if self._services or not atlas.model.worlds_are_goals:
            return
        follow(node, _TOPICS, self._latest, self._advance)
        self._services = {name: service_client(node, name) for name in _SERVICES}
        self._actions = {name: action_client(node, name) for name in ("act", "execute")}

    def abort(self, result: Result) -> None:
        """End the running turn, if any."""
        self._end(result)

    def _begin(self, goal: Turn.Goal) -> None:
        atlas = self._feed.require()
        if not atlas.model.worlds_are_goals:
            raise XarError(f"the worlds of {atlas.model.name} are not goals, so it has no turns")
        action = atlas.family.action_number(goal.action) if goal.action else None
        self._script, self._condition = self._turn(atlas, action), lambda: True
        self._timer.reset()
        self._advance()

    def _await_readiness(self, atlas: Atlas) -> _Script:
        """Refuse a turn that cannot be taken, once messages on their way have had time to come."""
        yield lambda: self._connected() or self._ticks > _DISCOVERY_TICKS
        if not self._connected():
            raise ResultError(Result.NOT_READY, "turns need all nodes of a simulation, and a plan")
        yield lambda: not self._obstacle(atlas) or self._ticks > _GRACE_TICKS
        if obstacle := self._obstacle(atlas):
            raise XarError(obstacle)

    def _connected(self) -> bool:
        ready = [client.service_is_ready() for client in self._services.values()]
        ready += [client.server_is_ready() for client in self._actions.values()]
        return all(ready) and self._planned()

    def _obstacle(self, atlas: Atlas) -> str:
        if self._latest["estimate"].objection_open:
            return "an objection is open; finish it before the next turn"
        if self._finished(atlas):
            return "the goal is reached; reset the dialogue to play again"
        return ""

    def _turn(self, atlas: Atlas, action: int | None) -> _Script:
        yield from self._await_readiness(atlas)
        family, latest = atlas.family, self._latest
        dialogue, (own, _, state) = latest["estimate"].dialogue, self._numbers(atlas)
        if dialogue not in self._giving_way:
            self._giving_way = {dialogue: GivingWay(atlas, self._personality)}
        if action is not None:
            reached = row_to_ros(family.states[int(family.successors(own, state)[action])])
            move = {"state": latest["state"].state, "action": family.actions[action]}
            yield from self._goal("act", Act.Goal(steps=[Step(**move, next_state=reached)]))
            revision = (yield from self._call("observe", **move)).revision
            yield (
                lambda: (
                    min(latest["estimate"].revision, latest["explanation"].revision) >= revision
                    and latest["state"].state == reached
                    and self._planned()
                )
            )
        if latest["estimate"].dialogue != dialogue:
            raise ResultError(Result.ABORTED, "the dialogue was reset")
        self._giving_way[dialogue].see(own, state, action)
        own, believed, state = self._numbers(atlas)
        if self._finished(atlas):
            return {}
        if self._giving_way[dialogue].decide(own, believed):
            said = (yield from self._call("explain", style="switch")).explanation.text
            change = yield from self._call("set_world", world=row_to_ros(atlas.worlds[believed]))
            yield lambda: latest["plan"].id == change.plan_id and self._planned()
            return {"said": said}
        step = next(s for s in latest["plan"].steps if s.state == latest["state"].state)
        outcome = yield from self._goal("execute", Execute.Goal(max_steps=1))
        yield lambda: latest["state"].state == outcome.state and self._planned()
        return {"robot_action": step.action}

    def _numbers(self, atlas: Atlas) -> tuple[int, int, int]:
        """Return the robot's world, the one that it takes for the partner's, and the state."""
        situation = self._latest["estimate"].situation
        own, believed = (
            atlas.worlds.find(row_from_ros(world))
            for world in (situation.robot_world, situation.believed)
        )
        return own, believed, atlas.family.states.find(row_from_ros(self._latest["state"].state))

    def _finished(self, atlas: Atlas) -> bool:
        *worlds, state = self._numbers(atlas)
        return any(atlas.family.is_goal(world, state) for world in worlds)

    def _planned(self) -> bool:
        """Say whether the plan passes the present state, and the dialogue has taken it up."""
        plan, state = self._latest["plan"], self._latest["state"].state
        passes = state in (plan.start, *(step.next_state for step in plan.steps))
        return bool(state and passes and plan.id == self._latest["estimate"].robot_plan_id)

    def _call(self, service: str, **fields: Any) -> _Script:
        client = self._services[service]
        sent = RepeatedRequest(self._node, client, client.srv_type.Request(**fields), self._advance)
        with closing(sent):
            yield lambda: sent.reply
        check(sent.reply.result)
        return sent.reply

    def _goal(self, action: str, goal: Any) -> _Script:
        call = GoalCall(self._actions[action], goal, self._advance)
        try:
            yield lambda: call.outcome
        finally:
            if call.outcome is None:
                call.cancel()
        check(call.outcome.result)
        return call.outcome

    def _tick(self) -> None:
        self._ticks += 1
        if self._ticks > _PATIENCE_TICKS:
            self._end(Result(code=Result.TIMED_OUT, text="a node did not answer during the turn"))
        self._advance()

    def _advance(self, *_: object) -> None:
        try:
            while self._script and self._condition():
                self._condition, self._ticks = next(self._script), 0
        except StopIteration as stop:
            self._end(Result(), finished=self._finished(self._feed.require()), **stop.value)
        except Exception as error:  # noqa: BLE001
            self._end(self._node.result_of(error))

    def _end(self, result: Result, **fields: Any) -> None:
        script, self._script = self._script, None
        if script:
            script.close()
        self._timer.cancel()
        world, state = self._latest["plan"].world, self._latest["state"].state
        self._server.finish(result, world=world, state=state, **fields)
