import signal

import pytest

from ros_fixtures import eventually
from xar_ros.cli._simulation import simulation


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
    [({"step_seconds": -1.0}, "step_seconds"), ({"start": "nowhere"}, "name=value")],
)
def test_a_bad_parameter_is_named(ros, parameters, words):
    assert ros.start("sim_env", **parameters).wait(60) == 1
    assert words in ros.output("sim_env")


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
