"""The node that fulfils the robot contract on a robot that runs Nav2."""

import dataclasses
import time
from typing import Any

from rclpy.task import Future
from std_msgs.msg import Empty
from typing_extensions import override

from xar_ros.action import Act
from xar_ros.aliases import Floats, Row
from xar_ros.atlas import Atlas
from xar_ros.errors import XarError
from xar_ros.msg import Plan, Result
from xar_ros.nodes.robot import RobotNode
from xar_ros.ros import qos
from xar_ros.ros.conversions import row_from_ros
from xar_ros.ros.nav2.costs import keepout
from xar_ros.ros.nav2.drive import Drive, Order
from xar_ros.ros.nav2.fitness import unfit
from xar_ros.ros.nav2.layout import Layout
from xar_ros.ros.nav2.limits import Limits
from xar_ros.ros.nav2.route import RouteLine
from xar_ros.ros.results import ResultError
from xar_ros.ros.runner import run
from xar_ros.worlds.building import Building
from xar_ros.worlds.building.occupancy import OccupancyMap

_BUSY_SECONDS = 0.05
_IDLE_SECONDS = 0.5
_DISCOVERY_SECONDS = 5.0
_FAREWELL_SECONDS = 0.2
"""Time for the last result to reach the executor."""
_WHERE_TO_LOOK = (
    "Is Nav2 running, in this namespace and ROS_DOMAIN_ID? To reach another machine, set "
    "ROS_STATIC_PEERS to its address, or XAR_DISCOVERY_RANGE=SUBNET"
)


