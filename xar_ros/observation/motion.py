"""Whether the robot drives, turns or stands, from its latest poses."""

import math
from collections import deque

from xar_ros.observation.names import Pose

_WINDOW = 1.5
"""Seconds over which speeds are measured, and after which a pose is out of date."""
_STILL = 0.1
"""Metres that a standing robot's pose may wander."""
_DRIVING = 0.05
"""Metres a second."""
_TURNING = 0.2
"""Radians."""
_MOST_POSES = 1000
"""They would pile up while a simulator's clock stands still."""


class Motion:
    """The robot's recent poses.

    Attributes:
        pose: the latest, if any.
        still_since: when the robot came to where it is.
    """

    def __init__(self) -> None:
        self.pose: Pose | None = None
        self.still_since = 0.0
        self._resting_at = (math.inf, math.inf)
        self._recent: deque[tuple[float, Pose]] = deque(maxlen=_MOST_POSES)

    def see(self, time: float, pose: Pose) -> None:
        """Take in a pose."""
        self.pose = pose
        if math.dist(pose[:2], self._resting_at) > _STILL:
            self._resting_at, self.still_since = pose[:2], time
        self._recent.append((time, pose))
        while len(self._recent) > 2 and self._recent[0][0] < time - _WINDOW:
            self._recent.popleft()

    def is_known(self, time: float) -> bool:
        """Say whether the poses are fresh enough to tell how the robot moves at a time."""
        return len(self._recent) > 1 and time - self._recent[-1][0] <= _WINDOW

    @property
    def speed(self) -> float:
        """The recent speed in metres a second."""
        (then, first), (now, last) = self._recent[0], self._recent[-1]
        return math.dist(first[:2], last[:2]) / (now - then) if now > then else 0.0

    @property
    def is_driving(self) -> bool:
        """Whether the robot is too fast to seem to stand."""
        return self.speed >= _DRIVING

    @property
    def turning(self) -> bool:
        """Whether the robot's heading has just changed."""
        yaw = self._recent[-1][1].yaw
        return any(abs(math.remainder(p.yaw - yaw, math.tau)) > _TURNING for _, p in self._recent)
