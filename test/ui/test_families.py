"""Each family's drawing in a browser, against a simulation in this process."""

import re

import pytest
from building_files import write_building

from xar_ros.resources import resource_path
from xar_ros.worlds.building import Building

STEPS = """world,door,room,action,next_room,reached_goal,cost
today,<b>locked</b>,hall,<img src=x>,hall,false,1
today,<b>locked</b>,hall,east,yard,false,2
today,<b>locked</b>,yard,<img src=x>,lab,true,3
usual,open,hall,<img src=x>,lab,true,1
usual,open,hall,east,yard,false,2
usual,open,yard,<img src=x>,lab,true,3
rare,stuck,hall,east,yard,false,2
rare,stuck,yard,<img src=x>,lab,true,3
slow,ajar,hall,<img src=x>,lab,true,4
slow,ajar,hall,east,yard,false,2
slow,ajar,yard,<img src=x>,lab,true,3
"""
GOALS = """world,room,action,next_room,reached_goal
lab,hall,east,lab,true
lab,hall,west,ward,false
lab,ward,east,hall,false
ward,hall,east,lab,false
ward,hall,west,ward,true
ward,lab,west,hall,false
"""


def test_a_slanted_door_is_drawn_and_clicked_as_its_polygon(play, tmp_path):
    slanted = {"gate": {"area": [[2, 2], [2.2, 2], [4, 3], [3.8, 3]], "open": False}}
    tab = play(write_building(tmp_path, "<.....> .#####. .......", passages=slanted))
    tab.reach("plan")
    leaf = tab.page.locator(".canvas [data-key=gate] polygon.leaf").bounding_box()
    assert leaf["width"] == pytest.approx(2 * leaf["height"], rel=0.15)
    assert tab.click("gate") == "explained"
    tab.shows(".explanation", "The gate is closed.")


def test_in_a_building_one_asks_by_clicking_a_door_or_the_floor(play, monkeypatch):
    monkeypatch.setattr(Building, "candidates", None)  # listing them is too slow for a whole floor
    tab = play(resource_path("clinic.yaml"))
    tab.reach("plan")
    tab.page.mouse.click(*tab.spot(22, 6.5))
    tab.shows(".log", "Why not by this spot?")
    assert tab.page.locator(".canvas circle.ring").count() == 1
    assert tab.press("Undo") == "plan"

    assert tab.click("north door") == "explained"
    tab.shows(".explanation", "The north door is closed.")
    tab.shows(".canvas .mistake .label", "north door: closed, not open")
    tab.page.locator("[data-key=correct]").click()
    tab.shows(".supposed", re.compile("If the north door were open, .* shorter"))
    assert tab.press(re.compile("^Change the robot")) == "plan"
    assert tab.page.locator(".canvas [data-key='north door'].open").count() == 1


def test_the_reply_to_a_follow_up_is_a_button(play):
    tab = play(resource_path("clinic.yaml"))
    tab.reach("plan")
    tab.click("fire door")
    tab.shows(".explanation", "Did you think the east corridor was closed?")
    assert tab.tags(".asked") == ["fire door: open", "east corridor: open"]
    tab.press("What I think you believe")
    assert tab.page.locator(".worlds .heat[data-key='east corridor']").count() == 1
    for button, value in (("No, I did not", "open"), ("Yes, I did", "closed")):
        tab.press(button)
        tab.shows(".log", f"I thought the east corridor was {value}.")
        tab.press("Undo")


def test_with_no_route_it_says_why_unasked_until_the_door_is_opened(play):
    tab = play(resource_path("clinic.yaml"), robot_world="pharmacy door=closed")
    tab.reach("no_route")
    tab.shows(".explanation", "I cannot get to the pharmacy, because the pharmacy door is closed")
    tab.shows(".canvas .blocker .label", "pharmacy door: closed")
    assert "unknown move" in tab.command(move="go")
    tab.press("Correct my map")
    tab.page.locator(".fields select").first.select_option("open")
    tab.shows(".supposed", "I could get to the pharmacy")
    assert tab.press(re.compile("^Change the robot")) == "plan"


def test_recorded_worlds_are_lists_and_their_names_stay_text(play, tmp_path):
    (tmp_path / "steps.csv").write_text(STEPS)
    tab = play(tmp_path / "steps.csv")
    tab.reach("plan")
    tab.press("<img src=x>")
    tab.shows(".explanation", "Did you think the door was open? It is <b>locked</b>")
    tab.page.get_by_label("What you thought").select_option("stuck")
    tab.press("No, I thought")
    tab.shows(".log", "I thought the door was stuck.")
    tab.press("Undo")
    tab.press("Yes, I did")
    tab.shows(".canvas .mistake", "<b>locked</b> (not open)")
    assert not tab.page.locator("img[src=x], .explanation b, dd b").count()
    assert tab.page.locator(".canvas dt").all_inner_texts() == ["The door"]
    assert tab.serious_findings() == []

    tab.page.locator("[data-key=correct]").click()
    tab.press(re.compile("^Change the robot"))
    tab.shows(".corrections", "The door is now open. It was <b>locked</b>.")
    tab.press(re.compile("^Take back"))
    tab.shows(".canvas dd", "<b>locked</b>")


def test_recorded_worlds_that_differ_in_their_goal_alone_are_no_board_game(play, tmp_path):
    (tmp_path / "goals.csv").write_text(GOALS)
    tab = play(tmp_path / "goals.csv")
    tab.reach("plan")
    assert tab.page.inner_text(".canvas dl").split() == ["The", "goal", "lab"]
    tab.press("west")
    tab.shows(".explanation", "the goal")
    tab.page.locator("[data-key=go]").click()
    tab.reach("arrived")


def test_the_robot_gives_way_to_a_person_who_builds_the_stairs(play):
    tab = play("blocks")
    tab.reach("turns")
    tab.press("stairs")
    said = []
    for _ in range(20):
        if tab.phase != "turns":
            break
        tab.page.locator(".canvas .wanted:not(.block)[role=button]").last.click()
        assert tab.phase in ("turns", "built")
        said.append(tab.page.inner_text(".speech >> nth=-1"))
    assert any("You seem to be building the stairs" in line for line in said)
    assert tab.phase == "built"
    assert tab.page.locator(".canvas .block.wanted").count() == 10
    assert tab.press("New game") == "turns"

    # The person passes until the robot's own shape stands, which is not the one they chose.
    tab.press("tower")
    tab.page.reload()
    while tab.phase != "built":
        tab.press("Pass")
    tab.shows(".log", "This is the stairs")
    assert "We have finished" not in tab.page.inner_text(".log")
    assert tab.serious_findings() == []
    assert tab.press("I want the tower") == "turns"
    while tab.phase != "built":
        tab.press("Pass")
    tab.shows(".log", "We have finished")
    assert tab.page.locator(".canvas .block").count() == 6


def test_an_answer_spells_an_action_as_the_list_does(play, tmp_path):
    (tmp_path / "steps.csv").write_text(STEPS.replace("<img src=x>", "go_through"))
    tab = play(tmp_path / "steps.csv")
    tab.reach("plan")
    tab.press("go through")
    tab.shows(".explanation", "Choosing “go through” there")
    assert "_" not in tab.page.inner_text("#page")
