import contextlib
import errno
import json
import os
import resource
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xar_ros import Atlas, Dialogue, SimulatedUser, XarError
from xar_ros.atlas import storage
from xar_ros.dialogue.export import COLUMNS, summaries
from xar_ros.dialogue.replay import replay
from xar_ros.estimation import METHODS
from xar_ros.io.tabular import records_text

USER = {"key_x": 2, "key_y": 1, "door_x": 3, "door_y": 3}
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=3,
)


@pytest.fixture(scope="module")
def atlas():
    return Atlas.learn("doorkey-6", embedding="spectral")


@pytest.fixture
def log(tmp_path):
    return tmp_path / "dialogue.jsonl"


def events(log):
    return [json.loads(line) for line in log.read_text().splitlines()]


def standing(dialogue):
    plan = dialogue.plan and (dialogue.plan.id, dialogue.plan.world, dialogue.plan.steps)
    counts = dialogue.updates, len(dialogue.answers), dialogue.objecting, dialogue.settled
    return list(dialogue.estimate()), dialogue.preview(), dialogue.robot, plan, counts


def every_kind_of_event(dialogue):
    """Make each call in turn, pausing after each."""
    user = SimulatedUser(dialogue.atlas, USER)
    yield (plan := dialogue.share())
    yield dialogue.query(1, "open", 2.0, request="slip")
    yield dialogue.share()
    yield dialogue.undo()
    yield user.answer(dialogue, plan)
    yield dialogue.observe(dialogue.start, "left")
    yield dialogue.set_world({"door_y": 1})
    yield dialogue.share()
    yield dialogue.share()
    yield dialogue.accept()
    yield dialogue.close()


@pytest.mark.parametrize("method", METHODS)
def test_a_replay_stands_where_the_dialogue_stood_after_each_event(atlas, log, method):
    dialogue = Dialogue(atlas, method=method, seed=3, closeness=0.5, log=log)
    for _ in every_kind_of_event(dialogue):
        assert standing(replay(log, atlas)[0]) == standing(dialogue)


def test_each_event_is_synced_before_the_call_returns(atlas, log, monkeypatch):
    dialogue, synced, sync = Dialogue(atlas, log=log), [], os.fdatasync
    monkeypatch.setattr(os, "fdatasync", lambda fd: (sync(fd), synced.append(len(events(log)))))
    for count, _ in enumerate(every_kind_of_event(dialogue), start=2):
        assert synced[-1] == count


def test_a_resumed_dialogue_goes_on_like_one_that_never_stopped(atlas, log):
    unbroken, user = Dialogue(atlas), SimulatedUser(atlas, USER)
    for dialogue in (unbroken, Dialogue(atlas, log=log)):
        user.answer(dialogue, dialogue.share())
    resumed = Dialogue.resume(log)
    for dialogue in (unbroken, resumed):
        SimulatedUser(atlas, USER).converse(dialogue)
    assert standing(resumed) == standing(unbroken) == standing(replay(log)[0])


@pytest.mark.parametrize("tail", [b"{", b'{"time": 1, "event": "que', b"\0" * 64])
def test_resuming_drops_a_half_written_last_line(atlas, log, tail):
    dialogue = Dialogue(atlas, log=log)
    dialogue.share()
    whole = log.read_bytes()
    log.write_bytes(whole + tail)
    Dialogue.resume(log).accept()
    assert log.read_bytes().startswith(whole)
    assert [event.get("event") for event in events(log)] == [None, "share", "accept"]


def test_a_broken_line_before_the_last_is_an_error_and_the_file_stays(atlas, log):
    dialogue = Dialogue(atlas, log=log)
    dialogue.share()
    dialogue.accept()
    log.write_text(text := log.read_text().replace('"share"', "share"))
    with pytest.raises(XarError, match="line 2: not JSON"):
        Dialogue.resume(log)
    assert log.read_text() == text


