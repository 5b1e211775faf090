"""A bystander's own words, answered from real Nav2's recordings."""

from pathlib import Path

from xar_ros.observation import Bag, Names, why_not, why_slow, why_stopped, why_turned
from xar_ros.observation.conversation import Conversation
from xar_ros.resources import resource_path


def replayed(name, until=None):
    names = Names.read(resource_path("clinic.yaml"))
    return Bag(Path(__file__).parent / "bags" / name).replay(names, until)


def test_words_get_the_observers_own_answers():
    observer, talk = replayed("reroute", 11.0), Conversation()
    for sentence, expected in {
        "um why did you turn around": why_turned(observer),
        "why's it stopped": why_stopped(observer),
        "how come you're so slow": why_slow(observer),
        "why not the nroth door": why_not(observer, "north door"),
    }.items():
        said = talk.ask(observer, sentence)
        assert (said.text, said.question) == (expected.text, expected.question)
    assert talk.ask(observer, "is it open").text.startswith("The north door is blocked by")
    assert "shorter" in talk.ask(observer, "what if it was clear").text
    assert "the north door is blocked" in talk.ask(observer, "why this way").text
    assert talk.ask(observer, "where are you going").text.startswith("I am going to")
    assert "the better order" in talk.ask(observer, "why the lab before the ward").text
    for order in ("I opened the north door", "go to the lab"):
        said = talk.ask(observer, order)
        assert (said.offered_world, said.offered_goal) == ({}, None)


def test_without_a_goal_it_says_so_and_still_knows_its_map():
    observer, talk = replayed("reroute"), Conversation()
    assert "nobody has given me a new goal" in talk.ask(observer, "where are you going").text
    assert talk.ask(observer, "is the lab door open").text == "The lab door is clear."
