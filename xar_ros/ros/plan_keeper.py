"""The robot's world, goal and plan, as `policy_executor` keeps and shares them."""

from pathlib import Path

from xar_ros.aliases import Goal, Row
from xar_ros.atlas import Atlas
from xar_ros.errors import XarError
from xar_ros.explanation.facts import Facts
from xar_ros.msg import Plan, Result, RobotState
from xar_ros.ros import qos
from xar_ros.ros.base import XarNode
from xar_ros.ros.conversions import place_from_ros, plan_to_ros, row_from_ros, row_from_text
from xar_ros.ros.folders import fresh_name, runs_folder
from xar_ros.ros.orders import Orders, OrdersFile
from xar_ros.ros.results import ResultError
from xar_ros.ros.run_folder import REQUESTS_KEPT


class PlanKeeper:
    """Plans from where the robot is, and publishes `plan`.

    The world and the goal are on disk before a plan for them is shared. It declares the node's
    parameters `robot_world` and `folder`.

    Attributes:
        world: the robot's world; empty until it is known.
        goal: the robot's goal, if one has been chosen.
        robot: the robot's latest state.
        plan: the plan last shared; an empty one until then.
        path: the states on that plan; empty once a new atlas or episode has made it void.
        why_no_route: what the robot says if that plan has no route.
    """

    def __init__(self, node: XarNode) -> None:
        first_world = node.parameter(
            "robot_world", "", "The robot's world, as 'key_x=1, key_y=2'; empty: the usual one."
        )
        folder = node.parameter(
            "folder", "", "Where the world and the goal are kept; empty for one folder per run."
        )
        self.world: Row = {}
        self.goal: Goal | None = None
        self.robot, self.plan = RobotState(), Plan()
        self.path: list[Row] = []
        self.why_no_route = ""
        self._node, self._first_world = node, row_from_text(first_world)
        self._model_name, self._run = "", fresh_name()
        self._file: OrdersFile | None = None
        self._orders = Orders()
        if folder:
            self._recall(Path(folder))
        self._publisher = node.create_publisher(Plan, "xar/plan", qos.LATCHED)

    def position(self) -> int | None:
        """Return how many steps of the plan lie behind the robot; None if it is off the plan."""
        state = row_from_ros(self.robot.state)
        return self.path.index(state) if state in self.path else None

    def take_atlas(self, atlas: Atlas) -> None:
        """Void the plan, and also the world and the goal if the atlas is of other worlds."""
        if self._model_name not in ("", atlas.model.name):
            self._first_world, self.world, self.goal = {}, {}, None
        self._model_name, self.path = atlas.model.name, []

    def take_state(self, robot: RobotState) -> None:
        """Note a state, unless it is older than the last. A new episode voids the plan."""
        row_from_ros(robot.state)  # a malformed one is a fault, and is not kept
        if robot.episode == self.robot.episode:
            self.robot = max(self.robot, robot, key=lambda each: each.sequence)
            return
        self._run = robot.run or self._run
        if self._file is None:
            self._recall(runs_folder() / Path(self._run).name)
        # Unless it has been reset, the robot only repeats a plan, and perhaps not the last.
        was_reset = robot.episode not in (robot.first_episode, self._orders.episode)
        if robot.world and (was_reset or not self.world):
            self.world, self.goal = row_from_ros(robot.world), place_from_ros(robot.goal)
        self.robot, self.path = robot, []

    def replan(self, atlas: Atlas) -> None:
        """Share a plan for the present world and goal."""
        if self.world is self._orders.world and not self._orders.concern(atlas):
            self.world, self.goal = {}, None  # the folder is of a run in other worlds
        try:
            self.share(atlas, self.world or self._first_world, self.goal)
        except XarError as error:
            if self._file and self._orders.world and not self.plan.id:
                raise XarError(f"{error} (as kept in {self._file.path})") from error
            raise

    def share(self, atlas: Atlas, changes: Row, goal: Goal | None, request_id: str = "") -> None:
        """Plan from the robot's state, and publish the plan.

        Args:
            atlas: the atlas in use.
            changes: new values for some or all features of the robot's world.
            goal: the goal from now on; None for the atlas's own.
            request_id: that of the request behind this, for `repeat`.

        Raises:
            XarError: the world or the goal is refused, or cannot be saved. Nothing has changed.
        """
        if not self.robot.state or self._file is None:
            raise ResultError(Result.NOT_READY, "the robot has not said where it is")
        aimed = atlas.toward(goal)
        model, start = aimed.model, row_from_ros(self.robot.state)
        world = model.whole_world(changes, self.world or model.default_world)
        first = model.start_in(world, start)
        way = aimed.way(world, first)
        why = "" if way.exists else Facts(aimed, world, first, way).status(accepted=False).text
        plan = plan_to_ros(Plan.ROBOT, atlas.hash, model, world, start, way)
        plan.header, plan.run, plan.simulated = self._node.header(), self._run, self.robot.simulated
        requests = [*self._orders.requests, *filter(None, [request_id])][-REQUESTS_KEPT:]
        episode = self.robot.episode
        orders = Orders(atlas.model.name, world, goal, start, self._run, episode, requests)
        self._file.save(orders)
        self.plan, self._orders, self.why_no_route = plan, orders, why
        self.path = [start, *(row_from_ros(step.next_state) for step in plan.steps)]
        self.world, self.goal = world, goal
        self._publisher.publish(plan)

    def repeat(self, request_id: str) -> bool:
        """If a request has been carried out already, publish the plan again and return True."""
        known = bool(self.plan.id) and request_id in self._orders.requests
        if known:
            self._publisher.publish(self.plan)
        return known

    def close(self) -> None:
        """Give the folder up."""
        if self._file:
            self._file.release()

    def _recall(self, folder: Path) -> None:
        """Claim a run's folder, and take up the world and the goal that are kept there."""
        file = OrdersFile(folder)
        orders = file.load()
        file.claim()
        self._file, self._orders, self._run = file, orders, orders.run or self._run
        self.world, self.goal = orders.world, orders.goal