@contextlib.contextmanager
def room_for_part_of_a_line(log):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (log.stat().st_size + 20, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@contextlib.contextmanager
def no_room_at_sync(log):
    def full(fd):
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fdatasync", full)
        yield


@pytest.mark.parametrize("full_disk", [room_for_part_of_a_line, no_room_at_sync])
def test_a_full_disk_refuses_the_answer_and_loses_nothing(atlas, log, full_disk):
    dialogue = Dialogue(atlas, log=log)
    dialogue.share()
    before = standing(dialogue)
    with pytest.raises(XarError, match="cannot be written"), full_disk(log):
        dialogue.query(0, "open", request="once")
    assert standing(dialogue) == before == standing(replay(log)[0])
    dialogue.query(0, "open", request="once")
    assert [event.get("event") for event in events(log)] == [None, "share", "query"]


def test_a_request_counts_once_across_a_resume(atlas, log):
    dialogue = Dialogue(atlas, log=log)
    for _ in range(2):
        dialogue.share(request="a")
        dialogue.query(0, "open", request="b")
        dialogue.query(1, "open", request="c")
        dialogue.undo(request="d")
        dialogue = Dialogue.resume(log)
    assert (len(dialogue.answers), dialogue.updates, len(events(log))) == (1, 0, 5)


def test_a_log_is_never_overwritten(atlas, log):
    Dialogue(atlas, log=log).share()
    with pytest.raises(XarError, match="exists already"):
        Dialogue(atlas, log=log)
    assert len(events(log)) == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 2', '"version": 3', "upgrade xar_ros"),
        ('"bayes"', '"antigravity:Fly"', "name it yourself"),
        ('"atlas": "', '"atlas": "0', "there is no atlas"),
    ],
)
def test_headers_that_cannot_be_followed(atlas, log, old, new, message):
    Dialogue(atlas, log=log)
    log.write_text(log.read_text().replace(old, new))
    with pytest.raises(XarError, match=message):
        replay(log)


@pytest.mark.parametrize(
    ("name", "updates", "answers", "difference"),
    [
        ("doorkey", 1, 2, ("key_y", 3, 2)),
        ("building", 0, 1, ("north door", "open", "closed")),
        ("recorded", 0, 2, ("door", "open", "locked")),
    ],
)
def test_format_1_opens_in_every_release(tmp_path, name, updates, answers, difference):
    """The files in format1/ stand for what users have stored. Never make them anew."""
    log = shutil.copytree(Path(__file__).parent / "format1", tmp_path / "kept") / f"{name}.jsonl"
    [row] = summaries([log])
    assert (row["updates"], row["answers"], row["outcome"]) == (updates, answers, "explained")
    dialogue = Dialogue.resume(log)
    assert dialogue.preview().differences == [difference]
    assert dialogue.share().steps
    assert replay(log)[0].updates == updates + 1


def slots(data):
    """List each place in JSON data, and only the first item of a list."""
    keys = data if isinstance(data, dict) else range(bool(data)) if isinstance(data, list) else ()
    return [slot for key in keys for slot in [(data, key), *slots(data[key])]]


@pytest.fixture(scope="module")
def long_log(atlas, tmp_path_factory):
    log = tmp_path_factory.mktemp("long") / "dialogue.jsonl"
    list(every_kind_of_event(Dialogue(atlas, log=log, about={"user_world": USER})))
    return log


@given(st.data(), JSON)
def test_any_edit_of_a_log_gives_a_row_or_an_error(atlas, long_log, data, value):
    lines = events(long_log)
    places = slots(lines[data.draw(st.integers(0, len(lines) - 1))])
    holder, key = places[data.draw(st.integers(0, len(places) - 1))]
    holder[key] = value
    (edited := long_log.with_name("edited.jsonl")).write_text("\n".join(map(json.dumps, lines)))
    with contextlib.suppress(XarError):
        assert records_text(COLUMNS, summaries([edited], atlas))


@given(st.floats(0, 1), st.binary(max_size=4), st.booleans())
def test_damaged_bytes_give_the_same_atlas_or_an_error(atlas, where, noise, cut):
    data = atlas.to_bytes()
    at = int(where * len(data))
    with contextlib.suppress(XarError):
        opened = Atlas.from_bytes(data[:at] + noise + (b"" if cut else data[at + len(noise) :]))
        assert np.array_equal(opened.vectors, atlas.vectors)


@given(st.data(), JSON)
def test_any_edit_of_an_atlas_header_gives_an_atlas_or_an_error(atlas, data, value):
    header, arrays, _ = storage.unpack(atlas.to_bytes())
    places = slots(header)
    holder, key = places[data.draw(st.integers(0, len(places) - 1))]
    holder[key] = value
    with contextlib.suppress(XarError):
        opened = Atlas.from_bytes(storage.pack(header, arrays, storage.digest(header, arrays)))
        assert Dialogue(opened).share().steps
