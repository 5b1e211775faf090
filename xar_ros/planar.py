"""Flattening a transform onto the floor, whether it comes from rclpy or from a bag."""

import math
from typing import Any


def planar(transform: Any) -> tuple[float, float, float]:
    """Return the x, y and yaw of a `geometry_msgs/Transform`."""
    q, shift = transform.rotation, transform.translation
    yaw = math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y**2 + q.z**2))
    return shift.x, shift.y, yaw
