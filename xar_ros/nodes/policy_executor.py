"""The node that shares the robot's plan and drives it."""

from pathlib import Path
from typing import Any

from rclpy.action import ActionClient
from rclpy.task import Future
from std_msgs.msg import Empty, String

from xar_ros.action import Act, Execute
from xar_ros.aliases import Goal, Row
from xar_ros.atlas import Atlas
from xar_ros.errors import XarError
from xar_ros.explanation.facts import Facts
from xar_ros.msg import Estimate, Hold, Place, Plan, Result, RobotState, Transitions
from xar_ros.ros import qos
from xar_ros.ros.actions import GoalCall, GoalServer
from xar_ros.ros.atlas_feed import AtlasFeed
from xar_ros.ros.base import XarNode
from xar_ros.ros.conversions import (
    place_from_ros,
    plan_to_ros,
    row_from_ros,
    row_from_text,
    step_from_ros,
)
from xar_ros.ros.folders import fresh_name, runs_folder
from xar_ros.ros.orders import Orders, OrdersFile
from xar_ros.ros.results import ResultError, check_plan_id
from xar_ros.ros.run_folder import REQUESTS_KEPT
from xar_ros.ros.runner import run
from xar_ros.ros.turns import Turns
from xar_ros.srv import SetGoal, SetWorld

_HEARTBEAT_SECONDS = 0.2
_SENDER_SECONDS = 3.0
_WORTH_REPLANNING = (Result.OK, Result.BLOCKED, Result.ABORTED, Result.TIMED_OUT)


