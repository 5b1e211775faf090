"""The node that stands in for a robot, on the world model's Gymnasium environment."""

import random
import uuid
from collections import deque
from pathlib import Path
from typing import Any

from typing_extensions import override

from xar_ros.action import Act
from xar_ros.aliases import Goal, Row
from xar_ros.atlas import Atlas
from xar_ros.msg import Place, Plan, Result, Step
from xar_ros.nodes.robot import RobotNode
from xar_ros.ros.base import MAX_SEED
from xar_ros.ros.conversions import (
    place_from_ros,
    row_from_ros,
    row_from_text,
    row_to_ros,
    step_from_ros,
)
from xar_ros.ros.orders import Orders, OrdersFile
from xar_ros.ros.results import ResultError
from xar_ros.ros.run_folder import REQUESTS_KEPT
from xar_ros.ros.runner import run
from xar_ros.srv import ResetEnv
from xar_ros.worlds import WorldModel
from xar_ros.worlds.table_env import make_env

_EXECUTOR_SECONDS = 1.0


class SimEnv(RobotNode):
    """Fulfils the robot contract and adds `reset_env`.

    The simulated world is the one that the robot plans in, but for the parameter `real_world`.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__("sim_env", **options)
        self._first_world = row_from_text(
            self.parameter("robot_world", "", "The robot's world, as 'key_x=1, key_y=2'.")
        )
        self._first_start: Row = row_from_text(
            self.parameter("start", "", "The start, as 'x=1, y=1, ...'; empty for the usual one.")
        )
        self._real: Row = row_from_text(
            self.parameter("real_world", "", "Features that hold whatever the robot believes.")
        )
        seconds = self.parameter("step_seconds", 0.2, "Seconds for one step.", (0.0, 60.0))
        seed = self.parameter("seed", 0, "Decides how random steps turn out.", (0, MAX_SEED))
        self._seeds = random.Random(seed)
        folder = self.parameter("folder", "", "A run's folder, to start where its last plan did.")
        self._orders = OrdersFile(Path(folder)).load() if folder else Orders()
        self._resets: deque[str] = deque(maxlen=REQUESTS_KEPT)
        self._sender = self.act.watch_sender(_EXECUTOR_SECONDS, self._on_sender)
        self._model: WorldModel | None = None
        self._env: Any = None
        self._world: Row = {}
        self._goal: Goal | None = None
        self._state: Row = {}
        self._steps: list[tuple[Row, str, Row]] = []
        self._taken: list[Step] = []
        self._timer = self.every(seconds, self._step, start=False)
        self.robot.simulated = True
        self.serve(ResetEnv, "xar/reset_env", self._reset)

    @override
    def on_atlas(self, atlas: Atlas) -> None:
        previous, self._model = self._model, atlas.model.with_experience(None)
        if previous is None and self.plan is not None and self.plan.atlas == atlas.hash:
            plan = self.plan  # this node was restarted
            self._place(
                row_from_ros(plan.world), place_from_ros(plan.goal), row_from_ros(plan.start)
            )
        elif previous is None and self._orders.concern(atlas):
            self._place(self._orders.world, self._orders.goal, self._orders.start)
        elif previous is None:
            self._place(self._first_world, None, {})
        elif previous.name != self._model.name:
            self._world = self._first_start = self._real = {}
            self.robot.goal = Place()
            self._place({}, None, {})
            self._new_episode()
        elif self.plan is not None:  # it may have come before its atlas
            self.on_plan(self.plan)
        self.publish_state(self._state)

    @override
    def on_plan(self, plan: Plan) -> None:
        world, goal = row_from_ros(plan.world), place_from_ros(plan.goal)
        current = self._env and plan.atlas == self.feed.require().hash
        if current and (world, goal) != (self._world, self._goal):
            self._place(world, goal, self._state)

    @override
    def on_act(self, goal: Act.Goal) -> None:
        model = self.feed.require().model
        if self._env is None:
            raise ResultError(Result.NOT_READY, self.problem)
        steps = [step_from_ros(step) for step in goal.steps]
        for _, action, _ in steps:
            model.action_number(action)
        self._steps, self._taken = steps, []
        if steps and steps[0][0] != self._state:
            self._stop(Result.ABORTED, "the robot is not where the steps begin")
        elif steps:
            self._timer.reset()
        else:
            self._stop(Result.OK)

    @override
    def on_cancel(self) -> None:
        self._stop(Result.CANCELED, "stopped on request")

    def _on_sender(self) -> None:
        if self._sender.gone:
            self._stop(Result.LOST, "the executor is gone")

    def _step(self) -> None:
        if self.act.goal is None:
            return
        model = self.feed.require().model
        before, (_, action, expected) = self._state, self._steps[len(self._taken)]
        self._state = self._env.step(model.action_number(action))[-1]["state"]
        self.publish_state(self._state)
        self._taken.append(
            Step(state=row_to_ros(before), action=action, next_state=self.robot.state)
        )
        if self._state != expected:
            where = model.wording.row(before)
            self._stop(Result.BLOCKED, f"'{action}' at {where} did not lead where it should")
        elif len(self._taken) == len(self._steps):
            self._stop(Result.OK)
        else:
            self.act.feedback(steps_done=len(self._taken))

    def _stop(self, code: int, text: str = "") -> None:
        self._timer.cancel()
        self.finish_act(code, text, len(self._taken) - (code == Result.BLOCKED), self._taken)

    def _reset(self, request: ResetEnv.Request, _: ResetEnv.Response) -> None:
        self.feed.require()
        if request.request_id and request.request_id in self._resets:
            return
        self._place(row_from_ros(request.world), self._goal, row_from_ros(request.start))
        self._resets.append(request.request_id)
        self._new_episode()
        self.publish_state(self._state)
        self.report()

    def _new_episode(self) -> None:
        self._stop(Result.ABORTED, "the simulator was reset")
        self.robot.episode, self.robot.world = uuid.uuid4().hex, row_to_ros(self._world)

    def _place(self, changes: Row, goal: Goal | None, state: Row) -> None:
        """Put the robot into a world. Nothing changes if that is refused."""
        model = self.feed.require().model.with_experience(None)
        model = model if goal is None or goal == model.goal else model.with_goal(goal)
        world = model.whole_world(changes, self._world or model.default_world)
        real = model.whole_world(self._real or world, world)
        if not state and self._first_start:
            first = model.state_number(self._first_start)
            state = self._first_start if self._env is None or model.world(real).has(first) else {}
        start = model.states[model.start_in(real, state)]
        env = make_env(model, real)
        env.reset(seed=self._seeds.getrandbits(32), options={"state": start})
        self._env, self._world, self._goal, self._state = env, world, goal, start


def main() -> int:
    """Run the node."""
    return run(SimEnv)
