"""Real RMF's recordings against what was staged in them; see bags/README.md."""

import copy
import json
from dataclasses import replace

import numpy as np
import pytest
from fleet_bags import FILES, messages, playing, replayed

from xar_ros import XarError
from xar_ros.observation.fleet import FleetConversation, FleetObserver, RmfFeed, why, why_not
from xar_ros.observation.fleet.facilities import Recent
from xar_ros.worlds.lanes import Lanes, Vertex

ANNEXE = Lanes.read(FILES / "annexe.yaml", fleet=FILES / "carts.yaml").graph


def altered(bag, topic, change, until):
    """Replay a bag in which `change` has edited a copy of each message on a topic."""
    heard = [(t, name, copy.deepcopy(m) if name == topic else m) for t, name, m in messages(bag)]
    for _, name, message in heard:
        if name == topic:
            change(message)
    *_, observer = playing([each for each in heard if each[0] <= until])
    return observer


def test_the_published_graph_is_the_one_in_the_file_and_the_speed_is_the_fleets():
    graph = replayed("closed").site.fleets["carts"].graph
    assert graph.vertices == ANNEXE.vertices
    assert graph.lanes[:36] == ANNEXE.lanes[:36]
    assert sorted(graph.lanes[36:]) == sorted(ANNEXE.lanes[36:])  # RMF keeps lifts in a hash map
    assert graph.speed == ANNEXE.speed


@pytest.mark.parametrize(
    ("bag", "time", "robot", "text", "blockers"),
    [
        ("lift", 23, "cart1", "Nobody has given me a task.", []),
        ("lift", 28, "cart1", "I have not stopped: I am driving at 1.0 m/s.", []),
        ("lift", 33, "cart1", "I am waiting for the hall door, which is offline.", ["hall door"]),
        ("lift", 35, "cart1", "I am waiting for the hall door to open.", ["hall door"]),
        ("lift", 54, "cart1", "I am waiting for lift A, which is offline.", ["lift A"]),
        ("lift", 57, "cart1", "I am waiting for lift A to come to level L1.", ["lift A"]),
        ("lift", 64, "cart1", "I am in lift A, on my way to level L2.", ["lift A"]),
        ("lift", 79, "cart1", "I have arrived at the ward.", []),
        ("closed", 50, "cart2", "I cannot get to the store, because lane 20", ["lane 20"]),
        ("closed", 78, "cart2", "I have stopped, and I do not know why.", []),
        ("closed", 86, "cart2", "I have arrived at the store.", []),
        ("traffic", 27, "cart2", "I have stopped, and I do not know why.", []),
        ("traffic", 27, "cart1", "I am waiting for cart2 to pass.", ["cart2"]),
        ("traffic", 40, "carts/cart1", "I am waiting for cart2 to pass.", ["cart2"]),
        ("traffic", 76, "cart1", "I am waiting for cart2 to leave 'office passage'", ["cart2"]),
    ],
)
def test_a_robot_says_what_it_waits_for(bag, time, robot, text, blockers):
    said = why(replayed(bag, time), "stopped", robot)
    assert said.text.startswith(text)
    assert said.blockers == blockers


@pytest.mark.parametrize(
    ("bag", "kinds", "aloud"),
    [
        ("lift", "set_out waiting waiting waiting waiting waiting arrived", [1, 3]),
        ("closed", "set_out rerouted waiting waiting stopped stopped arrived", [1, 3]),
    ],
)
def test_each_event_is_noted_once_and_only_the_unusual_is_said_aloud(bag, kinds, aloud):
    events = replayed(bag).events
    assert [event.kind for event in events] == kinds.split()
    assert [number for number, event in enumerate(events) if event.worth_saying] == aloud


def test_why_not_counts_closures_limits_and_waits_beyond_the_lift():
    observer = replayed("lift", 27)
    said = why_not(observer, "lift B", "cart1")
    # By lift A: 8 s at the door and 6 s lost on lane 4. By lift B: 8 m more at 1 m/s.
    assert (said.blockers, said.extra) == (["lane 8"], pytest.approx(8 - 8 - 6))
    assert why_not(observer, "lift A", "cart1").kind == "agreed"
    assert why_not(observer, (8.2, -3.5), "cart1").subject == "cafe"
    assert why(replayed("lift", 45), "slow", "cart1").text.endswith("is limited to 0.4 m/s.")
    assert "because lane 13" in why(replayed("closed", 40), "turned", "cart2").text


def test_nothing_is_called_in_service_unless_it_says_so():
    said = why_not(replayed("lift", 45), "lift A", "cart1").text
    assert "lift A is offline" in said
    assert "in service" not in said
    silent = replayed("lift", 57, without=["lift_states"])
    assert "in service as far as I know" in why_not(silent, "lift B", "cart1").text
    assert "does not report its state" in why(silent, "stopped", "cart1").text


