import signal

import pytest

from ros_fixtures import eventually
from xar_ros import XarError
from xar_ros.cli._simulation import simulation
from xar_ros.ros.base import XarNode
from xar_ros.ros.runner import Runner


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_a_node_cleanly(ros, how):
    ros.start("world_model", world="doorkey-5")
    eventually(lambda: "ready" in ros.output("world_model"))
    assert ros.kill("world_model", how) == 0


def test_a_repeated_ctrl_c_does_not_cut_the_exit_short(ros):
    node = ros.start("world_model", world="doorkey-5")
    eventually(lambda: "ready" in ros.output("world_model"))
    eventually(lambda: node.send_signal(signal.SIGINT) or node.poll() is not None)
    assert node.returncode == 0


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"step_seconds": -1.0}, "step_seconds"),
        ({"step_seconds": 61}, "step_seconds"),
        ({"step_seconds": True}, "step_seconds must be a number"),
        ({"start": "nowhere"}, "name=value"),
    ],
)
def test_a_bad_parameter_is_named(ros, parameters, words):
    assert ros.start("sim_env", **parameters).wait(60) == 1
    assert words in ros.output("sim_env")


def test_a_whole_number_is_taken_with_or_without_a_point(ros, tmp_path):
    (file := tmp_path / "params.yaml").write_text(
        "/**:\n  ros__parameters: {tolerance: 1, retries: 3.0, half: 0.5, endless: .nan}"
    )
    with Runner(["--ros-args", "--params-file", str(file)]) as runner:
        node = runner.add(XarNode, "node", namespace=ros.namespace)
        assert repr(node.parameter("tolerance", 0.4, "", (0.0, 5.0))) == "1.0"
        assert repr(node.get_parameter("tolerance").value) == "1.0"
        assert repr(node.parameter("retries", 2, "", (0, 5))) == "3"
        with pytest.raises(XarError, match="half must be a whole number"):
            node.parameter("half", 2, "")
        with pytest.raises(XarError, match="endless must be finite"):
            node.parameter("endless", 2.0, "", (0.0, 5.0))


def test_closing_leaves_no_action_behind(ros):
    client, status = ros.client(), f"{ros.namespace}/xar/act/_action/status"
    settings = {"world": "doorkey-5", "step_seconds": 0.0, "folder": str(ros.folder)}
    with simulation(ros.namespace, settings) as runner:
        client.plan()
        client.execute()
        assert client.node.count_publishers(status) == client.node.count_subscribers(status) == 1
    eventually(lambda: not client.node.count_publishers(status), 20)
    eventually(lambda: not client.node.count_subscribers(status), 20)
    assert runner.nodes  # still referred to, so the garbage collector has had no part in it
