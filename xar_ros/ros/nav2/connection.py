"""Nav2, reached through the interfaces that need only the standard messages."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import quote

import numpy as np
from action_msgs.msg import GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message
from std_srvs.srv import Empty

from xar_ros.aliases import Floats
from xar_ros.ros import qos
from xar_ros.ros.base import XarNode
from xar_ros.ros.folders import runs_folder
from xar_ros.ros.geometry import grid_to_ros, pose_to_ros
from xar_ros.ros.nav2.goal_tracker import GoalTracker, Sent, Status
from xar_ros.ros.nav2.limits import Limits
from xar_ros.ros.nav2.localization import Localization, Pose
from xar_ros.ros.nav2.route import Waypoint
from xar_ros.worlds.building.occupancy import OccupancyMap

_STATUS = "navigate_to_pose/_action/status"
_CANCEL = "navigate_to_pose/_action/cancel_goal"
_TOUR_STATUS = "navigate_through_poses/_action/status"
_LATEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
_REPEAT_SECONDS = 0.2
_SETTLE_SECONDS = 0.5
"""How long a new subscription is given to receive the list of goals, if Nav2 has one."""


class Nav2:
    """Sends and cancels goals, and keeps `ledger` and `localization` up to date.

    Attributes:
        found_at: when the present Nav2 was first seen. It changes if Nav2 is restarted.
    """

    def __init__(
        self,
        node: XarNode,
        limits: Limits,
        on_news: Callable[[], None],
        on_plan: Callable[[Floats], None],
    ) -> None:
        self._node, self._on_news, self._on_plan = node, on_news, on_plan
        self._frame = node.parameter("map_frame", "map", "The frame of the building's map.")
        self._odom = node.parameter("odom_topic", "odom", "Where the robot's odometry is.")
        self.localization = Localization(limits.pose_timeout, limits.max_pose_error)
        self.found_at = time.monotonic()
        robot = f"{node.context.get_domain_id()}{node.resolve_topic_name('goal_pose')}"
        journal = runs_folder().with_name("goals") / f"{quote(robot, safe='')}.json"
        self.tracker = GoalTracker(journal, self.found_at)
        self._touring = False
        self._servers: set[bytes] = set()
        self._subscriptions: list[Any] = []
        self._requests: dict[str, tuple[Any, Any, float]] = {}

        self._goals = node.create_publisher(PoseStamped, "goal_pose", qos.EVENTS)
        self._masks = node.create_publisher(OccupancyGrid, "xar/keepout_mask", qos.LATCHED)
        self._cancel = node.create_client(CancelGoal, _CANCEL)
        self._update = node.create_client(Empty, "request_nomotion_update")
        self._inputs = [
            node.create_subscription(
                PoseWithCovarianceStamped, "amcl_pose", self._hear_pose, qos.LATCHED
            ),
            node.create_subscription(Odometry, self._odom, self._hear_odometry, _LATEST),
            node.create_subscription(Path, "plan", self._hear_plan, qos.EVENTS, raw=True),
        ]

    def missing(self) -> list[str]:
        """Return the full names of the interfaces that cannot be found."""
        found = {
            self._goals.topic_name: self._goals.get_subscription_count(),
            self._node.resolve_service_name(_CANCEL): self._cancel.service_is_ready(),
            self._node.resolve_topic_name(_STATUS): self._subscriptions
            and self._subscriptions[0].get_publisher_count(),
            **{source.topic_name: source.get_publisher_count() for source in self._inputs},
        }
        return [name for name, there in found.items() if not there]

    def settled(self, now: float) -> bool:
        """Say whether there has been time to hear of the goals that Nav2 already had."""
        return now - self.found_at >= _SETTLE_SECONDS

    def taken_over(self, since: float) -> bool:
        """Say whether another client is driving the robot, or has since some time."""
        return self._touring or self.tracker.taken_over(since)

    def send(self, waypoint: Waypoint, now: float, *, again: bool) -> Sent:
        """Send a goal, or the same one again if Nav2 has not confirmed it."""
        sent = self.tracker.announce(waypoint.point, now, again=again)
        pose = pose_to_ros(*waypoint.point, waypoint.yaw)
        self._goals.publish(PoseStamped(header=self._node.header(self._frame), pose=pose))
        return sent

    def refresh_pose(self, now: float) -> None:
        """Make a new pose due, if AMCL can be asked for one."""
        if self._update.service_is_ready():
            self.localization.expect(now)

    def publish_keepout(self, mask: OccupancyMap) -> None:
        """Tell Nav2's keepout filter where not to plan."""
        self._masks.publish(grid_to_ros(mask, self._node.header(self._frame)))

    def tend(self, wanted: list[Sent], now: float) -> None:
        """Cancel our goals but for the wanted ones, and ask for a due pose, each until it works."""
        for key, (client, future, at) in list(self._requests.items()):
            if now - at >= _REPEAT_SECONDS:
                client.remove_pending_request(future)
                del self._requests[key]
        for goal in self.tracker.to_cancel(wanted, now):
            # The stamp stays zero: any other would also cancel every goal accepted before it.
            request = CancelGoal.Request()
            request.goal_info.goal_id.uuid = list(bytes.fromhex(goal))
            if future := self._ask(goal, self._cancel, request, now):
                future.add_done_callback(partial(self._hear_cancel, goal))
        if (due := self.localization.due_since) is not None:
            self._ask(f"pose {due}", self._update, Empty.Request(), now)
        self._follow_server(now)
        self.tracker.tidy(now)

    def _ask(self, key: str, client: Any, request: Any, now: float) -> Any:
        if key in self._requests or not client.service_is_ready():
            return None
        self._requests[key] = client, client.call_async(request), now
        return self._requests[key][1]

    def _follow_server(self, now: float) -> None:
        """Subscribe afresh whenever a Nav2 appears, so that no list of goals outlives its Nav2."""
        node = self._node
        publishers = node.get_publishers_info_by_topic(node.resolve_topic_name(_STATUS))
        before, self._servers = self._servers, {bytes(info.endpoint_gid) for info in publishers}
        if self._servers <= before:
            return
        for subscription in self._subscriptions:
            node.destroy_subscription(subscription)
        self.tracker.forget_others()
        self.found_at, self._touring = now, False
        self._subscriptions = [
            node.create_subscription(GoalStatusArray, topic, callback, qos.LATCHED)
            for topic, callback in ((_STATUS, self._hear_statuses), (_TOUR_STATUS, self._hear_tour))
        ]

    def _hear_statuses(self, message: GoalStatusArray) -> None:
        statuses = {
            bytes(goal.goal_info.goal_id.uuid).hex(): Status(
                goal.status, _seconds(goal.goal_info.stamp)
            )
            for goal in message.status_list
            if any(goal.goal_info.goal_id.uuid)  # to cancel the zero id is to cancel all goals
        }
        self.tracker.hear_statuses(statuses, time.monotonic())
        self._on_news()

    def _hear_tour(self, message: GoalStatusArray) -> None:
        self._touring = any(
            goal.status < GoalStatus.STATUS_SUCCEEDED for goal in message.status_list
        )

    def _hear_cancel(self, goal: str, future: Any) -> None:
        response = future.result()
        if response and response.return_code == CancelGoal.Response.ERROR_UNKNOWN_GOAL_ID:
            self.tracker.forget(goal)

    def _hear_plan(self, data: bytes) -> None:
        if not self.tracker.sent:  # long paths are slow to decode, and these are others'
            return
        plan = deserialize_message(data, Path)
        path = np.array([(pose.pose.position.x, pose.pose.position.y) for pose in plan.poses])
        if len(path) and np.isfinite(path).all():
            self.tracker.hear_plan(tuple(path[-1].tolist()), _seconds(plan.header.stamp))
            self._on_plan(path)

    def _hear_pose(self, message: PoseWithCovarianceStamped) -> None:
        frame, covariance = message.header.frame_id, message.pose.covariance
        if frame.lstrip("/") == self._frame.lstrip("/"):
            self.localization.hear_pose(_pose(message), max(covariance[0], covariance[7]))
        else:
            self.localization.distrust(f"AMCL's frame is '{frame}', and map_frame '{self._frame}'")
        self._on_news()

    def _hear_odometry(self, message: Odometry) -> None:
        self.localization.hear_odometry(_pose(message), time.monotonic())


def _pose(message: PoseWithCovarianceStamped | Odometry) -> Pose:
    position, q = message.pose.pose.position, message.pose.pose.orientation
    yaw = math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y * q.y + q.z * q.z))
    return Pose(complex(position.x, position.y), yaw, _seconds(message.header.stamp))


def _seconds(stamp: Any) -> float:
    return float(stamp.sec + stamp.nanosec / 1e9)
