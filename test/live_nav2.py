"""Real Nav2 and its loopback simulator, started from the ament path with upstream's parameters.

Importing this module needs Nav2's messages; `nav2_installed.INSTALLED` says whether all is there.
"""

import math
import os
import signal
import time
from pathlib import Path

import yaml
from action_msgs.msg import GoalStatus, GoalStatusArray
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped
from nav2_installed import executable, share
from nav2_msgs.action import NavigateToPose
from nav2_msgs.srv import ClearEntireCostmap
from nav_msgs.msg import Odometry
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage
from unique_identifier_msgs.msg import UUID

from ros_fixtures import eventually
from xar_ros.resources import resource_path
from xar_ros.ros import qos
from xar_ros.ros.geometry import pose_to_ros

RPP = {"plugin": "nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController"}
MAPS = {"map_server": "nav2_map_server", "real_map": "nav2_map_server"}
SERVERS = {
    "planner_server": "nav2_planner",
    "controller_server": "nav2_controller",
    "behavior_server": "nav2_behaviors",
    "velocity_smoother": "nav2_velocity_smoother",
    "bt_navigator": "nav2_bt_navigator",
}


def parameters(namespace, map_file, real_map, controller, keepout):
    """Return upstream's parameters by node, with time-outs and a scan that suit a busy machine."""
    trees = yaml.safe_load((share("nav2_bringup") / "params/nav2_params.yaml").read_text())
    nodes = {name: tree.get(name, tree)["ros__parameters"] for name, tree in trees.items()}
    nodes["map_server"] = {"yaml_filename": str(map_file)}
    nodes["real_map"] = {"yaml_filename": str(real_map or map_file), "topic_name": "real_map"}
    nodes["bt_navigator"] |= {"default_server_timeout": 1000, "wait_for_service_timeout": 20000}
    nodes["loopback_simulator"] |= {
        "base_frame_id": "base_link",
        "scan_frame_id": "base_link",
        "publish_clock": False,
        "update_duration": 0.04,
        "scan_publish_dur": 0.3,
        "scan_range_max": 3.1,
        "scan_angle_increment": 0.1,
    }
    nodes["global_costmap"]["static_layer"]["map_topic"] = f"{namespace}/map"
    filters = yaml.safe_load(resource_path("nav2_keepout.yaml").read_text())
    for name, layer in (("global_costmap", "obstacle_layer"), ("local_costmap", "voxel_layer")):
        nodes[name][layer]["scan"]["topic"] = f"{namespace}/scan"
        if keepout:
            nodes[name] |= filters[name][name]["ros__parameters"]
            nodes[name]["keepout_filter"]["filter_info_topic"] = f"{namespace}/xar/keepout_info"
    if controller == "rpp":
        nodes["controller_server"]["FollowPath"] = RPP
    nodes["controller_server"]["FollowPath"]["visualize"] = False
    for name, managed in (("map_manager", MAPS), ("manager", SERVERS)):
        nodes[name] = {"autostart": True, "bond_timeout": 0.0, "node_names": list(managed)}
    return {
        f"{namespace}/{name}" + f"/{name}" * name.endswith("_costmap"): {
            "ros__parameters": values | {"bond_heartbeat_period": 0.0}
        }
        for name, values in nodes.items()
    }


