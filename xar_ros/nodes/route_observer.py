"""The node that explains a robot which follows Nav2's route server. It only listens to Nav2."""

from typing import Any

from action_msgs.msg import GoalStatusArray
from nav_msgs.msg import Path
from rcl_interfaces.msg import Log
from rclpy.qos import QoSProfile
from typing_extensions import override
from visualization_msgs.msg import MarkerArray

from xar_ros.errors import XarError
from xar_ros.observation.feed import BASE_FRAMES, LOG, PLAN, STATUSES
from xar_ros.observation.fleet import RouteFeed
from xar_ros.observation.fleet.route_feed import FEEDBACK, GRAPH, TRACKING
from xar_ros.ros import qos
from xar_ros.ros.observing_lanes import LanesObservingNode
from xar_ros.ros.runner import run

try:
    from nav2_msgs.action import ComputeAndTrackRoute

    from xar_ros.ros.nav2.tf_buffer import TfBuffer
except ImportError as error:
    raise XarError(
        f"following a route server needs tf2_ros, and nav2_msgs with the route actions ({error})"
    ) from error

_POSE_SECONDS, _GRAPH_SECONDS = 0.1, 1.0
TOPICS = {
    GRAPH: (MarkerArray, qos.LATCHED),
    f"/{LOG}": (Log, QoSProfile(depth=200)),
    **dict.fromkeys((*STATUSES, TRACKING), (GoalStatusArray, qos.BATCHES)),
    # With a collision monitor, each of 50 messages a second holds the whole path.
    FEEDBACK: (ComputeAndTrackRoute.Impl.FeedbackMessage, QoSProfile(depth=1)),
    PLAN: (Path, qos.EVENTS),
}
"""In the order in which they are read."""


class RouteObserverNode(LanesObservingNode):
    """Follows the route server in its own namespace."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._base_frame = self.parameter("base_frame", BASE_FRAMES[0], "The robot's frame in tf.")
        self._feed = RouteFeed(self.observer, self.from_file, self.get_namespace())
        self._transforms = TfBuffer(self.polled, "/tf")
        self._pose_stamp: float | None = None
        for topic, (kind, profile) in TOPICS.items():
            self.follow(kind, topic, self._feed.handlers[topic.lstrip("/")], profile)
        self.every(_POSE_SECONDS, self._look_up_pose)
        self.every(_GRAPH_SECONDS, lambda: self._feed.drop_goals(self.is_served))
        self.serve_page()

    @property
    @override
    def frame(self) -> str:
        return self._feed.frame

    @override
    def on_clock_restart(self) -> None:
        self._transforms.clear()

    @override
    def waiting_for(self) -> str:
        if not self.observer.site.fleets:
            return f"a graph on {self.resolve_topic_name(GRAPH)}"
        return "" if self.observer.placed() else f"tf from {self.frame} to {self._base_frame}"

    def _look_up_pose(self) -> None:
        self.advance()
        pose = self._transforms.latest(self.frame, self._base_frame)
        if pose and pose.stamp != self._pose_stamp:
            self._pose_stamp = pose.stamp
            self._feed.pose(pose.x, pose.y, pose.yaw)


def main() -> int:
    """Run the node."""
    return run(RouteObserverNode)
