"""The robot's pose, read from tf."""

import math

from geometry_msgs.msg import PoseWithCovarianceStamped
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.time import Time
from tf2_msgs.msg import TFMessage
from tf2_ros import Buffer, TransformException

from xar_ros.ros import qos
from xar_ros.ros.base import XarNode
from xar_ros.ros.nav2.localization import Localization, Pose

_MOVING = QoSProfile(depth=20, reliability=ReliabilityPolicy.BEST_EFFORT)
"""Shallow, so that a node which falls behind does not take old poses for new ones."""
_FIXED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_FORGET_SECONDS = 5.0


class Transforms:
    """Listens to tf, and to AMCL if there is one, for a `Localization`.

    Attributes:
        frame: the frame of the building's map.
    """

    def __init__(self, node: XarNode, localization: Localization) -> None:
        self.frame = node.parameter("map_frame", "map", "The frame of the building's map.")
        self._odom = node.parameter("odom_frame", "odom", "The frame of the odometry.")
        self._base = node.parameter("base_frame", "base_link", "The frame of the robot.")
        topic = node.parameter("tf_topic", "tf", "Where tf is; '/tf' if not in the namespace.")
        self._localization, self._buffer = localization, Buffer()
        self._good_at = -math.inf
        self._moving = node.create_subscription(TFMessage, topic, self._hear_moving, _MOVING)
        node.create_subscription(TFMessage, f"{topic}_static", self._hear_fixed, _FIXED)
        self._amcl = node.create_subscription(
            PoseWithCovarianceStamped, "amcl_pose", self._hear_amcl, qos.LATCHED
        )

    def missing(self) -> list[str]:
        """Return the full name of tf's topic, if nobody publishes on it."""
        return [] if self._moving.get_publisher_count() else [self._moving.topic_name]

    def look_up(self, now: float) -> None:
        """Tell the localization of the latest poses."""
        localization = self._localization
        if pose := self._latest(self.frame):
            localization.hear_pose(pose, now)
        if pose := self._latest(self._odom):
            localization.hear_odometry(pose, now)
        if not self._amcl.get_publisher_count():
            localization.hear_variance(0.0)
        if not localization.trouble(now):
            self._good_at = now
        elif now - self._good_at > _FORGET_SECONDS:
            self._buffer.clear()  # after a simulator's restart, it would refuse every stamp as old
            self._good_at = now

    def _latest(self, frame: str) -> Pose | None:
        try:
            found = self._buffer.lookup_transform_core(frame.lstrip("/"), self._base, Time())
        except TransformException:
            return None
        at, q = found.transform.translation, found.transform.rotation
        yaw = math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y * q.y + q.z * q.z))
        return Pose(at.x, at.y, yaw, Time.from_msg(found.header.stamp).nanoseconds / 1e9)

    def _hear_moving(self, message: TFMessage) -> None:
        for transform in message.transforms:
            self._buffer.set_transform(transform, "tf")

    def _hear_fixed(self, message: TFMessage) -> None:
        for transform in message.transforms:
            self._buffer.set_transform_static(transform, "tf")

    def _hear_amcl(self, message: PoseWithCovarianceStamped) -> None:
        covariance = message.pose.covariance
        self._localization.hear_variance(max(covariance[0], covariance[7]))
