"""A participant's way from consent to the completion code."""

import json
import re
import time
from itertools import groupby

import pytest
from small_study import WHOLE

from xar_ros import XarError
from xar_ros.resources import resource_path
from xar_ros.study.report import write_report

RECRUITING = {"participants": 2, "id_parameter": "PID"}
ANN, BOB, CY = (("ann", "a"), ("bob", "b"), ("cy", "c"))


def places(study):
    return study.table("participants", "participant", "place", "status")


def test_the_pages_come_in_order_and_withhold_what_they_must(launch):
    study = launch(WHOLE, completion_code="C0DE")
    study.play("bob")
    study.seen.clear()
    assert study.play("ann")["study"]["code"] == "C0DE"
    phases = [phase for phase, _ in groupby(view["phase"] for view in study.seen)]
    trial = ["plan", "check", "over", "route", "questions"]
    assert phases == ["consent", "ready", "plan", "over", "quiz", "ready", *trial, *trial, "done"]
    sent = json.dumps(study.seen)
    secrets = ("bayes", "cav", "terse", "wordy", "first", "second", "bob", '"answer"')
    assert not [word for word in secrets if word in sent]
    assert "C0DE" not in json.dumps(study.seen[:-1])
    worlds = {tuple(view["world"].values()) for view in study.seen if "world" in view}
    assert worlds == {(1, 2, 3, 1), (2, 3, 3, 3)}
    assert {key for view in study.seen for key in view} == {
        *("role", "phase", "turn", "moves", "study", "world", "plan"),
        *("answers", "conversation", "follow_up", "barred"),
    }


def test_nothing_is_kept_before_consent(launch):
    study = launch(WHOLE)
    assert study.view("ann")["moves"] == ["consent"]
    with pytest.raises(XarError, match="unknown move"):
        study.do("ann", "begin")
    assert places(study) == []


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("none", None),
        ("fact", r"^There is no key in front of me there\.$"),
        ("guess", r"^There is no key in front of me there\. You seem to think the key is"),
        ("words", r"^In your world, "),
    ],
)
def test_a_condition_sets_the_style(launch, style, expected):
    study = launch(WHOLE, conditions={"only": {"explanation": style}}, practice="")
    said = study.play("ann", "over")["conversation"][-1].get("said")
    assert re.search(expected, said) if expected else said is None
    assert study.table("trials", "style", "said") == [(style, [said] if said else [])]


@pytest.mark.parametrize("follow_ups", [False, True])
def test_a_condition_may_ask_follow_ups(launch, follow_ups):
    study = launch(
        {"participants": 1, "conditions": {"only": {"follow_ups": follow_ups, "max_updates": 0}}},
        world=str(resource_path("clinic.yaml")),
        scenarios={"two": {"user_world": {"north door": "open", "staff door": "open"}}},
    )
    study.do("P01", "begin")
    study.do("P01", "object", via="north door")
    view = study.view("P01")
    assert ("?" in view["conversation"][0]["said"]) == ("tell" in view["moves"]) == follow_ups
    study.play("P01")
    assert (("tell",) in study.table("answers", "kind")) == follow_ups


def test_the_expected_route_is_scored_against_both_routes(launch):
    study = launch(WHOLE, practice="")
    robots = [(1, 2), (1, 3), (2, 3), (2, 1), (4, 1), (4, 4)]
    for name, drawn in (("ann", robots), ("bob", [(4, 1), (4, 4)])):
        study.play(name, "route")
        with pytest.raises(XarError, match="show the route"):
            study.do(name, "draw")
        study.do(name, "draw", line=drawn)
    (right, near), (wrong, far) = study.table("trials", "route_right", "route_error")
    assert (right, wrong) == (1, 0)
    assert near < 1.1
    assert far == pytest.approx(2, abs=0.1)  # the robot goes down to (1, 3) for the key


