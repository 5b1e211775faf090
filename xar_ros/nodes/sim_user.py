"""The node that plays a person with a world of their own."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from rclpy.action import ActionClient

from xar_ros.action import Execute, Turn
from xar_ros.atlas import Atlas
from xar_ros.dialogue import Objection, SimulatedUser
from xar_ros.dialogue.trials import draw_objector
from xar_ros.errors import XarError
from xar_ros.msg import Estimate, Explanation, Plan, Result, RobotState
from xar_ros.ros import qos
from xar_ros.ros.actions import GoalCall
from xar_ros.ros.atlas_feed import AtlasFeed
from xar_ros.ros.base import MAX_SEED, XarNode
from xar_ros.ros.conversions import (
    moves_from_ros,
    place_from_ros,
    row_from_ros,
    row_from_text,
    value_from_ros,
    value_to_ros,
)
from xar_ros.ros.runner import run
from xar_ros.ros.sim import narration
from xar_ros.ros.sim.partner import SimPartner
from xar_ros.ros.sim.visitor import SimVisitor
from xar_ros.srv import Ask, Respond, Tell

_TICK_SECONDS = 0.1
_PATIENCE_TICKS = 20
_PASSING = (Result.NOT_READY, Result.OUTDATED, Result.BUSY, Result.ABORTED, Result.LOST)
"""Results after which it is worth trying again."""


class SimUser(XarNode):
    """Answers plans until the dialogue is finished, hears the explanation and lets the robot go.

    On a map they hear each answer at once, and ask again until they agree with the robot's plan.
    Where the worlds are goals, as in the block task, they take turns with the robot instead.
    Each move follows from the latest messages alone, so any node may be restarted in between.

    Attributes:
        done: set when the robot has reached the goal.
        summary: the worlds, the updates and the explanation with which the dialogue ended.
    """

    def __init__(self, say: Callable[[str], None] | None = None, **options: Any) -> None:
        """Tell the dialogue to `say`, by default to the node's log."""
        super().__init__("sim_user", **options)
        self._world = row_from_text(
            self.parameter("user_world", "", "What they have wrong, as 'key_x=1'; empty: draw it.")
        )
        self._seed = self.parameter("seed", 0, "Decides their world and choices.", (0, MAX_SEED))
        self._slip = self.parameter("slip", 0.0, "The chance of a wrong objection.", (0.0, 1.0))
        self.done = threading.Event()
        self.summary: dict[str, Any] = {}
        self._say = say or (lambda text: self.get_logger().info(text))
        self._said: set[object] = set()
        self._asked: dict[str, int] = {}
        """Each question put, and how many answers had gone before it."""
        self._user: SimulatedUser | None = None
        self._partner: SimPartner | None = None
        self._visitor: SimVisitor | None = None
        self._dialogue = ""
        self._latest: dict[str, Any] = {}
        self._pending: Any = None
        self._ticks = self._revision = 0

        self._feed = AtlasFeed(self, lambda _: self._advance())
        topics = {
            "state": RobotState,
            "plan": Plan,
            "check_plan": Plan,
            "estimate": Estimate,
            "explanation": Explanation,
        }
        for topic, kind in topics.items():
            self._latest[topic] = kind()
            self.create_subscription(kind, f"xar/{topic}", self._keeper(topic), qos.LATCHED)
        moves = {"query": Ask, "accept": Respond, "next_check": Respond, "finish": Respond}
        moves["tell"] = Tell
        self._moves = {
            name: self.create_client(kind, f"xar/{name}", qos_profile=qos.REQUESTS)
            for name, kind in moves.items()
        }
        self._execute = ActionClient(self, Execute, "xar/execute")
        self._turn = ActionClient(self, Turn, "xar/turn")
        self._timer = self.every(_TICK_SECONDS, self._tick, start=False)

    def waiting_for(self) -> str:
        return "" if self._user else "the robot's plan"

    def _keeper(self, topic: str) -> Callable[[Any], None]:
        def keep(message: Any) -> None:
            self._latest[topic] = message
            self._advance()

        return keep

    def _tick(self) -> None:
        self._ticks += 1
        if self._ticks > _PATIENCE_TICKS:
            self._pending = None
        self._advance()

    def _advance(self) -> None:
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
            idle = self._pending is None and estimate.revision >= self._revision
            if self._user and idle and not self.done.is_set() and not self.problem:
                self._move(self._user, atlas, estimate)
        except XarError as error:
            self._give_up(error)

    def _meet(self, atlas: Atlas, estimate: Estimate) -> None:
        situation = estimate.situation
        self._dialogue, self._user, self._pending = estimate.dialogue, None, None
        self._said.clear()
        self._asked.clear()
        self.done.clear()
        self.report()
        atlas = atlas.toward(place_from_ros(situation.goal))
        robot, start = row_from_ros(situation.robot_world), row_from_ros(situation.start)
        if self._world:
            world = atlas.model.whole_world(self._world, robot)
        else:
            world = dict(draw_objector(atlas, robot, start, np.random.default_rng(self._seed)))
        self._user = SimulatedUser(atlas, world, self._seed, slip=self._slip)
        self._partner = self._visitor = None
        if atlas.model.worlds_are_goals:
            self._partner = SimPartner(atlas, world, robot, self._seed, self._slip, self._say)
        elif atlas.model.place_names:
            self._visitor = SimVisitor(atlas, world, self._seed, self._slip)
        self._timer.reset()
        self._say(narration.meeting(atlas.model, robot, world, situation.start))

    def _move(self, user: SimulatedUser, atlas: Atlas, estimate: Estimate) -> None:
        explanation = self._latest["explanation"]
        if self._partner:
            self._take_turn(self._partner)
            return
        if not estimate.answered:
            for plan in (self._latest["plan"], self._latest["check_plan"]):
                if plan.id == estimate.plan_id:
                    self._answer(user, atlas, plan, estimate)
            return
        if self._visitor is None:
            self._tell((estimate.answers, "estimate"), narration.estimation(atlas.model, estimate))
        elif estimate.objection_open and self._converse(user, self._visitor, atlas, estimate):
            return
        if estimate.objection_open and _wants_a_check(user, atlas, estimate):
            self._request("next_check", estimate, plan_id=estimate.plan_id)
        elif explanation.revision >= estimate.revision:
            self._hear(user, estimate, explanation)
            if estimate.objection_open:
                self._request("finish", estimate, plan_id=estimate.plan_id)
            elif self._execute.server_is_ready():
                goal = Execute.Goal()
                self._await(GoalCall(self._execute, goal, self._on_driven, self._on_feedback))

    def _answer(self, user: SimulatedUser, atlas: Atlas, plan: Plan, estimate: Estimate) -> None:
        if not self._moves["query"].service_is_ready():
            return
        visitor = self._visitor
        objection = (
            visitor.objection(plan) if visitor else user.objection(moves_from_ros(plan.steps))
        )
        self._tell((plan.id, "plan"), narration.sharing(atlas.model, plan, estimate))
        self._judge(atlas, plan, objection, estimate)

    def _judge(
        self, atlas: Atlas, plan: Plan, objection: Objection | None, estimate: Estimate
    ) -> None:
        """Accept a plan, or object to it."""
        line = narration.answer(atlas.model, plan, objection)
        self._tell((plan.id, estimate.answers), line)
        self._asked.setdefault(line, estimate.answers)
        if objection is None:
            self._request("accept", estimate, plan_id=plan.id)
        elif objection.via:
            self._request("query", estimate, plan_id=plan.id, via=objection.via)
        else:
            at = {"step": objection.step, "action": objection.action}
            self._request("query", estimate, plan_id=plan.id, **at)

    def _converse(
        self, user: SimulatedUser, visitor: SimVisitor, atlas: Atlas, estimate: Estimate
    ) -> bool:
        """Hear the answer; then reply, agree, ask anew or protest. Return False if none is due."""
        said = self._latest["explanation"]
        if said.revision < estimate.revision:
            return True
        self._hear(user, estimate, said)
        if feature := said.follow_up_feature:
            line = narration.reply(value_from_ros(said.follow_up_value), visitor.came_with[feature])
            self._own_up(visitor, feature, line, estimate)
            return True
        plan = self._latest["plan"]
        objection = visitor.objection(plan)
        first_asked = self._asked.get(narration.answer(atlas.model, plan, objection))
        if objection is None or first_asked in (None, estimate.answers):
            self._judge(atlas, plan, objection, estimate)
        elif passage := visitor.obstacle(plan):
            line = narration.protest(atlas.model, passage, visitor.came_with[passage])
            self._own_up(visitor, passage, line, estimate)
        else:
            return False
        return True

    def _own_up(self, visitor: SimVisitor, feature: str, line: str, estimate: Estimate) -> None:
        """Say what they came believing of a feature."""
        self._tell((estimate.answers, "reply"), line)
        value = value_to_ros(visitor.came_with[feature])
        self._request("tell", estimate, feature=feature, value=value)

    def _hear(self, user: SimulatedUser, estimate: Estimate, explanation: Explanation) -> None:
        line, visitor = narration.speech("Robot", explanation.text), self._visitor
        self._tell(explanation.text, line if visitor else f"\n{line}\n")
        if estimate.objection_open or "summary" not in self._said:
            self._said.add("summary")
            self.summary = _summary(user, estimate, explanation)
            if visitor:
                visitor.hear(explanation)
                self.summary["explanation"] = " ".join(visitor.heard)

    def _take_turn(self, partner: SimPartner) -> None:
        state = partner.state or self._latest["state"].state
        if state and self._turn.server_is_ready():
            self._await(GoalCall(self._turn, partner.choose(row_from_ros(state)), self._on_turn))

    def _on_turn(self, call: GoalCall, outcome: Turn.Result) -> None:
        user, partner, latest = self._user, self._partner, self._latest
        if not (user and partner and self._succeeded(outcome.result)):
            self._ticks = _PATIENCE_TICKS  # try again at the next tick
            return
        self._pending = None
        if partner.hear(call.goal, outcome):
            self.summary = _summary(user, latest["estimate"], latest["explanation"])
            self.summary |= partner.summary
            self._timer.cancel()
            self.done.set()
        self._advance()

    def _request(self, move: str, estimate: Estimate, **fields: Any) -> None:
        client = self._moves[move]
        if client.service_is_ready():
            request = client.srv_type.Request(**fields)
            request.request_id = f"sim_user/{estimate.revision}"
            self._await(client.call_async(request))
            self._pending.add_done_callback(self._on_reply)

    def _await(self, pending: Any) -> None:
        self._pending, self._ticks = pending, 0

    def _on_reply(self, future: Any) -> None:
        response = future.result()
        if future is self._pending and self._succeeded(response.result):
            self._pending, self._revision = None, response.revision
            self._advance()

    def _on_feedback(self, _: Execute.Feedback) -> None:
        self._ticks = 0

    def _on_driven(self, _: GoalCall, outcome: Execute.Result) -> None:
        if self._succeeded(outcome.result) and not self.done.is_set():
            title = (
                "\n" * bool(self._visitor)
                + f"The robot has reached the goal after {outcome.steps_done} steps."
            )
            model, world = self._feed.require().model, self._latest["plan"].world
            self._say(narration.picture(model, title, world, outcome.state))
            self._timer.cancel()
            self.done.set()

    def _succeeded(self, result: Result) -> bool:
        if result.code != Result.OK and result.code not in _PASSING:
            self._give_up(result.text)
        return bool(result.code == Result.OK)

    def _give_up(self, reason: object) -> None:
        self._timer.cancel()
        self.report(reason)

    def _tell(self, key: object, text: str) -> None:
        if key not in self._said:
            self._said.add(key)
            self._say(text)


def _summary(user: SimulatedUser, estimate: Estimate, explanation: Explanation) -> dict[str, Any]:
    return {
        "robot_world": row_from_ros(estimate.situation.robot_world),
        "user_world": user.world,
        "estimated_world": row_from_ros(estimate.situation.believed),
        "updates": estimate.updates,
        "explanation": explanation.text,
    }


def _wants_a_check(user: SimulatedUser, atlas: Atlas, estimate: Estimate) -> bool:
    """Go on until the dialogue is finished, or each world or passage could have been shown.

    The paper's methods settle on any accepted plan. As in its Experiment 3, the user then goes on
    until the plan is that of their own world.
    """
    settled_early = estimate.settled and not estimate.probabilities
    mistaken = settled_early and row_from_ros(estimate.situation.believed) != user.world
    most = atlas.model.world_count or len(atlas.model.features.names)
    return bool((mistaken or not estimate.finished) and estimate.updates < most)


def main() -> int:
    """Run the node."""
    return run(SimUser)
