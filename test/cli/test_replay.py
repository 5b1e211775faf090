import csv
import io
import json

import pytest

from xar_ros import Atlas, Dialogue, SimulatedUser
from xar_ros.cli.main import main
from xar_ros.dialogue.export import response_times

USER = {"key_x": 2, "key_y": 1, "door_x": 3, "door_y": 3}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """A folder with a finished dialogue and one that was left, and the finished dialogue."""
    atlas, folder = Atlas.learn("doorkey-6", embedding="spectral"), tmp_path_factory.mktemp("study")
    about = {"participant": "=P\u00e9", "condition": "A", "user_world": USER}
    dialogue = Dialogue(atlas, log=folder / "1.jsonl", about=about)
    SimulatedUser(atlas, USER).converse(dialogue)
    dialogue.close()
    Dialogue(atlas, log=folder / "2.jsonl").share()
    return folder, dialogue


@pytest.fixture
def replay(capsys):
    def replay(*arguments, status=0):
        assert main(["replay", *map(str, arguments)]) == status
        return capsys.readouterr()[status]

    return replay


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_a_row_per_dialogue(study, replay, tmp_path):
    folder, dialogue = study
    done, left = rows(replay(folder, folder / "1.jsonl"))
    assert (done["participant"], done["condition"]) == ("'=P\u00e9", "A")
    assert (done["atlas"], done["outcome"]) == (dialogue.atlas.hash, "explained")
    assert int(done["updates"]) == dialogue.updates
    assert int(done["true_world_rank"]) == dialogue.estimate().rank(USER)
    assert len(json.loads(done["response_times"])) == len(dialogue.answers)
    assert done["explanation"] == dialogue.preview().text
    assert (left["outcome"], left["updates"], left["true_world_rank"]) == ("unfinished", "0", "")
    replay(folder, "-o", output := tmp_path / "study.csv")
    assert rows(output.read_text("utf-8-sig")) == [done, left]


def test_the_estimate_is_the_same_again(study, replay):
    folder, dialogue = study
    report = json.loads(replay(folder / "1.jsonl", "--json", "--top", 1000))
    assert report["estimate"] == [vars(candidate) for candidate in dialogue.estimate()]


def test_another_method_rescores_and_counts_no_updates(study, replay):
    log = study[0] / "1.jsonl"
    [logged], [other] = rows(replay(log, "--method", "Bayes")), rows(replay(log, "--method", "cav"))
    assert (other["method"], other["logged_method"], other["updates"]) == ("cav", "bayes", "")
    assert other["answers"] == logged["answers"]
    assert other["best_score"] != logged["best_score"]
    assert logged["updates"] == str(study[1].updates)


def test_every_bad_log_is_named_and_nothing_is_written(study, replay, tmp_path):
    (bad := tmp_path / "bad.jsonl").write_text("{}\n")
    output = tmp_path / "study.csv"
    message = replay(bad, study[0], tmp_path / "absent.jsonl", "-o", output, status=1)
    assert "bad.jsonl: not a dialogue log" in message
    assert "absent.jsonl: no such file" in message
    assert not output.exists()


def test_a_log_is_not_taken_for_the_output(study, replay):
    first, second = sorted(study[0].glob("*.jsonl"))
    assert "-o takes a .csv file" in replay("-o", first, second, status=1)


def test_response_times_run_from_the_plan_and_skip_what_was_taken_back():
    timeline = [
        (0, "header", None),
        (1, "query", None),
        (10, "share", "1"),
        (12, "query", "1"),
        (13, "undo", None),
        (14.5, "query", "1"),
        (15, "observe", None),
        (20, "share", "2"),
        (23, "accept", "2"),
    ]
    events = [{"time": time, "event": event, "plan_id": plan} for time, event, plan in timeline]
    assert response_times(events) == [4.5, 3]
