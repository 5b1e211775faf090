"""Poses and maps as the standard messages."""

import array
import math

from geometry_msgs.msg import Point, Pose, Quaternion
from nav_msgs.msg import OccupancyGrid
from std_msgs.msg import Header

from xar_ros.worlds.building.occupancy import OccupancyMap


def pose_to_ros(x: float, y: float, yaw: float) -> Pose:
    """Write a pose on the floor."""
    turn = Quaternion(z=math.sin(yaw / 2), w=math.cos(yaw / 2))
    return Pose(position=Point(x=float(x), y=float(y)), orientation=turn)


def grid_to_ros(occupancy: OccupancyMap, header: Header) -> OccupancyGrid:
    """Write a map."""
    message = OccupancyGrid(header=header)
    message.data = array.array("b", occupancy.grid.tobytes())
    message.info.height, message.info.width = occupancy.grid.shape
    message.info.resolution = float(occupancy.resolution)
    message.info.origin = pose_to_ros(*occupancy.origin)
    return message
