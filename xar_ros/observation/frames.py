"""The robot's pose from recorded transforms, on a machine that may have no tf2."""

import math
from typing import Any

from xar_ros.observation.feed import BASE_FRAMES
from xar_ros.planar import planar


class Frames:
    """The latest transform to each frame from its parent, flattened onto the floor."""

    def __init__(self) -> None:
        self._links: dict[str, tuple[str, tuple[float, float, float]]] = {}

    def see(self, message: Any) -> None:
        """Take in a `tf2_msgs/TFMessage`."""
        for link in message.transforms:
            parent = link.header.frame_id.lstrip("/")
            self._links[link.child_frame_id.lstrip("/")] = parent, planar(link.transform)

    def pose(self, frame: str, base: str = "") -> tuple[float, float, float] | None:
        """Return the x, y and yaw in `frame` of `base` or a usual base frame; None if unlinked."""
        poses = (self._pose(frame, child) for child in ([base] if base else BASE_FRAMES))
        return next(filter(None, poses), None)

    def _pose(self, frame: str, child: str) -> tuple[float, float, float] | None:
        x = y = yaw = 0.0
        for _ in self._links:  # no chain is longer, unless it is a loop
            if child not in self._links:
                break
            child, (east, north, turn) = self._links[child]
            cos, sin = math.cos(turn), math.sin(turn)
            x, y, yaw = east + cos * x - sin * y, north + sin * x + cos * y, yaw + turn
            if child == frame:
                return x, y, yaw
        return None
