"""The files in format1 were written by `xar demo --study` of release 0.1, and never change.

In keys-results, ann's first round was complete on the screen when the program was killed, and was
run again. Bob's first was left for cy, whose second was skipped. Bob's second had only begun.
"""

import json
import shutil
from pathlib import Path

import pytest
from small_study import Launch

from xar_ros import Atlas, XarError
from xar_ros.cli.main import main
from xar_ros.resources import resource_path

COLUMNS = "participant", "trial", "scenario", "method", "attempt", "outcome", "updates", "answers"
TRIALS = [
    ("ann", "1", "first", "bayes", "1", "settled", "1", "2"),
    ("ann", "2", "second", "cav", "1", "capped", "2", "3"),
    ("bob", "1", "first", "cav", "2", "settled", "1", "2"),
    ("bob", "2", "second", "bayes", "1", "abandoned", "0", "0"),
    ("cy", "1", "second", "bayes", "1", "accepted", "0", "1"),
    ("cy", "2", "first", "cav", "1", "skipped", "0", "0"),
]


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(Path(__file__).with_name("format1"), tmp_path / "old")


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_replay_gives_a_row_a_trial_and_writes_nothing(old, replay):
    before, logs = contents(old), sorted(old.glob("keys-results/*/*.jsonl"))
    assert len(logs) == 10
    assert replay(logs, *COLUMNS) == replay([old / "keys-results"], *COLUMNS) == TRIALS
    assert replay(logs[1:2], *COLUMNS) == TRIALS[:1]
    assert contents(old) == before


def test_the_study_goes_on_and_needs_the_old_files_no_more(old, replay, small_atlas):
    before, study = contents(old), Launch(old / "keys.yaml", small_atlas, in_person=True)
    assert study.experimenter.chosen().name == "bob"
    assert [study.view(name)["phase"] for name in ("ann", "bob", "cy")] == ["done", "ready", "done"]
    study.play("bob")
    study.close()
    assert before.items() <= contents(old).items()
    for run in (old / "keys-results").glob("2*"):
        shutil.rmtree(run)
    rows = replay([old / "keys-results"], *COLUMNS)
    assert rows[:3] + rows[4:] == TRIALS[:3] + TRIALS[4:]
    assert rows[3][:5] == ("bob", "2", "second", "bayes", "2")


def test_every_logged_event_is_kept_as_it_was(old, small_atlas):
    study = Launch(old / "keys.yaml", small_atlas)
    attempts = [a for name in ("ann", "bob", "cy") for a in study.records.attempts(name)]
    assert len(attempts) == 8
    for attempt in attempts:
        lines = Path(attempt.log).read_text().splitlines()
        assert study.records.events(attempt) == [json.loads(line) for line in lines]
    study.close()


def test_a_study_on_a_building_goes_on(old):
    study = Launch(
        old / "clinic-study.yaml", Atlas.cached(resource_path("clinic.yaml"), embedding="spectral")
    )
    assert study.view("P01")["phase"] == "done"
    first = study.records.events(study.records.attempts("P01")[0])[1]
    assert study.play("P02", "plan")["plan"]["actions"] == [action for _, action in first["steps"]]
    study.play("P02")
    assert [name for (name,) in study.table("trials", "participant")] == ["P01", "P02"]
    study.close()


def test_but_not_if_the_building_has_changed(old):
    for name in ("clinic.yaml", "clinic_map.yaml", "clinic_map.png"):
        shutil.copy(resource_path(name), old)
    (file := old / "clinic.yaml").write_text(file.read_text().replace("[[3.2, 8.9]", "[[3.0, 8.9]"))
    with pytest.raises(XarError, match="north door: area"):
        Launch(old / "clinic-study.yaml", Atlas.cached(file, embedding="spectral"))


def test_logs_that_were_kept_elsewhere_are_taken_in_when_named(old, replay):
    for run in (old / "keys-results").glob("2*"):
        shutil.move(run, old / "elsewhere" / run.name)
    assert replay([old / "keys-results"], "outcome", "updates")[0] == ("completed", "")
    assert replay([old / "keys-results", old / "elsewhere"], *COLUMNS) == TRIALS


def test_a_changed_or_damaged_study_is_refused_and_loses_nothing(old, small_atlas, replay):
    file, progress = old / "keys.yaml", old / "keys-results/progress.json"
    text, kept = file.read_text(), progress.read_text()
    file.write_text(text.replace("bayes, cav", "cav, bayes"))
    with pytest.raises(XarError, match="changed since trial 1 of 'ann'"):
        Launch(file, small_atlas)
    file.write_text(text)
    progress.write_text(kept[:99])
    with pytest.raises(XarError, match=r"progress\.json: is damaged"):
        Launch(file, small_atlas)
    progress.write_text(kept)
    assert replay([old / "keys-results"], *COLUMNS) == TRIALS


def test_erasing_reaches_the_old_files(old, replay):
    assert main(["study", "erase", str(old / "keys.yaml"), "cy"]) == 0
    assert replay(old.glob("keys-results/*/*.jsonl"), *COLUMNS) == TRIALS[:4]
    files = (old / "keys-results").rglob("*.json*")
    assert not [file for file in files if '"cy"' in file.read_text()]
