"""The node that explains a robot which Nav2 drives for someone else. It only listens to Nav2."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from action_msgs.msg import GoalStatusArray
from map_msgs.msg import OccupancyGridUpdate
from nav2_msgs.msg import BehaviorTreeLog, CostmapFilterInfo, SpeedLimit
from nav_msgs.msg import OccupancyGrid, Path
from rcl_interfaces.msg import Log
from rclpy.qos import QoSProfile
from typing_extensions import override

from xar_ros.aliases import Goal
from xar_ros.explanation import Explanation
from xar_ros.observation import Names, Observer, why, why_not
from xar_ros.observation.conversation import Conversation
from xar_ros.observation.feed import (
    BASE_FRAMES,
    COSTMAP,
    FILTER_TYPE,
    LOG,
    MAP,
    PLAN,
    STATUSES,
    Feed,
    is_shared_or_own,
)
from xar_ros.ros import qos
from xar_ros.ros.nav2.tf_buffer import TfBuffer
from xar_ros.ros.observing import ObservingNode
from xar_ros.ros.runner import run

if TYPE_CHECKING:
    from xar_ros.ui.observer_server import Reply, Request

_POSE_SECONDS, _GRAPH_SECONDS = 0.25, 2.0
_EVERY_ONE = QoSProfile(depth=200)
_TOPICS = {
    MAP: (OccupancyGrid, qos.LATCHED),
    COSTMAP: (OccupancyGrid, qos.LATCHED),
    f"{COSTMAP}_updates": (OccupancyGridUpdate, _EVERY_ONE),
    PLAN: (Path, qos.EVENTS),
    "behavior_tree_log": (BehaviorTreeLog, _EVERY_ONE),
    "speed_limit": (SpeedLimit, qos.EVENTS),
    **dict.fromkeys(STATUSES, (GoalStatusArray, qos.BATCHES)),
}


class ObserverNode(ObservingNode):
    """Follows Nav2's planner, costmap and behaviour tree in its own namespace."""

    observer: Observer

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        building = self.parameter("building", "", "A building file, for its names; may be empty.")
        self._base_frame = self.parameter("base_frame", BASE_FRAMES[0], "The robot's frame in tf.")
        self.observer = Observer(Names.read(building))
        self._feed = Feed(self.observer, self.get_namespace())
        self._pose_stamp: float | None = None
        self._filter_topics: set[str] = set()
        self.polled.subscribe(Log, f"/{LOG}", self._feed.handlers[LOG], _EVERY_ONE)
        self._transforms = TfBuffer(self.polled, "/tf")
        self._conversation = Conversation()
        for topic, (kind, profile) in _TOPICS.items():
            self._listen(kind, topic, self._feed.handlers[topic], profile)
        self.every(_POSE_SECONDS, self._look_up_pose)
        self.every(_GRAPH_SECONDS, self._look_at_graph)
        self.serve_page()

    @property
    @override
    def frame(self) -> str:
        return self._feed.frame

    @override
    def why(self, about: str, robot: str) -> Explanation:
        return why(self.observer, about)

    @override
    def why_not(self, place: Goal, robot: str) -> Explanation:
        return why_not(self.observer, place)

    @override
    def ask(self, text: str) -> Explanation:
        return self._conversation.ask(self.observer, text)

    @override
    def make_page(self) -> "Callable[[Request], Reply]":
        from xar_ros.ui.observer_page import ObserverPage

        return partial(ObserverPage().reply, self.observer, self.recent)

    @override
    def on_clock_restart(self) -> None:
        self._transforms.clear()

    @override
    def waiting_for(self) -> str:
        if self.observer.surroundings.map is None:
            return f"a map on {self.resolve_topic_name(MAP)}"
        if self.observer.motion.pose is None:
            return f"tf from {self._feed.frame} to {self._base_frame}"
        return ""

    @override
    def details(self) -> dict[str, object]:
        around = self.observer.surroundings
        return {
            "obstacles": sum(
                each.stays and len(each.points) > 0 for each in around.obstacles.known
            ),
            "keepout zones": len(around.keepout),
            "robot radius": around.radius,
        }

    def _listen(self, kind: Any, topic: str, take: Callable[[Any], None], profile: Any) -> None:
        def hear(message: Any) -> None:
            self.advance()
            take(message)

        self.create_subscription(kind, topic, hear, profile, raw=kind is Path)

    def _look_up_pose(self) -> None:
        self.advance()
        pose = self._transforms.latest(self._feed.frame, self._base_frame)
        if pose and pose.stamp != self._pose_stamp:
            self._pose_stamp = pose.stamp
            self.observer.see_pose(pose.x, pose.y, pose.yaw)

    def _look_at_graph(self) -> None:
        """Find the costmap filters by their type, and notice that Nav2 has gone."""
        for topic, kinds in self.get_topic_names_and_types():
            if FILTER_TYPE in kinds and is_shared_or_own(topic, self.get_namespace()):
                self._listen_once(CostmapFilterInfo, topic, self._on_filter_info)
        self._feed.drop_masks(self.is_served)
        if not any(map(self.is_served, STATUSES)):
            self.observer.lose_navigation()

    def _listen_once(self, kind: Any, topic: str, take: Callable[[Any], None]) -> None:
        if topic not in self._filter_topics:
            self._filter_topics.add(topic)
            self._listen(kind, topic, take, qos.LATCHED)

    def _on_filter_info(self, info: CostmapFilterInfo) -> None:
        topic = info.filter_mask_topic
        self._feed.filter_info(topic, info)
        self._listen_once(OccupancyGrid, topic, partial(self._feed.mask, topic))


def main() -> int:
    """Run the node."""
    return run(ObserverNode)
