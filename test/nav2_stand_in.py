"""A process that stands in for Nav2 Jazzy on the interfaces that `robot_bridge` uses.

It follows Nav2's source where that matters: `goal_pose` is best-effort, a new goal is listed before
the one it pre-empts is aborted, a cancel request with a zero id or a stamp takes other goals too,
AMCL is silent at rest, and the robot drives on whether or not its client lives. It plans on a grid
of its own, and its odometry drifts in a frame of its own.

`StandIn` starts it, gives it orders and reads its reports. Orders set the keys of `HABITS`.
"""

import cmath
import json
import math
import signal
import sys
import time
import uuid

import numpy as np
import rclpy
from action_msgs.msg import GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from rclpy.signals import SignalHandlerOptions
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra
from std_msgs.msg import String
from std_srvs.srv import Empty

from xar_ros.resources import resource_path
from xar_ros.ros.qos import LATCHED
from xar_ros.worlds.building.occupancy import OccupancyMap

RECEPTION = (2.5, 5.5)
DOORS = {"north door": (4.0, 9.0), "ward door": (8.0, 6.0)}
HABITS = {
    "speed": 8.0,  # metres a second
    "drop": 0,  # how many poses on goal_pose vanish
    "hold": False,  # poses on goal_pose wait until this is false
    "abort": 0,  # how many goals are given up
    "ends_at": None,  # where the next goal leaves the robot, whatever it reports
    "deaf": 0,  # how many cancel requests have no effect
    "keepout": True,  # whether the planner heeds the mask
    "obstacles": [],  # areas that the map lacks
    "via": None,  # a point that every plan visits
    "amcl": True,
    "variance": 0.01,
    "odometry": True,
    "cancel_service": True,
}
ACTIVE = (GoalStatus.STATUS_EXECUTING, GoalStatus.STATUS_CANCELING)
CELL, RADIUS, GOAL_TOLERANCE, TICK = 0.1, 0.2, 0.2, 0.03


class OptimalPolicy:
    """Shortest paths over the example building's map."""

    def __init__(self):
        self.map = OccupancyMap.read(resource_path("clinic_map.yaml"))
        self.low, high = self.map.bounds
        x, y = (np.arange(*ends, CELL) + CELL / 2 for ends in zip(self.low, high, strict=True))
        self.points = np.stack(np.meshgrid(x, y, indexing="ij"), axis=-1)
        self.clear = ndimage.distance_transform_edt(self.map.at(self.points) == 0) * CELL > RADIUS
        self.avoid(None, [])

    def avoid(self, mask, obstacles):
        free = self.clear & (mask.at(self.points) <= 0 if mask else True)
        for low, high in obstacles:
            free &= ~((self.points >= low) & (self.points <= high)).all(axis=-1)
        self.cells = self.points[free]
        numbers = np.full(free.shape, -1)
        numbers[free] = np.arange(free.sum())
        self.graph = sparse.csr_matrix((len(self.cells),) * 2)
        for move in ((1, 0), (0, 1), (1, 1), (1, -1)):
            beside = np.roll(numbers, move, (0, 1))
            both = free & (beside >= 0)
            edges = np.full(both.sum(), math.hypot(*move)), (numbers[both], beside[both])
            self.graph += sparse.csr_matrix(edges, self.graph.shape)

    def plan(self, start, goal):
        first, last = (np.hypot(*(self.cells - point).T).argmin() for point in (start, goal))
        for limit in (40, np.inf):
            toward = dijkstra(self.graph, False, last, True, limit=limit)[1]
            if first == last or toward[first] >= 0:
                cells = [first]
                while cells[-1] != last:
                    cells.append(toward[cells[-1]])
                return [*self.cells[cells].tolist(), list(goal)]
        return []


