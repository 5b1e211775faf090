from dataclasses import replace

import pytest
from small_worlds import doorkey, fork, state, world

from xar_ros import Dialogue
from xar_ros.explanation import Situation, explain

ROBOT, START = world((3, 5), (5, 2)), state(1, 1, 0)


def situation(believed, start=START, **fields):
    return Situation(ROBOT, start, doorkey().plan(ROBOT, start), believed, **fields)


def test_a_misplaced_key():
    explanation = explain(doorkey(), situation(world((1, 2), (5, 2))))
    assert explanation.text == (
        "You seem to think the key is at (1, 2). It is at (3, 5), further right and lower; "
        "your route would find no key."
    )
    assert explanation.differences == [("key_x", 1, 3), ("key_y", 2, 5)]


def test_a_mistake_that_does_not_bear_on_the_plan_is_not_corrected():
    holding = state(1, 1, 0, has_key=1)
    explanation = explain(doorkey(), situation(world((1, 2), (5, 4)), holding))
    assert explanation.differences == [("door_y", 4, 2)]
    assert "key" not in explanation.text
    harmless = explain(doorkey(), situation(world((1, 2), (5, 2)), holding))
    assert (harmless.kind, harmless.differences) == ("harmless", [])


@pytest.mark.parametrize(
    ("confidence", "opening"),
    [(0.99, "You seem to"), (0.6, "You may well"), (0.1, "I am not sure")],
)
def test_the_wording_follows_the_confidence(confidence, opening):
    given = situation(world((1, 2), (5, 2)), confidence=confidence)
    assert explain(doorkey(), given).text.startswith(opening)


def test_the_papers_words():
    explanation = explain(doorkey(), situation(world((3, 5), (5, 5))), "words")
    assert explanation.text == "In your world, the door is lower."


def test_an_equally_good_suggestion_invents_no_difference():
    dialogue = Dialogue(fork(), robot={"layout": 2})
    dialogue.share()
    dialogue.query(0, "b")
    explanation = dialogue.explain()
    assert (explanation.kind, explanation.differences) == ("just_as_good", [])


def test_a_better_suggestion_is_admitted():
    dialogue = Dialogue(fork())
    dialogue.adopt([({"at": 0}, "b"), ({"at": 2}, "a"), ({"at": 1}, "a")])
    dialogue.query(0, "a")
    explanation = dialogue.explain()
    assert (explanation.kind, explanation.differences) == ("better", [])
    assert "1 step shorter" in explanation.text


def test_a_query_that_no_world_explains():
    dialogue = Dialogue(doorkey())
    dialogue.query(START, "open")
    explanation = dialogue.explain()
    assert (explanation.kind, explanation.differences) == ("unexplained", [])
    slipped = replace(situation(world((1, 2), (5, 2))), fit="most")
    assert "explains all your objections" in explain(doorkey(), slipped).text


def test_switching_needs_no_feature_called_goal():
    atlas = fork()
    atlas.family.drift = 0.1
    given = Situation({"layout": 0}, {"at": 0}, atlas.plan(), {"layout": 1})
    text = explain(atlas, given, "switch").text
    assert text == "You seem to think the layout is 1; I will switch."


def test_without_an_objection_there_is_nothing_to_explain():
    assert Dialogue(doorkey()).explain().kind == "agreed"