class LiveNav2:
    """Nav2's processes in a `Graph`, and what a client's node sees of them.

    The scan sees `real_map`, if that is given, and Nav2 knows only `map_file`.

    Attributes:
        trail: the time, x, y and speed of each step that the robot has been driven.
    """

    def __init__(self, ros, client, map_file, at, controller="rpp", real_map=None, keepout=True):
        self._ros, self._client, node = ros, client, client.node
        self._file = Path(ros.folder, "nav2.yaml")
        settings = parameters(ros.namespace, map_file, real_map, controller, keepout)
        self._file.write_text(yaml.safe_dump(settings))
        self.trail, self._odometry, self._offset = [], None, None
        self._statuses = {
            name: ros.listen(client, GoalStatusArray, f"{name}/_action/status", qos.LATCHED)
            for name in ("navigate_to_pose", "follow_path")
        }
        self._poses = node.create_publisher(PoseWithCovarianceStamped, "initialpose", 1)
        self._sending = node.create_client(
            NavigateToPose.Impl.SendGoalService, "navigate_to_pose/_action/send_goal"
        )
        self._clearing = [
            node.create_client(ClearEntireCostmap, f"{name}/clear_entirely_{name}")
            for name in ("global_costmap", "local_costmap")
        ]
        node.create_subscription(TFMessage, "tf", self._hear_tf, 10)
        node.create_subscription(Odometry, "odom", self._hear_odometry, 100)
        node.executor.wake()
        self._start_managed("map_manager", MAPS)
        self._start("loopback_simulator", "nav2_loopback_sim", "/map_server/map:=real_map/map")
        eventually(lambda: self._odometry)
        time.sleep(1)  # it looks up its laser's frame only until it has a pose
        self.place(*at)
        self.start_servers()

    def start_servers(self):
        self._start_managed("manager", SERVERS)

    def stop_servers(self):
        for name in ("manager", *reversed(SERVERS)):
            self._ros.kill(name, signal.SIGINT)
        for heard in self._statuses.values():
            heard.clear()

    def place(self, x, y, yaw=0.0):
        """Put the robot somewhere."""
        message = PoseWithCovarianceStamped(header=Header(frame_id="map"))
        message.pose.pose = pose_to_ros(x, y, yaw)

        def there():
            self._poses.publish(message)
            time.sleep(0.3)
            return self._offset and math.dist(self.position, (x, y)) < 0.01

        eventually(there)
        self.trail.clear()

    def clear_costmaps(self):
        """Have Nav2 forget the obstacles that it has seen."""
        for client in self._clearing:
            self.call(client, ClearEntireCostmap.Request())

    def navigate(self, x, y, yaw=0.0):
        """Send a goal as another client would, and return its id."""
        key = os.urandom(16)
        pose = PoseStamped(header=Header(frame_id="map"), pose=pose_to_ros(x, y, yaw))
        request = self._sending.srv_type.Request(
            goal_id=UUID(uuid=list(key)), goal=NavigateToPose.Goal(pose=pose)
        )
        assert self.call(self._sending, request).accepted
        eventually(lambda: key in self.goals())
        return key

    def goals(self, action="navigate_to_pose"):
        """Return the `GoalStatus` codes of an action's goals, by id."""
        goals = [goal for message in self._statuses[action][-1:] for goal in message.status_list]
        return {bytes(goal.goal_info.goal_id.uuid): goal.status for goal in goals}

    @property
    def idle(self):
        codes = [code for action in self._statuses for code in self.goals(action).values()]
        return all(code >= GoalStatus.STATUS_SUCCEEDED for code in codes)

    @property
    def speed(self):
        """The speed of the last step, unless that is long ago."""
        return next((v for at, *_, v in self.trail[-1:] if time.monotonic() - at < 0.5), 0.0)

    @property
    def position(self):
        return self._on_map(self._odometry)

    @staticmethod
    def call(client, request):
        eventually(client.service_is_ready)
        response = client.call(request, timeout_sec=30)
        assert response, "timed out"
        return response

    def _start(self, name, package, *rules, program=None):
        rules = [*rules, f"__ns:={self._ros.namespace}", "/tf:=tf", "/tf_static:=tf_static"]
        if program:
            rules.append(f"__node:={name}")
        command = [str(executable(package, program or name)), "--ros-args"]
        command += ["--disable-external-lib-logs", "--params-file", str(self._file)]
        command += [word for rule in rules for word in ("-r", rule)]
        if name == "loopback_simulator":  # it prints a traceback as it is shut down
            command = ["sh", "-c", 'exec "$@" 2>/dev/null', "sh", *command]
        self._ros.spawn(name, command)

    def _start_managed(self, manager, nodes):
        for name, package in nodes.items():
            rules = "cmd_vel:=cmd_vel_nav", "cmd_vel_smoothed:=cmd_vel"
            self._start(name, package, *rules, program="map_server" if name in MAPS else None)
        Path(self._ros.folder, f"{manager}.out").write_text("")
        self._start(manager, "nav2_lifecycle_manager", program="lifecycle_manager")
        eventually(lambda: "Managed nodes are active" in self._ros.output(manager), 90)

    def _hear_tf(self, message):
        for stamped in message.transforms:
            if stamped.header.frame_id == "map":
                self._offset = stamped.transform
            else:
                self._odometry = stamped.transform.translation

    def _hear_odometry(self, message):
        x, y = self._on_map(message.pose.pose.position)
        self.trail.append((time.monotonic(), x, y, abs(message.twist.twist.linear.x)))

    def _on_map(self, point):
        shift, q = self._offset.translation, self._offset.rotation
        moved = complex(shift.x, shift.y) + complex(point.x, point.y) * complex(q.w, q.z) ** 2
        return moved.real, moved.imag
