"""The observer beside Nav2's real route server. Skipped where that is not installed."""

import signal

import nav2_setup
import pytest

from ros_fixtures import eventually

if not nav2_setup.executable("nav2_route", "route_server"):
    pytest.skip("nav2_route is not on the ament path", allow_module_level=True)

from live_observer import Observed
from live_route_server import YARD, RouteServer

from xar_ros.msg import Result


def test_it_follows_routes_admits_what_is_hidden_and_cannot_command(ros):
    with Observed(ros, follow="route", building=YARD) as observed:
        assert observed.reply("stopped").result.code == Result.NOT_READY
        server = RouteServer(ros, observed.node, (0.0, 0.0))
        observed.says("Nobody has given me a task.", "stopped")

        goal = server.track(1, 4)
        observed.says("6 higher in cost", not_by="north road")
        assert observed.reply(not_by="north road").explanation.extra == pytest.approx(16)
        assert server.route.route_cost == pytest.approx(16)  # and the north road costs 32

        server.close(12)
        server.reroute()
        observed.says("I changed my route, and I do not know why.", "turned")
        observed.says("It is not published which lanes are closed", not_by="middle road")
        assert "I do not know" in observed.ask("is the middle road open?")
        server.speed = 3.0
        server.outcome(goal)
        observed.says("I have arrived at the dock.", "stopped")

        server.close(15)
        server.outcome(server.track(4, 1))
        assert "finds no route to the gate" in eventually(lambda: observed.said)[0].data
        observed.check_that_it_cannot_command()

        server.close(reopen=[15])
        server.speed = 0.0
        server.track(4, 8)
        eventually(lambda: observed.ask("where are you going?") == "I am going to the wash.")
        ros.kill("route_server", signal.SIGKILL)
        observed.says("gone silent", "stopped")
