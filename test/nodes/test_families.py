"""The same nodes on a building, a recorded table and a user's own estimator."""

import json

import pytest

from ros_fixtures import eventually, refused
from xar_ros.cli.main import main
from xar_ros.msg import Result
from xar_ros.resources import resource_path
from xar_ros.ros.conversions import row_from_ros

pytestmark = pytest.mark.usefixtures("ros_domain")

CORRIDOR = """\
world,room,action,next_room,reached_goal
shut,hall,stairs,landing,false
shut,landing,on,office,true
running,hall,stairs,landing,false
running,landing,on,office,true
running,hall,lift,office,true
"""
ESTIMATOR = """
from xar_ros.estimation.and_search import And2

class Mine(And2):
    pass
"""


def near(state, x, y):
    return row_from_ros(state) == pytest.approx({"x": x, "y": y}, abs=0.25)


def test_a_building_is_explained_and_replanned_in_mid_drive(ros):
    ros.start_all(world=str(resource_path("clinic.yaml")), step_seconds=0.02)
    client = ros.client()
    first = client.plan()
    told = [(d.feature, d.believed, d.actual) for d in client.query_via("North Door").differences]
    assert told == [("north door", "open", "closed")]
    client.undo()
    assert client.query_via((4.0, 9.5)).differences[0].feature == "north door"
    with refused(Result.INVALID, "cannot be reached"):
        client.set_world({"pharmacy door": "closed"})
    client.finish()

    feedback = []
    drive = client.send("execute", feedback.append)
    eventually(lambda: any(report.step for report in feedback))
    client.call("set_goal", goal="lab")
    client.call("set_world", world=["north door=open"])
    assert near(client.result(drive).state, 22.0, 5.0)
    assert client.plan().start != first.start
    assert client.latest["estimate"].situation.goal.name == "lab"

    client.set_goal((21.5, 4.0))
    assert near(client.execute().state, 21.5, 4.0)


def test_the_demo_explains_a_recorded_table(capsys, tmp_path):
    table = tmp_path / "steps.csv"
    table.write_text(CORRIDOR)
    assert main(["demo", "--world", str(table), "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert summary["estimated_world"] == summary["user_world"] == {"world": "running"}


def test_the_demo_shows_probabilities(capsys):
    assert main(["demo", "--world", "doorkey-6", "--method", "bayes"]) == 0
    assert "(probability 0." in capsys.readouterr().out


def test_a_users_own_estimator_runs_and_resumes(ros, tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(ESTIMATOR)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    ros.start_all(world="doorkey-6", method="mine:Mine")
    client = ros.client()
    client.plan()
    client.query(0, "pickup")
    ros.restart("user_model")
    estimate = client.finish()
    assert (estimate.method, estimate.answers) == ("mine:Mine", 1)
