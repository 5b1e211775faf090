"""The node that holds the dialogue and its log, and estimates the user's world."""

import uuid
from collections.abc import Callable
from functools import partial
from typing import Any

from typing_extensions import override

from xar_ros.atlas import Atlas
from xar_ros.dialogue import Dialogue, Evidence
from xar_ros.errors import XarError
from xar_ros.explanation import Explanation
from xar_ros.msg import Plan, Result
from xar_ros.ros import evidence, qos
from xar_ros.ros.atlas_feed import AtlasFeed
from xar_ros.ros.base import XarNode
from xar_ros.ros.conversions import moves_from_ros, place_from_ros, row_from_ros, row_to_ros
from xar_ros.ros.dialogue_keeper import DialogueKeeper
from xar_ros.ros.estimates import EstimatePublisher
from xar_ros.ros.intake import Intake
from xar_ros.ros.interfaces import SERVICES, service_client
from xar_ros.ros.requests import RepeatedRequest
from xar_ros.ros.results import ResultError, check_plan_id
from xar_ros.ros.runner import run
from xar_ros.ros.speech import Speech
from xar_ros.srv import AskInWords, ResetDialogue, Respond, Round, WhatIf

_Move = Callable[[Dialogue, Any], None]
"""Carries out a service's request in a dialogue."""


