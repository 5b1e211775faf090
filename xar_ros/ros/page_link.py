"""The page's connection to the other nodes."""

from collections.abc import Callable, Iterable
from operator import is_not
from typing import Any

from action_msgs.msg import GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from typing_extensions import override

from xar_ros import msg
from xar_ros.action import Execute
from xar_ros.aliases import Row
from xar_ros.atlas import Atlas
from xar_ros.explanation import Explanation
from xar_ros.ros import qos
from xar_ros.ros.actions import GoalCall
from xar_ros.ros.atlas_feed import AtlasFeed
from xar_ros.ros.base import XarNode
from xar_ros.ros.client import Client
from xar_ros.ros.conversions import (
    explanation_from_ros,
    place_from_ros,
    row_from_ros,
    value_from_ros,
)
from xar_ros.ros.evidence import evidence_from_ros
from xar_ros.ros.interfaces import action_client
from xar_ros.ros.presence import Presence
from xar_ros.ui.status import (
    WORLDS_SHOWN,
    DialogueStatus,
    Guess,
    RobotStatus,
    SharedPlan,
)

_PATIENCE_SECONDS = 10.0
_UNDER_WAY = (GoalStatus.STATUS_ACCEPTED, GoalStatus.STATUS_EXECUTING, GoalStatus.STATUS_CANCELING)


