"""Against what rosbags serializes, and rclpy where it has the messages."""

import numpy as np
import pytest
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path
from rclpy.serialization import serialize_message
from rosbags.typesys import Stores, get_typestore

from xar_ros import XarError
from xar_ros.cdr import path_points, transform_frames

STORE = get_typestore(Stores.ROS2_JAZZY)
POINTS = np.random.default_rng(0).normal(size=(9, 2))


def path(frame, points):
    message = Path(poses=[PoseStamped() for _ in points])
    message.header.frame_id = frame
    for number, (pose, (x, y)) in enumerate(zip(message.poses, points, strict=True)):
        pose.header.frame_id, pose.pose.position.x, pose.pose.position.y = "m" * number, x, y
    return serialize_message(message)


@pytest.mark.parametrize("frame", ["", "a", "ab", "map", "odom", "räume/map"])
@pytest.mark.parametrize("count", [0, 1, 9])
def test_a_path_has_its_points_in_either_byte_order(frame, count):
    data, kind = path(frame, POINTS[:count]), "nav_msgs/msg/Path"
    turned = STORE.serialize_cdr(STORE.deserialize_cdr(data, kind), kind, little_endian=False)
    assert np.array_equal(path_points(data), POINTS[:count])
    assert np.array_equal(path_points(turned), POINTS[:count])


def test_transforms_have_their_child_frames():
    def new(kind, *fields):
        return STORE.types[kind.replace("/", "/msg/")](*fields)

    shift, turn = new("geometry_msgs/Vector3", 1, 2, 3), new("geometry_msgs/Quaternion", 0, 0, 0, 1)
    children, links = ["x" * size for size in range(9)], []
    for child, parent in zip(children, ["", "ab", "odom"] * 3, strict=True):
        header = new("std_msgs/Header", new("builtin_interfaces/Time", 1, 2), parent)
        pose = new("geometry_msgs/Transform", shift, turn)
        links.append(new("geometry_msgs/TransformStamped", header, child, pose))
    data = STORE.serialize_cdr(new("tf2_msgs/TFMessage", links), "tf2_msgs/msg/TFMessage")
    assert transform_frames(data) == tuple(child.encode() for child in children)


def test_a_path_that_is_cut_short_is_refused():
    data = path("map", POINTS)
    for size in range(len(data) - 4):
        with pytest.raises(XarError):
            path_points(data[:size])
