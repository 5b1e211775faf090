"""The real route server's recording against what was staged in it; see bags/README.md."""

from dataclasses import replace

import numpy as np
import pytest
from fleet_bags import FILES, messages, playing, replayed

from xar_ros import XarError
from xar_ros.observation.fleet import FleetObserver, RouteFeed, why, why_not
from xar_ros.observation.fleet.route_feed import TRACKING
from xar_ros.observation.fleet.tracing import Tracer
from xar_ros.worlds.lanes import Lanes

YARD = Lanes.read(FILES / "yard.geojson").graph


def test_the_markers_give_the_nodes_and_edges_of_the_file():
    graph = replayed("yard").site.fleets[""].graph
    assert graph.points.tolist() == YARD.points.tolist()
    edges = [sorted((lane.id, lane.start, lane.end) for lane in g.lanes) for g in (graph, YARD)]
    assert edges[0] == edges[1]


def test_the_trips_are_told_and_a_hidden_closure_is_not_invented():
    events = replayed("yard", graph=YARD).events
    assert [event.kind for event in events] == ["set_out", "rerouted", "arrived", "failed"]
    assert events[1].text == "I changed my route, and I do not know why."
    assert "finds no route to the gate" in events[3].text
    said = why_not(replayed("yard", 14.6, graph=YARD), "middle road")
    assert (said.extra, said.blockers) == (pytest.approx(-10), [])
    assert "open as far as I know" in said.text
    assert said.text.endswith("It is not published which lanes are closed or blocked.")


def test_the_file_gives_penalties_and_limits():
    assert why_not(replayed("yard", 12.5, graph=YARD), "north road").extra == pytest.approx(16)
    assert why_not(replayed("yard", 12.5), "lane 18").extra == pytest.approx(6)
    assert "50% of full speed" in why(replayed("yard", 31, graph=YARD), "slow").text


def test_the_route_shrinks_by_one_node_at_a_time():
    left = [len(o.robot().trip.route) for o in playing(messages("yard")) if 15 < o.time < 33]
    assert set(np.diff(left)) == {0, -1}


def test_another_file_is_refused():
    moved = replace(YARD, vertices=[v._replace(x=v.x + 1) for v in YARD.vertices])
    graph = next(message for _, topic, message in messages("yard") if topic == "route_graph")
    with pytest.raises(XarError, match="graph is not yard"):
        RouteFeed(FleetObserver(), moved).handlers["route_graph"](graph)


def test_a_route_that_is_only_computed_is_read_from_the_plan_during_a_navigation_goal():
    active = next(m for _, topic, m in messages("yard") if topic == TRACKING and m.status_list)
    heard = sorted([*messages("yard"), (38, "navigate_to_pose/_action/status", active)], key=_time)
    *_, observer = playing(heard, YARD)
    assert observer.events[-1].text == "I have set out for the wash. My route is 9 m long."


def test_a_path_that_leaves_the_lanes_is_no_route():
    assert Tracer(YARD).vertices([("", np.array([[0, 0], [4, -5.0]]))]) == []
    assert Tracer(YARD).with_ids([1, 7]) == Tracer(YARD).with_ids([1, 99]) == []


def _time(entry):
    return entry[0]
