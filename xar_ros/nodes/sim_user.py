"""The node that plays a person with a world of their own."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from typing_extensions import override

from xar_ros.atlas import Atlas
from xar_ros.dialogue.trials import draw_objector
from xar_ros.errors import XarError
from xar_ros.msg import Estimate, Explanation, Result
from xar_ros.ros.actions import GoalCall
from xar_ros.ros.atlas_feed import AtlasFeed
from xar_ros.ros.base import MAX_SEED, XarNode
from xar_ros.ros.conversions import place_from_ros, row_from_ros, row_from_text
from xar_ros.ros.interfaces import ACTIONS, SERVICES, action_client, follow, service_client
from xar_ros.ros.runner import run
from xar_ros.ros.sim import narration
from xar_ros.ros.sim.objector import SimObjector
from xar_ros.ros.sim.partner import SimPartner
from xar_ros.ros.sim.role import Cast, Move, Role
from xar_ros.ros.sim.visitor import SimVisitor

_TICK_SECONDS = 0.1
_PATIENCE_TICKS = 20
_PASSING = (Result.NOT_READY, Result.OUTDATED, Result.BUSY, Result.ABORTED, Result.LOST)
"""Results after which it is worth trying again."""


class SimUser(XarNode):
    """Sends the moves of a simulated person, and tells the dialogue line by line.

    Each move follows from the latest messages alone, so any node may be restarted in between.

    Args:
        say: gets each line; by default the node's log does.
        **options: those of `XarNode`.

    Attributes:
        done: set when the robot has reached the goal.
    """

    def __init__(self, say: Callable[[str], None] | None = None, **options: Any) -> None:
        super().__init__("sim_user", **options)
        self._world = row_from_text(
            self.parameter("user_world", "", "What they have wrong, as 'key_x=1'; empty: draw it.")
        )
        self._seed = self.parameter("seed", 0, "Decides their world and choices.", (0, MAX_SEED))
        self._slip = self.parameter("slip", 0.0, "The chance of a wrong objection.", (0.0, 1.0))
        self.done = threading.Event()
        self._say = say or (lambda text: self.get_logger().info(text))
        self._role: Role | None = None
        self._dialogue = ""
        self._pending: Any = None
        self._ticks = self._revision = 0

        self._feed = AtlasFeed(self, self._advance)
        self._latest: dict[str, Any] = {}
        topics = "state", "plan", "check_plan", "estimate", "explanation"
        follow(self, topics, self._latest, self._advance)
        moves = "query", "accept", "tell", "next_check", "finish"
        self._callers = {name: service_client(self, name) for name in moves}
        self._actions = {name: action_client(self, name) for name in ("execute", "turn")}
        self._timer = self.every(_TICK_SECONDS, self._tick, start=False)

    @property
    def summary(self) -> dict[str, Any]:
        """The worlds, the updates and the explanation with which the dialogue ended."""
        return self._role.summary if self._role else {}

    @override
    def waiting_for(self) -> str:
        return "" if self._role else "the robot's plan"

    def _tick(self) -> None:
        self._ticks += 1
        if self._ticks > _PATIENCE_TICKS:
            self._pending = None
        self._advance()

    def _advance(self, *_: object) -> None:
        atlas, estimate = self._feed.atlas, self._latest["estimate"]
        if atlas is None or estimate.atlas != atlas.hash or not estimate.robot_plan_id:
            return
        if estimate.explanation.kind == Explanation.NO_ROUTE:
            self._dialogue = ""  # they begin anew once there is a route
            self._give_up(estimate.explanation.text)
            return
        try:
            if estimate.dialogue != self._dialogue:
                self._meet(atlas, estimate)
            if self._role and self._may_move(estimate) and (move := self._role.next_move()):
                self._send(move, estimate)
        except XarError as error:
            self._give_up(error)

    def _meet(self, atlas: Atlas, estimate: Estimate) -> None:
        situation = estimate.situation
        self._dialogue, self._role, self._pending = estimate.dialogue, None, None
        self.done.clear()
        self.report()
        atlas = atlas.toward(place_from_ros(situation.goal))
        model = atlas.model
        robot, start = row_from_ros(situation.robot_world), row_from_ros(situation.start)
        if self._world:
            world = model.whole_world(self._world, robot)
        else:
            world = dict(draw_objector(atlas, robot, start, np.random.default_rng(self._seed)))
        cast = Cast(atlas, world, self._seed, self._slip, self._latest, self._say)
        if model.worlds_are_goals:
            self._role = SimPartner(cast)
        else:
            self._role = SimVisitor(cast) if model.place_names else SimObjector(cast)
        self._timer.reset()
        self._say(narration.meeting(model, robot, world, situation.start))

    def _may_move(self, estimate: Estimate) -> bool:
        idle = self._pending is None and estimate.revision >= self._revision
        return (
            idle
            and not (self.done.is_set() or self.problem)
            and all(client.service_is_ready() for client in self._callers.values())
            and all(client.server_is_ready() for client in self._actions.values())
        )

    def _send(self, move: Move, estimate: Estimate) -> None:
        self._ticks = 0
        if move.name in self._actions:
            client, goal = self._actions[move.name], ACTIONS[move.name].Goal(**move.fields)
            self._pending = GoalCall(client, goal, self._on_result, self._on_feedback)
        else:
            request = SERVICES[move.name].Request(**move.fields)
            request.request_id = f"sim_user/{estimate.revision}"
            self._pending = self._callers[move.name].call_async(request)
            self._pending.add_done_callback(self._on_reply)

    def _on_reply(self, future: Any) -> None:
        response = future.result()
        if future is self._pending and self._succeeded(response.result):
            self._pending, self._revision = None, response.revision
            self._advance()

    def _on_feedback(self, _: object) -> None:
        self._ticks = 0

    def _on_result(self, call: GoalCall, outcome: Any) -> None:
        if not (self._role and self._succeeded(outcome.result)) or self.done.is_set():
            self._ticks = _PATIENCE_TICKS  # try again at the next tick
            return
        self._pending = None
        if self._role.see_result(call.goal, outcome):
            self._timer.cancel()
            self.done.set()
        self._advance()

    def _succeeded(self, result: Result) -> bool:
        if result.code != Result.OK and result.code not in _PASSING:
            self._give_up(result.text)
        return bool(result.code == Result.OK)

    def _give_up(self, reason: object) -> None:
        self._timer.cancel()
        self.report(reason)


def main() -> int:
    """Run the node."""
    return run(SimUser)