class PolicyExecutor(XarNode):
    """Publishes `plan` and `transitions`, and serves `execute`, `turn`, `set_world`, `set_goal`.

    It knows the robot only through `state` and `act`. The robot moves only while `execute` runs
    and its sender is there, and while a live `user_model` has taken up the current plan and knows
    of no objection. The world and the goal are on disk before they count.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__("policy_executor", **options)
        self._first_world: Row = row_from_text(
            self.parameter("robot_world", "", "The robot's world, as 'key_x=1, key_y=2'.")
        )
        self._max_replans = self.parameter(
            "max_replans", 5, "How often one drive may end up elsewhere and go on.", (0, 1000)
        )
        self._patience = self.parameter(
            "robot_timeout", 10.0, "Seconds to wait for the robot to take a goal.", (0.1, 3600.0)
        )
        folder = self.parameter("folder", "", "Where world and goal are kept; empty: one per run.")
        self._world: Row = {}
        self._goal: Goal | None = None
        self._model_name, self._run = "", fresh_name()
        self._file: OrdersFile | None = None
        self._orders = Orders()
        if folder:
            self._recall(Path(folder))
        self._robot = RobotState()
        self._estimate, self._hold = Estimate(), Hold()
        self._plan = Plan()
        self._path: list[Row] = []
        self._why_no_route = ""
        self._call: GoalCall | None = None
        self._call_world: list[str] = []
        self._stopped: Future | None = None
        self._steps_done = self._replans = self._silent_beats = 0
        self._reported: dict[str, Any] = {}

        self._plans = self.create_publisher(Plan, "xar/plan", qos.LATCHED)
        self._transitions = self.create_publisher(Transitions, "xar/transitions", qos.BATCHES)
        self._heartbeats = self.create_publisher(Empty, "xar/heartbeat", qos.EVENTS)
        self._timer = self.every(_HEARTBEAT_SECONDS, self._beat, start=False)
        self._feed = AtlasFeed(self, self._on_atlas)
        self.create_subscription(Hold, "xar/hold", self._on_hold, qos.LATCHED)
        self.create_subscription(String, "xar/fault", self._on_others_fault, qos.EVENTS)
        self.create_subscription(RobotState, "xar/state", self._on_state, qos.LATCHED)
        self._estimates = self.create_subscription(
            Estimate, "xar/estimate", self._on_estimate, qos.LATCHED
        )
        self._act = ActionClient(self, Act, "xar/act")
        self._drive = GoalServer(self, Execute, "xar/execute", self._on_execute, self._advance)
        self._sender = self._drive.watch_sender(_SENDER_SECONDS, self._advance)
        self._turns = Turns(self, self._feed)
        self.serve(SetWorld, "xar/set_world", self._set_world)
        self.serve(SetGoal, "xar/set_goal", self._set_goal)

    def waiting_for(self) -> str:
        if self._feed.atlas is None:
            return "the atlas"
        return "" if self._robot.state else "the robot's state"

    def details(self) -> dict[str, object]:
        return {"plan": self._plan.id, "driving": self._call is not None}

    def on_stop(self) -> Future | None:
        self._stopped = Future() if self._call else None
        self._finish(Result.ABORTED, "the executor is shutting down")
        return self._stopped

    def on_fault(self, result: Result) -> None:
        self._finish(result.code, result.text)
        self._turns.abort(result)

    def destroy_node(self) -> None:
        if self._file:
            self._file.release()
        super().destroy_node()

    def _recall(self, folder: Path) -> None:
        """Claim a run's folder, and take up the world and the goal that are kept there."""
        file = OrdersFile(folder)
        orders = file.load()
        file.claim()
        self._file, self._orders, self._run = file, orders, orders.run or self._run
        self._world, self._goal = orders.world, orders.goal

    def _on_others_fault(self, fault: String) -> None:
        self._finish(Result.FAILED, fault.data)

    def _on_hold(self, hold: Hold) -> None:
        self._hold = hold
        self._advance()

    def _on_atlas(self, atlas: Atlas) -> None:
        if self._model_name not in ("", atlas.model.name):
            self._first_world, self._world, self._goal = {}, {}, None
        self._model_name, self._path = atlas.model.name, []
        self._turns.on_atlas(atlas)
        self._keep_plan_current()

    def _on_estimate(self, estimate: Estimate) -> None:
        self._estimate = estimate
        self._advance()

    def _on_state(self, robot: RobotState) -> None:
        row_from_ros(robot.state)  # a malformed one is a fault, and is not kept
        if robot.episode != self._robot.episode:
            self._run = robot.run or self._run
            if self._file is None:
                self._recall(runs_folder() / Path(self._run).name)
            # Unless it has been reset, the robot only repeats a plan, and perhaps not the last.
            was_reset = robot.episode not in (robot.first_episode, self._orders.episode)
            if robot.world and (was_reset or not self._world):
                self._world, self._goal = row_from_ros(robot.world), place_from_ros(robot.goal)
            self._robot, self._path = robot, []
            # The steps may have reached the new robot before its state reached us.
            self._abandon(Result.ABORTED, "the robot was reset or restarted")
        elif robot.sequence > self._robot.sequence:
            self._robot = robot
        self._keep_plan_current()

    def _position(self) -> int | None:
        """Return how many steps of the plan lie behind the robot; None if it is off the plan."""
        state = row_from_ros(self._robot.state)
        return self._path.index(state) if state in self._path else None

    def _keep_plan_current(self) -> None:
        """Plan again if the robot stands off the plan. While it drives, it may stray."""
        if self._position() is not None:
            self.report()
        elif not self.waiting_for() and not (self._call and self._path):
            if self._world is self._orders.world and not self._orders.concern(self._feed.require()):
                self._world, self._goal = {}, None  # the folder is of a run in other worlds
            try:
                self._share(self._world or self._first_world, self._goal)
            except XarError as error:
                kept = self._file if self._orders.world and not self._plan.id else None
                self.report(f"{error} (as kept in {kept.path})" if kept else error)
                self._finish(Result.BLOCKED, str(error))
        self._advance()

    def _share(self, changes: Row, goal: Goal | None, request_id: str = "") -> None:
        """Stop, and plan from here. Nothing changes if the world or the goal is refused."""
        known = self._feed.require()
        if not self._robot.state or self._file is None:
            raise ResultError(Result.NOT_READY, "the robot has not said where it is")
        if self._call:
            self._call.cancel()
        atlas = known.toward(goal)
        base = self._world or atlas.model.default_world
        world = atlas.model.whole_world(changes, base)
        start = row_from_ros(self._robot.state)
        first = atlas.model.start_in(world, start)
        way = atlas.way(world, first)
        why = "" if way.exists else Facts(atlas, world, first, way).status(accepted=False).text
        plan = plan_to_ros(Plan.ROBOT, known.hash, atlas.model, world, start, way)
        requests = [*self._orders.requests, *filter(None, [request_id])][-REQUESTS_KEPT:]
        episode = self._robot.episode
        orders = Orders(known.model.name, world, goal, start, self._run, episode, requests)
        self._file.save(orders)
        self._plan, self._orders, self._why_no_route = plan, orders, why
        self._path = [start, *(row_from_ros(step.next_state) for step in self._plan.steps)]
        self._world, self._goal = world, goal
        self._plan.header, self._plan.run = self.header(), self._run
        self._plan.simulated = self._robot.simulated
        self._plans.publish(self._plan)
        self.report()

    def _set_world(self, request: SetWorld.Request, response: SetWorld.Response) -> None:
        if not self._carried_out(request.request_id):
            self._share(row_from_ros(request.world), self._goal, request.request_id)
        response.plan_id = self._plan.id
        self._advance()

    def _set_goal(self, request: SetGoal.Request, response: SetGoal.Response) -> None:
        goal = place_from_ros(Place(name=request.goal, point=request.point))
        if goal is None:
            raise XarError("give the goal's name or a point")
        if not self._carried_out(request.request_id):
            aim = self._feed.require().model.aimed_at(self._world, goal)
            self._share(*aim, request.request_id)
        response.plan_id = self._plan.id
        self._advance()

    def _carried_out(self, request_id: str) -> bool:
        """Say whether a request is a repeat, for which there is a plan to answer with."""
        if missing := self.waiting_for():
            raise ResultError(Result.NOT_READY, self.problem or f"waiting for {missing}")
        repeat = bool(self._plan.id) and request_id in self._orders.requests
        if repeat:  # the client may have missed it
            self._plans.publish(self._plan)
        return repeat

    def _on_execute(self, goal: Execute.Goal) -> None:
        self._feed.require()
        if not self._path or not self._robot.state or self.problem:
            reason = self.problem or "the robot has not said where it is"
            raise ResultError(Result.NOT_READY, f"there is no plan: {reason}")
        check_plan_id(goal.plan_id, self._plan.id)
        self._steps_done = self._replans = self._silent_beats = 0
        self._reported = {}
        self._timer.reset()
        self.soon(self._advance)  # after any hold that has come at the same time

    def _advance(self) -> None:
        """Do what the present situation calls for. Every event ends here."""
        drive = self._drive.goal
        if drive is None:
            return
        cleared, position = self._sender.allows(ready=self._unopposed()), self._position()
        if self._sender.gone:
            self._finish(Result.LOST, "the client that sent the goal is gone")
        elif self._call:
            if drive.is_cancel_requested or not cleared or self._call.goal.plan_id != self._plan.id:
                self._call.cancel()
        elif drive.is_cancel_requested:
            self._finish(Result.CANCELED, "stopped on request")
        elif position is None:
            self._finish(Result.LOST, "the robot does not know where it is")
        elif self._plan.no_route:
            self._finish(Result.BLOCKED, self._why_no_route)
        elif position == len(self._plan.steps):
            self._finish(Result.OK, "the robot has reached the goal")
        elif 0 < (limit := drive.request.max_steps) <= self._steps_done:
            self._finish(Result.OK, "the robot has taken the steps asked for")
        elif cleared:
            steps = self._plan.steps[position:][: limit - self._steps_done if limit else None]
            goal = Act.Goal(plan_id=self._plan.id, steps=steps)
            self._call = GoalCall(self._act, goal, self._on_acted, patience=self._patience)
            self._call_world = self._plan.world
        self._report_progress(position)

    def _unopposed(self) -> bool:
        """Say whether the robot could drive the current plan, and would hear of an objection."""
        estimate, hold = self._estimate, self._hold
        if hold.pending or estimate.revision < hold.revision or estimate.objection_open:
            return False
        there = self._estimates.get_publisher_count() and (
            self._call or self._act.server_is_ready()
        )
        return bool(there) and estimate.robot_plan_id == self._plan.id

    def _report_progress(self, position: int | None) -> None:
        progress = {
            "phase": Execute.Feedback.DRIVING if self._call else Execute.Feedback.WAITING,
            "plan_id": self._plan.id,
            "step": self._reported.get("step", 0) if position is None else position,
            "steps": len(self._plan.steps),
            "state": self._robot.state,
        }
        if progress != self._reported:
            self._reported = progress
            self._drive.feedback(**progress)

    def _on_acted(self, call: GoalCall, outcome: Act.Result) -> None:
        if outcome.taken:
            batch = Transitions(header=self.header(), world=self._call_world, steps=outcome.taken)
            self._transitions.publish(batch)
        if self._stopped:
            self._stopped.set_result(None)
        if call is not self._call:
            return
        self._call, code = None, outcome.result.code
        self._steps_done += outcome.steps_done
        robot = outcome.robot
        if robot.episode == self._robot.episode and robot.sequence > self._robot.sequence:
            self._robot = robot
        if not (call.canceling and code == Result.CANCELED) and not self._may_go_on(call, outcome):
            self._finish(code or Result.ABORTED, outcome.result.text or "the robot keeps straying")
        self._keep_plan_current()

    def _may_go_on(self, call: GoalCall, outcome: Act.Result) -> bool:
        """Say whether a run ended well, or elsewhere than expected, which another plan can mend."""
        steps, code = call.goal.steps, outcome.result.code
        if outcome.robot.episode != self._robot.episode or code not in _WORTH_REPLANNING:
            return False
        if self._slipped(outcome):
            return True
        unfinished = code != Result.OK and outcome.steps_done < len(steps)
        expected = steps[outcome.steps_done].state if unfinished else steps[-1].next_state
        if row_from_ros(outcome.robot.state) == row_from_ros(expected):
            return bool(code == Result.OK)
        self._replans += 1
        return self._replans <= self._max_replans

    def _slipped(self, outcome: Act.Result) -> bool:
        """Say whether a run stopped only because a random step had another of its outcomes."""
        model = self._feed.require().model
        steps = model.world(self._world)
        if not (steps.tables.is_random and outcome.taken and outcome.result.code == Result.BLOCKED):
            return False
        state, action, reached = step_from_ros(outcome.taken[-1])
        if state not in model.states or reached not in model.states:
            return False
        step = model.states.find(state), model.action_number(action), model.states.find(reached)
        slipped = bool(steps.tables.may_lead(steps.number, *step))
        self._steps_done += slipped
        return slipped

    def _beat(self) -> None:
        if self._call:
            self._heartbeats.publish(Empty())
        elif self._drive.goal is None:
            self._timer.cancel()
            return
        answering = self._act.server_is_ready() and (self._call is None or self._call.accepted)
        self._silent_beats = 0 if answering else self._silent_beats + 1
        if self._silent_beats * _HEARTBEAT_SECONDS > self._patience:
            self._abandon(Result.LOST, "the robot does not answer on the action xar/act")
        self._advance()

    def _abandon(self, code: int, text: str) -> None:
        """Finish, and expect no result from the robot."""
        self._finish(code, text)
        self._call = None

    def _finish(self, code: int, text: str) -> None:
        if self._call:
            self._call.cancel()
            text += "; the robot may still be moving"
        result = Result(code=code, text=text)
        self._drive.finish(result, state=self._robot.state, steps_done=self._steps_done)


def main() -> int:
    """Run the node."""
    return run(PolicyExecutor)
