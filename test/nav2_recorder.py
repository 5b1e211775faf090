"""Recording Nav2's topics as rosbag2 bags, on a machine that may have no `ros2 bag`."""

import time
from functools import partial
from pathlib import Path

from action_msgs.msg import GoalStatusArray
from map_msgs.msg import OccupancyGridUpdate
from nav2_msgs.msg import BehaviorTreeLog, CostmapFilterInfo, SpeedLimit
from nav2_setup import share
from nav_msgs.msg import OccupancyGrid
from nav_msgs.msg import Path as Plan
from rcl_interfaces.msg import Log
from rclpy.node import Node
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from tf2_msgs.msg import TFMessage

from xar_ros.ros import qos

LATCHED = {
    **dict.fromkeys(("map", "global_costmap/costmap", "keepout_mask", "speed_mask"), OccupancyGrid),
    **dict.fromkeys(("keepout_info", "speed_info"), CostmapFilterInfo),
    "navigate_to_pose/_action/status": GoalStatusArray,
}
FLEETING = {
    "tf": TFMessage,
    "plan": Plan,
    "global_costmap/costmap_updates": OccupancyGridUpdate,
    "behavior_tree_log": BehaviorTreeLog,
    "speed_limit": SpeedLimit,
    "/rosout": Log,
}


class Recorder:
    """Keeps the messages since `begin`, after the last one before it on each latched topic."""

    def __init__(self, node: Node) -> None:
        self._node, self._last = node, {}
        self.begin()
        for topic, kind in (LATCHED | FLEETING).items():
            profile = qos.LATCHED if topic in LATCHED else 100
            node.create_subscription(kind, topic, partial(self._hear, topic), profile, raw=True)
        node.executor.wake()

    def begin(self) -> None:
        """Start a new recording."""
        self._begun = time.monotonic()
        self._messages = [(0.0, *pair) for pair in dict(self._last).items()]

    @property
    def seconds(self) -> float:
        """The time since `begin`."""
        return time.monotonic() - self._begun

    def save(self, folder: Path) -> None:
        """Write the recording so far."""
        types, connections = get_typestore(Stores.ROS2_JAZZY), {}
        for package in ("nav2_msgs", "map_msgs"):
            for file in share(package).glob("msg/*.msg"):
                types.register(get_types_from_msg(file.read_text(), f"{package}/msg/{file.stem}"))
        with Writer(folder, version=8, storage_plugin=StoragePlugin.MCAP) as writer:
            for seconds, topic, data in list(self._messages):
                if topic not in connections:
                    kind, name = (LATCHED | FLEETING)[topic], self._node.resolve_topic_name(topic)
                    spelt = f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"
                    connections[topic] = writer.add_connection(name, spelt, typestore=types)
                writer.write(connections[topic], round(seconds * 1e9), data)

    def _hear(self, topic: str, data: bytes) -> None:
        self._messages.append((self.seconds, topic, data))
        if topic in LATCHED:
            self._last[topic] = data
