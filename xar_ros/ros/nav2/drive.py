"""One run of steps: waypoint by waypoint, until the robot arrives or has to stop."""

from collections.abc import Callable

import numpy as np
from action_msgs.msg import GoalStatus

from xar_ros.aliases import Floats
from xar_ros.errors import XarError
from xar_ros.msg import Result
from xar_ros.ros.nav2.connection import Nav2
from xar_ros.ros.nav2.goal_tracker import Sent
from xar_ros.ros.nav2.layout import Layout
from xar_ros.ros.nav2.limits import Limits
from xar_ros.ros.nav2.route import Route, Waypoint

TAKEN_OVER = "another client has given Nav2 a goal"
_REFRESH_AFTER = 0.05
"""Metres after which AMCL is asked for a pose, so that its silence shows early."""


class Drive:
    """Decides what to send to Nav2 and when to stop. `tell` hears of setbacks, and of their end.

    Attributes:
        verdict: the result's code and text, once the drive is to end.
    """

    def __init__(
        self, route: Route, nav2: Nav2, limits: Limits, tell: Callable[[str], None], now: float
    ) -> None:
        self.route, self.begun = route, now
        self.verdict: tuple[int, str] | None = None
        self._nav2, self._limits, self._tell = nav2, limits, tell
        self._reached = self._failures = 0
        self._sent: list[Sent] = []
        self._not_before = self._stopped_at = now
        self._doubted = False
        nav2.refresh_pose(now)

    @property
    def waypoint(self) -> Waypoint:
        """Where the robot is heading."""
        return self.route.waypoints[self._reached]

    @property
    def wanted(self) -> list[Sent]:
        """The goals that Nav2 should go on with."""
        return [] if self.verdict else self._sent

    def stop(self, code: int, text: str, now: float) -> None:
        """End the drive. The first reason stands."""
        if self.verdict is None:
            self.verdict, self._stopped_at = (code, text), now

    def check_path(self, path: Floats, layout: Layout, now: float) -> None:
        """Stop if a plan of Nav2's leaves the route that the robot has explained."""
        if not self._sent:
            return
        if passage := layout.entered(path):
            name = layout.building.wording.place(passage)
            self.stop(Result.BLOCKED, f"Nav2 plans through {name}, which is closed", now)
        elif self._sent[-1].leads_to(tuple(path[-1])) and self._strays(path):
            where = layout.describe(path[0])
            self.stop(Result.BLOCKED, f"blocked at {where}: Nav2 plans another route", now)

    def advance(self, point: Floats, layout: Layout, now: float) -> None:
        """Take the next step, with the robot at a point."""
        limits, confirmed = self._limits, [sent for sent in self._sent if sent.goal]
        if self._nav2.localization.travelled > _REFRESH_AFTER:
            self._nav2.refresh_pose(now)
        if self._strays(point):
            self.stop(Result.ABORTED, f"the robot left its route at {layout.describe(point)}", now)
        elif not self._sent:
            # Setting out waits for the pose that was asked for, which shows that AMCL is alive.
            if now >= self._not_before and self._nav2.localization.due_since is None:
                self._send(now)
        elif not confirmed:
            self._await_confirmation(now)
        elif any(sent.code == GoalStatus.STATUS_CANCELED for sent in confirmed):
            self.stop(Result.YIELDED, "another client has canceled the goal", now)
        elif not any(sent.active for sent in confirmed):
            self._conclude(confirmed[-1].code, point, layout, now)
        elif now - self._sent[-1].at > limits.goal_timeout:
            text = f"no progress in {limits.goal_timeout:g} s at {layout.describe(point)}"
            self.stop(Result.TIMED_OUT, text, now)

    def outcome(self, now: float) -> tuple[int, str] | None:
        """Return the result, once no goal of ours is active or about to be confirmed."""
        if self.verdict is None:
            return None
        code, text = self.verdict
        if any(sent.active for sent in self._nav2.tracker.sent):
            if now - self._stopped_at <= self._limits.stop_timeout:
                return None
            warning = "Nav2 has not confirmed the stop, so the robot may still be moving"
            return Result.LOST, f"{text}; {warning}" if text else warning
        if code != Result.OK and self._nav2.taken_over(self.begun):
            return Result.YIELDED, TAKEN_OVER
        last = self._sent[-1] if self._sent else None
        in_flight = last and not last.goal and now - last.at <= self._limits.confirm_timeout
        return None if in_flight else self.verdict

    def _strays(self, points: Floats) -> bool:
        return self.route.distance(points) > self._limits.max_detour

    def _send(self, now: float) -> None:
        try:
            self._sent.append(self._nav2.send(self.waypoint, now, again=bool(self._sent)))
        except XarError as error:
            self.stop(Result.FAILED, f"a goal is sent only once it is on record: {error}", now)

    def _await_confirmation(self, now: float) -> None:
        if now - self._sent[-1].at <= self._limits.confirm_timeout:
            return
        if len(self._sent) <= self._limits.retries:
            self._send(now)
        else:
            text = f"Nav2 has not confirmed a goal ({_tries(len(self._sent))}); is it active?"
            self.stop(Result.TIMED_OUT, text, now)

    def _conclude(self, code: int, point: Floats, layout: Layout, now: float) -> None:
        gap = float(np.hypot(*(point - self.waypoint.point)))
        if code != GoalStatus.STATUS_SUCCEEDED:
            self._fail(f"blocked at {layout.describe(point)}: Nav2 gave up", point, now)
        elif gap <= self._limits.tolerance:
            self._arrive(now)
        elif not self._doubted:
            self._doubted = True
            self._nav2.refresh_pose(now)
        elif self._nav2.localization.due_since is None:
            where = layout.describe(point)
            self._fail(f"blocked at {where}: Nav2 stopped {gap:.1f} m from its goal", point, now)

    def _arrive(self, now: float) -> None:
        self._sent, self._failures, self._doubted = [], 0, False
        self._tell("")
        if self._reached + 1 == len(self.route.waypoints):
            self.stop(Result.OK, "", now)
        else:
            self._reached += 1
            self._send(now)

    def _fail(self, text: str, point: Floats, now: float) -> None:
        """Try again from the route. From anywhere else, it is for the executor to plan again."""
        limits = self._limits
        self._sent, self._failures, self._doubted = [], self._failures + 1, False
        on_route = self.route.progress(point, self.waypoint, limits.tolerance) is not None
        if on_route and self._failures <= limits.retries:
            self._tell(f"{text}; trying again ({self._failures} of {limits.retries})")
            self._not_before = now + limits.retry_pause
        else:
            self.stop(Result.BLOCKED, f"{text} ({_tries(self._failures)})", now)


def _tries(count: int) -> str:
    return "1 try" if count == 1 else f"{count} tries"
