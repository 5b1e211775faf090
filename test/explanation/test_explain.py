"""The answers in DoorKey and in worlds small enough to work out on paper."""

import pytest
from small_worlds import doorkey, fork, state, world

from xar_ros import Dialogue, SimulatedUser

ROBOT, START = world((3, 5), (5, 2)), state(1, 1, 0)


def confirmed(believed, start=START, **options):
    """Return a dialogue in which the person has accepted the plan of their own world."""
    dialogue = Dialogue(doorkey(), ROBOT, start, **options)
    user = SimulatedUser(doorkey(), believed)
    user.updates_to_find(dialogue)
    user.answer(dialogue, dialogue.plan)
    return dialogue


def test_a_misplaced_key():
    dialogue = Dialogue(doorkey(), ROBOT)
    dialogue.share()
    dialogue.query(1, "pickup")
    dialogue.share()
    dialogue.accept()
    said = dialogue.explain()
    assert said.text == (
        "There is no key in front of me there. You seem to think the key is at (3, 1). It is at "
        "(3, 5), lower; your route would find no key."
    )
    assert said.differences == [("key_y", 1, 5)]
    assert (said.question, said.told) == ("why_not", {"key_y": 5})


def test_a_mistake_that_does_not_bear_on_the_plan_is_not_corrected():
    said = confirmed(world((1, 2), (5, 4)), state(1, 1, 0, has_key=1)).explain()
    assert said.differences == [("door_y", 4, 2)]
    assert "key" not in said.text


def test_a_mistake_that_the_person_owns_to_may_be_harmless():
    dialogue = Dialogue(doorkey(), ROBOT, state(1, 1, 0, has_key=1))
    dialogue.tell("key_x", 1)
    said = dialogue.explain()
    assert said.text == "In fact the key is in column 3. My plan is best either way."
    assert (said.kind, said.question, said.subject) == ("harmless", "belief", "key_x")


def test_a_weak_hint_is_no_accusation():
    dialogue = Dialogue(doorkey(), ROBOT)
    dialogue.share()
    dialogue.query(0, "left")
    said = dialogue.explain()
    assert said.text.startswith("Turning left there would be 2 steps longer than my plan.")
    assert (said.kind, said.extra, said.differences) == ("worse", 2, [])
    assert "seem" not in said.text


def test_every_step_gets_its_fact():
    atlas, plan = doorkey(), doorkey().plan(ROBOT)
    table, number = atlas.family, atlas.worlds.find(ROBOT)
    for step, (at, planned) in enumerate(plan):
        for action in table.actions:
            dialogue = Dialogue(atlas, ROBOT)
            dialogue.share()
            dialogue.query(step, action)
            said, here = dialogue.explain(), table.state_number(at)
            reached = table.successors(number, here)[table.action_number(action)]
            if reached == here:
                assert said.extra is None
                assert any(cause in said.text for cause in ("There is no", "in the way", "already"))
            else:
                onward = atlas.plan(ROBOT, table.states[reached])
                assert said.extra == 1 + len(onward) - len(plan[step:])
            assert (said.kind == "agreed") == (action == planned)
            assert not any(word in said.text for word in ("world", "objection", "="))


@pytest.mark.parametrize(("accepted", "opening"), [(False, "You may think"), (True, "You seem to")])
def test_a_method_without_probabilities_is_sure_only_of_an_accepted_plan(accepted, opening):
    dialogue = Dialogue(doorkey(), ROBOT, method="cav")
    dialogue.query(state(1, 1, 1), "pickup")
    if accepted:
        dialogue = confirmed(world((1, 2), (5, 2)), method="cav")
    assert opening in dialogue.explain().text
    assert dialogue.explain().confidence is None


def test_the_papers_words():
    said = confirmed(world((3, 5), (5, 5))).explain("words")
    assert said.text == "In your world, the door is lower."


def test_an_equally_good_suggestion_invents_no_difference():
    dialogue = Dialogue(fork(), robot={"layout": 2})
    dialogue.share()
    dialogue.query(0, "b")
    said = dialogue.explain()
    assert (said.kind, said.differences, said.extra) == ("just_as_good", [], 0)


def test_a_better_suggestion_is_admitted():
    dialogue = Dialogue(fork())
    dialogue.adopt([({"at": 0}, "b"), ({"at": 2}, "a"), ({"at": 1}, "a")])
    dialogue.query(0, "a")
    said = dialogue.explain()
    assert (said.kind, said.differences, said.extra) == ("better", [], -1)
    assert "1 step shorter than my plan" in said.text


def test_a_senseless_step_still_gets_its_fact():
    dialogue = Dialogue(doorkey())
    dialogue.query(START, "open")
    said = dialogue.explain()
    assert (said.kind, said.text) == ("unexplained", "There is no door in front of me there.")


def test_what_if_agrees_with_a_fresh_plan():
    said = Dialogue(doorkey(), ROBOT).what_if({"key_y": 1})
    assert said.extra == len(doorkey().plan(ROBOT | {"key_y": 1})) - len(doorkey().plan(ROBOT))
    assert said.text.startswith("If the key were in row 1, my route would be")


def test_with_no_route_the_nearest_world_that_has_one_is_named():
    atlas = fork()
    atlas.family.tables[0, 1] = -1
    said = Dialogue(atlas).explain()
    assert (said.kind, said.blockers) == ("no_route", ["layout"])


def test_switching_needs_no_feature_called_goal():
    atlas = fork()
    atlas.family.drift = 0.1
    dialogue = Dialogue(atlas)
    dialogue.observe({"at": 0}, "b")
    assert dialogue.explain("switch").text == "You seem to think the layout is 1; I will switch."


def test_without_a_question_there_is_nothing_to_explain():
    assert Dialogue(doorkey()).explain().kind == "agreed"
