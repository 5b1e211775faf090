"""The nodes and the commands on an Open-RMF building."""

import json

import pytest

from ros_fixtures import refused
from xar_ros.cli.main import main
from xar_ros.msg import Result
from xar_ros.resources import resource_path

pytestmark = pytest.mark.usefixtures("ros_domain")
HOSPITAL = str(resource_path("hospital.building.yaml"))


def test_the_robot_explains_a_lift_and_a_round_and_drives_to_another_level(ros):
    ros.start_all(world=HOSPITAL, step_seconds=0.001)
    client = ros.client()
    client.set_goal("ward")
    said = client.query_via("lift 1")
    assert (said.subject, list(said.blockers), said.extra) == ("lift_1", ["lift_1"], -88)
    client.finish()

    tour = client.plan_round(["ward", "cafe"], why_before=("cafe", "ward"))
    assert (list(tour.order), tour.explanation.kind) == (["cafe", "ward"], "worse")
    assert client.plan_round(["ward", "cafe"], ordered=True).cost > tour.cost
    with refused(Result.INVALID, "not a stop"):
        client.plan_round(["ward", "cafe"], why_before=("lab", "ward"))
    assert list(client.execute().state) == ["at=ward"]


def test_the_demo_sets_a_simulated_user_right(capsys):
    wrong = ["--user-world", "west corridor direction=two-way"]
    assert main(["demo", "--world", HOSPITAL, "--json", *wrong]) == 0
    assert "one-way" in json.dumps(json.loads(capsys.readouterr().out))


def test_show_draws_every_level(capsys, tmp_path):
    assert main(["show", HOSPITAL, "--set", "gallery", "closed"]) == 0
    assert {"L1:", "L2:", "L3:", "gallery closed"} <= set(capsys.readouterr().out.splitlines())
    assert main(["show", HOSPITAL, "-o", str(tmp_path / "levels.svg")]) == 0
    assert "plan: 151 s (67 m)" in (tmp_path / "levels.svg").read_text()
