"""Knowing whether the client that sent a goal is still there.

DDS takes 20 s to give up a killed process that has its default settings. But a live process
acknowledges a reliable message within milliseconds, however busy its program is. That is used as
a roll call.
"""

import ctypes
from collections.abc import Callable
from typing import Any

from rclpy.duration import Duration
from rclpy.utilities import get_rmw_implementation_identifier
from std_msgs.msg import Empty

from xar_ros.ros import qos
from xar_ros.ros.base import XarNode

_TICK_SECONDS = 0.1
_DISCOVERY_SECONDS = 10.0


class _RequestId(ctypes.Structure):
    """ROS's `rmw_request_id_t`. The first 12 bytes of a DDS id name a process."""

    _fields_ = (
        ("process", ctypes.c_ubyte * 12),
        ("endpoint", ctypes.c_ubyte * 4),
        ("sequence_number", ctypes.c_int64),
    )


def process_of(header: Any) -> bytes:
    """Return the DDS id of the process that sent a request; empty if the middleware hides it.

    rclpy shows only the header's sequence number. Its wrapper begins with a pointer to the whole.
    """
    whole = ctypes.POINTER(_RequestId).from_address(id(header) + object.__basicsize__).contents
    legible = get_rmw_implementation_identifier().startswith("rmw_fastrtps")
    return (
        bytes(whole.process) if legible and whole.sequence_number == header.sequence_number else b""
    )


class Sender:
    """Watches the client of an action server's running goal.

    Our own clients are called on one by one. Any other is called through the action's feedback,
    with a goal id that nobody has. All clients of the action hear that, so silence may be
    another's: the sender is then in doubt until DDS has given one of them up.

    Args:
        node: the server's node.
        kind: the action's type.
        name: the action's name.
        patience: the seconds of silence after which the sender is gone.
        on_news: called when the sender has answered after a wait, or is gone.

    Attributes:
        gone: whether the sender has left, died or been cut off.
    """

    def __init__(
        self, node: XarNode, kind: Any, name: str, patience: float, on_news: Callable[[], None]
    ) -> None:
        self.gone = False
        self._node, self._patience, self._on_news = node, patience, on_news
        self._feedback = f"{node.resolve_topic_name(name)}/_action/feedback"
        self._feedback_kind = kind.Impl.FeedbackMessage
        self._process = b""
        self._publisher: Any = None
        self._topic: str | None = None
        self._seen = self._waiting = self._vouched = self._acknowledged = False
        self._silence = 0.0
        self._timer = node.every(_TICK_SECONDS, self._tick, start=False)

    def watch(self, process: bytes) -> None:
        """Follow the process whose goal has just come; if it is empty, any client."""
        self._process, self._silence = process, 0.0
        self.gone = self._waiting = self._acknowledged = self._seen = False
        self._vouched = True
        self._find()
        self._timer.reset()

    def rest(self) -> None:
        """Stop following, since the goal has ended.

        The publisher stays. A goal often ends as this process returns from a stall or a break in
        the network, and if it adds or removes an endpoint just then, Fast DDS 2.14 never sends its
        other endpoints again to those who had given it up.
        """
        self._timer.cancel()
        self._topic = None

    def allows(self, *, ready: bool) -> bool:
        """Say whether a goal that is otherwise `ready` may go on.

        After a wait it may only once the sender has answered a roll call begun since.
        """
        if ready and self._waiting:
            self._vouched = False
            self._call()
        self._waiting = not ready
        return ready and self._vouched

    def _find(self) -> tuple[str | None, bool]:
        """Return the topic that reaches the sender, if any, and whether it reaches no other."""
        clients = self._node.get_subscriptions_info_by_topic(self._feedback)
        own = [one for one in clients if bytes(one.endpoint_gid).startswith(self._process)]
        if not own:
            return None, False
        self._seen = True
        private = f"{own[0].node_namespace.rstrip('/')}/{own[0].node_name}/roll_call"
        if self._process and private.startswith("/") and self._node.count_subscribers(private):
            return private, True
        return self._feedback, len(own) == len(clients)

    def _call_on(self, topic: str) -> None:
        self._topic = topic
        if self._publisher and self._publisher.topic_name == topic:
            return
        if self._publisher:
            self._node.destroy_publisher(self._publisher)
        kind = self._feedback_kind if topic == self._feedback else Empty
        self._publisher = self._node.create_publisher(kind, topic, qos.ROLL_CALL)

    def _call(self) -> None:
        self._acknowledged = False
        if self._topic:
            self._publisher.publish(self._publisher.msg_type())

    def _tick(self) -> None:
        topic, alone = self._find()
        self._silence += _TICK_SECONDS  # in ticks, so that a stall of our own accuses nobody
        if topic is None:
            self.gone = self._seen or self._silence > _DISCOVERY_SECONDS
        elif topic != self._topic:
            self._silence = 0.0
            self._call_on(topic)
            self._call()
        elif self._acknowledged:
            # A call also counts as acknowledged when DDS drops the listener, who is gone by now.
            waited, self._vouched = not self._vouched, True
            self._call()
            if waited:
                self._on_news()
        elif self._publisher.wait_for_all_acked(Duration()):
            self._acknowledged, self._silence = True, 0.0
        elif not alone:
            self._silence = 0.0
        else:
            self.gone = self._silence > self._patience
        if self.gone:
            self.rest()
            self._on_news()
