import pytest

from ros_fixtures import refused
from xar_ros.cli._simulation import play
from xar_ros.msg import Result
from xar_ros.ros.conversions import row_from_ros


def board(*heights):
    return {f"h{column}": height for column, height in enumerate(heights)}


@pytest.fixture(scope="module")
def blocks_client(module_ros):
    module_ros.start_all(world="blocks", embedding="spectral", step_seconds=0.001)
    client = module_ros.client()
    client.plan()
    return client


def test_the_robot_takes_one_step_a_turn_and_then_refuses_more(blocks_client):
    blocks_client.reset_dialogue({"goal": "tower"}, board(0, 2, 1, 0))
    outcome = blocks_client.turn("cell_1_2")
    assert (outcome.robot_action, outcome.said, outcome.finished) == ("cell_2_1", "", False)
    outcome = blocks_client.turn()
    assert (row_from_ros(outcome.state), outcome.finished) == (board(0, 3, 3, 0), True)
    with refused(Result.INVALID, "goal is reached"):
        blocks_client.turn("cell_0_0")


def test_the_robot_gives_way_and_follows_a_partner_who_switches(blocks_client):
    blocks_client.reset_dialogue({"goal": "tower"}, board(0, 1, 0, 2))
    outcome = blocks_client.turn("cell_3_2")
    assert outcome.said == "You seem to be building the stairs; I will switch."
    assert (row_from_ros(outcome.state), outcome.robot_action) == (board(0, 1, 0, 3), "")
    assert outcome.world == ["goal=stairs"]
    while (height := row_from_ros(outcome.state)["h0"]) < 4:
        outcome = blocks_client.turn(f"cell_0_{height}")
    assert outcome.world == ["goal=ell"]


def test_a_bad_move_or_an_open_objection_changes_nothing(blocks_client):
    blocks_client.reset_dialogue({"goal": "tower"}, board(0, 1, 0, 0))
    with refused(Result.INVALID, "unknown action"):
        blocks_client.turn("goal_wall")
    blocks_client.query(0, "cell_0_0")
    with refused(Result.INVALID, "objection"):
        blocks_client.turn("cell_0_0")
    blocks_client.finish()
    assert row_from_ros(blocks_client.latest["state"].state) == board(0, 1, 0, 0)


@pytest.mark.parametrize("alpha", [0.5, 1.0])
def test_a_simulated_partner_plays_to_the_end(ros_domain, tmp_path, alpha):
    settings = {"world": "blocks", "embedding": "spectral", "step_seconds": 0.001}
    settings |= {"user_world": "goal=stairs", "alpha": alpha, "folder": str(tmp_path)}
    summary = play(settings, lambda _: None)
    gave_way = summary["explanation"] == "You seem to be building the stairs; I will switch."
    assert summary["finished"] == gave_way == (alpha < 1)
