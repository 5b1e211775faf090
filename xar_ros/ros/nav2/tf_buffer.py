"""tf, listened to at little cost."""

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message
from rclpy.time import Time
from tf2_msgs.msg import TFMessage
from tf2_ros import Buffer, TransformException

from xar_ros.cdr import transform_frames
from xar_ros.planar import planar
from xar_ros.ros.nav2.localization import StampedPose
from xar_ros.ros.polling import Polled

_MOVING = QoSProfile(depth=1000, reliability=ReliabilityPolicy.BEST_EFFORT)
_FIXED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class TfBuffer:
    """Holds the transforms on `topic` and `topic`_static, as of the last `polled.take()`.

    Of the messages about the same frames, only the last before each look-up is decoded.

    Attributes:
        subscription: to the transforms that move.
    """

    def __init__(self, polled: Polled, topic: str) -> None:
        self._buffer = Buffer()
        self._unread: dict[tuple[bytes, ...], bytes] = {}
        self.subscription = polled.subscribe(TFMessage, topic, self._hear_moving, _MOVING)
        self.subscription.raw = True
        polled.subscribe(TFMessage, f"{topic}_static", self._hear_fixed, _FIXED)

    def latest(self, frame: str, base: str) -> StampedPose | None:
        """Return the latest pose of `base` in `frame`; None if tf does not link them."""
        for data in self._unread.values():
            for transform in deserialize_message(data, TFMessage).transforms:
                self._buffer.set_transform(transform, "tf")
        self._unread.clear()
        try:
            found = self._buffer.lookup_transform_core(frame.lstrip("/"), base, Time())
        except TransformException:
            return None
        return StampedPose(
            *planar(found.transform), Time.from_msg(found.header.stamp).nanoseconds / 1e9
        )

    def clear(self) -> None:
        """Forget what moves. After a clock's restart, every new stamp would be refused as old."""
        self._buffer.clear()
        self._unread.clear()

    def _hear_moving(self, data: bytes) -> None:
        self._unread[transform_frames(data)] = data

    def _hear_fixed(self, message: TFMessage) -> None:
        for transform in message.transforms:
            self._buffer.set_transform_static(transform, "tf")
