"""Real Nav2 and its loopback simulator, started from the ament path, for tests and benchmarks.

Importing this module needs Nav2's messages; `nav2_setup.INSTALLED` says whether all is there.
"""

import math
import os
import signal
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import yaml
from action_msgs.msg import GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped
from nav2_msgs.action import ComputePathToPose, NavigateToPose
from nav2_msgs.msg import CostmapFilterInfo
from nav2_msgs.srv import ClearEntireCostmap, LoadMap
from nav2_setup import LOCALIZERS, PROGRAMS, SERVERS, Setup, executable
from nav_msgs.msg import Odometry
from std_msgs.msg import Header
from unique_identifier_msgs.msg import UUID

from ros_fixtures import eventually
from xar_ros.ros import qos
from xar_ros.ros.geometry import grid_to_ros, pose_to_ros
from xar_ros.worlds.building.occupancy import OCCUPIED, OccupancyMap

FILTERS = {
    "keepout": {"type": 0, "base": 0.0, "multiplier": 1.0},
    "speed": {"type": 1, "base": 100.0, "multiplier": -1.0},
}
REMAPPED = (
    "/tf:=tf",
    "/tf_static:=tf_static",
    "cmd_vel:=cmd_vel_nav",
    "cmd_vel_smoothed:=cmd_vel",
)


def _stamped(x, y, yaw=0.0):
    return PoseStamped(header=Header(frame_id="map"), pose=pose_to_ros(x, y, yaw))


