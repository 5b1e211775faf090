"""The same nodes on a building, a recorded table and a user's own estimator."""

import json
import math
import resource

import pytest

from ros_fixtures import eventually, refused
from xar_ros import Dialogue
from xar_ros.cli.main import main
from xar_ros.msg import Result
from xar_ros.resources import resource_path
from xar_ros.ros.conversions import row_from_ros
from xar_ros.worlds.building import Building

pytestmark = pytest.mark.usefixtures("ros_domain")

CLINIC = str(resource_path("clinic.yaml"))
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
    ros.start_all(world=CLINIC, step_seconds=0.02)
    client = ros.client()
    first = client.plan()
    told = [(d.feature, d.believed, d.actual) for d in client.query_via("North Door").differences]
    assert told == [("north door", "open", "closed")]
    client.undo()
    assert client.query_via((4.0, 9.5)).differences[0].feature == "north door"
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


def test_with_no_route_the_robot_stops_says_why_and_goes_on_once_it_can(ros):
    ros.start_all(world=CLINIC, step_seconds=0.05)
    client = ros.client()
    first = client.plan()
    assert 0 < first.length <= first.cost
    supposed = client.what_if({"pharmacy door": "closed"})
    assert (supposed.kind, supposed.question, supposed.extra) == ("no_route", "what_if", math.inf)

    drive = client.send("execute")
    client.wait("state", lambda robot: robot.state != first.start)
    client.call("set_world", world=["pharmacy door=closed"])
    with refused(Result.BLOCKED, "cannot get to .* is closed"):
        client.result(drive)
    stuck = client.wait("plan", lambda plan: plan.start == drive.outcome.state)
    assert (stuck.no_route, stuck.steps, stuck.cost) == (True, [], math.inf)
    assert client.wait("explanation", lambda said: said.kind == "no_route").blockers
    with refused(Result.BLOCKED, "cannot get to"):
        client.execute()

    back = client.set_world({"pharmacy door": "open"})
    assert (back.no_route, back.start) == (False, stuck.start)
    assert client.result(client.send("execute", max_steps=1)).steps_done == 1


def test_what_is_said_counts_as_heard_across_restarts_unless_it_is_withheld(ros):
    ros.start_all(world=CLINIC)
    client = ros.client()
    client.plan()
    for unheard in (False, True):
        client.reset_dialogue(unheard=unheard)
        north = client.query_via("north door")
        assert (north.subject, north.blockers) == ("north door", ["north door"])
        assert "north door=closed" in north.told
        ros.restart("user_model")
        client.query_via("store door")
        assert ("closed too" in client.query_via("staff door").text) != unheard

    reply = client.tell("east corridor", "closed")
    assert (reply.question, reply.subject) == ("belief", "east corridor")
    estimate = client.wait("estimate", lambda estimate: estimate.revision >= reply.revision)
    assert (estimate.evidence[-1].kind, estimate.evidence[-1].value) == ("tell", "closed")
    chances = {(one.feature, one.value): one.probability for one in estimate.chances}
    assert chances["east corridor", "closed"] > 0.9
    assert not estimate.scores


def test_a_move_stands_even_if_its_explanation_cannot_be_logged(ros):
    ros.start_all(world=CLINIC)
    client = ros.client()
    client.plan()
    (log,) = ros.folder.glob("*.jsonl")
    room = log.stat().st_size + 200  # for the question alone
    resource.prlimit(ros.processes["user_model"].pid, resource.RLIMIT_FSIZE, (room, room))
    assert client.query_via("north door").subject == "north door"
    assert json.loads(log.read_text().splitlines()[-1])["event"] == "query_via"


def test_the_model_of_a_person_comes_from_a_file(ros, tmp_path):
    (tmp_path / "person.yaml").write_text("spread: 0.2\n")
    ros.start_all(world="doorkey-5", person=str(tmp_path / "person.yaml"))
    ros.client().plan()
    (log,) = ros.folder.glob("*.jsonl")
    assert Dialogue.resume(log).options.person.spread == 0.2


def test_on_a_map_the_simulated_user_learns_from_the_answers_until_they_agree(capsys, monkeypatch):
    monkeypatch.setattr(Building, "candidates", None)  # listing them is too slow for a whole floor
    mistakes = "north door=open, staff door=open"
    assert main(["demo", "--world", CLINIC, "--user-world", mistakes]) == 0
    told = " ".join(capsys.readouterr().out.partition("My plan")[2].split())
    answers, _, ending = told.partition("Yes, that is what I would do.")
    assert "north door" in answers
    assert "staff door" in answers
    assert "reached the goal" in ending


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
