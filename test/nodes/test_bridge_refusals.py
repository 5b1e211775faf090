"""What the bridge refuses before Nav2 is asked anything."""

import math
import sys

import pytest
from building_files import write_building, write_map
from nav2_setup import ABSENT, INSTALLED

from ros_fixtures import refused
from xar_ros import XarError
from xar_ros.msg import Result
from xar_ros.nodes.robot_bridge import RobotBridge


def test_without_nav2s_packages_it_names_them(monkeypatch):
    monkeypatch.delitem(sys.modules, "xar_ros.ros.nav2.connection", raising=False)
    monkeypatch.setitem(sys.modules, "nav2_msgs.action", None)
    with pytest.raises(XarError, match="needs nav2_msgs and tf2_ros"):
        RobotBridge()


@pytest.mark.skipif(not INSTALLED, reason=ABSENT)
def test_it_never_drives_on_a_map_that_nav2_would_not_turn(ros):
    places = {"dock": [2.5, 5.5], "desk": [2.5, 7.5]}
    world = write_building(ros.folder, "##### #<.># #####", places=places)
    write_map(ros.folder, None, origin=[4, 4, math.pi / 2])
    client = ros.client()
    says = ros.diagnostics(client)
    nodes = "world_model", "policy_executor", "user_model", "robot_bridge"
    ros.start_all(nodes, world=str(world), embedding="spectral")

    says("robot_bridge", "origin has a yaw")
    with refused(Result.NOT_READY):
        client.execute(30)
