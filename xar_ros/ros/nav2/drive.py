"""One run of steps: one goal for the whole trip, until the robot arrives or has to stop."""

import enum
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from action_msgs.msg import GoalStatus

from xar_ros.aliases import Floats
from xar_ros.errors import XarError
from xar_ros.msg import Result
from xar_ros.ros.nav2.clear_path import clear_path
from xar_ros.ros.nav2.costs import shows
from xar_ros.ros.nav2.goals import FOLLOW, NAVIGATE, Goals, SentGoal
from xar_ros.ros.nav2.layout import Layout
from xar_ros.ros.nav2.limits import Limits
from xar_ros.ros.nav2.localization import Localization
from xar_ros.ros.nav2.route import RouteLine
from xar_ros.worlds.building.occupancy import OccupancyMap

_TAKEN_OVER = "another client has given Nav2 a goal"
_MAY_BE_MOVING = "the stop is not confirmed, so the robot may still be moving"
_AFTERMATH_SECONDS = 0.5
"""Time to hear of the last pose, the error and any goal that has pushed ours aside."""


class Question(enum.Enum):
    """What a drive has to know before it sets out."""

    COSTMAP = "its costmap"
    PREVIEW = "a plan"


class Order(NamedTuple):
    """A goal to send, with rows of x, y and yaw: its path, or only its end."""

    goal: SentGoal
    poses: Floats


