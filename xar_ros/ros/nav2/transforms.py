"""The robot's pose, read from tf."""

import math

from geometry_msgs.msg import PoseWithCovarianceStamped

from xar_ros.ros import qos
from xar_ros.ros.base import XarNode
from xar_ros.ros.nav2.localization import Localization
from xar_ros.ros.nav2.tf_buffer import TfBuffer
from xar_ros.ros.polling import Polled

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
        self._localization, self._polled = localization, Polled(node)
        self._buffer = TfBuffer(self._polled, topic)
        self._good_at = -math.inf
        self._amcl = node.create_subscription(
            PoseWithCovarianceStamped, "amcl_pose", self._hear_amcl, qos.LATCHED
        )

    def missing(self) -> list[str]:
        """Return the full name of tf's topic, if nobody publishes on it."""
        moving = self._buffer.subscription
        return [] if moving.get_publisher_count() else [moving.topic_name]

    def look_up(self, now: float) -> None:
        """Tell the localization of the latest poses."""
        localization = self._localization
        self._polled.take()
        if pose := self._buffer.latest(self.frame, self._base):
            localization.hear_pose(pose, now)
        if pose := self._buffer.latest(self._odom, self._base):
            localization.hear_odometry(pose, now)
        if not self._amcl.get_publisher_count():
            localization.hear_variance(0.0)
        if not localization.trouble(now):
            self._good_at = now
        elif now - self._good_at > _FORGET_SECONDS:
            self._buffer.clear()
            self._good_at = now

    def _hear_amcl(self, message: PoseWithCovarianceStamped) -> None:
        covariance = message.pose.covariance
        self._localization.hear_variance(max(covariance[0], covariance[7]))