class RobotBridge(RobotNode):
    """Publishes `state` and `keepout_mask`, and serves `act` by sending Nav2 along the route.

    A goal of ours that the running drive does not want is canceled, whenever it turns up.
    """

    def __init__(self, **options: Any) -> None:
        try:
            from xar_ros.ros.nav2.connection import Nav2
        except ImportError as error:
            raise XarError(f"the bridge needs nav2_msgs and tf2_ros installed ({error})") from error
        super().__init__("robot_bridge", **options)
        self._limits = Limits(
            **{
                limit.name: self.parameter(limit.name, limit.default, **limit.metadata)  # type: ignore[type-var, arg-type]
                for limit in dataclasses.fields(Limits)
            }
        )
        self._nav2 = Nav2(self, self._limits, self._update, self._on_path)
        self._mask: OccupancyMap | None = None
        self._layout: Layout | None = None
        self._state: Row | None = None
        self._last_known: Row | None = None
        self._drive: Drive | None = None
        self._cells: list[Row] = []
        self._steps_done = 0
        self._plan_id = self._setback = self._unfit = ""
        self._stopping, self._stopped = False, Future()
        self._farewell = self.every(_FAREWELL_SECONDS, self._leave, start=False)
        self._started = self._last_tick = self._caught_up = self._heartbeat = time.monotonic()
        self.create_subscription(Empty, "xar/heartbeat", self._on_heartbeat, qos.EVENTS)
        self._busy = self.every(_BUSY_SECONDS, self._tick)
        self.every(_IDLE_SECONDS, self._idle_tick)

    @override
    def waiting_for(self) -> str:
        if missing := self._nav2.missing():
            return f"Nav2's {', '.join(missing)}"
        if not self._nav2.settled(self._caught_up):
            return "Nav2's list of goals"
        return super().waiting_for()

    @override
    def details(self) -> dict[str, object]:
        goal = self._drive.wanted if self._drive else None
        return {
            "driving": self._drive is not None,
            "action": goal.action if goal else "",
            "goal": goal.id if goal else "",
            "setback": self._setback,
        }

    @override
    def on_start(self) -> None:
        self.publish_state(None)  # the new episode ends an `execute` from before a restart

    @override
    def on_stop(self) -> Future:
        self._stopping = True
        self._stop(Result.ABORTED, "the bridge is shutting down")
        return self._stopped

    @override
    def on_fault(self, result: Result) -> None:
        if self._drive:  # the next tick cancels its goal, and `act` ends once the robot stands
            self._drive.stop(result.code, result.text, time.monotonic())

    @override
    def on_atlas(self, atlas: Atlas) -> None:
        self._stop(Result.ABORTED, "the atlas has changed")
        self._layout, self._last_known, self._unfit = None, None, unfit(atlas.model)
        self._set_state(None)
        if isinstance(atlas.model, Building) and not self._unfit:
            shared = self.plan.world if self.plan and self.plan.atlas == atlas.hash else []
            self._lay_out(atlas.model, row_from_ros(shared))
        self._update()

    @override
    def on_plan(self, plan: Plan) -> None:
        if self._layout and plan.atlas == self.feed.require().hash:
            if (world := row_from_ros(plan.world)) != self._layout.world:
                self._lay_out(self._layout.building, world)
            self._update()

    @override
    def on_act(self, goal: Act.Goal) -> None:
        now = time.monotonic()
        if problem := self._problem():
            raise ResultError(Result.NOT_READY, problem)
        if self._layout is None or self._stopping:
            raise ResultError(Result.NOT_READY, "the bridge is starting or shutting down")
        if self._nav2.goals.busy:
            raise ResultError(Result.BUSY, "Nav2 has not yet canceled an earlier goal")
        if not goal.steps:
            self.finish_act(Result.OK, "", 0)
            return
        building = self._layout.building
        rows = [goal.steps[0].state, *(step.next_state for step in goal.steps)]
        cells = [building.state_number(row_from_ros(row)) for row in rows]
        route, nav2 = RouteLine(building.points[cells]), self._nav2
        self._cells, self._steps_done = [building.states[cell] for cell in cells], 0
        self._plan_id = goal.plan_id
        if not nav2.has_watchdog():
            self.get_logger().warning("no bridge_watchdog runs: if the bridge dies, Nav2 drives on")
        self._drive = Drive(route, nav2.goals, nav2.localization, self._limits, self._tell, now)
        self._update()

    @override
    def on_cancel(self) -> None:
        self._stop(Result.CANCELED, "stopped on request")

    def _leave(self) -> None:
        if not self._stopped.done():
            self._stopped.set_result(None)

    def _lay_out(self, building: Building, world: Row) -> None:
        self._layout = Layout(building, world)
        self._mask = keepout(self._layout)
        self._nav2.publish_keepout(self._mask)

    def _tell(self, setback: str) -> None:
        self._setback = setback
        self.get_logger().warning(setback)

    def _stop(self, code: int, text: str) -> None:
        if self._drive:
            self._drive.stop(code, text, time.monotonic())
        self._update()

    def _on_heartbeat(self, _: Empty) -> None:
        before, self._heartbeat = self._heartbeat, time.monotonic()
        if self._drive and before <= self._drive.begun:
            self._update()

    def _on_path(self, path: Floats) -> None:
        if self._drive and self._layout and self._is_informed():
            self._drive.check_plan(path, self._layout, time.monotonic())
        self._update()

    def _idle_tick(self) -> None:
        if self._busy.is_canceled():
            self._tick()

    def _tick(self) -> None:
        # Silence is judged as of the tick before, whose messages have been read by now. A pause of
        # this process then does not pass for a lost executor or pose.
        self._caught_up, self._last_tick = self._last_tick, time.monotonic()
        self._update()

    def _update(self) -> None:
        """Do what the present situation calls for. Every event ends here."""
        now, drive = time.monotonic(), self._drive
        try:
            self._nav2.look_up(now)
            self._locate()
            if drive and not drive.verdict:
                self._steer(drive, now)
        except Exception as error:
            if not drive:
                raise
            drive.stop(Result.FAILED, self.result_of(error).text, now)
        finally:
            self._nav2.tend(drive.wanted if drive else None, now)
        if drive and (outcome := drive.outcome(now)):
            self._finish(*outcome)
        busy = self._drive or self._nav2.goals.busy
        if not busy:
            self._busy.cancel()
        elif self._busy.is_canceled():
            self._busy.reset()
        if self._stopping and not busy and self._farewell.is_canceled():
            self._farewell.reset()
        if now - self._started > _DISCOVERY_SECONDS or self._state:
            self.report(self._problem())

    def _steer(self, drive: Drive, now: float) -> None:
        nav2, silence = self._nav2, self._limits.executor_timeout
        if problem := self._problem():
            drive.stop(Result.LOST, problem, now)
        elif nav2.lease_has_ended(now):
            drive.stop(Result.LOST, "the bridge has been held up for too long", now)
        elif nav2.found_at > drive.begun:
            drive.stop(Result.LOST, "Nav2 has been restarted", now)
        elif self._caught_up - max(self._heartbeat, drive.begun) > silence:
            drive.stop(Result.LOST, f"the executor has been silent for {silence:g} s", now)
        elif self._is_informed() and self._layout and self._mask:
            filtered, backed = nav2.takes_keepout(), self._heartbeat > drive.begun
            wish = drive.advance(self._layout, self._mask, now, filtered=filtered, may_go=backed)
            if isinstance(wish, Order):
                nav2.send(wish)
            elif wish:
                nav2.ask(drive, wish, now)

    def _is_informed(self) -> bool:
        """Say whether both the drive's plan and Nav2's goals are known."""
        steps_of = self._plan_id, self.feed.require().hash
        shared = self.plan is not None and (self.plan.id, self.plan.atlas) == steps_of
        return shared and self._nav2.settled(self._caught_up)

    def _problem(self) -> str:
        """Say why the robot cannot drive; empty if nothing is wrong."""
        localization = self._nav2.localization
        if self._unfit:
            return self._unfit
        if missing := self._nav2.missing():
            return f"cannot find Nav2's {', '.join(missing)}. {_WHERE_TO_LOOK}"
        if trouble := localization.trouble(self._caught_up):
            return f"the pose is lost: {trouble}"
        if self._layout and not self._state:
            return "the pose is lost: it is off the map, or where the building has no room"
        return ""

    def _locate(self) -> None:
        """Publish the state: the route's nearest cell while the robot keeps to the route."""
        localization, drive, layout = self._nav2.localization, self._drive, self._layout
        point, tolerance = localization.point, self._limits.tolerance
        if layout is None or point is None or localization.trouble(self._caught_up):
            self._set_state(None)
            return
        steps = drive.route.progress(point) if drive else 0
        if drive and drive.route.distance(point) <= tolerance:
            self._set_state(self._cells[steps])
        else:
            self._set_state(layout.locate(point, self._last_known, tolerance))
        if drive and steps != self._steps_done:
            self._steps_done = steps
            self.act.feedback(steps_done=steps)

    def _set_state(self, state: Row | None) -> None:
        if state != self._state:
            self._state, self._last_known = state, state or self._last_known
            self.publish_state(state)

    def _finish(self, code: int, text: str) -> None:
        self._drive, self._setback = None, ""
        self._nav2.goals.release()
        if code == Result.OK:
            self._steps_done = len(self._cells) - 1
            self._set_state(self._cells[-1])
        else:
            self.get_logger().warning(f"stopped: {text}")
        self.finish_act(code, text, self._steps_done)


def main() -> int:
    """Run the node."""
    return run(RobotBridge, patient=False)  # no new client may delay a stop
