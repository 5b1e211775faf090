import os
import signal
from unittest import mock

import pytest
from rclpy.time import Time

from ros_fixtures import DIALOGUE_NODES, eventually
from xar_ros.nodes.conversions import row_from_ros
from xar_ros.nodes.runner import keep_discovery_local

RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
TOPICS = {
    "world_model": "atlas",
    "sim_env": "state",
    "policy_executor": "plan",
    "user_model": "estimate",
    "explainer": "explanation",
}


def test_nodes_start_in_any_order_and_outlive_each_others_restarts(ros):
    ros.start_all(reversed(DIALOGUE_NODES), world="doorkey-6", step_seconds=0.0)
    client = ros.client()
    client.plan()
    plan = client.set_world({"door_y": 3})
    client.query(0, "pickup")
    check = client.next_check()
    dialogue = client.latest["estimate"].dialogue

    for node, topic in TOPICS.items():
        client.call("query", step=0, action="left", plan_id=check.id, request_id=node)
        ros.kill(node)
        killed = client.node.get_clock().now().nanoseconds
        ros.restart(node)
        client.wait(topic, lambda m, t=killed: Time.from_msg(m.header.stamp).nanoseconds > t)
        client.call("query", step=0, action="left", plan_id=check.id, request_id=node)

    estimate = client.finish()
    assert (estimate.dialogue, estimate.answers) == (dialogue, 1 + len(TOPICS))
    assert (estimate.robot_plan_id, estimate.plan_id) == (plan.id, check.id)
    assert row_from_ros(client.plan().world)["door_y"] == 3
    assert client.execute().steps_done == len(plan.steps)

    client.reset_dialogue()
    ros.start("sim_user")
    eventually(lambda: "reached the goal" in ros.output("sim_user"))
    assert [ros.kill(node, signal.SIGINT) for node in list(ros.processes)] == [0] * 6


@pytest.mark.parametrize(
    ("parameters", "words"),
    [({"step_seconds": -1.0}, "step_seconds"), ({"start": "nowhere"}, "name=value")],
)
def test_a_bad_parameter_is_named(ros, parameters, words):
    assert ros.start("sim_env", **parameters).wait(60) == 1
    assert words in ros.output("sim_env")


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
        keep_discovery_local()
        assert os.environ[RANGE] == used
