import json
import signal
import sys

import pytest

from ros_fixtures import eventually
from xar_ros import Dialogue
from xar_ros.cli.main import main

pytestmark = pytest.mark.usefixtures("ros_domain")
DEMO = ["demo", "--world", "doorkey-6"]


def test_the_dialogue_is_told_in_order(capsys):
    assert main(DEMO) == 0
    told = capsys.readouterr().out
    parts = ["robot's world", "My plan", "why not", "Estimate", " think ", "reached the goal"]
    places = [told.index(part) for part in parts]
    assert places == sorted(places)


def test_json_is_repeatable_and_agrees_with_the_log(capsys, tmp_path):
    command = [*DEMO, "--json", "--seed", "2", "--method", "and2", "--log", str(tmp_path)]
    outputs = []
    for _ in range(2):
        assert main(command) == 0
        outputs.append(json.loads(capsys.readouterr().out))
    logged = Dialogue.resume(max(tmp_path.glob("*/*.jsonl")))
    assert outputs[0] == outputs[1]
    assert outputs[0].pop("user_world") != logged.robot
    assert outputs[0] == {
        "robot_world": logged.robot,
        "estimated_world": logged.belief.believed(),
        "updates": logged.updates,
        "explanation": logged.explain().text,
    }


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("--world", "atlantis"),
        ("--method", "guess"),
        ("--seed", "-1"),
        ("--seed", str(2**70)),
        ("--robot-world", "colour=red"),
        ("--user-world", "colour=red"),
        ("--start", "nowhere"),
    ],
)
def test_bad_input_gets_one_line(capfd, option, value):
    assert main([*DEMO, option, value]) == 1
    (line,) = capfd.readouterr().err.splitlines()
    assert value.partition("=")[0] in line


def test_ctrl_c_while_learning_leaves_no_traceback(ros):
    slow = ["--world", "doorkey-10", "--method", "cav"]
    ros.spawn("demo", [sys.executable, "-m", "xar_ros", "demo", *slow])
    eventually(lambda: "in the cache.\n\n" in ros.output("demo"))  # printed in two writes
    assert ros.kill("demo", signal.SIGINT) == 130
    assert ros.output("demo").count("\n") == 2
