"""The observer beside RMF's real fleet adapter, schedule and supervisors, where installed."""

import pytest

from ros_fixtures import eventually

pytest.importorskip("rmf_adapter")

from live_observer import Observed
from live_rmf import Rmf

from xar_ros.msg import Result


def test_it_says_what_a_robot_waits_for_and_cannot_command(ros):
    ros.namespace = "/"
    with Observed(ros, "cart1", follow="rmf") as observed:
        assert observed.reply("stopped").result.code == Result.NOT_READY
        rmf = Rmf(ros, observed.node)
        observed.says("Nobody has given me a task.", "stopped")
        eventually(lambda: observed.reply("stopped", robot="cart2").result.code == Result.OK)
        assert "cart1, cart2" in observed.reply("stopped", robot="").result.text

        rmf.close(8)
        observed.says("Lane 8 (near the lobby) is closed.", not_by="lane 8")
        rmf.jam("hall door")
        rmf.send("cart1", "ward")
        observed.says("I am waiting for the hall door, which is offline.", "stopped")
        assert eventually(lambda: observed.said)[0].data.startswith("cart1: I am waiting for the")
        observed.says("slower", not_by="lift B")

        rmf.jam("lift A")
        observed.says("I am waiting for lift A, which is offline.", "stopped")
        assert "lift A, which is offline" in observed.ask("cart1, what are you waiting for?")
        rmf.jam()
        observed.says("I am in lift A, on my way to level L2.", "stopped")
        observed.says("I have arrived at the ward.", "stopped")
        observed.check_that_it_cannot_command()
