"""A visitor on the clinic's page, in a browser."""

import functools
import re

import pytest
from page_messages import followed

from xar_ros.cli._simulation import private_namespace
from xar_ros.resources import resource_path
from xar_ros.ros.client import Client

CLINIC, NAMESPACE = resource_path("clinic.yaml"), private_namespace()


@pytest.fixture(scope="module")
def clinic(simulated, tmp_path_factory):
    with simulated(
        CLINIC, tmp_path_factory.mktemp("clinic"), NAMESPACE, step_seconds=0.02
    ) as found:
        yield found


@pytest.fixture
def tab(clinic, open_tab):
    tab = open_tab(clinic[0])
    tab.page.locator(".stage").wait_for()
    assert tab.press("Start again") == "plan"
    return tab


def send(tab, place):
    tab.page.get_by_label("Destination").select_option(place)
    return tab.phase


def test_a_visitor_types_a_question_chooses_another_destination_and_asks_again(tab):
    assert "the staff door is closed" in tab.ask("why don't you just go through the ward?")
    assert tab.tags() == ["staff door: closed, not open", "ward", "east corridor: open"]
    way = tab.page.get_attribute(".canvas .route.way", "points").split()
    crossing = [float(x) for x, y in (point.split(",") for point in way) if -9.2 < float(y) < -8.8]
    assert crossing == pytest.approx([11.0] * max(1, len(crossing)), abs=0.7)  # the staff door
    assert tab.serious_findings() == []

    assert send(tab, "lab") == "plan"
    assert not tab.page.locator(".canvas .route.way").count()
    assert "The fire door is open, but" in tab.ask("why not the fire door")
    tab.shows(".log", "the staff door is closed")

    tab.press("Pick on map")
    tab.click("office")
    tab.shows(".log", "my way to the office")
    for _ in range(3):
        tab.press("Undo")
    assert tab.page.get_by_label("Destination").input_value() == "pharmacy"
    assert tab.page.locator(".log .asked").count() == 1


def test_a_correction_needs_confirming_stays_in_sight_and_is_what_undo_takes_back(tab):
    door = tab.page.locator(".canvas .thing[data-key='north door']")

    def correct():
        tab.ask("I opened the north door")
        assert "closed" in door.get_attribute("class")
        tab.press("Correct the map")
        tab.press(re.compile("^Change the robot"))
        tab.shows(".corrections", "The north door is now open. It was closed.")

    tab.click("fire door")
    correct()
    tab.press("Undo")
    assert "closed" in door.get_attribute("class")
    assert not tab.page.locator(".corrections").count()
    tab.press("Undo")
    assert tab.page.locator(".log .asked").all_text_contents() == ["You: Why not the fire door?"]

    correct()
    tab.press("Start again")
    assert tab.tags(".changed") == ["north door: open"]
    tab.press(re.compile("^Take back"))
    assert "closed" in door.get_attribute("class")
    assert not tab.page.locator(".corrections").count()


def test_going_is_a_yes_after_earlier_answers_and_stop_keeps_its_place(tab):
    stop = tab.button("Stop the robot")
    place = stop.bounding_box()
    tab.click("fire door")
    send(tab, "lounge")
    assert tab.press("Looks right, go") == "driving"
    tab.shows(".log", "I am on my way")
    said = functools.reduce(followed, tab.messages, {})["conversation"]
    assert [e["evidence"]["kind"] for e in said if e["evidence"]] == ["query_via", "accept"]

    assert stop.bounding_box() == place
    for _ in range(2):
        tab.page.mouse.click(place["x"] + 9, place["y"] + 9)
        tab.page.locator(".stop.danger").wait_for(state="detached")
    assert stop.bounding_box() == place
    tab.shows(".log", "Why not the fire door?")
    send(tab, "pharmacy")


def test_a_drag_from_the_robot_draws_a_route_and_any_other_pans(tab):
    tab.drag((2.5, 5.5), (4, 7), (4, 10.5), (8, 11), (8, 13), (10, 14))
    tab.shows(".explanation", "The north door is closed.")
    tab.press("Undo")

    tab.press("Zoom in")
    tab.button("Show the whole map").wait_for()
    before = tab.spot(12, 8)
    tab.drag((14, 8), (12, 8))
    tab.page.wait_for_timeout(100)
    assert tab.spot(14, 8) == pytest.approx(before, abs=2)
    assert not tab.page.locator(".log .asked").count()

    tab.press("Show the whole map")
    tab.button("Show the whole map").wait_for(state="detached")
    tab.press("Draw a route")
    tab.drag((6, 6), (11, 6), (11, 10.5), (8, 11))
    tab.shows(".explanation", "The staff door is closed.")


def test_the_cause_of_a_refusal_is_for_the_operator_alone(tab, clinic, open_tab):
    tab.press("Pick on map")
    tab.page.mouse.click(*tab.spot(-0.3, 1))
    tab.shows(".talk .error", "I cannot go there.")
    assert not re.search(r"\d", tab.page.inner_text(".talk .error"))
    open_tab(clinic[1]).shows(".notices", re.compile(r"\(-0\.\d+, .* is in unknown space"))


def test_what_has_changed_since_a_person_last_came_is_said_unasked(tab):
    with Client(NAMESPACE) as client:
        client.plan()
        client.reset_dialogue({"north door": "open"}, memory_id="7")
        client.accept()
        client.reset_dialogue({"north door": "closed"}, memory_id="7")
    tab.shows(".explanation", "The north door used to be open")
    assert tab.tags()[0].startswith("north door: closed")


def test_the_operator_alone_may_send_the_robot_where_visitors_may_not(
    simulated, open_tab, tmp_path
):
    with simulated(CLINIC, tmp_path, allow_set_world=False) as found:
        visitor, operator = map(open_tab, found)
        visitor.reach("plan")
        visitor.ask("go to the lab")
        visitor.shows(".replies", "Only the person who looks after me")
        assert not visitor.page.get_by_label("Destination").count()
        assert "unknown move" in visitor.command(move="send", via="lab")
        send(operator, "lab")
        visitor.shows(".log", "my way to the lab")
        assert "unknown move" in visitor.command(move="undo")