def test_it_does_not_guess_at_what_it_has_not_heard():
    late = replayed("lift", 45, since=40)
    assert why_not(late, "lift B", "cart1").text.endswith("I have heard of no route.")
    assert why_not(late, "lane 8", "cart1").blockers == ["lane 8"]
    no_goal = replayed("lift", 45, without=["task_api_requests"])
    assert why_not(no_goal, "lift B", "cart1").text.endswith("published only in part.")
    no_plans = replayed("traffic", 27, since=19)  # it has missed the plan of cart2
    assert why(no_plans, "stopped", "cart1").blockers == []
    late.advance(60)
    assert why(late, "stopped", "cart1").text.startswith("I do not know: my position")


def test_a_task_with_two_places_left_has_no_known_goal():
    def add_a_place(message):
        order = json.loads(message.json_msg)
        order["request"]["description"]["places"].append("store")
        message.json_msg = json.dumps(order)

    observer = altered("lift", "task_api_requests", add_a_place, 45)
    assert why_not(observer, "lift B", "cart1").text.endswith("published only in part.")


def test_a_lift_that_another_has_is_put_down_to_that_other():
    observer = altered("lift", "lift_states", lambda m: setattr(m, "session_id", "carts/cart2"), 57)
    assert (
        why(observer, "stopped", "cart1").text == "I am waiting for lift A, which cart2 is using."
    )


def test_a_lifted_limit_is_gone_and_unknown_lanes_are_passed_over():
    lanes = replayed("lift", 30).site.fleets["carts"]
    assert lanes.graph.lanes[4].speed_limit == 0.4
    lanes.see_states([2, 999], {999: 0.1})
    assert (lanes.graph.lanes[4].speed_limit, lanes.world) == (0, {"lane 2": "closed"})
    with pytest.raises(XarError, match="above 0"):
        lanes.see_states([3], {4: np.nan, 5: 0.3})
    assert (lanes.graph.lanes[5].speed_limit, lanes.world) == (0.3, {"lane 3": "closed"})


def test_the_wrong_building_is_named_and_the_fleet_is_still_followed():
    other = replace(ANNEXE, levels=(), vertices=[Vertex(0, 0, "roof")] * len(ANNEXE.vertices))
    observer = FleetObserver()
    graph = next(message for _, topic, message in messages("lift") if topic == "nav_graphs")
    with pytest.raises(XarError, match="has no level L1"):
        RmfFeed(observer, other).handlers["nav_graphs"](graph)
    assert len(observer.site.fleets["carts"].graph.lanes) == len(ANNEXE.lanes)


def test_an_observer_may_speak_for_one_robot():
    observer = replayed("traffic", 27, observer=FleetObserver("cart1"))
    assert {event.robot for event in observer.events} == {"cart1"}
    assert why(observer, "stopped").blockers == ["cart2"]
    with pytest.raises(XarError, match="name a robot: cart"):
        why(replayed("traffic", 27), "stopped")


def test_sentences_go_to_the_robot_that_was_last_named():
    observer, conversation = replayed("lift", 54), FleetConversation()
    for sentence, words in [
        ("why have you stopped?", "Which robot do you mean?"),
        ("Cart 1, what are you waiting for?", "lift A, which is offline"),
        ("where are you going?", "I am going to the ward."),
        ("why not lift B?", "slower"),
        ("is lift B working?", "Lift B is working, and is on level L2."),
        ("is the hall door open?", "is shut just now"),
        ("why not the ninth door on the left?", "Which one do you mean?"),
        ("is lane 8 open?", "closed"),
        ("why have you stopped, cart2?", "Nobody has given me a task."),
    ]:
        assert words in conversation.ask(observer, sentence).text


def test_a_broken_lift_is_among_what_is_closed():
    said = FleetConversation().ask(replayed("lift", 54), "cart1, what is closed?")
    assert said.text.startswith("Lift A reports that it is offline. Lane 8 (near the lobby) and")


def test_a_robot_without_a_route_is_told_of_one_as_soon_as_a_lane_opens():
    observer = replayed("closed", 50)
    assert why(observer, "stopped", "cart2").kind == "no_route"
    observer.site.fleets["carts"].see_states([], {})
    assert why(observer, "stopped", "cart2").kind != "no_route"


def test_requests_that_have_lapsed_are_forgotten():
    calls = Recent()
    for second in range(100):
        calls.put("cart1", "hall door", second)
        calls.put(f"visitor {second}", "hall door", second)
    assert calls.get("cart1", 99) == calls.get("visitor 95", 99) == "hall door"
    assert calls.get("visitor 0", 0) is None


def test_a_broken_lift_on_a_worse_way_is_no_contrast():
    def jam(message):
        message.current_mode = 4

    said = why_not(altered("lift", "lift_states", jam, 54), "lift B", "cart1")
    assert said.text.startswith("Lift B is offline, and that way is 16 s slower")
