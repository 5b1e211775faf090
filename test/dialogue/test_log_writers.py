"""Several writers on one log, and a clock that is set while it is written."""

import contextlib
import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.dialogue.log import VERSION, Log, LogReader, read_log
from xar_ros.dialogue.replay import replay


@pytest.fixture
def log(tmp_path):
    return tmp_path / "dialogue.jsonl"


@pytest.fixture
def first(log):
    dialogue = Dialogue(Atlas.cached("doorkey-5", embedding="spectral"), log=log)
    dialogue.share()
    return dialogue


@pytest.mark.parametrize("order", [1, -1], ids=["the earlier goes on", "the resumed goes on"])
def test_of_two_writers_the_second_to_write_is_refused(first, log, order):
    one, other = [first, Dialogue.resume(log)][::order]
    one.query(0, "left")
    with pytest.raises(XarError, match="another writer"):
        other.query(0, "right")
    one.query(0, "pickup")
    assert (len(other.answers), len(replay(log)[0].answers)) == (0, 2)


def test_an_answer_that_comes_while_a_log_is_being_resumed_stays(first, log):
    reader = LogReader(log)
    list(reader.events())
    first.query(0, "left")
    with pytest.raises(XarError, match="another writer"):
        Log(log, reader.header, reader.position).append({"event": "undo"})
    assert len(replay(log)[0].answers) == 1


def test_racing_writers_lose_no_acknowledged_answer(first, log):
    def write(name):
        acknowledged = []
        for number in range(15):
            with contextlib.suppress(XarError):
                Dialogue.resume(log).query(0, "left", request=f"{name}{number}")
                acknowledged.append(f"{name}{number}")
        return acknowledged

    with ThreadPoolExecutor() as pool:
        acknowledged = {request for some in pool.map(write, "abc") for request in some}
    assert acknowledged
    assert replay(log)[0].requests == acknowledged


def test_a_whole_last_line_that_lacks_its_newline_is_kept(first, log):
    log.write_text(log.read_text().rstrip())
    Dialogue.resume(log).accept()
    assert [event.get("event") for _, event in read_log(log)] == [None, "share", "accept"]


def test_times_never_run_backwards(first, log, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 1000.0)
    first.query(0, "left")
    Dialogue.resume(log).undo()
    times = [json.loads(line)["time"] for line in log.read_text().splitlines()]
    assert times == sorted(times)
    assert times[-1] - times[0] < 600


def test_an_older_log_takes_the_present_version_with_its_first_new_event(first, log):
    log.write_text(older := log.read_text().replace(f'"version": {VERSION}', '"version": 1', 1))
    resumed = Dialogue.resume(log)
    assert log.read_text() == older
    resumed.accept()
    resumed.undo()
    assert read_log(log)[0][1]["version"] == VERSION
