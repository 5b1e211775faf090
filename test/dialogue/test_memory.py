"""Memory from one dialogue to the next, and what many people get wrong."""

import json

import pytest

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.dialogue.common_mistakes import common_mistakes, finding_of, stranger_memory
from xar_ros.dialogue.memories import KeptMemory, forget
from xar_ros.resources import resource_path

OPENED = {"north door": "open"}


@pytest.fixture(scope="module")
def clinic():
    return Atlas.learn(resource_path("clinic.yaml"))


def met(atlas, world=None, memory=None, *sentences, **options):
    dialogue = Dialogue(atlas, world, memory=json.loads(json.dumps(memory)), **options)
    dialogue.share()
    for sentence in sentences:
        dialogue.ask(sentence)
    return dialogue


def test_a_change_is_said_before_it_is_asked_about_and_only_once(clinic):
    back = met(clinic, None, met(clinic, OPENED).memory())
    chances = back.belief.chances()
    wrong = {name: 1 - chances[name][value] for name, value in back.robot.items()}
    assert max(wrong, key=wrong.get) == "north door"
    said = back.explain()
    assert said.text == "The north door used to be open, and now it is closed."
    assert said.differences == [("north door", "open", "closed")]
    assert "used to be" not in back.ask("why not the lab").text
    assert met(clinic, None, back.memory()).explain().text == "I see nothing to explain."


def test_a_change_that_does_not_bear_on_the_trip_waits_for_one_that_it_does(clinic):
    between = met(clinic, None, met(clinic, OPENED).memory(), goal="ward")
    assert between.explain().told == {}
    assert met(clinic, None, between.memory()).explain().told == {"north door": "closed"}


def test_what_was_told_is_less_suspected(clinic):
    memory = met(clinic, None, None, "is the east corridor open").memory()
    stranger, back = (met(clinic, None, m, "why not the fire door") for m in (None, memory))
    suspected = [each.belief.chances()["east corridor"]["closed"] for each in (stranger, back)]
    assert suspected[1] < 0.8 * suspected[0]


def test_what_a_person_says_outweighs_memory(clinic):
    back = met(clinic, None, met(clinic, None, None, "is the north door open").memory())
    assert back.belief.chances()["north door"]["open"] < 0.05
    back.ask("why not the north door")
    back.ask("I thought it was open")
    assert back.belief.chances()["north door"]["open"] > 0.9


def test_it_works_where_worlds_are_listed():
    atlas = Atlas.cached("doorkey-6")
    moved = {"key_x": 1, "key_y": 4, "door_x": 3, "door_y": 1}
    back = met(atlas, moved, met(atlas, moved | {"key_y": 2}).memory())
    assert back.belief.chances()["key_y"][2] == pytest.approx(0.7)
    assert back.explain().text == "The key used to be in row 2, and now it is in row 4."


def test_a_log_replays_with_its_memory(clinic, tmp_path):
    log = tmp_path / "visit.jsonl"
    back = met(clinic, None, met(clinic, OPENED).memory(), "why not the lab", log=log)
    again = Dialogue.resume(log)
    assert again.belief.chances() == back.belief.chances()
    assert again.memory() == back.memory()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2}, "has version 2"),
        ({"format": "other"}, "format: should be"),
        ({"was": {"key_x": 1}, "world": "doorkey"}, "is of 'doorkey'"),
        ({"mistakes": {"north door": {"value": "open", "chance": 2}}}, "chance"),
    ],
)
def test_a_faulty_memory_is_refused(clinic, change, words):
    with pytest.raises(XarError, match=words):
        Dialogue(clinic, memory=met(clinic).memory() | change)


def test_a_door_that_has_gone_is_left_out(clinic):
    memory = met(clinic).memory()
    memory["was"]["old door"], memory["told"] = "open", ["old door"]
    assert met(clinic, None, memory).memory() == met(clinic).memory()


def test_a_forgotten_person_stays_forgotten(clinic, tmp_path):
    memory, odd_id = met(clinic).memory(), "../badge 7"
    kept, other = (KeptMemory(name, "clinic", tmp_path / "all") for name in (odd_id, "badge 8"))
    assert kept.load() is None
    for each in (kept, other):
        each.save(memory)
    assert kept.load() == memory
    assert kept.path.parent.parent == tmp_path / "all"
    assert kept.path.parent.stat().st_mode & 0o077 == 0
    forget(odd_id, tmp_path / "all")
    kept.save(memory)
    assert list(tmp_path.rglob("*.json")) == [other.path]
    with pytest.raises(XarError, match="nothing is kept"):
        forget(odd_id, tmp_path / "all")


def test_a_common_mistake_is_expected_of_strangers_and_does_not_confirm_itself(clinic):
    mistaken = [met(clinic, None, None, "I thought the east corridor was closed")] * 12
    found = common_mistakes(map(finding_of, [*mistaken, met(clinic)]))
    assert [(m.feature, m.believed, m.people, m.at_stake) for m in found] == [
        ("east corridor", "closed", 12, 12)
    ]
    stranger = met(clinic, None, stranger_memory(found))
    assert stranger.belief.chances()["east corridor"]["closed"] == pytest.approx(12 / 16)
    assert "You seem to" not in stranger.explain().text
    stranger.ask("I thought the lab door was open")
    assert common_mistakes([finding_of(stranger)]) == []
    assert stranger_memory(common_mistakes(map(finding_of, mistaken[:2])))["mistakes"] == {}
