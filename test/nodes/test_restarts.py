"""What a run's folder keeps when every node is gone."""

import json
import signal
import sys

import pytest

from ros_fixtures import DIALOGUE_NODES, eventually, refused
from xar_ros import Atlas, Dialogue, XarError
from xar_ros.msg import Result
from xar_ros.resources import resource_path
from xar_ros.ros.conversions import row_from_ros

CLINIC = {"world": str(resource_path("clinic.yaml")), "embedding": "spectral", "step_seconds": 0.0}
A_YEAR_AGO = """
import datetime, sys, time
wall, wall_ns, year = time.time, time.time_ns, 365 * 86400
time.time, time.time_ns = lambda: wall() - year, lambda: wall_ns() - year * 10**9
class Earlier(datetime.datetime):
    now = classmethod(lambda cls, zone=None: cls.fromtimestamp(time.time(), zone))
import xar_ros.nodes.user_model, xar_ros.ros.folders
xar_ros.ros.folders.datetime = Earlier
sys.exit(xar_ros.nodes.user_model.main())
"""


def stays_told(ros):
    """Check that the nodes, once they are up, know of the corridor, the goal and the objection."""
    client, feedback = ros.client(), []
    plan = client.plan()
    assert (row_from_ros(plan.world)["east corridor"], plan.goal.name) == ("closed", "lounge")
    assert client.latest["estimate"].objection_open
    drive = client.send("execute", feedback.append)
    assert eventually(lambda: feedback)[0].phase == "waiting"
    assert client.finish().answers == 1
    assert client.result(drive).steps_done == len(plan.steps)
    return client


def test_world_goal_and_objection_outlast_all_nodes(ros):
    ros.start_all(**CLINIC)
    client = ros.client()
    client.plan()
    client.call("set_goal", goal="ward", request_id="first")
    client.set_goal("lounge")
    client.set_world({"east corridor": "closed", "staff door": "open"})
    client.query_via("north door")
    for node in DIALOGUE_NODES:
        ros.kill(node)
    for node in DIALOGUE_NODES:
        ros.restart(node)
    client = stays_told(ros)
    assert client.call("set_goal", goal="ward", request_id="first").plan_id == client.plan().id
    assert client.plan().goal.name == "lounge"


def test_a_folder_that_holds_nothing_but_a_log_keeps_them_too(ros):
    atlas = Atlas.cached(CLINIC["world"], embedding="spectral")
    dialogue = Dialogue(atlas, log=ros.folder / "20270101T120000.000000-abcd.jsonl")
    dialogue.set_goal("lounge")
    dialogue.set_world({"east corridor": "closed", "staff door": "open"})
    dialogue.share()
    dialogue.query_via("north door")
    ros.start_all(**CLINIC)
    stays_told(ros)


def test_revisions_and_logs_stay_in_order_when_the_clock_steps_back(ros):
    ros.start_all(world="doorkey-5")
    client = ros.client()
    client.plan()
    before = client.query(0, "pickup").revision
    ros.kill("user_model")
    options = "--ros-args", "-r", f"__ns:={ros.namespace}", "-p", f"folder:={ros.folder}"
    ros.spawn("user_model", [sys.executable, "-c", A_YEAR_AGO, *options])
    assert client.call("query", step=0, action="left").revision > before
    log = ros.folder / f"{client.latest['estimate'].dialogue}.jsonl"
    times = [json.loads(line)["time"] for line in log.read_text().splitlines()]
    assert times == sorted(times)

    second = client.call("reset_dialogue", request_id="once").dialogue
    client.wait("estimate", lambda estimate: estimate.dialogue == second and estimate.plan_id)
    client.query(0, "pickup")
    ros.restart("user_model")
    estimate = client.finish()
    assert (estimate.dialogue, estimate.answers) == (second, 1)
    assert client.call("reset_dialogue", request_id="once").dialogue == second

    ros.kill("user_model")
    ros.start("user_model", folder=str(ros.folder / "another run"))
    assert client.call("finish").revision > estimate.revision


def test_a_folder_has_one_writer_and_what_cannot_be_written_is_refused(ros):
    ros.start_all(world="doorkey-6")
    client = ros.client()
    plan = client.plan()
    for node in ("user_model", "policy_executor"):
        first, second = ros.processes[node], ros.start(node)
        ros.processes[node] = first
        assert second.wait(60) == 1
        assert "in use by another writer" in ros.output(node)
    with pytest.raises(XarError, match="in use by another writer"):
        Dialogue.resume(ros.folder / f"{client.latest['estimate'].dialogue}.jsonl").accept()
    assert client.accept().answers == 1

    (kept := ros.folder / "policy_executor.json").unlink()
    kept.mkdir()
    with refused(Result.FAILED, "cannot be written"):
        client.set_world({"door_y": 3})
    kept.rmdir()
    assert client.set_world({}).id == plan.id


def test_a_drive_ends_for_its_client_and_its_robot_when_the_executor_is_killed(ros):
    ros.start_all(world="doorkey-5", step_seconds=60.0)
    client, feedback = ros.client(), []
    client.plan()
    drive = client.send("execute", feedback.append)
    eventually(lambda: feedback and feedback[-1].phase == "driving")
    ros.restart("policy_executor")
    with pytest.raises(XarError, match=r"restarted|no node serves"):
        client.result(drive)

    def robot_is_free():
        call = client.send("act")
        return eventually(lambda: call.outcome).result.code == Result.OK

    eventually(robot_is_free, 30)

    client.query(0, "pickup")
    feedback.clear()

    def waiting_drive():
        call = client.send("execute", feedback.append)
        eventually(lambda: feedback or call.outcome)
        assert feedback or call.outcome.result.code == Result.NOT_READY  # it may lack the atlas yet
        return feedback and call

    drive = eventually(waiting_drive)
    assert ros.kill("policy_executor", signal.SIGINT) == 0
    with refused(Result.ABORTED, "shutting down"):
        client.result(drive)