class LiveNav2:
    """Nav2's processes in a `Graph`, and what a client's node sees of them.

    Args:
        ros: the graph.
        client: whose node listens and calls.
        map_file: the world, and but for SLAM also Nav2's map.
        at: the robot's x, y and yaw.
        setup: how Nav2 runs.

    Attributes:
        map: as read from the file.
        position: where the robot truly is.
        trail: the time, x, y and speed of the robot, ten times a second.
        spans: the times at which each goal began and ended, by its id.
    """

    def __init__(self, ros, client, map_file, at, setup=None):
        self._ros, self._node, ros.real_time = ros, client.node, True
        self.setup, self.map = setup or Setup(), OccupancyMap.read(Path(map_file))
        self._file = Path(ros.folder, "nav2.yaml")
        start = [*map(float, at), 0.0][:3]
        self._file.write_text(yaml.safe_dump(self.setup.parameters(ros.namespace, map_file, start)))
        self.trail, self.position = [], None
        self._publishers, self._clients = {}, {}
        self._statuses, self.spans = {"navigate_to_pose": {}, "follow_path": {}}, {}
        for name in self._statuses:
            hear, topic = partial(self._hear_statuses, name), f"{name}/_action/status"
            self._node.create_subscription(GoalStatusArray, topic, hear, qos.LATCHED)
        self._node.create_subscription(Odometry, "true_pose", self._hear_truth, 10)
        self._beliefs = ros.listen(client, PoseWithCovarianceStamped, "amcl_pose", qos.LATCHED)
        self.obstruct()
        self.start_world()
        self.start_servers()

    def start_world(self):
        """Start the simulator, with the robot where it first was, and the localization."""
        self.position = None
        program = [sys.executable, str(Path(__file__).with_name("nav2_simulator.py"))]
        self._start("loopback_simulator", program, REMAPPED[:2])
        eventually(lambda: self.position)
        self._start_managed("map_manager", LOCALIZERS[self.setup.localization])

    def stop_world(self):
        for name in ("map_manager", *LOCALIZERS[self.setup.localization], "loopback_simulator"):
            self._ros.kill(name)

    def start_servers(self):
        self._start_managed("manager", SERVERS)

    def stop_servers(self, how=signal.SIGINT):
        for name in ("manager", *reversed(SERVERS)):
            self._ros.kill(name, how)
        self._statuses = {name: {} for name in self._statuses}

    def under(self, *areas):
        """Return which of the map's pixels lie under some boxes or polygons."""
        pixels = np.zeros(self.map.grid.shape, bool)
        for area in areas:
            pixels[self.map.under(area)] = True
        return pixels

    def obstruct(self, pixels=False):
        """Fill some of the map's pixels, in place of any before, so that only the scan shows it."""
        self._publish_grid("real_map", np.where(pixels, OCCUPIED, self.map.grid))

    def set_mask(self, kind, values):
        """Give the "keepout" or "speed" filter values by pixel: 100, or the percent to slow by."""
        topic = f"{self._ros.namespace}/{kind}_mask"
        if topic not in self._publishers:
            info = CostmapFilterInfo(filter_mask_topic=topic, **FILTERS[kind])
            self._publish(self.setup.filters[kind], info)
        self._publish_grid(topic, np.broadcast_to(values, self.map.grid.shape))

    def load_map(self, path):
        """Have the map server read another file."""
        assert self.call(LoadMap, "map_server/load_map", map_url=str(path)).result == 0

    def place(self, x, y, yaw=0.0):
        """Put the robot somewhere."""
        message = PoseWithCovarianceStamped(header=Header(frame_id="map"))
        message.pose.pose = pose_to_ros(x, y, yaw)

        def there():
            self._publish("initialpose", message, 1)
            time.sleep(0.3)
            believed = [each.pose.pose.position for each in self._beliefs[-1:]]
            astray = any(math.dist((at.x, at.y), (x, y)) > 0.1 for at in believed)
            return math.dist(self.position, (x, y)) < 0.01 and not astray

        eventually(there)
        self.trail.clear()

    def clear_costmaps(self):
        """Have Nav2 forget the obstacles that it has seen."""
        for name in ("global_costmap", "local_costmap"):
            self.call(ClearEntireCostmap, f"{name}/clear_entirely_{name}")

    def navigate(self, x, y, yaw=0.0):
        """Send a goal as another client would, and return its id."""
        key = self._send(NavigateToPose, "navigate_to_pose", pose=_stamped(x, y, yaw))
        eventually(lambda: key in self.goals())
        return key

    def plan(self, start, goal):
        """Return the points of Nav2's path between two points."""
        ends = {"start": _stamped(*start), "goal": _stamped(*goal), "use_start": True}
        key = self._send(ComputePathToPose, "compute_path_to_pose", **ends)
        service, name = ComputePathToPose.Impl.GetResultService, "compute_path_to_pose/_action"
        path = self.call(service, f"{name}/get_result", goal_id=UUID(uuid=list(key))).result.path
        return [(each.pose.position.x, each.pose.position.y) for each in path.poses]

    def cancel(self):
        """Cancel any navigation, as another client would."""
        self.call(CancelGoal, "navigate_to_pose/_action/cancel_goal")

    def goals(self, action="navigate_to_pose"):
        """Return the `GoalStatus` codes of an action's goals, by id."""
        return self._statuses[action]

    @property
    def idle(self):
        codes = [code for action in self._statuses for code in self.goals(action).values()]
        return all(code >= GoalStatus.STATUS_SUCCEEDED for code in codes)

    @property
    def speed(self):
        """The last speed, unless that is long ago."""
        return next((v for at, *_, v in self.trail[-1:] if time.monotonic() - at < 0.5), 0.0)

    def call(self, kind, name, **fields):
        """Call a service, and return its response."""
        if name not in self._clients:
            self._clients[name] = self._node.create_client(kind, name)
            self._node.executor.wake()
            eventually(self._clients[name].service_is_ready)
            time.sleep(0.5)  # the server may find the client later, and then drop its response
        eventually(self._clients[name].service_is_ready)
        response = self._clients[name].call(kind.Request(**fields), timeout_sec=30)
        assert response, "timed out"
        return response

    def _send(self, action, name, **goal):
        key = os.urandom(16)
        fields = {"goal_id": UUID(uuid=list(key)), "goal": action.Goal(**goal)}
        assert self.call(
            action.Impl.SendGoalService, f"{name}/_action/send_goal", **fields
        ).accepted
        return key

    def _publish(self, topic, message, profile=qos.LATCHED):
        if topic not in self._publishers:
            self._publishers[topic] = self._node.create_publisher(type(message), topic, profile)
        self._publishers[topic].publish(message)

    def _publish_grid(self, topic, values):
        grid = replace(self.map, grid=values.astype(np.int8))
        self._publish(topic, grid_to_ros(grid, Header(frame_id="map")))

    def _start(self, name, program, rules):
        rules = [*rules, f"__ns:={self._ros.namespace}"]
        command = [*program, "--ros-args", "--disable-external-lib-logs"]
        command += ["--params-file", str(self._file)]
        self._ros.spawn(name, command + [word for rule in rules for word in ("-r", rule)])

    def _start_managed(self, manager, nodes):
        Path(self._ros.folder, f"{manager}.out").write_text("")
        for name in (*nodes, manager):
            named = [f"__node:={name}"] if name == manager else []
            self._start(name, [str(executable(*PROGRAMS[name]))], [*REMAPPED, *named])
        eventually(lambda: "Managed nodes are active" in self._ros.output(manager), 90)

    def _hear_statuses(self, action, message):
        codes = {bytes(goal.goal_info.goal_id.uuid): goal.status for goal in message.status_list}
        for key, code in codes.items():
            span = self.spans.setdefault(key, [time.monotonic()])
            if code >= GoalStatus.STATUS_SUCCEEDED and len(span) == 1:
                span.append(time.monotonic())
        self._statuses[action] = codes

    def _hear_truth(self, message):
        self.position = message.pose.pose.position.x, message.pose.pose.position.y
        self.trail.append((time.monotonic(), *self.position, message.twist.twist.linear.x))
