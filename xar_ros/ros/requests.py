"""Requests that are sent until they are answered.

DDS loses a request, or its reply, while the two ends are still finding each other, and sends one
to a killed server for as long as it takes that for alive.
"""

import uuid
from collections.abc import Callable
from typing import Any

from typing_extensions import override

from xar_ros.msg import Result
from xar_ros.ros.base import XarNode

REPEAT_SECONDS = 1.0
_MOST_REPEATS = 60


class Request:
    """One request, which may be sent many times. It gets an id, so that it counts once.

    Args:
        client: the service's client.
        message: the request.
        on_reply: called once, with the first reply to any of the copies.

    Attributes:
        reply: that reply, once there is one.
    """

    def __init__(self, client: Any, message: Any, on_reply: Callable[[Any], None]) -> None:
        if hasattr(message, "request_id") and not message.request_id:
            message.request_id = uuid.uuid4().hex
        self.reply: Any = None
        self._client, self._message, self._on_reply = client, message, on_reply
        self._copies: list[Any] = []

    def send(self) -> None:
        """Send one more copy."""
        self._copies.append(future := self._client.call_async(self._message))
        future.add_done_callback(lambda done: self._end(done.result()))

    def close(self) -> None:
        """Expect no reply any more."""
        copies, self._copies = self._copies, []
        for future in copies:
            self._client.remove_pending_request(future)

    def _end(self, reply: Any) -> None:
        if self._copies:
            self.close()
            self.reply = reply
            self._on_reply(reply)


class RepeatedRequest(Request):
    """A request that a node sends at once, and then by a timer. After a minute it is TIMED_OUT."""

    def __init__(
        self, node: XarNode, client: Any, message: Any, on_reply: Callable[[Any], None]
    ) -> None:
        super().__init__(client, message, on_reply)
        self._node, self._timer = node, node.every(REPEAT_SECONDS, self._repeat)
        self.send()

    @override
    def close(self) -> None:
        self._node.destroy_timer(self._timer)
        super().close()

    def _repeat(self) -> None:
        if len(self._copies) < _MOST_REPEATS:
            self.send()
            return
        silence = Result(code=Result.TIMED_OUT, text=f"{self._client.service_name} does not answer")
        self._end(self._client.srv_type.Response(result=silence))
