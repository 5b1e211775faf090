import math

import pytest
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus

from ros_fixtures import DIALOGUE_NODES, eventually, refused
from xar_ros import Atlas, Dialogue, XarError
from xar_ros.msg import Estimate, Plan, Result, RobotState
from xar_ros.ros import qos
from xar_ros.ros.conversions import moves_from_ros, row_from_ros

NOWHERE = ["x=0", "y=0", "dir=0", "has_key=0", "door_open=0"]


def twin_of(client):
    """The same dialogue, without ROS."""
    plan = client.plan()
    world, start = row_from_ros(plan.world), row_from_ros(plan.start)
    dialogue = Dialogue(Atlas.cached("doorkey-6"), world, start, method="cav")
    assert dialogue.share().steps == moves_from_ros(plan.steps)
    return dialogue


def test_the_nodes_say_what_the_library_says(client):
    twin = twin_of(client)
    twin.query(0, "pickup")
    explanation = client.query(0, "pickup")
    assert explanation.text == twin.explain().text
    told = [(d.feature, int(d.believed), int(d.actual)) for d in explanation.differences]
    assert told == twin.explain().differences != []
    assert client.explain("words").text == twin.explain("words").text

    check, expected = client.next_check(), twin.share()
    assert (check.kind, row_from_ros(check.world)) == (Plan.CHECK, expected.world)
    assert moves_from_ros(check.steps) == expected.steps
    twin.accept()
    estimate = client.accept(check.id)
    assert list(estimate.scores) == twin.estimate().scores.tolist()
    assert (estimate.updates, estimate.settled, estimate.objection_open) == (1, True, True)
    assert not client.finish().objection_open


def test_undo_takes_back_the_answer_and_its_check_plan(client):
    before = client.latest["estimate"]
    client.query(row_from_ros(client.plan().start), "pickup")
    client.next_check()
    after = client.undo()
    assert (after.ranking, after.plan_id, after.answers) == (before.ranking, before.plan_id, 0)
    assert not after.objection_open
    client.wait("check_plan", lambda plan: not plan.id)


def test_an_observation_is_evidence_but_no_objection(client):
    estimate = client.observe(row_from_ros(client.plan().start), "pickup")
    assert [evidence.kind for evidence in estimate.evidence] == ["observe"]
    assert not estimate.objection_open


def test_a_repeated_request_brings_its_estimate_again(client, module_ros):
    heard = module_ros.listen(client, Estimate, "xar/estimate", qos.BATCHES)
    eventually(lambda: heard)
    revision = client.call("finish", request_id="f").revision
    eventually(lambda: heard[-1].revision == revision)
    heard.clear()
    assert client.call("finish", request_id="f").revision == revision
    assert eventually(lambda: heard)[0].revision == revision


def test_a_repeated_request_counts_once_even_if_its_plan_is_gone(client):
    client.query(0, "pickup")
    first = client.next_check().id
    for _ in range(2):
        client.call("query", step=0, action="left", plan_id=first, request_id="q")
        client.call("next_check", plan_id=first, request_id="n")
    estimate = client.finish()
    assert (estimate.answers, estimate.updates) == (2, 2)
    with refused(Result.OUTDATED):
        client.query(0, "left", plan_id=first)


@pytest.mark.parametrize(
    ("service", "fields", "words"),
    [
        ("query", {"step": 0, "action": "fly"}, "fly"),
        ("query", {"step": 99, "action": "left"}, "step 99"),
        ("query", {"step": -2, "action": "left"}, "step -2"),
        ("query", {"action": "left"}, "exactly one"),
        ("query", {"step": 0, "via": "door"}, "exactly one"),
        ("query", {"state": NOWHERE, "action": "left"}, "0"),
        ("query", {"state": ["x"], "action": "left"}, "name=value"),
        ("query", {"step": 0, "action": "left", "weight": math.nan}, "weight"),
        ("query", {"via_point": [1.0]}, "x and y"),
        ("query", {"via": "north door"}, "places"),
        ("observe", {"action": "left"}, "state"),
        ("tell", {"feature": "colour", "value": "red"}, "colour"),
        ("tell", {"feature": "key_x", "value": "9"}, "9"),
        ("what_if", {"world": ["key_x=9"]}, "9"),
        ("undo", {}, "no answer"),
        ("explain", {"style": "poem"}, "poem"),
        ("reset_dialogue", {"method": "os:getcwd"}, "unknown method"),
        ("reset_dialogue", {"robot_world": ["key_x=9"]}, "9"),
        ("reset_dialogue", {"start": NOWHERE}, "0"),
        ("set_world", {"world": ["colour=red"]}, "colour"),
        ("set_goal", {"goal": "moon"}, "moon"),
        ("reset_env", {"start": NOWHERE}, "0"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(client, service, fields, words):
    before = client.latest["estimate"]
    with refused(Result.INVALID, words):
        client.call(service, **fields)
    after = client.finish()
    assert (after.dialogue, after.plan_id, after.answers) == (before.dialogue, before.plan_id, 0)
    assert after.situation.robot_world == before.situation.robot_world


def test_the_client_refuses_a_field_of_the_wrong_type(client):
    with pytest.raises(XarError, match="step"):
        client.call("query", step="first", action="left")


def test_reset_begins_a_new_logged_dialogue(client, module_ros):
    client.query(0, "pickup")
    start = {"x": 2, "y": 2, "dir": 0, "has_key": 0, "door_open": 0}
    estimate = client.reset_dialogue(
        {"door_y": 3}, start, method="and2", seed=4, participant="P7", condition="B"
    )
    assert (estimate.answers, estimate.method, estimate.participant) == (0, "and2", "P7")
    logged = Dialogue.resume(module_ros.folder / f"{estimate.dialogue}.jsonl")
    assert logged.robot == {"key_x": 1, "key_y": 4, "door_x": 3, "door_y": 3}
    assert (logged.start, logged.options.seed, logged.about["condition"]) == (start, 4, "B")
    client.wait("state", lambda robot: row_from_ros(robot.state) == start)


def test_every_node_reports_on_diagnostics(client, module_ros):
    heard = module_ros.listen(client, DiagnosticArray, "/diagnostics")
    wanted = {f"{module_ros.namespace}/{node}" for node in DIALOGUE_NODES}

    def healthy():
        return {s.name for m in list(heard) for s in m.status if s.level == DiagnosticStatus.OK}

    eventually(lambda: wanted <= healthy())


def test_another_namespace_hears_nothing(client, ros):
    stranger = ros.client(timeout=0.5)
    with refused(Result.NOT_READY, f"{ros.namespace}/xar/query"):
        stranger.query(0, "pickup")
    assert not stranger.latest["plan"].id


def test_a_simulator_that_has_not_been_discovered_is_not_taken_for_a_physical_robot(ros):
    ros.start_all(("world_model", "policy_executor", "user_model"), world="doorkey-5")
    client = ros.client()
    states = client.node.create_publisher(RobotState, "xar/state", qos.LATCHED)
    start = ["x=1", "y=1", "dir=1", "has_key=0", "door_open=0"]
    states.publish(RobotState(episode="first", state=start, simulated=True))
    client.plan()
    with refused(Result.NOT_READY, "no node serves .*reset_env"):
        client.reset_dialogue()
