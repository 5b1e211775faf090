"""The node that shares the robot's plan and drives it."""

from typing import Any

from rclpy.task import Future
from typing_extensions import override

from xar_ros.aliases import Goal, Row
from xar_ros.atlas import Atlas
from xar_ros.errors import XarError
from xar_ros.msg import Place, Result, RobotState
from xar_ros.ros import qos
from xar_ros.ros.atlas_feed import AtlasFeed
from xar_ros.ros.base import XarNode
from xar_ros.ros.conversions import place_from_ros, row_from_ros
from xar_ros.ros.driver import Driver
from xar_ros.ros.plan_keeper import PlanKeeper
from xar_ros.ros.results import ResultError
from xar_ros.ros.runner import run
from xar_ros.ros.turns import Turns
from xar_ros.srv import SetGoal, SetWorld


class PolicyExecutor(XarNode):
    """Publishes `plan` and `transitions`, and serves `execute`, `turn`, `set_world`, `set_goal`.

    It knows the robot only through `state` and `act`, and plans again whenever the robot stands
    off its plan.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__("policy_executor", **options)
        self._plans = PlanKeeper(self)
        self._feed = AtlasFeed(self, self._on_atlas)
        self._driver = Driver(self, self._feed, self._plans, self._keep_plan_current)
        self._turns = Turns(self, self._feed)
        self.create_subscription(RobotState, "xar/state", self._on_state, qos.LATCHED)
        self.serve(SetWorld, "xar/set_world", self._set_world)
        self.serve(SetGoal, "xar/set_goal", self._set_goal)

    @override
    def waiting_for(self) -> str:
        if self._feed.atlas is None:
            return "the atlas"
        return "" if self._plans.robot.state else "the robot's state"

    @override
    def details(self) -> dict[str, object]:
        return {"plan": self._plans.plan.id, "driving": self._driver.driving}

    @override
    def on_stop(self) -> Future | None:
        return self._driver.shut_down()

    @override
    def on_fault(self, result: Result) -> None:
        self._driver.finish(result.code, result.text)
        self._turns.abort(result)

    @override
    def destroy_node(self) -> None:
        self._plans.close()
        super().destroy_node()

    def _on_atlas(self, atlas: Atlas) -> None:
        self._plans.take_atlas(atlas)
        self._turns.on_atlas(atlas)
        self._keep_plan_current()

    def _on_state(self, robot: RobotState) -> None:
        is_new = robot.episode != self._plans.robot.episode
        self._plans.take_state(robot)
        if is_new:  # the steps may have reached the new robot before its state reached us
            self._driver.abandon(Result.ABORTED, "the robot was reset or restarted")
        self._keep_plan_current()

    def _keep_plan_current(self) -> None:
        """Plan again if the robot stands off the plan. While it drives, it may stray."""
        if self._plans.position() is not None:
            self.report()
        elif not self.waiting_for() and not (self._driver.driving and self._plans.path):
            self._driver.pause()
            try:
                self._plans.replan(self._feed.require())
                self.report()
            except XarError as error:
                self.report(error)
                self._driver.finish(Result.BLOCKED, str(error))
        self._driver.advance()

    def _set_world(self, request: SetWorld.Request, response: SetWorld.Response) -> None:
        if not self._is_repeat(request.request_id):
            self._order(row_from_ros(request.world), self._plans.goal, request.request_id)
        response.plan_id = self._plans.plan.id

    def _set_goal(self, request: SetGoal.Request, response: SetGoal.Response) -> None:
        goal = place_from_ros(Place(name=request.goal, point=request.point))
        if goal is None:
            raise XarError("give the goal's name or a point")
        if not self._is_repeat(request.request_id):
            world, goal = self._feed.require().model.aimed_at(self._plans.world, goal)
            self._order(world, goal, request.request_id)
        response.plan_id = self._plans.plan.id

    def _is_repeat(self, request_id: str) -> bool:
        if missing := self.waiting_for():
            raise ResultError(Result.NOT_READY, self.problem or f"waiting for {missing}")
        return self._plans.repeat(request_id)

    def _order(self, changes: Row, goal: Goal | None, request_id: str) -> None:
        self._driver.pause()  # first, since planning may take long
        self._plans.share(self._feed.require(), changes, goal, request_id)
        self.report()
        self._driver.advance()


def main() -> int:
    """Run the node."""
    return run(PolicyExecutor)
