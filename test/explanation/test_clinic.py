"""The answers that a visitor to the example clinic gets."""

import math
import shutil

import pytest
from building_files import write_building

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.resources import resource_path


@pytest.fixture(scope="module")
def clinic():
    return Atlas.learn(resource_path("clinic.yaml"))


@pytest.fixture
def dialogue(clinic):
    dialogue = Dialogue(clinic)
    dialogue.share()
    return dialogue


@pytest.fixture
def edited(tmp_path):
    """Return a function that learns the clinic with some of its file's text replaced."""

    def learn(*replacements):
        for name in ("clinic_map.yaml", "clinic_map.png"):
            shutil.copy(resource_path(name), tmp_path)
        text = resource_path("clinic.yaml").read_text()
        for old, new in replacements:
            assert old in text
            text = text.replace(old, new)
        (tmp_path / "clinic.yaml").write_text(text)
        return Atlas.learn(tmp_path / "clinic.yaml")

    return learn


def ask(dialogue, place):
    dialogue.query_via(place)
    return dialogue.explain()


def test_a_closed_shortcut(dialogue, clinic):
    said = ask(dialogue, "North_Door")
    assert said.text.startswith(
        "The north door is closed. If it were open, that way would be 16 m shorter than my route "
        "by the east corridor."
    )
    assert said.differences == [("north door", "open", "closed")]
    assert (said.question, said.subject, said.blockers) == ("why_not", "north door", ["north door"])
    fresh = Dialogue(clinic, robot={"north door": "open"}).share()
    assert said.extra == pytest.approx(fresh.cost - dialogue.plan.cost)
    assert said.extra == pytest.approx(dialogue.what_if({"north door": "open"}).extra)


def test_a_closed_door_that_would_save_nothing(dialogue):
    said = ask(dialogue, "store door")
    assert said.text == (
        "The store door is closed. Even if it were open, that way would be 1.5 m longer than my "
        "route."
    )
    assert (said.kind, said.blockers, said.differences) == ("fact", ["store door"], [])


def test_an_open_detour_earns_a_question_at_most(dialogue):
    said = ask(dialogue, "fire door")
    assert said.text == (
        "The fire door is open, but that way is 15 m longer than my route. Did you think the east "
        "corridor was closed? It is open."
    )
    assert (said.kind, said.differences) == ("worse", [])
    assert said.follow_up == ("east corridor", "closed")


@pytest.mark.parametrize(
    ("reply", "differences"), [("Closed", [("east corridor", "closed", "open")]), ("open", [])]
)
def test_a_reply_settles_the_follow_up(dialogue, reply, differences):
    ask(dialogue, "fire door")
    dialogue.tell("east corridor", reply)
    said = dialogue.explain()
    assert (said.question, said.differences) == ("belief", differences)
    chance = dialogue.belief.chances()["east corridor"]["closed"]
    assert chance == pytest.approx(len(differences), abs=0.05)


def test_mere_curiosity(dialogue):
    said = ask(dialogue, "office")
    assert said.text == "The way by the office is 11 m longer than my route."
    assert dialogue.settled


def test_a_second_closed_door(dialogue):
    ask(dialogue, "north door")
    said = ask(dialogue, "staff door")
    assert said.text.startswith("The staff door is closed too.")
    assert "north door" not in said.text


def test_a_change_of_mind_after_a_yes(dialogue, clinic):
    dialogue.accept()
    assert dialogue.explain().text == "We agree."
    assert ask(dialogue, "north door") == ask(Dialogue(clinic), "north door")


def test_two_doors_in_a_row_are_both_named(clinic):
    dialogue = Dialogue(clinic, robot={"ward door": "closed"})
    said = ask(dialogue, "staff door")
    assert said.blockers == ["staff door", "ward door"]
    assert "That way needs both." in said.text
    assert dialogue.what_if({"staff door": "open"}).extra == 0
    assert said.extra == pytest.approx(dialogue.what_if(dict.fromkeys(said.blockers, "open")).extra)


def test_what_the_person_told_us_is_not_guessed_at(dialogue):
    dialogue.set_world({"north door": "open"})
    dialogue.share()
    said = ask(dialogue, "east corridor")
    assert said.text == "The east corridor is open, but that way is 17 m longer than my route."


def test_what_the_robot_said_is_not_guessed_at_again_unless_it_is_taken_back(dialogue):
    first = ask(dialogue, "fire door")
    assert dialogue.explain() == first
    assert "east corridor" not in ask(dialogue, "lab door").text
    dialogue.undo()
    assert dialogue.explain() == first
    dialogue.undo()
    assert ask(dialogue, "lab door").follow_up == first.follow_up


def test_a_preview_is_not_heard(dialogue):
    dialogue.query_via("fire door")
    assert "east corridor" in dialogue.preview().text
    assert "You seem to think the east corridor is closed" in ask(dialogue, "lab door").text


def test_follow_ups_can_be_turned_off(clinic):
    said = ask(Dialogue(clinic, follow_ups=False), "fire door")
    assert said.text.endswith("15 m longer than my route. Everything on my route is open.")
    assert (said.follow_up, said.told["east corridor"]) == (None, "open")


def test_a_hidden_mistake_is_asked_about(dialogue):
    assert ask(dialogue, "north door").follow_up == ("staff door", "open")


