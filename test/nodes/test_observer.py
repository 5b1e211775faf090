"""The observer's launch file beside real Nav2, in a namespace. Skipped where Nav2 is absent."""

import signal
import time

import pytest
from nav2_observed import Observed
from nav2_setup import ABSENT, HAS_SLAM, INSTALLED, Setup

from ros_fixtures import eventually
from xar_ros.msg import Place, Result
from xar_ros.resources import resource_path

pytestmark = pytest.mark.skipif(not INSTALLED, reason=ABSENT)

START, GOAL = (3.0, 5.0, 1.3), (7.0, 10.5)
NORTH_DOOR = [[3.2, 8.8], [4.8, 9.2]]
STEADY = {"global_costmap.obstacle_layer.scan.obstacle_max_range": 3.5}
"""With a shorter range, Nav2 may forget the obstacle and come back to it."""


def beside_nav2(ros, setup, **arguments):
    """Start the observer and then Nav2, and return both."""
    from live_nav2 import LiveNav2

    client = ros.client()
    observer = Observed(ros, client)
    observer.start(use_sim_time=setup.sim_time, **arguments)
    assert observer.request(about="stopped").result.code == Result.NOT_READY
    nav2 = LiveNav2(ros, client, resource_path("clinic_map.yaml"), START, setup)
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
    assert observer.why("stopped").startswith("I have not stopped") or "turning" in observer.why(
        "slow"
    )


@pytest.mark.skipif(not HAS_SLAM, reason="slam_toolbox is not on the ament path")
def test_it_explains_a_detour_on_a_map_that_grows(ros):
    observer, nav2 = beside_nav2(ros, Setup(localization="slam", changes=STEADY))
    nav2.navigate(*GOAL)
    eventually(lambda: nav2.speed > 0.2)
    nav2.obstruct(nav2.under(NORTH_DOOR))
    assert "blocks the" in eventually(lambda: observer.said)[0].data
    assert "block" in observer.why((4.0, 8.4))
    eventually(lambda: "I have arrived" in observer.why("stopped") or time.sleep(1), 120)
    assert not [text for _, text in observer.events if "do not know" in text]
