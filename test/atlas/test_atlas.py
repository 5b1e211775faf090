import io
import resource
import signal
import subprocess
import sys

import numpy as np
import pytest
from small_worlds import doorkey

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.atlas import storage


@pytest.fixture
def saved(tmp_path):
    doorkey("doorkey-6").save(tmp_path)
    return tmp_path


def test_importing_the_core_loads_no_heavy_library():
    script = (
        "import sys; from xar_ros import Atlas, Dialogue;"
        "print(sorted({'rclpy', 'torch', 'gensim'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_a_saved_atlas_opens_whole(saved):
    atlas, loaded = doorkey("doorkey-6"), Atlas.load(saved)
    assert (loaded.vectors == atlas.vectors).all()
    assert (loaded.worlds, loaded.hash, loaded.plan()) == (atlas.worlds, atlas.hash, atlas.plan())
    assert loaded.graph(atlas.worlds[3]).edges == atlas.graph(atlas.worlds[3]).edges


def test_saving_leaves_the_folders_other_files_alone(saved):
    (saved / "notes.txt").write_text("mine")
    doorkey("doorkey-5").save(saved)
    assert sorted(path.name for path in saved.iterdir()) == ["atlas.npz", "notes.txt"]
    assert Atlas.load(saved).family.name == "doorkey-5"


def test_a_missing_or_damaged_atlas_says_so(saved):
    with pytest.raises(XarError, match="there is no atlas in"):
        Atlas.load(saved / "elsewhere")
    file = saved / storage.FILE_NAME
    file.write_bytes(file.read_bytes()[:-100])
    with pytest.raises(XarError, match="damaged"):
        Atlas.load(saved)


@pytest.mark.parametrize("part", ["experience", storage.LATER_VECTORS])
def test_changed_content_is_noticed(part):
    (atlas := doorkey("doorkey-6")).learn_vectors()
    arrays = dict(np.load(io.BytesIO(atlas.to_bytes())))
    arrays[part][0, 0] += 1
    np.savez(changed := io.BytesIO(), **arrays)
    with pytest.raises(XarError, match="does not match its hash"):
        Atlas.from_bytes(changed.getvalue())


def test_a_later_format_asks_for_an_upgrade(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(storage, "VERSION", 99)
        data = doorkey("doorkey-6").to_bytes()
    with pytest.raises(XarError, match=r"version 99.*upgrade"):
        Atlas.from_bytes(data)


@pytest.mark.parametrize("killed", [True, False], ids=["killed", "no room"])
def test_the_earlier_atlas_survives_a_failed_xar_learn(saved, killed):
    """A file size limit stops the write half-way: with a fatal signal, or as a full disk does."""
    script = (
        "import signal, sys; from xar_ros.cli.main import main;"
        f"signal.signal(signal.SIGXFSZ, signal.{'SIG_DFL' if killed else 'SIG_IGN'});"
        "sys.exit(main(sys.argv[1:]))"
    )
    result = subprocess.run(
        [sys.executable, "-B", "-c", script, "learn", "doorkey-5", "-o", saved],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == (-signal.SIGXFSZ if killed else 1)
    assert killed or "cannot be written" in result.stderr
    assert Atlas.load(saved).hash == doorkey("doorkey-6").hash


def test_the_cache_learns_once_and_mends_itself(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def learns():
        stages = []
        Atlas.cached("doorkey-5", progress=lambda stage, _: stages.append(stage))
        return bool(stages)

    assert [learns(), learns()] == [True, False]
    next(tmp_path.rglob(storage.FILE_NAME)).write_bytes(b"damaged")
    assert [learns(), learns()] == [True, False]


@pytest.mark.parametrize("option", [{"policy": "magic"}, {"embedding": "magic"}, {"seed": -1}])
def test_bad_options_are_named(option):
    with pytest.raises(XarError, match=next(iter(option))):
        Atlas.learn("doorkey-5", **option)


def test_vectors_wait_until_needed_and_then_join_the_cache_and_the_log(tmp_path, monkeypatch):
    atlas = Atlas.cached("doorkey-5", seed=77)
    dialogue = Dialogue(atlas, log=tmp_path / "log.jsonl")
    dialogue.query(dialogue.start, "open")
    dialogue.explain()
    before = atlas.to_bytes()
    vectors = atlas.vectors
    assert len(atlas.to_bytes()) > len(before)
    monkeypatch.setattr("xar_ros.atlas.atlas.embed", None)
    for again in (
        Atlas.cached("doorkey-5", seed=77),
        Dialogue.resume(tmp_path / "log.jsonl").atlas,
    ):
        assert again.hash == Atlas.from_bytes(before).hash
        assert (again.vectors == vectors).all()