class UserModel(XarNode):
    """Serves the moves of the dialogue, and publishes `estimate` and `check_plan`.

    It takes the executor's plan as given. After a restart it carries on from its newest log.
    Each estimate carries its explanation, which the user is taken to hear.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__("user_model", **options)
        self._estimates = EstimatePublisher(self)
        self._keeper = DialogueKeeper(self)
        self._plan = Plan()
        self._robot_reset: RepeatedRequest | None = None

        self._feed = AtlasFeed(self, self._on_atlas)
        self.create_subscription(Plan, "xar/plan", self._on_plan, qos.LATCHED)
        self._reset_env = service_client(self, "reset_env")
        self._set_world = service_client(self, "set_world")
        self._intake = Intake(self)
        for name, move in _MOVES.items():
            serve = self._intake.serve if name == "query" else self.serve
            serve(SERVICES[name], f"xar/{name}", partial(self._on_move, move))
        self.serve(ResetDialogue, "xar/reset_dialogue", self._reset)
        self.serve(WhatIf, "xar/what_if", self._what_if)
        self.serve(Round, "xar/round", self._round)
        self.serve(AskInWords, "xar/ask", self._ask)
        self._speech = Speech(self, lambda text: self._answer(text, holds=False).text)

    @override
    def on_start(self) -> None:
        self._intake.start()

    @override
    def on_stop(self) -> None:
        self._intake.close()

    @override
    def on_fault(self, result: Result) -> None:
        self._intake.outdate_estimate()

    @override
    def destroy_node(self) -> None:
        self._intake.close()
        self._keeper.close()
        super().destroy_node()

    @override
    def waiting_for(self) -> str:
        if self._feed.atlas is None:
            return "the atlas"
        dialogue = self._keeper.dialogue
        return "" if dialogue and dialogue.robot_plan else "the robot's plan"

    @override
    def details(self) -> dict[str, object]:
        dialogue = self._keeper.dialogue
        return {"log": dialogue.log.path} if dialogue and dialogue.log else {}

    def _on_atlas(self, _: Atlas) -> None:
        self._keeper.drop()
        self._on_plan(self._plan)

    def _on_plan(self, plan: Plan) -> None:
        keeper, atlas = self._keeper, self._feed.atlas
        self._plan, keeper.run = plan, plan.run
        if atlas is None or plan.atlas != atlas.hash:
            return
        world, start = row_from_ros(plan.world), row_from_ros(plan.start)
        goal = place_from_ros(plan.goal)
        try:
            dialogue = (
                keeper.dialogue or keeper.resume(atlas) or keeper.begin(atlas, world, start, goal)
            )
            if dialogue.robot != world:
                dialogue.set_world(world, start=start)
            if goal is not None and dialogue.goal != goal:
                dialogue.set_goal(goal, start=start)
            if dialogue.robot_plan is None or dialogue.robot_plan.id != plan.id:
                dialogue.adopt(moves_from_ros(plan.steps), start=start, plan_id=plan.id)
            self._publish(dialogue)
            self.report()
        except XarError as error:
            self.report(error)

    def _require(self) -> Dialogue:
        self._feed.require()
        if self._keeper.dialogue is None:
            raise ResultError(Result.NOT_READY, self.problem or "no plan has been shared yet")
        return self._keeper.dialogue

    def _on_move(self, move: _Move, request: Any, response: Any) -> None:
        dialogue = self._require()
        if request.request_id not in dialogue.requests:
            self._make_move(dialogue, move, request)
        elif self.fault:  # the move was made, but its estimate failed
            self._publish(dialogue)
        else:
            self._estimates.repeat()
        response.revision = self._estimates.latest.revision

    def _make_move(self, dialogue: Dialogue, move: _Move, request: Any) -> None:
        named = getattr(request, "plan_id", "")
        if not dialogue.robot_plan or named != dialogue.robot_plan.id:
            check_plan_id(named, dialogue.plan.id if dialogue.plan else "")
        move(dialogue, request)
        try:
            self._publish(dialogue)
        except XarError as error:
            raise ResultError(Result.FAILED, str(error)) from error  # too late for a refusal

    def _what_if(self, request: WhatIf.Request, response: WhatIf.Response) -> None:
        said = self._require().what_if(row_from_ros(request.world))
        response.explanation = self._estimates.answer(said)

    def _round(self, request: Round.Request, response: Round.Response) -> None:
        tour = self._require().plan_round(request.stops, ordered=request.ordered, back=request.back)
        asked = request.first or request.second
        said = tour.why_before(request.first, request.second) if asked else tour.explain()
        response.explanation = self._estimates.answer(said)
        response.order, response.cost, response.length = tour.stops, tour.cost, tour.length

    def _ask(self, request: AskInWords.Request, response: AskInWords.Response) -> None:
        said = self._answer(request.text, request.request_id, holds=True)
        response.explanation = self._estimates.answer(said)
        response.revision = response.explanation.revision

    def _answer(self, text: str, request_id: str = "", *, holds: bool) -> Explanation:
        """Answer a sentence. Unless its objection `holds` the robot, that is closed at once.

        Speech must not hold it, since no word could let it drive on.
        """
        dialogue = self._require()
        _require_plan(dialogue)
        answers, was_open = dialogue.answer_count, dialogue.objecting
        try:
            return dialogue.ask(text, request=request_id)
        finally:
            if dialogue.objecting and not (holds or was_open):
                dialogue.close()
            if dialogue.answer_count != answers or self.fault:
                self._publish(dialogue)
            else:
                self._keeper.save_memory()

    def _reset(self, request: ResetDialogue.Request, response: ResetDialogue.Response) -> None:
        atlas, keeper = self._feed.require(), self._keeper
        if not self._plan.id:
            raise ResultError(Result.NOT_READY, "policy_executor is not ready")
        if request.request_id not in keeper.folder.resets:
            self._begin_again(atlas, request)
        response.dialogue = keeper.folder.resets.get(request.request_id, keeper.name)
        response.revision = self._estimates.latest.revision

    def _begin_again(self, atlas: Atlas, request: ResetDialogue.Request) -> None:
        model, plan = atlas.model, self._plan
        simulated = plan.simulated or self._reset_env.service_is_ready()
        server = self._reset_env if simulated else self._set_world
        if not server.service_is_ready():
            raise ResultError(Result.NOT_READY, f"no node serves {server.service_name}")
        if request.start and not simulated:
            raise XarError("only a simulator can be put at a start; none serves reset_env")
        world = model.whole_world(row_from_ros(request.robot_world), row_from_ros(plan.world))
        about: dict[str, Any] = {"participant": request.participant, "condition": request.condition}
        if request.user_world:
            about["user_world"] = model.whole_world(row_from_ros(request.user_world), world)
        if request.unheard:
            about["unheard"] = True
        dialogue = self._keeper.begin(
            atlas,
            world,
            row_from_ros(request.start if simulated else plan.start) or None,
            place_from_ros(plan.goal),
            method=request.method,
            memory_id=request.memory_id,
            follow_ups=not request.unheard,
            about=about,
            **({} if request.seed == -1 else {"seed": request.seed}),
        )
        self._publish(dialogue)
        self.report()
        self._keeper.folder.note_reset(request.request_id, self._keeper.name)

        # Either service makes the executor share its plan again, which the new dialogue waits for.
        reset = server.srv_type.Request(world=row_to_ros(world))
        if simulated:
            reset.start = request.start
        if self._robot_reset:
            self._robot_reset.close()
        self._robot_reset = RepeatedRequest(self, server, reset, self._on_robot_reset)

    def _on_robot_reset(self, reply: Any) -> None:
        if (result := reply.result).code != Result.OK:
            self._on_plan(self._plan)
            self.report(f"the robot could not be reset: {result.text}")

    def _publish(self, dialogue: Dialogue) -> None:
        keeper, atlas = self._keeper, self._feed.require()
        estimate = self._estimates.publish(dialogue, keeper.name, atlas, keeper.folder.revision)
        self._intake.note_estimate(estimate.revision)
        said = estimate.explanation
        if (dialogue.answers or said.told) and not dialogue.about.get("unheard"):
            if said.differences and not (dialogue.answers or dialogue.belief.history.said):
                self._speech.say(said.text)  # news for someone who has come back
            # The answer need not wait for this write: a restart would publish and log it again.
            try:
                dialogue.explain()
            except XarError as error:
                self.get_logger().warning(f"the explanation does not count as heard: {error}")
        keeper.save_memory()


def _require_plan(dialogue: Dialogue) -> None:
    if dialogue.robot_plan is None:
        raise ResultError(Result.NOT_READY, "the robot's own plan has not been shared yet")


def _hearing(read: Callable[[Any], Evidence]) -> _Move:
    return lambda dialogue, request: dialogue.hear(read(request), request=request.request_id)


def _next_check(dialogue: Dialogue, request: Respond.Request) -> None:
    _require_plan(dialogue)
    dialogue.share(plan_id=uuid.uuid4().hex[:16], request=request.request_id)


_MOVES: dict[str, _Move] = {
    "query": _hearing(evidence.from_query),
    "observe": _hearing(evidence.from_observe),
    "tell": _hearing(evidence.from_tell),
    "accept": _hearing(evidence.from_accept),
    "undo": lambda dialogue, request: dialogue.undo(request=request.request_id),
    "finish": lambda dialogue, request: dialogue.close(request=request.request_id),
    "next_check": _next_check,
}


def main() -> int:
    """Run the node."""
    return run(UserModel)