class Navigator(Node):
    """The navigator, the planner, AMCL and the wheels."""

    def __init__(self):
        super().__init__("nav2_stand_in")
        self.habits, self.planner, self.mask = dict(HABITS), OptimalPolicy(), None
        self.random = np.random.default_rng(0)
        self.position, self.odometry, self.fixed_at = complex(*RECEPTION), 40 - 7j, math.inf
        self.goals, self.held, self.path, self.planned = [], [], [], 0.0
        self.heard, self.cancels, self.order, self.reported = 0, [], "", None
        self.jumped = 0.0
        self.statuses = self.create_publisher(
            GoalStatusArray, "navigate_to_pose/_action/status", LATCHED
        )
        self.tours = self.create_publisher(
            GoalStatusArray, "navigate_through_poses/_action/status", LATCHED
        )
        self.poses = self.create_publisher(PoseWithCovarianceStamped, "amcl_pose", LATCHED)
        self.odom = self.create_publisher(Odometry, "odom", 10)
        self.plans = self.create_publisher(Path, "plan", 1)
        self.reports = self.create_publisher(String, "stand_in/report", LATCHED)
        self.create_subscription(PoseStamped, "goal_pose", self.on_pose, qos_profile_sensor_data)
        self.create_subscription(OccupancyGrid, "xar/keepout_mask", self.on_mask, LATCHED)
        self.create_subscription(String, "stand_in/order", self.on_order, LATCHED)
        self.create_service(Empty, "request_nomotion_update", self.on_update)
        self.cancel_service = None
        self.create_timer(TICK, self.tick)

    def on_order(self, message):
        order = json.loads(message.data)
        self.order = order.pop("id")
        before = self.habits["keepout"], self.habits["obstacles"]
        if order.pop("reset", False):
            self.end(GoalStatus.STATUS_ABORTED)
            self.habits, self.held, self.heard, self.cancels = dict(HABITS), [], 0, []
            self.goals = [goal | {"old": True} for goal in self.goals[-5:]]
        if place := order.pop("place", None):
            self.position = complex(*place)
        if point := order.pop("foreign", None):
            self.accept(point, "other")
        if order.pop("cancel_all", False):
            self.on_cancel(CancelGoal.Request(), CancelGoal.Response())
        if status := order.pop("tour", None):
            self.tours.publish(GoalStatusArray(status_list=[GoalStatus(status=status)]))
        assert order.keys() <= HABITS.keys()
        self.habits |= order
        self.fixed_at = math.inf
        if before != (self.habits["keepout"], self.habits["obstacles"]):
            self.update_costmap()

    def on_mask(self, message):
        info, origin = message.info, message.info.origin.position
        grid = np.array(message.data, np.int8).reshape(info.height, info.width)
        self.mask = OccupancyMap(grid, info.resolution, (origin.x, origin.y, 0.0))
        self.update_costmap()

    def update_costmap(self):
        self.planner.avoid(self.mask if self.habits["keepout"] else None, self.habits["obstacles"])

    def on_pose(self, message):
        assert message.header.frame_id == "map"
        self.heard += 1
        if not self.spend("drop"):
            self.held.append([message.pose.position.x, message.pose.position.y])

    def on_update(self, _, response):
        self.fixed_at = math.inf
        return response

    def on_cancel(self, request, response):
        wanted, stamp = bytes(request.goal_info.goal_id.uuid), request.goal_info.stamp
        before = stamp.sec * 10**9 + stamp.nanosec
        everything = not any(wanted) and not before
        named = [
            goal
            for goal in self.goals
            if everything or goal["id"] == wanted.hex() or goal["stamp"] <= before
        ]
        self.cancels += [{"by": goal["by"], "at": time.monotonic()} for goal in named]
        if not named:
            response.return_code = CancelGoal.Response.ERROR_UNKNOWN_GOAL_ID
        elif not self.spend("deaf"):
            for goal in named:
                if goal["status"] in ACTIVE:
                    goal["status"] = GoalStatus.STATUS_CANCELING
            self.publish_statuses()
        return response

    def spend(self, habit):
        left, self.habits[habit] = self.habits[habit], max(self.habits[habit] - 1, 0)
        return left > 0

    def accept(self, point, by):
        preempted = [goal for goal in self.goals if goal["status"] in ACTIVE]
        goal = {"id": uuid.uuid4().hex, "point": point, "by": by, "old": False}
        stamp = self.get_clock().now().nanoseconds
        self.goals.append(goal | {"stamp": stamp, "status": GoalStatus.STATUS_EXECUTING})
        self.publish_statuses()
        for goal in preempted:
            goal["status"] = GoalStatus.STATUS_ABORTED
            self.publish_statuses()
        self.planned = 0.0

    def end(self, status):
        if self.goals and self.goals[-1]["status"] in ACTIVE:
            self.goals[-1]["status"] = status
            self.publish_odometry()
            self.publish_statuses()

    def tick(self):
        if self.habits["cancel_service"] and not self.cancel_service:
            name = "navigate_to_pose/_action/cancel_goal"
            self.cancel_service = self.create_service(CancelGoal, name, self.on_cancel)
        elif self.cancel_service and not self.habits["cancel_service"]:
            self.destroy_service(self.cancel_service)
            self.cancel_service = None
        while self.held and not self.habits["hold"]:
            self.accept(self.held.pop(0), "bridge")
        if self.goals and self.goals[-1]["status"] in ACTIVE:
            self.navigate(self.goals[-1])
        self.publish_odometry()
        if self.habits["amcl"] and abs(self.position - self.fixed_at) > 0.25:
            self.publish_pose()
        self.publish_report()

    def navigate(self, goal):
        if goal["status"] == GoalStatus.STATUS_CANCELING:
            self.end(GoalStatus.STATUS_CANCELED)
            return
        if time.monotonic() - self.planned > 1:
            self.plan(goal["point"])
        if place := self.habits["ends_at"]:
            if abs(way := complex(*place) - self.position) > 1e-9:
                self.move(way)
                self.jumped = time.monotonic()
            if time.monotonic() - self.jumped < 0.3:  # no real robot outruns its odometry
                return
            self.habits["ends_at"] = None
        if self.spend("abort") or not self.path:
            self.end(GoalStatus.STATUS_ABORTED)
        elif place or abs(self.position - complex(*goal["point"])) < GOAL_TOLERANCE:
            self.end(GoalStatus.STATUS_SUCCEEDED)
        elif reach := self.habits["speed"] * TICK:
            while len(self.path) > 1 and abs(complex(*self.path[0]) - self.position) < reach:
                self.path.pop(0)
            way = complex(*self.path[0]) - self.position
            slip = complex(*self.random.normal(0, 0.05, 2))
            self.move(way * min(reach / abs(way), 1) * (1 + slip))

    def move(self, way):
        self.position += way
        self.odometry += way * cmath.rect(1.05, 1.03)  # it reports a turn of 1.0

    def plan(self, goal):
        here, via = (self.position.real, self.position.imag), self.habits["via"]
        self.path = self.planner.plan(here, via or goal)
        self.path += self.planner.plan(via, goal) if via else []
        self.planned, message = time.monotonic(), self.stamped(Path(), "map")
        for point in self.path:
            message.poses.append(PoseStamped())
            message.poses[-1].pose.position.x, message.poses[-1].pose.position.y = map(float, point)
        if self.path:
            self.plans.publish(message)

    def stamped(self, message, frame):
        message.header.stamp, message.header.frame_id = self.get_clock().now().to_msg(), frame
        return message

    def publish_odometry(self):
        message = self.stamped(Odometry(), "odom")
        pose, self.scanned = message.pose.pose, message.header.stamp
        pose.position.x, pose.position.y = self.odometry.real, self.odometry.imag
        pose.orientation.z, pose.orientation.w = math.sin(0.5), math.cos(0.5)
        if self.habits["odometry"]:
            self.odom.publish(message)

    def publish_pose(self):
        self.fixed_at, message = self.position, self.stamped(PoseWithCovarianceStamped(), "map")
        guess = self.position + complex(*self.random.normal(0, 0.02, 2))
        message.pose.pose.position.x, message.pose.pose.position.y = guess.real, guess.imag
        message.header.stamp = self.scanned
        message.pose.covariance[[0, 7]] = self.habits["variance"]
        self.poses.publish(message)

    def publish_statuses(self):
        message = GoalStatusArray()
        for goal in self.goals:
            status = GoalStatus(status=goal["status"])
            status.goal_info.goal_id.uuid = list(bytes.fromhex(goal["id"]))
            stamp = status.goal_info.stamp
            stamp.sec, stamp.nanosec = divmod(goal["stamp"], 10**9)
            message.status_list.append(status)
        self.statuses.publish(message)

    def publish_report(self):
        report = {
            "order": self.order,
            "position": [self.position.real, self.position.imag],
            "goals": [goal for goal in self.goals if not goal["old"]],
            "active": [goal["by"] for goal in self.goals if goal["status"] in ACTIVE],
            "heard": self.heard,
            "cancels": self.cancels,
            "kept_out": self.mask and self.mask.at(list(DOORS.values())).tolist(),
        }
        if (text := json.dumps(report)) != self.reported:
            self.reported = text
            self.reports.publish(String(data=text))


