"""The launch file beside real Nav2, which here has no keepout filter."""

import math

import pytest
import yaml
from nav2_robot import PATIENT
from nav2_setup import ABSENT, INSTALLED

from xar_ros.resources import resource_path


@pytest.mark.skipif(not INSTALLED, reason=ABSENT)
def test_it_names_what_is_missing_and_then_keeps_nav2_out_of_a_closed_door(ros):
    from live_nav2 import LiveNav2

    params = ros.folder / "params.yaml"
    params.write_text(yaml.safe_dump({"/**/robot_bridge": {"ros__parameters": PATIENT}}))
    arguments = {
        "world": resource_path("clinic.yaml"),
        "embedding": "spectral",
        "namespace": ros.namespace,
        "folder": ros.folder,
        "params_file": params,
        "method": "and2",
    }
    ros.launch("launch", "robot.launch.py", **arguments)
    client = ros.client()
    says = ros.diagnostics(client)
    says("robot_bridge", f"{ros.namespace}/tf. Is Nav2 running")
    map_file = resource_path("clinic_map.yaml")
    nav2 = LiveNav2(ros, client, map_file, (11.0, 7.5, math.pi))
    says("robot_bridge", "ready")
    client.plan()
    client.set_world({"north door": "open"})
    client.set_goal((8.0, 10.5))  # the short way is through the staff door
    assert client.latest["estimate"].method == "and2"
    client.execute(180)
    assert math.dist(nav2.position, (8.0, 10.5)) < 0.4
    assert not [x for _, x, y, _ in nav2.trail if x > 10 and 8.7 < y < 9.3]
    assert nav2.goals() == {}
    assert "staff door, which is closed; keeping to the route" in ros.output("launch")