def test_a_route_may_be_given_as_actions(launch, small_atlas):
    study = launch(WHOLE, practice="")
    scenario = WHOLE["scenarios"]["first"]
    study.play("ann", "route")
    steps = small_atlas.plan(scenario["robot_world"], scenario["start"])
    study.do("ann", "draw", actions=[action for _, action in steps])
    assert study.table("trials", "route_right", "route_error") == [(1, 0)]


@pytest.mark.parametrize("replies", [{}, {"clear": 6}, {"clear": "3"}, {"clear": 3, "x": 1}])
def test_a_reply_outside_the_scale_is_refused(launch, replies):
    study = launch(WHOLE, practice="")
    study.play("ann", "questions")
    with pytest.raises(XarError, match=r"Please answer|unknown question"):
        study.do("ann", "reply", replies=replies)


def test_failing_the_check_ends_the_study_and_frees_the_place(launch):
    study = launch(WHOLE, **RECRUITING)
    study.play(ANN, "quiz")
    assert study.do(ANN, "reply", replies={"task": "Wait"}) == "quiz"
    assert study.do(ANN, "reply", replies={"task": "Wait"}) == "failed_check"
    study.do(BOB, "consent")
    assert places(study) == [("ann", 1, "failed_check"), ("bob", 1, "active")]


def test_an_idle_recruit_loses_their_place_only_when_it_is_needed(launch):
    study = launch(WHOLE, **RECRUITING)
    study.play(ANN, "check")
    study.play(BOB)
    assert study.view(*CY)["phase"] == "full"
    with study.records.transaction():
        for person in study.records.participants():
            study.records.keep_participant(person._replace(seen=time.time() - 31 * 60))
    assert study.view(*ANN)["phase"] == "check"
    study.do(CY, "consent")
    assert study.view(*ANN)["phase"] == "dropped_out"
    assert places(study) == [("ann", 1, "dropped_out"), ("bob", 2, "complete"), ("cy", 1, "active")]
    assert study.table("attempts", "participant", "outcome")[1] == ("ann", "abandoned")


def test_listed_participants_keep_their_places_until_one_is_freed(launch):
    study = launch()
    study.do("bob", "begin")
    study.do("ann", "begin")
    study.steer("drop")
    study.do("dee", "begin")
    study.do("cy", "begin")
    assert [place for _, place, _ in places(study)] == [2, 1, 1, 3]


def test_an_id_alone_does_not_open_anothers_page(launch):
    study = launch(WHOLE, **RECRUITING)
    study.play(ANN, "check")
    view = study.view("ann", "another browser")
    assert (view["phase"], view["moves"], "plan" in view) == ("taken", [], False)


def test_who_withdraws_is_gone_from_every_file(launch):
    study, who = launch(WHOLE, **RECRUITING), ("recruit-4711", "key")
    study.play(BOB)
    while study.play(who, "questions")["study"]["stage"] != "at_end":
        study.do(who, "reply", replies={"clear": 1})
    study.do(who, "reply", replies={"trust": 1, "more": "my secret"})
    write_report(study.study, study.records)

    def traces():
        files = [file for file in study.records.folder.rglob("*") if file.is_file()]
        return [w for w in (b"recruit-4711", b"my secret") for f in files if w in f.read_bytes()]

    assert len(set(traces())) == 2
    assert study.do(who, "withdraw") == "withdrawn"
    assert traces() == []
    study.do(CY, "consent")
    assert places(study) == [("bob", 1, "complete"), ("cy", 2, "active")]


def test_a_participant_is_treated_the_same_after_others_who_answered_alike(launch):
    study = launch(WHOLE, participants=5)  # P01 and P05 have the same trials
    seen = {}
    for name in ("P01", "P05"):
        study.seen = []
        study.play(name)
        seen[name] = [(v["phase"], v.get("plan"), v.get("conversation")) for v in study.seen]
    assert seen["P01"] == seen["P05"]
