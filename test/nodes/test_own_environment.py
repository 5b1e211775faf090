"""A researcher's `module:function` in the nodes."""

import sys

import pytest

from ros_fixtures import refused
from xar_ros.cli.main import main
from xar_ros.msg import Result

LAKE = """
import gymnasium
from xar_ros import Atlas

def make(world):
    options = {"is_slippery": world["ice"] == "slippery", "render_mode": "rgb_array"}
    return gymnasium.make("FrozenLake-v1", desc=["SFFF", "FFFF", "FFFF", "FFFG"], **options)

def atlas():
    actions = ["left", "down", "right", "up"]
    return Atlas.from_env(make, {"ice": ["slippery", "firm"]}, actions=actions, tries=4)
"""


@pytest.fixture
def lake(tmp_path, monkeypatch):
    (tmp_path / "holeless_lake.py").write_text(LAKE)
    monkeypatch.setattr(sys, "path", list(sys.path))
    return f"{tmp_path}/holeless_lake.py:atlas"


@pytest.mark.usefixtures("ros_domain")
def test_a_robot_that_slips_plans_again_until_it_arrives(lake, capsys):
    assert main(["demo", "--world", lake, "--user-world", "ice=firm"]) == 0
    steps = capsys.readouterr().out.partition("reached the goal after ")[2].split()[0]
    assert int(steps) > 6


def test_a_request_cannot_name_code(ros, lake):
    ros.start("world_model", world="doorkey-5", explore=False)
    client = ros.client()
    client.wait("atlas", lambda info: info.source)
    for asked in ({"source": lake}, {"embedding": lake}):
        with refused(Result.INVALID, "only the node's parameters"):
            client.learn(**asked)