class Drive:
    """Decides what to ask of Nav2 and when to stop.

    Nav2 navigates if its own plan is the route that has been explained. Otherwise it is given a
    path to follow.

    Args:
        route: what has been explained.
        goals: Nav2's goals, which the caller keeps up to date.
        localization: the robot's pose, likewise.
        limits: distances and times.
        tell: hears of setbacks, for the log.
        now: the time, in seconds on any steady clock, as in all the methods.

    Attributes:
        verdict: the result's code and text, once the drive is to end.
        wanted: the goal that Nav2 should go on with. All others of ours are to be canceled.
    """

    def __init__(
        self,
        route: RouteLine,
        goals: Goals,
        localization: Localization,
        limits: Limits,
        tell: Callable[[str], None],
        now: float,
    ) -> None:
        self.route, self.begun = route, now
        self.verdict: tuple[int, str] | None = None
        self.wanted: SentGoal | None = None
        self._goals, self._localization = goals, localization
        self._limits, self._tell = limits, tell
        self._keep_route = limits.keep_route
        self._costmap: OccupancyMap | None = None
        self._preview: Floats | None = None
        self._point: Floats | None = None
        self._failures = self._farthest = 0
        self._try_at = self._stopped_at = self._progress_at = self._open_at = now
        self._busy_at = -math.inf

    def stop(self, code: int, text: str, now: float) -> None:
        """End the drive. The first reason stands."""
        if self.verdict is None:
            self.verdict, self.wanted, self._stopped_at = (code, text), None, now

    def hear_costmap(self, costmap: OccupancyMap) -> None:
        """Take the answer to `Question.COSTMAP`."""
        self._costmap = costmap

    def hear_preview(self, path: Floats) -> None:
        """Take the answer to `Question.PREVIEW`, which has no points if Nav2 finds no path."""
        self._preview = path

    def check_plan(self, path: Floats, layout: Layout, now: float) -> None:
        """Take the navigation back from Nav2 if its new plan is not the route."""
        if self.wanted and self.wanted.action == NAVIGATE and (flaw := self._flaw(path, layout)):
            self._tell(f"{flaw}; stopping, to keep to the route")
            self._keep_route = True
            self._begin_again(now)

    def advance(
        self, layout: Layout, mask: OccupancyMap, now: float, *, filtered: bool, may_go: bool = True
    ) -> Question | Order | None:
        """Return what to ask of Nav2 now, if anything.

        `filtered` says that Nav2 takes the mask. No goal is sent until the robot `may_go`.
        """
        last, point = self._point, self._localization.point
        if self.verdict or point is None:
            return None
        self._point = point
        if self._goals.taken_over(self.begun):
            self.stop(Result.YIELDED, _TAKEN_OVER, now)
        elif last is not None and (passage := layout.entered(np.array([last, point]))):
            name = layout.building.wording.place(passage)
            self.stop(Result.FAILED, f"the robot has run into {name}, which is closed", now)
        elif self.route.distance(point) > self._limits.max_detour:
            self.stop(Result.ABORTED, f"the robot left its route at {layout.describe(point)}", now)
        elif self.wanted:
            self._watch(self.wanted, point, layout, now)
        elif self._goals.busy:
            if now - self._try_at > self._limits.stop_timeout:
                self.stop(Result.LOST, "Nav2 does not cancel a goal", now)
        elif now >= self._try_at:
            if question := self._question(layout, mask, now, filtered=filtered):
                return question
            if may_go and not self.verdict:
                return self._set_out(point, layout, mask, now)
        return None

    def outcome(self, now: float) -> tuple[int, str] | None:
        """Return the result, once the robot has stopped or the time for that is up."""
        if self._goals.busy:
            self._busy_at = now
        if self.verdict is None:
            return None
        code, text = self.verdict
        if not self._goals.busy:
            if self._goals.taken_over(self.begun):
                return (code, text) if code == Result.OK else (Result.YIELDED, _TAKEN_OVER)
            if self._busy_at < self.begun or self._localization.has_rested(self._busy_at):
                return self.verdict
        if now - self._stopped_at <= self._limits.stop_timeout:
            return None
        return Result.LOST, f"{text}; {_MAY_BE_MOVING}" if text else _MAY_BE_MOVING

    def _question(
        self, layout: Layout, mask: OccupancyMap, now: float, *, filtered: bool
    ) -> Question | None:
        """Return what is still to be asked before setting out. Stop if no answer comes."""
        limits, waited = self._limits, now - self._try_at
        patient = filtered and waited < limits.mask_timeout
        if self._costmap and patient and not shows(self._costmap, mask, layout):
            self._costmap = None
        if self._costmap and (self._keep_route or self._preview is not None):
            return None
        question = Question.PREVIEW if self._costmap else Question.COSTMAP
        if waited <= limits.mask_timeout + limits.confirm_timeout * (limits.retries + 1):
            return question
        self.stop(Result.TIMED_OUT, f"Nav2 has not sent {question.value}; is it active?", now)
        return None

    def _set_out(
        self, point: Floats, layout: Layout, mask: OccupancyMap, now: float
    ) -> Order | None:
        assert self._costmap
        if not self._keep_route and self._preview is not None:
            if not (flaw := self._flaw(self._preview, layout)):
                return self._order(NAVIGATE, self.route.end[None], now)
            self._tell(f"{flaw}; keeping to the route")
        return self._follow(self._costmap, point, layout, mask, now)

    def _flaw(self, path: Floats, layout: Layout) -> str:
        """Say why a plan of Nav2's will not do; empty if it will."""
        if not len(path):
            return "Nav2 gives no plan"
        if passage := layout.entered(path):
            return f"Nav2 plans through {layout.building.wording.place(passage)}, which is closed"
        strays = self.route.distance(path) > self._limits.max_detour
        return "Nav2 plans another route" if strays else ""

    def _follow(
        self, costmap: OccupancyMap, point: Floats, layout: Layout, mask: OccupancyMap, now: float
    ) -> Order | None:
        path = clear_path(self.route, point, costmap, mask, self._limits)
        if path is not None and not layout.entered(path[:, :2]):
            return self._order(FOLLOW, path, now)
        where = layout.describe(point)
        self._fail(Result.BLOCKED, f"blocked at {where}: Nav2's costmap bars the route", now)
        return None

    def _order(self, action: str, poses: Floats, now: float) -> Order | None:
        try:
            self.wanted = self._goals.announce(action, now)
        except XarError as error:
            self.stop(Result.FAILED, f"a goal is sent only once it is on record: {error}", now)
            return None
        self._progress_at = self._open_at = self._busy_at = now
        return Order(self.wanted, poses)

    def _watch(self, goal: SentGoal, point: Floats, layout: Layout, now: float) -> None:
        limits, gap = self._limits, math.dist(point, self.route.end[:2])
        if (steps := self.route.progress(point)) > self._farthest:
            self._farthest, self._progress_at = steps, now
        if goal.code in (GoalStatus.STATUS_CANCELING, GoalStatus.STATUS_CANCELED):
            self.stop(Result.YIELDED, "another client has canceled the goal", now)
        elif goal.code == GoalStatus.STATUS_SUCCEEDED and gap <= limits.tolerance:
            self.stop(Result.OK, "", now)
        elif goal.code == GoalStatus.STATUS_UNKNOWN:
            if goal.missing or now - goal.sent_at > limits.confirm_timeout:
                self._fail(Result.TIMED_OUT, "Nav2 has not taken the goal; is it active?", now)
        elif goal.open:
            self._open_at = now
            if now - self._progress_at > limits.goal_timeout:
                text = f"no progress in {limits.goal_timeout:g} s at {layout.describe(point)}"
                self.stop(Result.TIMED_OUT, text, now)
        elif now - self._open_at > _AFTERMATH_SECONDS:
            short = goal.code == GoalStatus.STATUS_SUCCEEDED
            what = f"stopped {gap:.1f} m from its goal" if short else "gave up"
            why = f" with {goal.error}" if goal.error else ""
            self._fail(
                Result.BLOCKED, f"blocked at {layout.describe(point)}: Nav2 {what}{why}", now
            )

    def _fail(self, code: int, text: str, now: float) -> None:
        limits, self._failures = self._limits, self._failures + 1
        if self._failures > limits.retries:
            tries = "1 try" if self._failures == 1 else f"{self._failures} tries"
            self.stop(code, f"{text} ({tries})", now)
        else:
            self._tell(f"{text}; trying again ({self._failures} of {limits.retries})")
            self._begin_again(now + limits.retry_pause)

    def _begin_again(self, at: float) -> None:
        self.wanted, self._costmap, self._preview, self._try_at = None, None, None, at
