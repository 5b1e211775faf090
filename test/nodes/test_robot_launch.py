import math
from pathlib import Path

import pytest
from diagnostic_msgs.msg import DiagnosticArray
from nav2_stand_in import StandIn

from ros_fixtures import eventually
from xar_ros.resources import resource_path

launch_pytest = pytest.importorskip("launch_pytest", reason="launch_pytest is not among the wheels")
launch = pytest.importorskip("launch")

ROBOT = Path(__file__).parents[2] / "launch" / "robot.launch.py"


@launch_pytest.fixture
def robot_launch(ros):
    params = ros.folder / "params.yaml"
    params.write_text(
        "/**/robot_bridge: {ros__parameters: {pose_timeout: 5.0, executor_timeout: 5.0}}"
    )
    arguments = {
        "world": str(resource_path("clinic.yaml")),
        "namespace": ros.namespace,
        "folder": str(ros.folder),
        "params_file": str(params),
        "method": "and2",
    }
    include = launch.actions.IncludeLaunchDescription(
        str(ROBOT), launch_arguments=arguments.items()
    )
    return launch.LaunchDescription([include, launch_pytest.actions.ReadyToTest()])


@pytest.mark.launch(fixture=robot_launch)
def test_it_names_what_is_missing_and_drives_once_nav2_is_there(ros):
    client = ros.client()
    heard = ros.listen(client, DiagnosticArray, "/diagnostics")

    def bridge_says(words):
        statuses = [array.status[0] for array in list(heard)]
        return any(s.name.endswith("/robot_bridge") and words in s.message for s in statuses)

    eventually(lambda: bridge_says(f"{ros.namespace}/goal_pose") and bridge_says("DISCOVERY_RANGE"))
    nav2 = StandIn(ros, client)
    eventually(lambda: bridge_says("ready"))
    client.plan()
    client.set_goal("ward")
    assert client.latest["estimate"].method == "and2"
    client.execute(120)
    nav2.order()
    assert math.dist(nav2["position"], (10.5, 6.5)) < 0.5
