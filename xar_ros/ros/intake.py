"""Stopping the robot as an objection arrives, however busy the node that weighs it."""

import threading
from collections import deque
from collections.abc import Callable
from typing import Any

from rclpy.guard_condition import GuardCondition
from rclpy.impl.implementation_singleton import rclpy_implementation

from xar_ros.msg import Hold
from xar_ros.ros import qos
from xar_ros.ros.base import XarNode
from xar_ros.ros.polling import NoExecutor


class Intake:
    """Takes requests that may be objections on a thread of its own, and publishes `hold` at once.

    Their handlers then run in order on the node's thread, like those of any service. The hold
    lasts until the executor has an estimate that includes them. It also stands from the start
    until the first estimate, since the log may end in an objection that no estimate has shown.
    """

    def __init__(self, node: XarNode) -> None:
        self._node = node
        self._services: list[Any] = []
        self._waiting: deque[tuple[Any, Any, Any]] = deque(maxlen=qos.REQUESTS.depth)
        self._answering = self._closed = False
        self._published = self._needed = 0
        self._announced: Hold | None = None
        self._lock = threading.Lock()
        self._holds = node.create_publisher(Hold, "xar/hold", qos.LATCHED)
        self._wake = GuardCondition(None, None, context=node.context)
        self._thread = threading.Thread(target=self._listen, name="intake", daemon=True)
        self._announce()

    def serve(self, kind: Any, name: str, handler: Callable[[Any, Any], None]) -> None:
        """Offer a service, as `XarNode.serve` does. Call this before `start`."""
        self._services.append(self._node.serve(kind, name, handler, NoExecutor()))

    def start(self) -> None:
        """Begin to take requests, once the node spins."""
        self._thread.start()

    def close(self) -> None:
        """End the thread."""
        if self._closed:
            return
        self._closed = True
        if self._thread.is_alive():
            self._wake.trigger()
            self._thread.join()
        self._wake.destroy()

    def note_estimate(self, revision: int) -> None:
        """Take note of a published estimate, which the executor needs if it answers a query."""
        if self._answering or not self._published:
            self._needed = revision
        self._published = revision
        self._announce()

    def outdate_estimate(self) -> None:
        """Hold the robot until the next estimate, since the last may lack an objection."""
        self._needed = self._published + 1
        self._announce()

    def _listen(self) -> None:
        context = self._node.context.handle
        wait_set = rclpy_implementation.WaitSet(0, 1, 0, 0, len(self._services), 0, context)
        while not self._closed:
            wait_set.clear_entities()
            wait_set.add_guard_condition(self._wake.handle)
            for service in self._services:
                wait_set.add_service(service.handle)
            wait_set.wait(-1)
            for service in self._services:
                self._take(service)
        wait_set.destroy_when_not_in_use()

    def _take(self, service: Any) -> None:
        try:
            request, header = service.handle.service_take_request(service.srv_type.Request)
        except Exception as error:  # noqa: BLE001
            self._node.soon(self._node.fail, error)
            return
        if header is not None:
            self._waiting.append((service, request, header))
            self._announce()
            self._node.soon(self._answer)

    def _answer(self) -> None:
        if not self._waiting:
            return
        self._answering = True
        try:
            service, request, header = self._waiting.popleft()
            response = service.callback(request, service.srv_type.Response())
        finally:
            self._answering = False
            self._announce()
        service.send_response(response, header)

    def _announce(self) -> None:
        with self._lock:
            pending = bool(self._waiting) or self._answering or not self._published
            hold = Hold(pending=True) if pending else Hold(revision=self._needed)
            if hold != self._announced:
                self._announced = hold
                self._holds.publish(hold)
