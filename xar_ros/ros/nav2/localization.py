"""Where the robot is: AMCL's last pose, carried forward by odometry."""

import cmath
import math
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from xar_ros.aliases import Floats

_DUE_AFTER = 0.3
"""Metres after which a new pose is due. Nav2's default `update_min_d` is 0.25."""
_ODOMETRY_KEPT = 50


class Pose(NamedTuple):
    """A position, as x + yj, a heading, and when they held, by the robot's clock."""

    position: complex
    yaw: float
    stamp: float


class Localization:
    """AMCL is silent while the robot stands still, so its silence counts only once a pose is due.

    Attributes:
        due_since: since when a pose is owed, because the robot has moved or one was asked for.
    """

    def __init__(self, timeout: float, max_error: float) -> None:
        self.due_since: float | None = None
        self._timeout, self._max_error = timeout, max_error
        self._fix: Pose | None = None
        self._flaw = "AMCL has given no pose; set the initial pose"
        self._odometry: deque[Pose] = deque(maxlen=_ODOMETRY_KEPT)
        self._at_scan: Pose | None = None
        self._at_receipt: Pose | None = None
        self._odometry_heard = -math.inf

    def hear_pose(self, pose: Pose, variance: float) -> None:
        """Take a pose in the map frame, with the variance of its position."""
        if not _finite(pose) or not variance >= 0:
            self.distrust("AMCL's pose is not a number")
        elif (error := math.sqrt(variance)) > self._max_error:
            self.distrust(f"AMCL's pose is uncertain by {error:.1f} m")
        else:
            self._fix, self.due_since = pose, None
            self._at_receipt = self._odometry[-1] if self._odometry else None
            self._at_scan = _nearest(pose, reversed(self._odometry))

    def distrust(self, flaw: str) -> None:
        """Take note of a pose that is of no use."""
        self._fix, self._flaw = None, flaw

    def hear_odometry(self, pose: Pose, now: float) -> None:
        """Take a pose in the odometry's frame."""
        if not _finite(pose):
            return
        self._odometry.append(pose)
        self._odometry_heard, self._at_receipt = now, self._at_receipt or pose
        if self._fix:
            self._at_scan = _nearest(self._fix, [self._at_scan or pose, pose])
        if self.travelled > _DUE_AFTER:
            self.expect(now)

    def expect(self, now: float) -> None:
        """Make a new pose due."""
        if self.due_since is None:
            self.due_since = now

    @property
    def travelled(self) -> float:
        """How far the robot has come since the last pose arrived."""
        then = self._at_receipt
        return abs(self._odometry[-1].position - then.position) if then else 0.0

    @property
    def point(self) -> Floats | None:
        """The best guess of x and y."""
        if self._fix is None:
            return None
        position, then = self._fix.position, self._at_scan
        if then:
            turn = cmath.rect(1, self._fix.yaw - then.yaw)
            position += (self._odometry[-1].position - then.position) * turn
        return np.array([position.real, position.imag])

    def trouble(self, now: float) -> str:
        """Say why the pose is lost; empty if it is not."""
        if self._fix is None:
            return self._flaw
        if now - self._odometry_heard > self._timeout:
            return "the odometry is silent"
        if self.due_since is not None and now - self.due_since > self._timeout:
            return "AMCL has stopped giving poses"
        return ""


def _nearest(fix: Pose, odometry: Iterable[Pose]) -> Pose | None:
    """Return the odometry of the scan behind a pose, which reaches us only some time later."""
    return min(odometry, key=lambda pose: abs(pose.stamp - fix.stamp), default=None)


def _finite(pose: Pose) -> bool:
    return cmath.isfinite(pose.position) and math.isfinite(pose.yaw)
