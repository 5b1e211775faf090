"""Driving the robot along its plan: the executor's action `execute`."""

from collections.abc import Callable
from typing import Any

from rclpy.task import Future
from std_msgs.msg import Empty, String

from xar_ros.action import Act, Execute
from xar_ros.msg import Estimate, Hold, Result, Transitions
from xar_ros.ros import qos
from xar_ros.ros.actions import GoalCall, GoalServer
from xar_ros.ros.atlas_feed import AtlasFeed
from xar_ros.ros.base import XarNode
from xar_ros.ros.conversions import row_from_ros, step_from_ros
from xar_ros.ros.interfaces import action_client
from xar_ros.ros.plan_keeper import PlanKeeper
from xar_ros.ros.results import ResultError, check_plan_id

_HEARTBEAT_SECONDS = 0.2
_SENDER_SECONDS = 3.0
_WORTH_REPLANNING = (Result.OK, Result.BLOCKED, Result.ABORTED, Result.TIMED_OUT)


class Driver:
    """Serves `execute` by sending the plan's steps to `act`, and publishes `transitions`.

    The robot moves only while `execute` runs and its sender is there, and while a live
    `user_model` has taken up the current plan and knows of no objection. It declares the node's
    parameters `max_replans` and `robot_timeout`.

    Args:
        node: the executor.
        feed: follows the atlas.
        plans: has the plan and the robot's state.
        on_halt: called when the robot has ended a run of steps, and may need a new plan.
    """

    def __init__(
        self, node: XarNode, feed: AtlasFeed, plans: PlanKeeper, on_halt: Callable[[], None]
    ) -> None:
        self._max_replans = node.parameter(
            "max_replans", 5, "How often a drive may go on after the robot has strayed.", (0, 1000)
        )
        self._patience = node.parameter(
            "robot_timeout", 10.0, "Seconds to wait for the robot to take a goal.", (0.1, 3600.0)
        )
        self._node, self._feed, self._plans, self._on_halt = node, feed, plans, on_halt
        self._estimate, self._hold = Estimate(), Hold()
        self._call: GoalCall | None = None
        self._call_world: list[str] = []
        self._stopped: Future | None = None
        self._steps_done = self._replans = self._silent_beats = 0
        self._reported: dict[str, Any] = {}

        self._transitions = node.create_publisher(Transitions, "xar/transitions", qos.BATCHES)
        self._heartbeats = node.create_publisher(Empty, "xar/heartbeat", qos.EVENTS)
        self._timer = node.every(_HEARTBEAT_SECONDS, self._beat, start=False)
        node.create_subscription(Hold, "xar/hold", self._on_hold, qos.LATCHED)
        node.create_subscription(String, "xar/fault", self._on_fault, qos.EVENTS)
        self._estimates = node.create_subscription(
            Estimate, "xar/estimate", self._on_estimate, qos.LATCHED
        )
        self._act = action_client(node, "act")
        self._execute = GoalServer(node, Execute, "xar/execute", self._on_execute, self.advance)
        self._sender = self._execute.watch_sender(_SENDER_SECONDS, self.advance)

    @property
    def driving(self) -> bool:
        """Whether the robot has steps of ours that it has not reported on."""
        return self._call is not None

    def advance(self) -> None:
        """Send steps, cancel them or end `execute`, as the situation demands. Events end here."""
        drive, plan = self._execute.goal, self._plans.plan
        if drive is None:
            return
        cleared, position = self._sender.allows(ready=self._unopposed()), self._plans.position()
        if self._sender.gone:
            self.finish(Result.LOST, "the client that sent the goal is gone")
        elif self._call:
            if drive.is_cancel_requested or not cleared or self._call.goal.plan_id != plan.id:
                self.pause()
        elif drive.is_cancel_requested:
            self.finish(Result.CANCELED, "stopped on request")
        elif position is None:
            self.finish(Result.LOST, "the robot does not know where it is")
        elif plan.no_route:
            self.finish(Result.BLOCKED, self._plans.why_no_route)
        elif position == len(plan.steps):
            self.finish(Result.OK, "the robot has reached the goal")
        elif 0 < (limit := drive.request.max_steps) <= self._steps_done:
            self.finish(Result.OK, "the robot has taken the steps asked for")
        elif cleared:
            steps = plan.steps[position:][: limit - self._steps_done if limit else None]
            goal = Act.Goal(plan_id=plan.id, steps=steps)
            self._call = GoalCall(self._act, goal, self._on_acted, patience=self._patience)
            self._call_world = plan.world
        self._report_progress(position)

    def pause(self) -> None:
        """Have the robot stop. `execute` goes on."""
        if self._call:
            self._call.cancel()

    def finish(self, code: int, text: str) -> None:
        """Have the robot stop, and end any `execute` with a result's code and text."""
        if self._call:
            self.pause()
            text += "; the robot may still be moving"
        result = Result(code=code, text=text)
        self._execute.finish(result, state=self._plans.robot.state, steps_done=self._steps_done)

    def abandon(self, code: int, text: str) -> None:
        """Do as `finish` does, and expect no result from the robot."""
        self.finish(code, text)
        self._call = None

    def shut_down(self) -> Future | None:
        """End any `execute`. If the robot moves, return a future for when it has stopped."""
        self._stopped = Future() if self._call else None
        self.finish(Result.ABORTED, "the executor is shutting down")
        return self._stopped

    def _on_fault(self, fault: String) -> None:
        self.finish(Result.FAILED, fault.data)

    def _on_hold(self, hold: Hold) -> None:
        self._hold = hold
        self.advance()

    def _on_estimate(self, estimate: Estimate) -> None:
        self._estimate = estimate
        self.advance()

    def _on_execute(self, goal: Execute.Goal) -> None:
        self._feed.require()
        if not self._plans.path or not self._plans.robot.state or self._node.problem:
            reason = self._node.problem or "the robot has not said where it is"
            raise ResultError(Result.NOT_READY, f"there is no plan: {reason}")
        check_plan_id(goal.plan_id, self._plans.plan.id)
        self._steps_done = self._replans = self._silent_beats = 0
        self._reported = {}
        self._timer.reset()
        self._node.soon(self.advance)  # after any hold that has come at the same time

    def _unopposed(self) -> bool:
        """Say whether the robot could drive the current plan, and would hear of an objection."""
        estimate, hold = self._estimate, self._hold
        if hold.pending or estimate.revision < hold.revision or estimate.objection_open:
            return False
        there = self._estimates.get_publisher_count() and (
            self._call or self._act.server_is_ready()
        )
        return bool(there) and estimate.robot_plan_id == self._plans.plan.id

    def _report_progress(self, position: int | None) -> None:
        progress = {
            "phase": Execute.Feedback.DRIVING if self._call else Execute.Feedback.WAITING,
            "plan_id": self._plans.plan.id,
            "step": self._reported.get("step", 0) if position is None else position,
            "steps": len(self._plans.plan.steps),
            "state": self._plans.robot.state,
        }
        if progress != self._reported:
            self._reported = progress
            self._execute.feedback(**progress)

    def _on_acted(self, call: GoalCall, outcome: Act.Result) -> None:
        if outcome.taken:
            header, world = self._node.header(), self._call_world
            self._transitions.publish(Transitions(header=header, world=world, steps=outcome.taken))
        if self._stopped:
            self._stopped.set_result(None)
        if call is not self._call:
            return
        self._call, code = None, outcome.result.code
        self._steps_done += outcome.steps_done
        if outcome.robot.episode == self._plans.robot.episode:
            self._plans.take_state(outcome.robot)
        if not (call.canceling and code == Result.CANCELED) and not self._may_go_on(call, outcome):
            self.finish(code or Result.ABORTED, outcome.result.text or "the robot keeps straying")
        self._on_halt()

    def _may_go_on(self, call: GoalCall, outcome: Act.Result) -> bool:
        """Say whether a run ended well, or elsewhere than expected, which another plan can mend."""
        steps, code = call.goal.steps, outcome.result.code
        if outcome.robot.episode != self._plans.robot.episode or code not in _WORTH_REPLANNING:
            return False
        if self._slipped(outcome):
            self._steps_done += 1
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
        steps = model.world(self._plans.world)
        if not (steps.tables.is_random and outcome.taken and outcome.result.code == Result.BLOCKED):
            return False
        state, action, reached = step_from_ros(outcome.taken[-1])
        if state not in model.states or reached not in model.states:
            return False
        step = model.states.find(state), model.action_number(action), model.states.find(reached)
        return bool(steps.tables.may_lead(steps.number, *step))

    def _beat(self) -> None:
        if self._call:
            self._heartbeats.publish(Empty())
        elif self._execute.goal is None:
            self._timer.cancel()
            return
        answering = self._act.server_is_ready() and (self._call is None or self._call.accepted)
        self._silent_beats = 0 if answering else self._silent_beats + 1
        if self._silent_beats * _HEARTBEAT_SECONDS > self._patience:
            self.abandon(Result.LOST, "the robot does not answer on the action xar/act")
        self.advance()
