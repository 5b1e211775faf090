"""The robot's side of the robot contract, shared by simulators and physical robots."""

import copy
import uuid
from typing import Any

from xar_ros.action import Act
from xar_ros.aliases import Row
from xar_ros.atlas import Atlas
from xar_ros.msg import Plan, Result, RobotState, Step
from xar_ros.ros import qos
from xar_ros.ros.actions import GoalServer
from xar_ros.ros.atlas_feed import AtlasFeed
from xar_ros.ros.base import XarNode
from xar_ros.ros.conversions import row_to_ros


class RobotNode(XarNode):
    """Publishes `state` and serves `act`. A subclass moves the robot.

    Attributes:
        feed: follows the atlas.
        plan: the robot's plan, once the executor has shared one.
        robot: the last message on `state`.
        act: the action server; `act.goal` is the running goal.
    """

    def __init__(self, name: str, **options: Any) -> None:
        super().__init__(name, **options)
        self.plan: Plan | None = None
        episode = uuid.uuid4().hex
        self.robot = RobotState(episode=episode, first_episode=episode)
        self._states = self.create_publisher(RobotState, "xar/state", qos.LATCHED)
        self.feed = AtlasFeed(self, self.on_atlas)
        self.create_subscription(Plan, "xar/plan", self._on_plan, qos.LATCHED)
        self.act = GoalServer(self, Act, "xar/act", self.on_act, self.on_cancel)

    def on_atlas(self, atlas: Atlas) -> None:
        """Take up a new atlas."""

    def on_plan(self, plan: Plan) -> None:
        """Take note of a new plan. The atlas may not have arrived yet."""

    def on_act(self, goal: Act.Goal) -> None:
        """Begin a run of steps, which `finish_act` ends. An exception refuses it."""
        raise NotImplementedError

    def on_cancel(self) -> None:
        """Stop, then call `finish_act`."""
        raise NotImplementedError

    def on_fault(self, result: Result) -> None:
        if self.act.goal:
            self.finish_act(result.code, result.text, 0)
            self.on_cancel()

    def publish_state(self, state: Row | None) -> None:
        """Say where the robot is; None if it does not know."""
        self.robot.state = row_to_ros(state)
        self._publish()

    def finish_act(
        self, code: int, text: str, steps_done: int, taken: list[Step] | None = None
    ) -> None:
        """End the running goal, if any, in the state last published."""
        self.act.finish(
            Result(code=code, text=text),
            steps_done=steps_done,
            robot=copy.copy(self.robot),
            taken=taken or [],
        )

    def waiting_for(self) -> str:
        if self.feed.atlas is None:
            return "the atlas"
        return "" if self.robot.state else "the robot's state"

    def _on_plan(self, plan: Plan) -> None:
        self.plan = plan
        robot = self.robot
        if (plan.run, plan.world, plan.goal) != (robot.run, robot.world, robot.goal):
            robot.run, robot.world, robot.goal = plan.run, plan.world, plan.goal
            self._publish()
        self.on_plan(plan)

    def _publish(self) -> None:
        self.robot.header = self.header()
        self.robot.sequence += 1
        self._states.publish(self.robot)
