"""Where the robot is, whether that can be trusted, and whether it stands still."""

import math
from typing import NamedTuple

import numpy as np

from xar_ros.aliases import Floats

_STILL_SECONDS = 0.3
_STILL_METRES = 0.01
_STILL_RADIANS = 0.02


class StampedPose(NamedTuple):
    """A position, a heading, and when they held, by the robot's clock."""

    x: float
    y: float
    yaw: float
    stamp: float


class Localization:
    """Takes poses as often as they are looked up. One counts as new if its stamp is.

    Args:
        timeout: the seconds without a new pose after which it is lost.
        max_error: the standard deviation above which it is lost.
    """

    def __init__(self, timeout: float, max_error: float) -> None:
        self._timeout, self._max_error = timeout, max_error
        self._pose: StampedPose | None = None
        self._odometry: StampedPose | None = None
        self._resting: StampedPose | None = None
        self._pose_at = self._odometry_at = self._moved_at = -math.inf
        self._variance = 0.0

    def hear_pose(self, pose: StampedPose, now: float) -> None:
        """Take the pose in the map frame."""
        if _is_new(pose, self._pose):
            self._pose, self._pose_at = pose, now

    def hear_variance(self, variance: float) -> None:
        """Take the variance of the position."""
        self._variance = variance

    def hear_odometry(self, pose: StampedPose, now: float) -> None:
        """Take the pose in the odometry's frame, where it does not jump."""
        if not _is_new(pose, self._odometry):
            return
        self._odometry, self._odometry_at, rest = pose, now, self._resting
        if (
            rest is None
            or math.dist(pose[:2], rest[:2]) > _STILL_METRES
            or abs(math.remainder(pose.yaw - rest.yaw, math.tau)) > _STILL_RADIANS
        ):
            self._resting, self._moved_at = pose, now

    @property
    def point(self) -> Floats | None:
        """The last x and y in the map frame."""
        return None if self._pose is None else np.array(self._pose[:2])

    def has_rested(self, since: float) -> bool:
        """Say whether the robot stands still, by what the odometry has shown since some time."""
        return self._odometry_at - max(self._moved_at, since) >= _STILL_SECONDS

    def trouble(self, now: float) -> str:
        """Say why the pose is lost; empty if it is not."""
        if now - self._odometry_at > self._timeout:
            return "tf has no fresh odometry"
        if self._pose is None:
            return "tf does not place the robot on the map; set the initial pose"
        if now - self._pose_at > self._timeout:
            return "tf has stopped placing the robot on the map"
        if not 0 <= self._variance <= self._max_error**2:
            return f"AMCL's pose is uncertain by {math.sqrt(abs(self._variance)):.1f} m"
        return ""


def _is_new(pose: StampedPose, last: StampedPose | None) -> bool:
    return all(map(math.isfinite, pose)) and (last is None or pose.stamp != last.stamp)
