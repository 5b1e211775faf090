"""Running nodes: one as an executable, or several inside a program."""

import contextlib
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Sequence
from typing import Any, Self, TypeVar

import rclpy
from rclpy.action import ActionClient, ActionServer
from rclpy.exceptions import NameValidationException, ParameterException
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from xar_ros.errors import XarError
from xar_ros.ros.base import XarNode
from xar_ros.ros.discovery import Discovery
from xar_ros.ros.executor import CachingExecutor
from xar_ros.signals import wait_for_signal

_Node = TypeVar("_Node", bound=Node)
_STOP_SECONDS = 2.0
_EXIT_SECONDS = 30
"""Then SIGALRM ends an executable, since the middleware can spin for ever in destroying a node."""
_LAST_SPINS = 20
"""Enough for the results of the goals that have ended to go out."""
_SETUP_ERRORS = (
    NameValidationException,
    ParameterException,
    rclpy_implementation.RCLError,
    rclpy_implementation.UnknownROSArgsError,
)


class Runner:
    """A ROS context of its own, whose nodes spin on one background thread until it is closed.

    An exception in a callback is a fault of its node, and is kept as `fault`. The nodes spin on.

    Args:
        args: a command line, from which ROS takes what follows `--ros-args`.
        domain_id: the ROS domain; by default that of `ROS_DOMAIN_ID`.
        own_process: whether the process runs nothing but our nodes.
        patient: whether a service's reply waits until DDS has discovered its client.
    """

    def __init__(
        self,
        args: Sequence[str] = (),
        domain_id: int | None = None,
        *,
        own_process: bool = False,
        patient: bool = False,
    ) -> None:
        self._discovery = Discovery(own_process=own_process, patient=patient)
        self.nodes: list[Node] = []
        self.fault: Exception | None = None
        self._context = rclpy.Context()
        try:
            with self._discovery.for_context():
                rclpy.init(
                    args=list(args),
                    context=self._context,
                    domain_id=domain_id,
                    signal_handler_options=SignalHandlerOptions.NO,
                )
        except _SETUP_ERRORS as error:
            raise XarError(f"cannot start ROS: {error}") from error
        self._executor = CachingExecutor(self._context, self._blame)
        self._closed = False
        self._thread = threading.Thread(target=self._spin, name="ros", daemon=True)
        self._thread.start()

    def add(self, make: Callable[..., _Node], *args: Any, **options: Any) -> _Node:
        """Return the node `make(*args, **options)`, made in this context and started."""
        try:
            with self._discovery.for_node(self._context.get_domain_id()):
                node = make(*args, context=self._context, **options)
        except _SETUP_ERRORS as error:
            raise XarError(str(error)) from error
        self.nodes.append(node)
        self._executor.add_node(node)
        if isinstance(node, XarNode):
            node.soon(node.on_start)
        return node

    def close(self) -> None:
        """Let the nodes wind down, then end them."""
        if self._closed:
            return
        for node in reversed(self.nodes):
            if isinstance(node, XarNode):
                self._stop(node)
        self._closed = True
        self._executor.wake()
        self._thread.join()
        self._executor.shutdown()
        for node in self.nodes:
            # rclpy leaves actions to the garbage collector. Until then they stay in the graph, and
            # a server that is freed after its clock crashes the process.
            for waitable in list(node.waitables):
                if isinstance(waitable, ActionClient | ActionServer):
                    waitable.destroy()
            node.destroy_node()
        self._context.try_shutdown()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _stop(self, node: XarNode) -> None:
        stopped = threading.Event()

        def stop() -> None:
            if pending := node.on_stop():
                pending.add_done_callback(lambda _: stopped.set())
            else:
                stopped.set()

        node.soon(stop)
        stopped.wait(_STOP_SECONDS)

    def _spin(self) -> None:
        while not self._closed:
            self._executor.spin_once()
        for _ in range(_LAST_SPINS):
            self._executor.spin_once(0.0)

    def _blame(self, error: Exception) -> None:
        """Tell the node whose callback has raised an exception; if that is unclear, all."""
        self.fault = error
        frames = traceback.walk_tb(error.__traceback__)
        callers = (frame.f_locals.get("self") for frame, _ in frames)
        owners = (getattr(caller, "_node", caller) for caller in callers)  # a node, or its helper
        found = [owner for owner in owners if isinstance(owner, XarNode)][:1]
        ours = found or [node for node in self.nodes if isinstance(node, XarNode)]
        for node in ours:
            node.fail(error)
        if not ours:
            self.nodes[0].get_logger().error(traceback.format_exc())


def run(make: Callable[..., XarNode], *, patient: bool = True) -> int:
    """Be the `main` of a node's executable, and return its exit status. See `Runner`."""
    try:
        with (
            contextlib.suppress(KeyboardInterrupt),
            Runner(sys.argv, own_process=True, patient=patient) as runner,
        ):
            runner.add(make)
            wait_for_signal()
            signal.alarm(_EXIT_SECONDS)
    except XarError as error:
        print(error, file=sys.stderr)
        return 1
    return 0
