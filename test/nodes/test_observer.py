"""The observer's launch file beside real Nav2, in a namespace. Skipped where Nav2 is absent."""

import signal
import sys
import time

import pytest
from nav2_observed import Observed
from nav2_setup import ABSENT, HAS_SLAM, INSTALLED, Setup, share

from page_fixtures import addresses
from ros_fixtures import eventually
from xar_ros.msg import Place, Result
from xar_ros.resources import resource_path

pytestmark = pytest.mark.skipif(not INSTALLED, reason=ABSENT)

CLINIC = resource_path("clinic_map.yaml")
START, GOAL = (3.0, 5.0, 1.3), (7.0, 10.5)
NORTH_DOOR = [[3.2, 8.8], [4.8, 9.2]]
STEADY = {"global_costmap.obstacle_layer.scan.obstacle_max_range": 3.5}
"""With a shorter range, Nav2 may forget the obstacle and come back to it."""


def beside_nav2(ros, setup, map_file=CLINIC, start=START, **arguments):
    """Start the observer and then Nav2, and return both."""
    from live_nav2 import LiveNav2

    client = ros.client()
    observer = Observed(ros, client)
    observer.start(use_sim_time=setup.sim_time, **arguments)
    assert observer.request(about="stopped").result.code == Result.NOT_READY
    nav2 = LiveNav2(ros, client, map_file, start, setup)
    eventually(lambda: observer.why("stopped") == "Nobody has given me a goal.")
    return observer, nav2


def test_it_explains_a_detour_under_mppi_and_amcl_and_cannot_command(ros):
    setup = Setup("mppi", "amcl", changes=STEADY)
    observer, nav2 = beside_nav2(ros, setup, building=resource_path("clinic.yaml"))
    for question in ({"about": "sad"}, {}):
        assert observer.request(**question).result.code == Result.INVALID

    nav2.obstruct(nav2.under(NORTH_DOOR))
    nav2.navigate(*GOAL)
    assert "not on my map blocks the north door" in eventually(lambda: observer.said)[0].data
    assert observer.request(not_by=Place(name="north door")).explanation.blockers == ["north door"]
    assert "blocks the north door" in observer.why("turned")
    eventually(lambda: "I have arrived" in observer.why("stopped") or time.sleep(1), 120)
    assert [kind for kind, _ in observer.events] == ["set_out", "rerouted", "arrived"]

    node, name = ros.client().node, ("observer", ros.namespace)
    eventually(lambda: name in node.get_node_names_and_namespaces())
    topics = eventually(lambda: node.get_publisher_names_and_types_by_node(*name))
    assert node.get_client_names_and_types_by_node(*name) == []
    assert {topic for topic, _ in topics} <= {
        f"{ros.namespace}/xar/say",
        f"{ros.namespace}/xar/fault",  # as every node has; it never uses it
        "/diagnostics",
        "/rosout",
        "/parameter_events",
    }


def test_it_outlives_nav2_and_the_simulated_clock(ros):
    observer, nav2 = beside_nav2(ros, Setup(sim_time=True, changes=STEADY))
    nav2.navigate(*GOAL)
    eventually(lambda: observer.events)
    nav2.stop_servers(signal.SIGKILL)
    eventually(lambda: "gone silent" in observer.why("stopped") or time.sleep(1))

    nav2.stop_world()
    nav2.start_world()
    nav2.start_servers()
    nav2.obstruct(nav2.under(NORTH_DOOR))
    nav2.navigate(*GOAL)
    assert "not on my map blocks the north door" in eventually(lambda: observer.said)[0].data
    eventually(lambda: "I am driving" in observer.why("slow") or time.sleep(1))


def test_a_click_on_the_way_given_up_gets_the_reason_live_and_from_the_bag(ros, open_tab):
    from nav2_recorder import Recorder

    def click_the_aisle(tab):
        tab.page.locator(".route.given-up[points*=',']").wait_for(state="attached")
        tab.page.mouse.click(*tab.spot(18.0, -2.4))
        tab.shows(".explanation", "is blocked by something that is not on my map")

    depot, recorder = share("nav2_bringup") / "maps/depot.yaml", Recorder(ros.client().node)
    observer, nav2 = beside_nav2(ros, Setup(), depot, (17.7, 1.5, -1.57), ui="true", port=0)
    live = open_tab(addresses(lambda: ros.output("observer"))[0])
    live.shows(".timeline", "Nothing yet")
    recorder.begin()
    nav2.navigate(18.0, -6.3)
    eventually(lambda: nav2.speed > 0.2)
    nav2.obstruct(nav2.under([[17.2, -2.6], [18.8, -2.0]]))
    live.shows(".timeline", "I changed my route, because something that is not on my map")
    click_the_aisle(live)
    eventually(lambda: nav2.idle, 120)
    recorder.save(ros.folder / "bag")
    assert "I have arrived" in observer.why("stopped")

    command = ["demo", "--world", str(ros.folder / "bag"), "--ui", "--port", "0"]
    ros.spawn("demo", [sys.executable, "-m", "xar_ros", *command])
    replay = open_tab(addresses(lambda: ros.output("demo"))[0])
    replay.page.locator(".timeline li", has_text="I changed").first.get_by_role("button").click()
    click_the_aisle(replay)
    assert ros.kill("demo", signal.SIGINT) == 0


@pytest.mark.skipif(not HAS_SLAM, reason="slam_toolbox is not on the ament path")
def test_it_explains_a_detour_on_a_map_that_grows(ros):
    observer, nav2 = beside_nav2(ros, Setup(localization="slam", changes=STEADY))
    nav2.navigate(*GOAL)
    eventually(lambda: nav2.speed > 0.2)
    nav2.obstruct(nav2.under(NORTH_DOOR))
    eventually(lambda: "I have arrived" in observer.why("stopped") or time.sleep(1), 120)
    changes = [text for kind, text in observer.events if kind == "rerouted"]
    assert any("my map has changed" in text or "not on my map" in text for text in changes)
    assert observer.why("turned").startswith("I changed my route")
