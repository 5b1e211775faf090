"""What all nodes share: described parameters, services that always answer, and diagnostics."""

import math
import traceback
from collections.abc import Callable
from typing import Any, TypeVar

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.callback_groups import CallbackGroup
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.task import Future
from std_msgs.msg import Empty, Header, String

from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.msg import Result
from xar_ros.ros import qos
from xar_ros.ros.results import failure

MAX_SEED = 2**31 - 1

_Setting = TypeVar("_Setting", bool, int, float, str)
_DIAGNOSTICS_SECONDS = 1.0


def answer_roll_calls(node: Node) -> None:
    """Let the server of a node's goals see that it is alive. DDS itself gives the answer."""
    node.create_subscription(Empty, "~/roll_call", lambda _: None, qos.ROLL_CALL)


class XarNode(Node):
    """A node whose callbacks all run on one thread and never block.

    Args:
        name: the node's name.
        settings: values for its parameters, by name.
        **options: rclpy's own node options.

    Attributes:
        problem: why the node cannot do its job, if it cannot. It shows on `/diagnostics`.
        fault: the last exception that nobody expected. It shows there too, until the node has
            carried out another request.
        vital: whether a fault in this node ends `execute`.
    """

    vital = True

    def __init__(self, name: str, settings: dict[str, Any] | None = None, **options: Any) -> None:
        overrides = [Parameter(key, value=value) for key, value in (settings or {}).items()]
        super().__init__(name, parameter_overrides=overrides, **options)
        self.problem = self.fault = ""
        self._failing = False
        self._faults = self.create_publisher(String, "xar/fault", qos.EVENTS)
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", qos.EVENTS)
        self.every(_DIAGNOSTICS_SECONDS, self._publish_diagnostics)
        answer_roll_calls(self)

    def parameter(
        self,
        name: str,
        default: _Setting,
        description: str,
        limits: tuple[_Setting, _Setting] | None = None,
    ) -> _Setting:
        """Declare a parameter that is read once, at start-up, and return its value.

        Args:
            name: the parameter's name.
            default: also gives its type. Both `1` and `1.0` are taken for any number.
            description: what `ros2 param describe` shows.
            limits: the least and the greatest value of a number.
        """
        given = self.declare_parameter(name, default, ParameterDescriptor(dynamic_typing=True))
        self.undeclare_parameter(name)
        value = _like(default, given.value, name)
        descriptor = ParameterDescriptor(description=description, read_only=True)
        if limits and isinstance(default, float):
            low, high = map(float, limits)
            descriptor.floating_point_range = [FloatingPointRange(from_value=low, to_value=high)]
        elif limits:
            descriptor.integer_range = [IntegerRange(from_value=limits[0], to_value=limits[1])]
        self.declare_parameter(name, value, descriptor, ignore_override=True)
        return value

    def serve(
        self,
        kind: Any,
        name: str,
        handler: Callable[[Any, Any], None],
        group: CallbackGroup | None = None,
    ) -> Any:
        """Offer a service. `handler` fills in the response; what it raises becomes the result."""

        def answer(request: Any, response: Any) -> Any:
            try:
                handler(request, response)
                self.fault = ""
            except Exception as error:  # noqa: BLE001
                response.result = self.result_of(error)
            return response

        return self.create_service(
            kind, name, answer, qos_profile=qos.REQUESTS, callback_group=group
        )

    def result_of(self, error: Exception) -> Result:
        """Turn an exception into a result. If the caller is not to blame, it is also a fault."""
        result = failure(error)
        if result.code == Result.FAILED:
            self.fail(error)
        return result

    def fail(self, error: Exception) -> None:
        """Show a fault, end what it broke and have the robot stopped. Use the node's thread."""
        if self._failing:
            return
        text, known = failure(error).text, self.fault
        self.fault, self._failing = text, True
        result = Result(code=Result.FAILED, text=f"{self.get_name()} has failed: {text}")
        try:
            if self.vital:
                self._faults.publish(String(data=result.text))
            self.on_fault(result)
        except Exception as further:  # noqa: BLE001
            error, known = further, ""
        finally:
            self._failing = False
        if text != known:
            trace = "".join(traceback.format_exception(error))
            self.get_logger().error(str(error) if isinstance(error, XarError) else trace)
            self._publish_diagnostics()

    def report(self, problem: object = "") -> None:
        """Set `problem` to an error or a text, and log it; without one, clear it."""
        if str(problem) not in ("", self.problem):
            self.get_logger().error(str(problem))
        self.problem = str(problem)

    def every(self, seconds: float, callback: Callable[[], None], *, start: bool = True) -> Any:
        """Return a timer on the wall clock, which runs even while simulated time stands still."""
        timer = self.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))
        if not start:
            timer.cancel()
        return timer

    def soon(self, callback: Callable[..., None], *args: object) -> None:
        """Run a callback on the node's own thread. Any thread may call this."""
        if executor := self.executor:
            executor.create_task(callback, *args)

    def header(self, frame: str = "") -> Header:
        """Return a header with the present time."""
        return Header(stamp=self.get_clock().now().to_msg(), frame_id=frame)

    def waiting_for(self) -> str:
        """Name what the node needs before it can work; empty once it is ready."""
        return ""

    def details(self) -> dict[str, object]:
        """Return figures for `/diagnostics`."""
        return {}

    def on_start(self) -> None:
        """Begin work; called on the node's own thread once it spins."""

    def on_fault(self, result: Result) -> None:
        """End the goals that a fault may have broken with `result`, and stop what moves."""

    def on_stop(self) -> Future | None:
        """Wind down while ROS still works. The runner waits briefly for a returned future."""
        return None

    def _publish_diagnostics(self) -> None:
        level, message = DiagnosticStatus.OK, "ready"
        details = {} if self.fault else self.details()  # which may be what fails
        if self.fault or self.problem:
            level, message = DiagnosticStatus.ERROR, self.fault or self.problem
        elif missing := self.waiting_for():
            level, message = DiagnosticStatus.WARN, f"waiting for {missing}"
        status = DiagnosticStatus(
            level=level,
            name=self.get_fully_qualified_name(),
            message=message,
            hardware_id=self.get_namespace(),
            values=[KeyValue(key=key, value=str(value)) for key, value in details.items()],
        )
        self._diagnostics.publish(DiagnosticArray(header=self.header(), status=[status]))


def _like(default: _Setting, given: Any, name: str) -> _Setting:
    """Return a parameter's value in the type of its default, if nothing is lost that way."""
    kind = type(default)
    if type(given) is float and not math.isfinite(given):
        raise XarError(f"the parameter {name} must be finite; got {given}")
    whole = type(given) in (int, float) and given == int(given)
    if type(given) is not kind and not (whole and kind in (int, float)):
        wanted = {bool: "true or false", int: "a whole number", float: "a number", str: "a text"}
        raise XarError(f"the parameter {name} must be {wanted[kind]}; got {quoted(given)}")
    return kind(given)
