"""Reading busy topics in batches, since an executor takes longer to wake than to decode."""

from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.qos import QoSProfile
from rclpy.subscription import Subscription
from typing_extensions import override


class NoExecutor(ReentrantCallbackGroup):
    """Keeps the node's executor away from a subscription or a service."""

    @override
    def can_execute(self, entity: object) -> bool:
        return False


class Polled:
    """Subscriptions whose messages wait until `take` is called, on the node's thread."""

    def __init__(self, node: Node) -> None:
        self._node, self._group = node, NoExecutor()

    def subscribe(
        self, kind: Any, topic: str, callback: Callable[[Any], None], profile: QoSProfile
    ) -> Subscription:
        """Subscribe to a topic. The profile's depth is how many messages may wait."""
        return self._node.create_subscription(
            kind, topic, callback, profile, callback_group=self._group
        )

    def adopt_clock(self) -> None:
        """Treat `/clock` likewise, so that simulated time moves on only in `take`."""
        for subscription in self._node.subscriptions:
            if subscription.topic == "/clock":
                # Left to the executor, the handlers of its events would wake it for each message.
                for entity in (subscription, *subscription.event_handlers):
                    entity.callback_group = self._group

    def take(self) -> None:
        """Hand the waiting messages to their callbacks."""
        for each in list(self._node.subscriptions):
            for _ in range(each.qos_profile.depth if each.callback_group is self._group else 0):
                with each.handle:
                    taken = each.handle.take_message(each.msg_type, each.raw)
                if taken is None:
                    break
                each.callback(taken[0])
