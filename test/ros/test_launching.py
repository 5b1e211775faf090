from pathlib import Path

import pytest

from xar_ros.ros.conversions import row_from_ros

launch_pytest = pytest.importorskip("launch_pytest", reason="launch_pytest is not among the wheels")
launch = pytest.importorskip("launch")

SIM = Path(__file__).parents[2] / "launch" / "sim.launch.py"


def simulation(ros, **arguments):
    arguments |= {"world": "doorkey-6", "namespace": ros.namespace, "folder": str(ros.folder)}
    include = launch.actions.IncludeLaunchDescription(str(SIM), launch_arguments=arguments.items())
    return launch.LaunchDescription([include, launch_pytest.actions.ReadyToTest()])


@launch_pytest.fixture
def with_a_simulated_user(ros):
    return simulation(ros, method="and2", seed="3")


@launch_pytest.fixture
def waiting_for_queries(ros):
    return simulation(ros, sim_user="false", robot_world="key_x=1, key_y=4, door_x=3, door_y=1")


@pytest.mark.launch(fixture=with_a_simulated_user)
def test_a_simulated_user_gets_an_explanation_and_the_robot_arrives(ros):
    client = ros.client()
    client.wait("state", lambda robot: robot.state[:2] == ["x=4", "y=4"])
    assert client.wait("estimate", lambda estimate: estimate.answers).method == "and2"
    assert client.explain().differences


@pytest.mark.launch(fixture=waiting_for_queries)
def test_without_a_simulated_user_it_waits_for_queries(ros):
    client = ros.client()
    assert row_from_ros(client.plan().world)["key_y"] == 4
    assert client.query(0, "pickup").text
    assert client.finish().answers == 1
