"""What is kept of a study can be trusted."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from small_study import PLAIN, WHOLE, Launch, write_study

from xar_ros import XarError
from xar_ros.cli.main import main
from xar_ros.resources import resource_path
from xar_ros.study.records import Records

CLINIC = {
    "world": str(resource_path("clinic.yaml")),
    "methods": ["bayes"],
    "scenarios": {"east": {"user_world": {"east corridor": "closed", "north door": "open"}}},
}


def refuse_all(study, name):
    while (view := study.view(name))["phase"] != "over":
        study.do(name, "object", action="right" if view["plan"]["actions"][0] == "left" else "left")


def test_a_row_a_trial_tells_its_outcomes_apart(launch, replay):
    study = launch(max_updates=2, in_person=True)
    study.play("ann", "over")
    study.do("ann", "next")
    refuse_all(study, "ann")
    study.steer("choose", participant="bob")
    study.do("bob", "begin")
    study.steer("choose", participant="cy", abandon=True)
    study.steer("skip")
    study.do("cy", "begin")
    study.steer("choose", participant="bob", abandon=True)
    study.do("bob", "begin")
    study.do("bob", "accept")
    study.do("bob", "next")
    columns = "participant", "trial", "scenario", "method", "attempt", "outcome"
    assert replay([study.records.folder], *columns) == [
        ("ann", "1", "first", "bayes", "1", "settled"),
        ("ann", "2", "second", "cav", "1", "capped"),
        ("bob", "1", "first", "cav", "2", "accepted"),
        ("bob", "2", "second", "bayes", "1", "unfinished"),
        ("cy", "1", "second", "bayes", "1", "skipped"),
        ("cy", "2", "first", "cav", "1", "abandoned"),
    ]
    study.close()
    assert replay([study.records.folder], "outcome")[3] == ("abandoned",)


@pytest.mark.parametrize("explains", [False, True])
@pytest.mark.parametrize("phase", ["check", "over"])
def test_a_new_launch_shows_what_was_on_the_screen(launch, explains, phase):
    view = launch(show_explanation=explains).play("ann", phase)
    again = launch(show_explanation=explains)
    assert again.view("ann") == view
    again.play("ann")
    assert again.table("attempts", "trial", "attempt") == [(1, 1), (2, 1)]


def test_a_command_counts_once_even_across_launches(launch):
    turn = launch().play("ann", "plan")["turn"]
    launch().do("ann", "object", action="pickup", turn=turn)
    with pytest.raises(XarError, match="moved on"):
        launch().do("ann", "object", action="pickup", turn=turn)
    assert launch().table("answers", "action") == [("pickup",)]


def test_nothing_is_taken_back_once_any_condition_explains(launch):
    study = launch(WHOLE, conditions={"mute": {"explanation": "none"}, "wordy": {}}, practice="")
    assert "undo" in study.play("ann", "check")["moves"]
    for said in (False, True):
        view = study.play("ann", "over")
        assert any("said" in entry for entry in view["conversation"]) == said
        with pytest.raises(XarError, match="unknown move 'undo'"):
            study.do("ann", "undo")
        study.do("ann", "next")


def test_without_explanations_the_last_answer_can_be_taken_back(launch):
    study = launch()
    study.do("ann", "begin")
    assert study.do("ann", "accept") == "over"
    assert study.do("ann", "undo") == "plan"
    assert study.table("trials", "outcome", "answers") == [("unfinished", 0)]


def test_a_second_launch_is_refused(launch, tmp_path, small_atlas):
    first = launch()
    with pytest.raises(XarError, match="running already"):
        Launch(tmp_path / "keys.yaml", small_atlas)
    assert first.do("ann", "begin") == "plan"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"max_updates": 3}, "`max_updates` changed"),
        ({"show_explanation": True}, "`show_explanation` changed"),
        ({"methods": ["cav", "bayes"]}, "`methods` changed"),
        ({"scenarios": dict(reversed(PLAIN["scenarios"].items()))}, "`scenarios` changed"),
        ({"at_end": {"more": "Anything?"}}, "`at_end` changed"),
        ({"participants": ["bob"]}, "'ann' has left"),
        ({"world": "doorkey-7"}, "the world or its map has changed"),
    ],
)
def test_a_change_in_mid_study_is_refused(launch, change, cause):
    launch().do("ann", "begin")
    with pytest.raises(XarError, match=cause):
        launch(**change)
    assert launch(title="New", participants=[*PLAIN["participants"], "eve"]).view("ann")["plan"]


def test_before_anyone_begins_the_file_may_change(launch):
    launch().view("ann")
    assert launch(max_updates=0).play("ann", "over")["answers"] == 1


def test_a_changed_map_is_noticed_and_a_moved_one_is_not(launch, tmp_path):
    for name in ("clinic.yaml", "clinic_map.yaml", "clinic_map.png"):
        shutil.copy(resource_path(name), tmp_path)
    launch(**CLINIC).do("ann", "begin")
    launch(**CLINIC | {"world": "clinic.yaml"})
    building = tmp_path / "clinic.yaml"
    building.write_text(building.read_text().replace("[[3.2, 8.9]", "[[3.0, 8.9]"))
    with pytest.raises(XarError, match="passages: north door: area"):
        launch(**CLINIC | {"world": "clinic.yaml"})


def test_the_experimenter_cannot_switch_in_mid_round_unawares(launch):
    study = launch(in_person=True)
    study.play("ann", "check")
    with pytest.raises(XarError, match="ann is in the middle of a round"):
        study.steer("choose", participant="bob")
    assert study.experimenter.chosen().name == "ann"


def test_a_click_on_a_closed_door_of_the_plan_says_not_that_way(launch):
    study = launch(**CLINIC, show_explanation=True)
    assert study.play("ann", "plan")["barred"] == ["east corridor"]
    with pytest.raises(XarError, match="already goes that way"):
        study.do("ann", "object", via="pharmacy door")
    study.do("ann", "object", via="east corridor")
    said = study.play("ann", "over")["conversation"][-1]["said"]
    assert "east corridor is open" in said
    assert study.table("answers", "kind", "feature", "value")[0] == (
        "tell",
        "east corridor",
        "closed",
    )


def test_so_does_one_on_a_lift_that_skips_the_level(launch):
    believed = {"lift_1": "open", "lift_2 at L1": "skipped"}  # the two lifts are equally quick
    skipping = {"lift": {"robot_world": {"lift_1": "closed"}, "user_world": believed}}
    hospital = str(resource_path("hospital.building.yaml"))
    study = launch(world=hospital, methods=["bayes"], scenarios=skipping)
    assert study.play("ann", "plan")["barred"] == ["lift_2"]
    study.do("ann", "object", via="lift_2")
    assert study.table("answers", "feature", "value") == [("lift_2 at L1", "skipped")]


def test_a_refused_move_leaves_no_trace_and_names_no_cause(launch):
    study = launch()
    view = study.play("ann", "plan")
    with pytest.raises(XarError, match=r"^That did not work"):
        study.do("ann", "object", step=99, action="left")
    assert "step 99 is outside" in study.flow.refusals["ann"]
    assert study.view("ann") == view


@pytest.mark.parametrize(
    ("damage", "cause"),
    [("PRAGMA user_version = 3", "upgrade xar_ros"), ("PRAGMA application_id = 1", "no study's")],
)
def test_a_newer_or_foreign_file_is_refused(tmp_path, damage, cause):
    Records.open(tmp_path).close()
    with closing(sqlite3.connect(tmp_path / "study.sqlite")) as database:
        database.execute(damage)
    for opening in (Records.open, Records.snapshot):
        with pytest.raises(XarError, match=cause):
            opening(tmp_path)


def test_a_damaged_file_is_named_and_left_alone(tmp_path, capsys):
    (tmp_path / "keys-results").mkdir()
    (file := tmp_path / "keys-results/study.sqlite").write_text("not a database " * 99)
    for command in ([], ["report"]):
        assert main(["study", *command, str(write_study(tmp_path))]) == 1
        assert "study.sqlite: file is not a database" in capsys.readouterr().err
    assert file.read_text() == "not a database " * 99
