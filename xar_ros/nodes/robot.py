"""The robot's side of the robot contract, shared by simulators and physical robots."""

import copy
import uuid
from typing import Any

from typing_extensions import override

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
    """The base class of a node that moves a robot. It publishes `state` and serves `act`.

    A subclass implements `on_act` and `on_cancel`, calls `publish_state` whenever the robot's
    state changes, and ends each run of steps with `finish_act`. None of its methods may block.

    Args:
        name: the node's name.
        **options: `settings`, a mapping of parameter values, and rclpy's own node options.

    Attributes:
        feed: follows the atlas; `feed.atlas` is the one in use, or None.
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
        """Called with each new atlas, whose `model` names the states and the actions."""

    def on_plan(self, plan: Plan) -> None:
        """Called with each new plan, which has the robot's world. Its atlas may come later."""

    def on_act(self, goal: Act.Goal) -> None:
        """Begin a run of steps, and return at once. `finish_act` ends it.

        Args:
            goal: has the `steps`, each with a `state`, an `action` and the `next_state`.

        Raises:
            XarError: to refuse the steps. Its text becomes the goal's result.
        """
        raise NotImplementedError

    def on_cancel(self) -> None:
        """Stop the robot, and call `finish_act` with `Result.CANCELED` once it stands."""
        raise NotImplementedError

    @override
    def on_fault(self, result: Result) -> None:
        if self.act.goal:
            self.finish_act(result.code, result.text, 0)
            self.on_cancel()

    def publish_state(self, state: Row | None) -> None:
        """Say where the robot is.

        Args:
            state: such as `{"x": 1.5, "y": 2.0}`; None if the robot does not know.
        """
        self.robot.state = row_to_ros(state)
        self._publish()

    def finish_act(
        self, code: int, text: str, steps_done: int, taken: list[Step] | None = None
    ) -> None:
        """End the running goal, if any, in the state last published.

        Args:
            code: one of the constants of `xar_ros/msg/Result`.
            text: the cause, for people; may be empty if all went well.
            steps_done: how many of the goal's steps the robot has completed.
            taken: the steps as they really went, for `world_model` to learn from.
        """
        self.act.finish(
            Result(code=code, text=text),
            steps_done=steps_done,
            robot=copy.copy(self.robot),
            taken=taken or [],
        )

    @override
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
