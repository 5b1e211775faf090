"""Open-RMF's schedule, supervisors and fleet adapter, run on the made-up annexe or another site."""

import json
import sys
import uuid
from pathlib import Path

from ament_index_python import get_package_prefix
from rmf_fleet_msgs.msg import FleetState, LaneRequest, SpeedLimitedLane, SpeedLimitRequest
from rmf_task_msgs.msg import ApiRequest
from std_msgs.msg import String

from ros_fixtures import eventually
from xar_ros.ros import qos

ANNEXE = Path(__file__).parent / "observation/fleet/annexe.yaml"
PROGRAMS = {
    "rmf_traffic_schedule": "rmf_traffic_ros2",
    "door_supervisor": "rmf_fleet_adapter",
    "lift_supervisor": "rmf_fleet_adapter",
    "mutex_group_supervisor": "rmf_fleet_adapter",
}


class Rmf:
    """Starts RMF outside any namespace, and does what an operator would."""

    def __init__(self, ros, node, config=None, graph=ANNEXE):
        self._ros, self.robots, self.fleet = ros, {}, ""
        self._tasks = node.create_publisher(ApiRequest, "/task_api_requests", qos.BATCHES)
        self._closures = node.create_publisher(LaneRequest, "/lane_closure_requests", 10)
        self._limits = node.create_publisher(SpeedLimitRequest, "/speed_limit_requests", 10)
        self._faults = node.create_publisher(String, "/faults", 10)
        node.create_subscription(FleetState, "/fleet_states", self._hear, 10)
        node.executor.wake()
        registry = f"log_file_location:={ros.folder / 'participants.yaml'}"
        for name, package in PROGRAMS.items():
            program = Path(get_package_prefix(package), "lib", package, name)
            ros.spawn(name, [program, "--ros-args", "-p", registry])
        site = Path(__file__).with_name("rmf_site.py")
        ros.spawn("site", [sys.executable, site, config or ANNEXE.with_name("carts.yaml"), graph])
        operators = self._tasks, self._closures, self._limits, self._faults

        def is_up():
            assert ros.processes["site"].poll() is None, ros.output("site")
            return self.robots and all(each.get_subscription_count() for each in operators)

        eventually(is_up, 120)

    def send(self, robot, *places):
        """Send a robot to some places in turn, and wait until it has taken the task."""
        request = {"category": "patrol", "description": {"places": places, "rounds": 1}}
        order = {"type": "robot_task_request", "fleet": self.fleet, "robot": robot}
        task = uuid.uuid4().hex
        text = json.dumps(order | {"request": request})
        self._tasks.publish(ApiRequest(request_id=task, json_msg=text))
        eventually(lambda: self.robots[robot].task_id == task)

    def close(self, *lanes, reopen=()):
        request = LaneRequest(fleet_name=self.fleet, close_lanes=lanes, open_lanes=reopen)
        self._closures.publish(request)

    def limit(self, lane, speed):
        limits = [SpeedLimitedLane(lane_index=lane, speed_limit=speed)]
        self._limits.publish(SpeedLimitRequest(fleet_name=self.fleet, speed_limits=limits))

    def jam(self, *names):
        """Have only these robots, doors and lifts be stuck."""
        self._faults.publish(String(data=",".join(names)))

    def _hear(self, message):
        self.robots, self.fleet = {robot.name: robot for robot in message.robots}, message.name