def test_no_route_names_the_fewest_doors(dialogue):
    dialogue.set_world({"pharmacy door": "closed", "east corridor": "closed", "lab door": "closed"})
    plan, said = dialogue.share(), dialogue.explain()
    assert (plan.steps, plan.cost, said.kind) == ([], math.inf, "no_route")
    assert sorted(said.blockers) == ["north door", "pharmacy door"]
    assert dialogue.what_if(dict.fromkeys(said.blockers, "open")).extra == -math.inf
    assert ask(dialogue, "office").kind == "no_route"
    dialogue.set_world(dict.fromkeys(said.blockers, "open"))
    assert dialogue.share().steps


@pytest.mark.parametrize("asked", ["door A", (4.5, 5.5), "cupboard"])
def test_a_doorway_that_is_too_narrow(tmp_path, asked):
    picture = "....#.... ....a.... ....#.... ....##### ......... .<.....>. ........."
    places = {"dock": [1.5, 1.5], "desk": [7.5, 1.5], "cupboard": [7, 5.5]}
    path = write_building(tmp_path, picture, robot_radius=0.6, cell_size=0.25, places=places)
    said = ask(Dialogue(Atlas.learn(path)), asked)
    assert said.text.endswith("oor A is too narrow for me. It is 1 m wide, and I need 1.2 m.")
    assert (said.blockers, said.extra) == (["door A"], None)


def test_a_doorway_that_is_just_wide_enough_is_driven_through(edited):
    wide_robot = edited(("radius: 0.25", "radius: 0.6"))
    assert ask(Dialogue(wide_robot), "pharmacy door").kind == "agreed"
    assert ask(Dialogue(wide_robot), (0.2, 0.2)).kind == "worse"  # a corner is no narrow gap


def test_a_narrow_gap_that_has_no_name(tmp_path):
    picture = "....#.... .<.....>. ....#.... ....#.... ......... ......... ........."
    atlas = Atlas.learn(write_building(tmp_path, picture, robot_radius=0.6, cell_size=0.25))
    said = ask(Dialogue(atlas), (4.5, 5.5))
    assert said.text.endswith("too narrow for me. It is 1 m wide, and I need 1.2 m.")


@pytest.mark.parametrize(
    ("reason", "spoken"),
    [
        ("closed for cleaning until noon", "is closed for cleaning until noon."),
        ("For cleaning.", "is closed for cleaning."),
        ("wet floor", "is closed (wet floor)."),
    ],
)
def test_a_reason_is_spoken_and_an_alias_is_understood(edited, reason, spoken):
    more = f"[4.8, 9.1]], reason: {reason}, aliases: [front door],"
    said = ask(Dialogue(edited(("[4.8, 9.1]],", more))), "Front Door")
    assert said.text.startswith(f"The north door {spoken}")
    assert said.subject == "north door"


def test_the_north_door_drawn_too_short_does_not_leak(edited, dialogue):
    short = edited(("[[3.2, 8.9], [4.8, 9.1]]", "[[3.2, 8.9], [3.8, 9.1]]"))
    assert Dialogue(short).share().cost == dialogue.plan.cost


@pytest.mark.parametrize("method", ["bayes", "cav"])
def test_a_plan_that_is_a_little_long_is_no_sign_of_a_mistake(clinic, method):
    dialogue = Dialogue(clinic, method=method)
    aside = dialogue.start | {"x": dialogue.start["x"] - 0.25}
    dialogue.adopt([(dialogue.start, "west"), *clinic.plan(start=aside)])
    dialogue.accept()
    assert (dialogue.explain().kind, dialogue.explain().text) == ("agreed", "We agree.")


def test_adopted_steps_are_checked(dialogue, clinic):
    steps, plan = clinic.plan(), dialogue.plan
    for bad, cause in (
        (steps[:5] + steps[9:], "don't join up: step 4"),
        (clinic.plan({"north door": "open"}), "cannot be taken: the north door is closed"),
        (steps[:-3], "short of the goal"),
    ):
        with pytest.raises(XarError, match=cause):
            dialogue.adopt(bad)
    assert dialogue.plan is plan


def test_a_way_is_judged_from_the_start_of_the_check_plan(dialogue, clinic):
    beyond = {"x": 14.5, "y": 10.5}
    dialogue.adopt(clinic.plan(start=beyond), check_world={})
    said = ask(dialogue, "office")
    assert said.extra == pytest.approx(ask(Dialogue(clinic, start=beyond), "office").extra)
    assert dialogue.answers[-1].start == clinic.model.state_number(beyond)


def test_lengths_are_as_they_are_walked(tmp_path):
    hall = "............> " + "............. " * 4 + "<............"
    plan = Dialogue(Atlas.learn(write_building(tmp_path, hall))).share()
    assert plan.length == pytest.approx(math.dist(plan.path[0], plan.path[-1]), rel=0.005)
    assert plan.cost > 1.07 * plan.length


def test_no_candidates_or_vectors_are_made_unasked(clinic):
    atlas = Atlas.from_bytes(clinic.to_bytes())
    dialogue = Dialogue(atlas)
    ask(dialogue, "fire door")
    dialogue.share(), dialogue.share(), dialogue.estimate()
    assert not {"family", "vectors"} & vars(atlas).keys()
    assert (len(atlas.vectors), atlas.hash) == (37, clinic.hash)