class PageLink(Client):
    """A client that fulfils `xar_ros.ui.status.RobotLink`, and calls `on_message` with any news.

    It follows the drives of every client, so a restarted page still shows one and can stop it.

    Args:
        node: the page's node.
        on_atlas: is called with each new atlas, on the node's thread.
    """

    def __init__(self, node: XarNode, on_atlas: Callable[[Atlas], None]) -> None:
        super().__init__(timeout=_PATIENCE_SECONDS, node=node)
        self._on_atlas = on_atlas
        self._feed = AtlasFeed(node, self._take_atlas)
        self._drive: GoalCall | None = None
        self._under_way = False
        # These two have at most one key: the dialogue in which it happened.
        self._mishap: dict[str, str] = {}
        self._turn: dict[str, tuple[str, str]] = {}
        self._plans: dict[str, SharedPlan] = {}
        self._last_read: tuple[tuple[Any, ...], DialogueStatus] | None = None
        self._execute = action_client(node, "execute")
        hidden = f"{node.resolve_topic_name('xar/execute')}/_action"
        self._cancel_all = node.create_client(CancelGoal, f"{hidden}/cancel_goal")
        node.create_subscription(GoalStatusArray, f"{hidden}/status", self._on_goals, qos.LATCHED)
        self._presence = Presence(node, self._announce, self._on_gone)

    def status(self) -> RobotStatus:
        """Return the latest news of the robot, at once."""
        latest, atlas, missing = dict(self.latest), self._feed.atlas, self._presence.missing
        info, dialogue_id = latest["atlas"], latest["estimate"].dialogue
        dialogue = self._dialogue_in(latest, atlas)
        explained = dialogue and (dialogue.explanation or "explainer" in missing)
        return RobotStatus(
            atlas=atlas,
            dialogue=dialogue,
            state=row_from_ros(latest["state"].state),
            driving=self._under_way or self._drive is not None,
            mishap=self._mishap.get(dialogue_id, ""),
            turn=self._turn.get(dialogue_id),
            learning=(info.stage, info.progress) if info.learning else None,
            missing=missing,
            problems=self._presence.problems,
            complete=bool(explained or not dialogue_id),
        )

    def dialogue(self) -> DialogueStatus:
        """Return the dialogue, as soon as the plans that its estimate names have arrived.

        This does not wait for the explainer, which may be missing.
        """
        found: DialogueStatus = self.wait_until(
            lambda: self._dialogue_in(self.latest, self._feed.atlas), "the plan"
        )
        return found

    @override
    def estimate_after(self, service: str, **fields: Any) -> msg.Estimate:
        """Also wait for the plans, so that `status` has the dialogue after every move."""
        estimate = super().estimate_after(service, **fields)
        self.dialogue()
        return estimate

    @override
    def reset_dialogue(
        self, robot_world: Row | None = None, start: Row | None = None, **fields: Any
    ) -> msg.Estimate:
        """Also wait for the robot's plan."""
        estimate = super().reset_dialogue(robot_world, start, **fields)
        self.plan()
        return estimate

    def ask_in_words(self, text: str) -> Explanation:
        """Return the robot's answer to a sentence."""
        return explanation_from_ros(self.ask(text))

    def suppose(self, changes: Row) -> str:
        """Return what the robot says of its route with some features otherwise."""
        return str(self.what_if(changes).text)

    def go(self, plan_id: str) -> None:
        """Let the robot drive its plan, and return at once."""
        self.wait_for_server(self._execute.server_is_ready, "execute")
        self.in_thread(self._send_goal, plan_id)

    def take_turn(self, action: str) -> None:
        """Make the person's move, or given "" pass, and wait for the robot's."""
        outcome = self.turn(action)
        self._turn = {self.latest["estimate"].dialogue: (outcome.robot_action, outcome.said)}
        self.wait_until(lambda: self.latest["state"].state == outcome.state, "the robot's state")

    def stop(self) -> None:
        """Stop the robot, whoever let it go."""
        self.in_thread(self._cancel_goals)

    def abandon(self) -> None:
        """Stop a drive that the page began. Call this on the node's thread."""
        if self._drive:
            self._drive.cancel()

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
            self._announce()

    def _on_goals(self, goals: GoalStatusArray) -> None:
        self._under_way = any(goal.status in _UNDER_WAY for goal in goals.status_list)
        self._announce()

    def _on_gone(self, name: str) -> None:
        if name == "policy_executor":
            self._cancel_goals()  # in case it is merely slow
            self._drive, self._under_way = None, False
            self._announce()

    def _take_atlas(self, atlas: Atlas) -> None:
        try:
            self._on_atlas(atlas)
        finally:
            self._announce()

    def _announce(self) -> None:
        """Pass on news that did not come on one of the client's topics."""
        self._on_message("")

    def _dialogue_in(self, latest: dict[str, Any], atlas: Atlas | None) -> DialogueStatus | None:
        """Return the dialogue, or None while its atlas or one of its plans has yet to arrive."""
        plan, check, estimate = latest["plan"], latest["check_plan"], latest["estimate"]
        if atlas is None or estimate.atlas != atlas.hash or not plan.id:
            return None
        if estimate.robot_plan_id != plan.id or estimate.plan_id not in (plan.id, check.id):
            return None
        said = estimate.explanation if estimate.style == "contrast" else latest["explanation"]
        sources, read = (atlas, plan, check, estimate, said), self._last_read
        if read is None or any(map(is_not, sources, read[0])):
            self._last_read = read = sources, self._read(*sources)
        return read[1]

    def _read(
        self,
        atlas: Atlas,
        plan: msg.Plan,
        check: msg.Plan,
        estimate: msg.Estimate,
        said: msg.Explanation,
    ) -> DialogueStatus:
        self._plans = plans = {p.id: self._plans.get(p.id) or _shared(p) for p in (plan, check)}
        return DialogueStatus(
            id=estimate.dialogue,
            model=atlas.model,
            method=estimate.method,
            plan=plans[plan.id],
            check=plans[check.id] if estimate.plan_id == check.id else None,
            answered=estimate.answered,
            objecting=estimate.objection_open,
            finished=estimate.finished,
            fit=estimate.situation.fit,
            answers=estimate.answers,
            evidence=[evidence_from_ros(each) for each in estimate.evidence],
            guess=_guess(estimate, set(plan.world)),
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


def _guess(estimate: msg.Estimate, robot_world: set[str]) -> Guess:
    """Read an estimate's worlds, but only the entries that are not among the robot's."""

    def unlike(world: Iterable[str]) -> Row:
        return row_from_ros([entry for entry in world if entry not in robot_world])

    return Guess(
        believed=unlike(estimate.situation.believed),
        ranking=[(unlike(each.world), each.score) for each in estimate.ranking[:WORLDS_SHOWN]],
        probabilities=estimate.probabilities,
        scores=estimate.scores,
        chances={
            (each.feature, value_from_ros(each.value)): each.probability
            for each in estimate.chances
        },
    )
