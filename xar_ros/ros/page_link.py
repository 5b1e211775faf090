"""The page's connection to the other nodes."""

from collections.abc import Callable, Sequence
from operator import is_not
from typing import Any

from action_msgs.msg import GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from rclpy.action import ActionClient

from xar_ros import msg
from xar_ros.action import Execute
from xar_ros.aliases import Goal, Point, Row, Value
from xar_ros.atlas import Atlas
from xar_ros.dialogue import Evidence
from xar_ros.explanation import Explanation
from xar_ros.ros import qos
from xar_ros.ros.actions import GoalCall
from xar_ros.ros.atlas_feed import AtlasFeed
from xar_ros.ros.base import XarNode
from xar_ros.ros.client import Client
from xar_ros.ros.conversions import (
    explanation_from_ros,
    place_from_ros,
    place_to_ros,
    row_from_ros,
    row_to_ros,
    value_from_ros,
    value_to_ros,
)
from xar_ros.ros.presence import Presence
from xar_ros.ui.facts import Facts, Remark, SharedPlan, Talk

_PATIENCE_SECONDS = 10.0
_UNDER_WAY = (GoalStatus.STATUS_ACCEPTED, GoalStatus.STATUS_EXECUTING, GoalStatus.STATUS_CANCELING)


class PageLink(Client):
    """Fulfils `xar_ros.ui.facts.Link` on a node. `on_message` is called whenever facts change.

    It follows the drives of every client, so a restarted page still shows one and can stop it.
    """

    def __init__(self, node: XarNode, on_atlas: Callable[[Atlas], None]) -> None:
        super().__init__(timeout=_PATIENCE_SECONDS, node=node)
        self._on_atlas = on_atlas
        self._feed = AtlasFeed(node, self._take_atlas)
        self._drive: GoalCall | None = None
        self._under_way = False
        self._mishap: dict[str, str] = {}
        self._turn: dict[str, tuple[str, str]] = {}
        self._plans: dict[str, SharedPlan] = {}
        self._made: tuple[tuple[Any, ...], Talk] | None = None
        self._execute = ActionClient(node, Execute, "xar/execute")
        hidden = f"{node.resolve_topic_name('xar/execute')}/_action"
        self._cancel_all = node.create_client(CancelGoal, f"{hidden}/cancel_goal")
        node.create_subscription(GoalStatusArray, f"{hidden}/status", self._on_status, qos.LATCHED)
        self._presence = Presence(node, self._tell, self._on_gone)

    def facts(self) -> Facts:
        latest, atlas, missing = dict(self.latest), self._feed.atlas, self._presence.missing
        info, estimate = latest["atlas"], latest["estimate"]
        talk = self._talk(latest) if atlas and estimate.atlas == atlas.hash else None
        explained = talk and (talk.explanation or "explainer" in missing)
        return Facts(
            atlas=atlas,
            talk=talk,
            state=row_from_ros(latest["state"].state),
            driving=self._under_way or self._drive is not None,
            mishap=self._mishap.get(estimate.dialogue, ""),
            turn=self._turn.get(estimate.dialogue),
            learning=(info.stage, info.progress) if info.learning else None,
            missing=missing,
            problems=self._presence.problems,
            complete=bool(explained or not estimate.dialogue),
        )

    def ask_step(self, plan_id: str, step: int, action: str) -> None:
        self._move("query", plan_id=plan_id, step=step, action=action)

    def ask_via(self, plan_id: str, place: Goal) -> None:
        via = place_to_ros(place)
        self._move("query", plan_id=plan_id, via=via.name, via_point=via.point)

    def ask_route(self, plan_id: str, points: Sequence[Point]) -> None:
        self.hear(Evidence("query_route", points=points, plan_id=plan_id))
        self.wait_until(lambda: self._talk(self.latest), "the plan")

    def ask_in_words(self, text: str) -> Explanation:
        said = self.ask(text)
        self.wait_until(lambda: self._talk(self.latest), "the plan")
        return explanation_from_ros(said)

    def reply(self, feature: str, value: Value) -> None:
        self._move("tell", feature=feature, value=value_to_ros(value))

    def suppose(self, changes: Row) -> str:
        return str(self.what_if(changes).text)

    def respond(self, service: str, plan_id: str = "") -> None:
        self._move(service, plan_id=plan_id)

    def reset_dialogue(
        self, robot_world: Row | None = None, start: Row | None = None, **fields: Any
    ) -> msg.Estimate:
        """Begin again. Here `user_world` is a mapping, too."""
        fields["user_world"] = row_to_ros(fields.get("user_world"))
        estimate = super().reset_dialogue(robot_world, start, **fields)
        self.plan()
        return estimate

    def go(self, plan_id: str) -> None:
        self.wait_for_server(self._execute.server_is_ready, "execute")
        self.in_thread(self._send_goal, plan_id)

    def take_turn(self, action: str) -> None:
        outcome = self.turn(action)
        self._turn = {self.latest["estimate"].dialogue: (outcome.robot_action, outcome.said)}
        self.wait_until(lambda: self.latest["state"].state == outcome.state, "the robot's state")

    def stop(self) -> None:
        self.in_thread(self._cancel_goals)

    def abandon(self) -> None:
        """Stop a drive that the page began. Call this on the node's thread."""
        if self._drive:
            self._drive.cancel()

    def _move(self, service: str, **fields: Any) -> None:
        """Make a move and wait for its plans, but not for the explainer, which may be missing."""
        self.estimate_after(service, **fields)
        self.wait_until(lambda: self._talk(self.latest), "the plan")

    def _send_goal(self, plan_id: str) -> None:
        self._mishap = {}
        self._drive = GoalCall(self._execute, Execute.Goal(plan_id=plan_id), self._on_driven)

    def _cancel_goals(self) -> None:
        self.abandon()
        if self._under_way:
            self._cancel_all.call_async(CancelGoal.Request())

    def _on_driven(self, call: GoalCall, outcome: Execute.Result) -> None:
        if call is self._drive:
            self._drive = None
            if outcome.result.code not in (msg.Result.OK, msg.Result.CANCELED):
                self._mishap = {self.latest["estimate"].dialogue: outcome.result.text}
            self._tell()

    def _on_status(self, goals: GoalStatusArray) -> None:
        self._under_way = any(goal.status in _UNDER_WAY for goal in goals.status_list)
        self._tell()

    def _on_gone(self, name: str) -> None:
        if name == "policy_executor":
            self._cancel_goals()  # in case it is merely slow
            self._drive, self._under_way = None, False
            self._tell()

    def _take_atlas(self, atlas: Atlas) -> None:
        try:
            self._on_atlas(atlas)
        finally:
            self._tell()

    def _tell(self) -> None:
        self.on_message()

    def _talk(self, latest: dict[str, Any]) -> Talk | None:
        """Put the dialogue together, if the plans that its estimate names have arrived."""
        plan, check, estimate = latest["plan"], latest["check_plan"], latest["estimate"]
        if not plan.id or plan.id != estimate.robot_plan_id:
            return None
        if estimate.plan_id not in (plan.id, check.id):
            return None
        said = estimate.explanation if estimate.style == "contrast" else latest["explanation"]
        messages, made = (plan, check, estimate, said), self._made
        if made is None or any(map(is_not, messages, made[0])):
            self._made = made = messages, self._read(*messages)
        return made[1]

    def _read(
        self, plan: msg.Plan, check: msg.Plan, estimate: msg.Estimate, said: msg.Explanation
    ) -> Talk:
        self._plans = plans = {p.id: self._plans.get(p.id) or _shared(p) for p in (plan, check)}
        return Talk(
            id=estimate.dialogue,
            method=estimate.method,
            plan=plans[plan.id],
            check=plans[check.id] if estimate.plan_id == check.id else None,
            answered=estimate.answered,
            objecting=estimate.objection_open,
            finished=estimate.finished,
            fit=estimate.situation.fit,
            updates=estimate.updates,
            answers=estimate.answers,
            remarks=[_remark(evidence) for evidence in estimate.evidence],
            believed=row_from_ros(estimate.situation.believed),
            ranking=[(row_from_ros(one.world), one.score) for one in estimate.ranking],
            scores=estimate.scores,
            probabilities=estimate.probabilities,
            chances={(c.feature, value_from_ros(c.value)): c.probability for c in estimate.chances},
            explanation=explanation_from_ros(said) if said.revision >= estimate.revision else None,
        )


def _shared(plan: msg.Plan) -> SharedPlan:
    states = [plan.start, *(step.next_state for step in plan.steps)]
    return SharedPlan(
        id=plan.id,
        kind=plan.kind,
        world=row_from_ros(plan.world),
        goal=place_from_ros(plan.goal),
        states=[row_from_ros(state) for state in states],
        actions=[step.action for step in plan.steps],
        no_route=plan.no_route,
        length=plan.length,
        cost=plan.cost,
    )


def _remark(said: msg.Evidence) -> Remark:
    believed = {said.feature: value_from_ros(said.value)} if said.feature else {}
    return Remark(
        said.kind, row_from_ros(said.state), said.action, place_from_ros(said.via), believed
    )
