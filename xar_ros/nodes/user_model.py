"""The node that holds the dialogue and its log, and estimates the user's world."""

import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

from xar_ros.atlas import Atlas
from xar_ros.checks import known_name
from xar_ros.dialogue import Dialogue, Evidence
from xar_ros.dialogue.log import read_header
from xar_ros.errors import XarError
from xar_ros.estimation import DEFAULT_METHOD, METHODS
from xar_ros.estimation.person import checked_person
from xar_ros.explanation import Explanation
from xar_ros.msg import Estimate, Place, Plan, Result
from xar_ros.ros import qos
from xar_ros.ros.atlas_feed import AtlasFeed
from xar_ros.ros.base import XarNode
from xar_ros.ros.conversions import (
    estimate_to_ros,
    explanation_to_ros,
    line_from_ros,
    moves_from_ros,
    place_from_ros,
    plan_to_ros,
    row_from_ros,
    row_to_ros,
    value_from_ros,
)
from xar_ros.ros.dialogue_folder import DialogueFolder
from xar_ros.ros.folders import runs_folder
from xar_ros.ros.intake import Intake
from xar_ros.ros.remembering import Remembering
from xar_ros.ros.requests import RepeatedRequest
from xar_ros.ros.results import ResultError, check_plan_id
from xar_ros.ros.run_folder import newest_log, next_log
from xar_ros.ros.runner import run
from xar_ros.ros.speech import Speech
from xar_ros.srv import (
    Ask,
    AskInWords,
    Observe,
    ResetDialogue,
    ResetEnv,
    Respond,
    Round,
    SetWorld,
    Tell,
    WhatIf,
)

_Move = Callable[[Dialogue, Any], None]