class StandIn:
    """The tests' end. `report` is the process's latest, and `trail` every position it has given."""

    def __init__(self, ros, client):
        self.report, self.trail = {"order": None}, []
        code = f"import runpy; runpy.run_path({__file__!r}, run_name='__main__')"
        command = [sys.executable, "-c", code, "--ros-args", "-r", f"__ns:={ros.namespace}"]
        ros.spawn("nav2", command)
        self._orders = client.node.create_publisher(String, "stand_in/order", LATCHED)
        client.node.create_subscription(String, "stand_in/report", self._hear, LATCHED)
        client.node.executor.wake()

    def _hear(self, message):
        self.report = json.loads(message.data)
        self.trail.append(self.report["position"])

    def __getitem__(self, key):
        return self.report[key]

    def order(self, **order):
        """Give an order, and wait until it has been carried out."""
        from ros_fixtures import eventually

        order["id"] = uuid.uuid4().hex
        self._orders.publish(String(data=json.dumps(order)))
        eventually(lambda: self["order"] == order["id"])


if __name__ == "__main__":
    stop = []
    signal.signal(signal.SIGTERM, lambda *_: stop.append(True))
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    executor = rclpy.get_global_executor()
    executor.add_node(navigator := Navigator())
    while not stop:
        executor.spin_once()
    navigator.destroy_node()
    rclpy.shutdown()
