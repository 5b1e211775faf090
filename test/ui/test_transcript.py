"""The transcript and the list of corrections, when other clients act too."""

from types import SimpleNamespace

import pytest

from xar_ros import XarError
from xar_ros.dialogue import Evidence
from xar_ros.explanation import Explanation
from xar_ros.resources import resource_path
from xar_ros.ui.corrections import Corrections
from xar_ros.ui.mentions import SpokenNames
from xar_ros.ui.transcript import Entry, Transcript
from xar_ros.worlds import load_model


def talk(*places, dialogue="first"):
    """A dialogue in which these places have been asked about."""
    return SimpleNamespace(
        id=dialogue,
        answers=len(places),
        evidence=[Evidence("query_via", place=place) for place in places[-2:]],
        asking=None,
        explanation=Explanation(f"about {places[-1:]}", "fact"),
        plan=SimpleNamespace(id="plan"),
    )


def told(transcript):
    return [entry.words or entry.evidence.place for entry in transcript.entries]


def test_it_follows_answers_that_others_give_take_back_and_replace():
    transcript = Transcript()
    for places in ("a", "ab", "abc", "ab", "ad"):
        transcript.follow(talk(*places))
        assert told(transcript) == list(places)
        assert places[-1] in transcript.current(talk(*places)).text
    transcript.add(Entry(3, given=1, words="why not e"), talk(*"ade"))
    assert told(transcript) == ["a", "d", "why not e"]
    transcript.follow(talk(dialogue="second"))
    assert told(transcript) == []


def test_a_long_day_leaves_only_the_latest_entries():
    transcript, places = Transcript(), [f"door {number}" for number in range(300)]
    for count in range(1, len(places) + 1):
        transcript.follow(talk(*places[:count]))
    assert told(transcript) == places[-100:]


def test_a_correction_keeps_its_place_across_a_restart_until_another_client_changes_it(tmp_path):
    model, path = load_model(resource_path("clinic.yaml")), tmp_path / "corrections.json"
    usual = model.default_world
    corrected, corrections = {**usual, "north door": "open"}, Corrections(path)
    transcript = corrections.transcript()
    corrections.note(usual, corrected)
    transcript.add(Entry(1, words="change", world={"north door": "closed"}), talk("a"))
    corrections.save(transcript)

    corrections = Corrections(path)
    transcript = corrections.transcript()
    transcript.follow(talk("a", "b"))
    assert told(transcript) == ["a", "change", "b"]
    (listed,) = corrections.listed(model, {**corrected, "lab door": "closed"})
    assert listed["was"] == {"north door": "closed"}
    assert corrections.listed(model, usual) == []

    path.write_text('{"version": 2}')
    with pytest.raises(XarError, match=r"corrections\.json: cannot be read"):
        Corrections(path)


def test_only_the_longest_name_counts_as_named():
    names = SpokenNames(str, ["door 1", "door 12", "lab", "lab door"])
    assert names.found_in("Door 12 and the lab door are closed.") == ["door 12", "lab door"]