class UserModel(XarNode):
    """Serves the moves of the dialogue, and publishes `estimate` and `check_plan`.

    It takes the executor's plan as given. After a restart it carries on from its newest log.
    Each estimate carries its explanation, which the user is taken to hear.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__("user_model", **options)
        declare = self.parameter
        self._own_method = declare("method", "", "An estimator, or module:Class; empty: default.")
        cap = declare("max_updates", -1, "The most check plans to show; -1: no cap.", (-1, 10**6))
        self._options: dict[str, Any] = {
            "method": self._own_method or DEFAULT_METHOD,
            "seed": declare("seed", 0, "Decides ties between worlds.", (0, 2**31 - 1)),
            "closeness": declare("closeness", 1.0, "The pull to the robot's world.", (0.0, 1e6)),
            "probe": declare("probe", False, "Let the method choose where check plans start."),
            "stop": declare("stop", "settled", "The stopping rule: settled, accepted or never."),
            "max_updates": None if cap < 0 else cap,
            "style": declare("style", "contrast", "The explanation's style: contrast or words."),
            "person": declare("person", "", "A file from `xar fit`, or module:Class.") or None,
        }
        self._listed = declare("listed", 10, "Worlds and answers an estimate lists.", (1, 10**6))
        folder = declare("folder", "", "Where logs go; empty for one folder per run.")
        self._folder = DialogueFolder(Path(folder)) if folder else None
        self._remembering = Remembering(self)
        self._robot_reset: RepeatedRequest | None = None
        self._dialogue: Dialogue | None = None
        self._name = ""
        self._plan = Plan()
        self._check_id = ""
        self._revision = 0
        self._estimate = Estimate()

        self._estimates = self.create_publisher(Estimate, "xar/estimate", qos.LATCHED)
        self._check_plans = self.create_publisher(Plan, "xar/check_plan", qos.LATCHED)
        self._feed = AtlasFeed(self, self._on_atlas)
        self.create_subscription(Plan, "xar/plan", self._on_plan, qos.LATCHED)
        self._reset_env = self.create_client(ResetEnv, "xar/reset_env", qos_profile=qos.REQUESTS)
        self._set_world = self.create_client(SetWorld, "xar/set_world", qos_profile=qos.REQUESTS)
        self._intake = Intake(self)
        self._serve_move(Ask, "xar/query", _query, objects=True)
        self._serve_move(Observe, "xar/observe", _observe)
        self._serve_move(Tell, "xar/tell", _tell)
        self._serve_move(Respond, "xar/accept", _accept)
        self._serve_move(Respond, "xar/undo", _undo)
        self._serve_move(Respond, "xar/next_check", _next_check)
        self._serve_move(Respond, "xar/finish", _finish)
        self.serve(ResetDialogue, "xar/reset_dialogue", self._reset)
        self.serve(WhatIf, "xar/what_if", self._what_if)
        self.serve(Round, "xar/round", self._round)
        self.serve(AskInWords, "xar/ask", self._ask)
        self._speech = Speech(self, lambda text: self._answer(text, holds=False).text)

    def on_start(self) -> None:
        self._intake.start()

    def on_stop(self) -> None:
        self._intake.close()

    def on_fault(self, result: Result) -> None:
        self._intake.outdate_estimate()

    def destroy_node(self) -> None:
        self._intake.close()
        self._drop_dialogue()
        if self._folder:
            self._folder.close()
        super().destroy_node()

    def waiting_for(self) -> str:
        if self._feed.atlas is None:
            return "the atlas"
        return "" if self._dialogue and self._dialogue.robot_plan else "the robot's plan"

    def details(self) -> dict[str, object]:
        return {"log": self._dialogue.log.path} if self._dialogue and self._dialogue.log else {}

    def _on_atlas(self, _: Atlas) -> None:
        self._drop_dialogue()
        self._on_plan(self._plan)

    def _drop_dialogue(self) -> None:
        if self._dialogue and self._dialogue.log:
            self._dialogue.log.release()
        self._dialogue = self._remembering.kept = None

    def _run_folder(self) -> DialogueFolder:
        self._folder = self._folder or DialogueFolder(runs_folder() / Path(self._plan.run).name)
        return self._folder

    def _on_plan(self, plan: Plan) -> None:
        self._plan, atlas = plan, self._feed.atlas
        if atlas is None or plan.atlas != atlas.hash:
            return
        world, start = row_from_ros(plan.world), row_from_ros(plan.start)
        goal = place_from_ros(plan.goal)
        try:
            dialogue = self._dialogue or self._resume(atlas) or self._begin(world, start, goal=goal)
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

    def _resume(self, atlas: Atlas) -> Dialogue | None:
        log = newest_log(self._run_folder().path)
        header = read_header(log) if log else {}
        if log is None or header.get("atlas") != atlas.hash:
            return None
        own = header.get("options", {}).get("method") not in METHODS
        checked_person(self._options["person"])  # imports the class that the log may name
        dialogue = Dialogue.resume(log, atlas, self._own_method if own else None)
        self.get_logger().info(f"carrying on from {log}")
        return self._hold(dialogue, log.stem)

    def _begin(self, *setting: Any, memory_id: str = "", **options: Any) -> Dialogue:
        atlas, log = self._feed.require(), next_log(self._run_folder().path)
        kept, options["memory"] = self._remembering.recall(memory_id, atlas.model.name)
        dialogue = Dialogue(atlas, *setting, log=log, **self._options | options)
        self.get_logger().info(f"logging to {log}")
        self._hold(dialogue, log.stem)
        self._remembering.kept = kept
        return dialogue

    def _hold(self, dialogue: Dialogue, name: str) -> Dialogue:
        if dialogue.log:
            dialogue.log.reserve()
        self._drop_dialogue()
        self._dialogue, self._name = dialogue, name
        self._options.update(method=dialogue.options.method, seed=dialogue.options.seed)
        return dialogue

    def _require(self) -> Dialogue:
        self._feed.require()
        if self._dialogue is None:
            raise ResultError(Result.NOT_READY, self.problem or "no plan has been shared yet")
        return self._dialogue

    def _serve_move(self, kind: Any, name: str, move: _Move, *, objects: bool = False) -> None:
        """Offer a move as a service. One that `objects` stops the robot as soon as it arrives."""

        def handle(request: Any, response: Any) -> None:
            dialogue = self._require()
            if request.request_id not in dialogue.requests:
                named = getattr(request, "plan_id", "")
                if not dialogue.robot_plan or named != dialogue.robot_plan.id:
                    check_plan_id(named, dialogue.plan.id if dialogue.plan else "")
                self._make_move(dialogue, move, request)
            elif self.fault:
                self._publish(dialogue)
            elif self._estimate.revision:  # the client may have missed it
                self._estimates.publish(self._estimate)
            response.revision = self._revision

        (self._intake.serve if objects else self.serve)(kind, name, handle)

    def _make_move(self, dialogue: Dialogue, move: _Move, request: Any) -> None:
        answers = dialogue.answer_count
        try:
            move(dialogue, request)
            self._publish(dialogue)
        except XarError as error:
            if dialogue.answer_count == answers:
                raise
            raise ResultError(Result.FAILED, str(error)) from error  # too late for a refusal

    def _what_if(self, request: WhatIf.Request, response: WhatIf.Response) -> None:
        response.explanation = self._stamped(self._require().what_if(row_from_ros(request.world)))

    def _ask(self, request: AskInWords.Request, response: AskInWords.Response) -> None:
        said = self._answer(request.text, request.request_id, holds=True)
        response.explanation, response.revision = self._stamped(said), self._revision

    def _answer(self, text: str, request_id: str = "", *, holds: bool) -> Explanation:
        """Answer a sentence. Unless its objection `holds` the robot, that is closed at once.

        Speech must not hold it, since no word could let it drive on.
        """
        dialogue = self._require()
        if dialogue.robot_plan is None:
            raise ResultError(Result.NOT_READY, "the robot's own plan has not been shared yet")
        answers, was_open = dialogue.answer_count, dialogue.objecting
        try:
            return dialogue.ask(text, request=request_id)
        finally:
            if dialogue.objecting and not (holds or was_open):
                dialogue.close()
            if dialogue.answer_count != answers or self.fault:
                self._publish(dialogue)
            else:
                self._remembering.keep(dialogue)

    def _stamped(self, said: Explanation) -> Any:
        message = explanation_to_ros(said)
        message.header, message.revision = self.header(), self._revision
        message.dialogue = self._name
        return message

    def _round(self, request: Round.Request, response: Round.Response) -> None:
        tour = self._require().plan_round(request.stops, ordered=request.ordered, back=request.back)
        asked = request.first or request.second
        fact = tour.why_before(request.first, request.second) if asked else tour.explain()
        said = response.explanation = explanation_to_ros(fact)
        said.header, said.revision, said.dialogue = self.header(), self._revision, self._name
        response.order, response.cost, response.length = tour.stops, tour.cost, tour.length

    def _reset(self, request: ResetDialogue.Request, response: ResetDialogue.Response) -> None:
        model = self._feed.require().model
        simulated = self._plan.simulated or self._reset_env.service_is_ready()
        server = self._reset_env if simulated else self._set_world
        if not self._plan.id:
            raise ResultError(Result.NOT_READY, "policy_executor is not ready")
        if begun := self._run_folder().resets.get(request.request_id):
            response.dialogue, response.revision = begun, self._revision
            return
        if not server.service_is_ready():
            raise ResultError(Result.NOT_READY, f"no node serves {server.service_name}")
        if request.start and not simulated:
            raise XarError("only a simulator can be put at a start; none serves reset_env")
        world = model.whole_world(row_from_ros(request.robot_world), row_from_ros(self._plan.world))
        about: dict[str, Any] = {"participant": request.participant, "condition": request.condition}
        if request.user_world:
            about["user_world"] = model.whole_world(row_from_ros(request.user_world), world)
        if request.unheard:
            about["unheard"] = True
        options: dict[str, Any] = {
            "follow_ups": not request.unheard,
            "memory_id": request.memory_id,
        }
        if request.seed != -1:
            options["seed"] = request.seed
        if request.method:  # a request never makes us import code
            names = {*METHODS, self._own_method or DEFAULT_METHOD}
            options["method"] = known_name(request.method, sorted(names), "method")
        start = row_from_ros(request.start if simulated else self._plan.start) or None
        dialogue = self._begin(
            world, start, place_from_ros(self._plan.goal), about=about, **options
        )
        self._publish(dialogue)
        self.report()
        response.dialogue, response.revision = self._name, self._revision
        self._run_folder().note_reset(request.request_id, self._name)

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
        atlas = self._feed.require()
        estimate = estimate_to_ros(dialogue, atlas, self._listed)
        self._revision = max(self._revision, self._run_folder().revision) + 1
        estimate.header, estimate.dialogue = self.header(), self._name
        estimate.revision = self._revision
        said = estimate.explanation
        said.header, said.revision, said.dialogue = estimate.header, self._revision, self._name
        if (dialogue.answers or said.told) and not dialogue.about.get("unheard"):
            if said.differences and not (dialogue.answers or dialogue.belief.history.said):
                self._speech.say(said.text)  # news for someone who has come back
            self._take_as_heard(dialogue)
        shown = dialogue.plan if dialogue.plan and dialogue.plan.kind == Plan.CHECK else None
        if (shown.id if shown else "") != self._check_id:
            check = Plan(kind=Plan.CHECK)
            if shown:
                content = shown.model, shown.world, shown.start, shown.way
                check = plan_to_ros(Plan.CHECK, atlas.hash, *content)
                check.id = shown.id
            check.header, self._check_id = estimate.header, check.id
            self._check_plans.publish(check)
        self._estimate = estimate
        self._estimates.publish(estimate)
        self._intake.note_estimate(self._revision)
        self._remembering.keep(dialogue)

    def _take_as_heard(self, dialogue: Dialogue) -> None:
        """Log the explanation. The move behind it is logged already, so it stands either way."""
        try:
            dialogue.explain()
        except XarError as error:
            self.get_logger().warning(f"the explanation does not count as heard: {error}")


def _query(dialogue: Dialogue, request: Ask.Request) -> None:
    via = place_from_ros(Place(name=request.via, point=request.via_point))
    given = [request.step != -1, bool(request.state), via is not None, bool(request.route)]
    if given.count(True) != 1:
        raise XarError("give exactly one of step, state, via, via_point and route")
    about = {"weight": request.weight, "plan_id": request.plan_id}
    if via is None and not request.route:
        asked = Evidence(
            "query", row_from_ros(request.state) or request.step, request.action, **about
        )
    elif request.action:
        raise XarError("a via takes no action, and nor does a route")
    elif via is None:
        asked = Evidence("query_route", points=line_from_ros(request.route), **about)
    else:
        asked = Evidence("query_via", place=via, **about)
    dialogue.hear(asked, request=request.request_id)


def _observe(dialogue: Dialogue, request: Observe.Request) -> None:
    seen = Evidence("observe", row_from_ros(request.state), request.action)
    dialogue.hear(seen, request=request.request_id)


def _tell(dialogue: Dialogue, request: Tell.Request) -> None:
    told = Evidence("tell", feature=request.feature, value=value_from_ros(request.value))
    dialogue.hear(told, request=request.request_id)


def _accept(dialogue: Dialogue, request: Respond.Request) -> None:
    dialogue.hear(Evidence("accept", plan_id=request.plan_id), request=request.request_id)


def _undo(dialogue: Dialogue, request: Respond.Request) -> None:
    dialogue.undo(request=request.request_id)


def _next_check(dialogue: Dialogue, request: Respond.Request) -> None:
    if dialogue.robot_plan is None:
        raise ResultError(Result.NOT_READY, "the robot's own plan has not been shared yet")
    dialogue.share(plan_id=uuid.uuid4().hex[:16], request=request.request_id)


def _finish(dialogue: Dialogue, request: Respond.Request) -> None:
    dialogue.close(request=request.request_id)


def main() -> int:
    """Run the node."""
    return run(UserModel)
