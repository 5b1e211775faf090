import os
import subprocess
import sys
from unittest import mock

import psutil
import pytest

from host_fixtures import ADDRESSES
from ros_fixtures import eventually
from xar_ros.ros.discovery import chosen_range

RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
STOCK_NODE = """
import sys, time, rclpy
{before}
rclpy.init()
node, deadline = rclpy.create_node("stock"), time.monotonic() + float(sys.argv[2])
while time.monotonic() < deadline:
    if any(name.endswith(sys.argv[1]) for name, _ in node.get_service_names_and_types()):
        sys.exit(0)
    time.sleep(0.1)
sys.exit(3)
"""
STOCK_SERVER = """
import rclpy
rclpy.init()
rclpy.spin(rclpy.create_node("server"))
"""
CROWD = """
import sys, rclpy
nodes = []
for number in range(int(sys.argv[1])):
    context = rclpy.Context()
    rclpy.init(context=context)
    bare = {"enable_rosout": False, "start_parameter_services": False}
    nodes.append(rclpy.create_node(f"n{number}", context=context, **bare))
print("gathered", flush=True)
sys.stdin.read()
"""


def finds(prefix, service, seconds=30, before=""):
    """Say whether a node that knows nothing of xar_ros finds a service."""
    code = STOCK_NODE.format(before=before)
    status = subprocess.run([*prefix, sys.executable, "-c", code, service, str(seconds)]).returncode  # noqa: PLW1510
    assert status in (0, 3)
    return status == 0


@pytest.mark.parametrize(
    ("environment", "used"),
    [
        ({}, "LOCALHOST"),
        ({RANGE: "OFF"}, "OFF"),
        ({RANGE: "SUBNET"}, "SUBNET"),
        ({RANGE: "SUBNET", "ROS_DISTRO": "jazzy"}, "LOCALHOST"),
        ({RANGE: "SUBNET", "ROS_DISTRO": "jazzy", "XAR_DISCOVERY_RANGE": "SUBNET"}, "SUBNET"),
    ],
)
def test_discovery_stays_local_unless_the_user_chose_a_range(environment, used):
    with mock.patch.dict(os.environ, environment, clear=True):
        assert chosen_range() == used


def test_stock_nodes_reach_ours_on_this_machine_and_from_no_other(hosts, ros):
    here, there = hosts
    ros.start("explainer", prefix=[*here, "ROS_DISTRO=jazzy", f"{RANGE}=SUBNET"])
    assert finds([*here, f"{RANGE}=SUBNET"], "xar/explain")
    assert finds([*here, f"{RANGE}=LOCALHOST"], "xar/explain")
    assert not finds([*there, f"ROS_STATIC_PEERS={ADDRESSES[0]}"], "xar/explain", seconds=4)


def test_a_node_listens_on_the_loopback_address_alone(ros):
    node = psutil.Process(ros.start("world_model", world="doorkey-5").pid)
    eventually(lambda: "ready" in ros.output("world_model"))
    sockets = getattr(node, "net_connections", None) or node.connections
    assert {one.laddr.ip for one in sockets()} == {"127.0.0.1"}


@pytest.mark.parametrize(
    "setting", [f"ROS_STATIC_PEERS={ADDRESSES[1]}", "XAR_DISCOVERY_RANGE=SUBNET"]
)
def test_one_setting_reaches_the_robots_other_computer(hosts, ros, setting):
    here, there = hosts
    ros.start("explainer", prefix=[*here, setting])
    assert finds(there, "xar/explain")


@pytest.mark.parametrize("setting", [[], [f"ROS_STATIC_PEERS={ADDRESSES[1]}"]])
def test_a_node_is_found_after_sixty_other_processes(hosts, ros, setting):
    """To DDS, each context is a process of its own. These keep to themselves, to spare time."""
    here = hosts[0]
    command = [*here, f"{RANGE}=OFF", sys.executable, "-c", CROWD, "60"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as crowd:
        assert crowd.stdout.readline() == b"gathered\n"
        ros.start("explainer", prefix=[*here, *setting])
        assert finds([*here, f"{RANGE}=LOCALHOST"], "xar/explain")


def test_a_program_that_has_made_a_node_already_does_not_look_on_the_subnet(hosts, ros):
    here, there = hosts
    program = """
import time, rclpy
from xar_ros.ros.base import XarNode
from xar_ros.ros.runner import Runner
rclpy.init()
own = rclpy.create_node("own")
with Runner(own_process=True) as runner:
    ours = runner.add(XarNode, "ours")
    while "server" not in own.get_node_names():
        time.sleep(0.1)
    time.sleep(1)
    assert "server" not in ours.get_node_names()
"""
    ros.spawn("server", [*there, sys.executable, "-c", STOCK_SERVER])
    assert ros.spawn("program", [*here, sys.executable, "-c", program]).wait(60) == 0
    ros.kill("server")


def test_a_client_leaves_the_programs_own_nodes_as_they_were(hosts, ros):
    here, there = hosts
    before = """
import os
from xar_ros.nodes.client import Client
environment = dict(os.environ)
client = Client()
assert dict(os.environ) == environment
"""
    ros.spawn("server", [*there, sys.executable, "-c", STOCK_SERVER])
    assert finds(here, "server/get_parameters", before=before)
    ros.kill("server")
