"""A researcher's own environment, world, embedding and person, as the manual writes them."""

import csv
import io
import json
import sys
from pathlib import Path

import pytest
from manual import ROOT, blocks, shown_file
from PIL import Image

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.cli.main import main
from xar_ros.experiments import reproduce

MINE = shown_file("own-method.md", "mine.py")


@pytest.fixture(autouse=True)
def _researchers_folder(tmp_path, monkeypatch):
    (tmp_path / "ice.py").write_text(shown_file("environments.md", "ice.py"))
    (tmp_path / "mine.py").write_text(MINE)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    yield
    forget("ice", "mine")


def forget(*modules):
    for module in modules:
        sys.modules.pop(module, None)


def test_the_lake_is_learned_and_drawn_without_its_code(capsys):
    assert main(["learn", "ice:atlas", "-o", "atlas"]) == 0
    assert "tried 100.0% of the actions" in capsys.readouterr().out
    forget("ice")
    Path("ice.py").write_text("import xar_ros\natlas = lambda: xar_ros.Atlas.load('atlas')")
    family = Atlas.load("atlas").family
    pictures = {family.picture(world, 0) for world in family.worlds}
    assert [Image.open(io.BytesIO(picture)).size for picture in pictures] == [(256, 256)] * 2
    assert list(reproduce("results", ["all"], atlas="ice:atlas", trials=2)) == [3, 4, 7, 9, 11]


@pytest.mark.filterwarnings("ignore:.*ReseedWrapper")
def test_the_plans_for_three_minigrid_tasks_succeed(monkeypatch):
    (example,) = (b.text for b in blocks(ROOT / "docs/environments.md") if "minigrid" in b.text)
    tasks, from_env = [], Atlas.from_env

    def quickly(make, worlds, state, actions, **options):
        tasks.append((from_env(make, worlds, state, actions, tries=2, **options), make, actions))

    monkeypatch.setattr(Atlas, "from_env", quickly)
    exec(example, {"Atlas": Atlas})  # noqa: S102
    assert len(tasks) == 3
    for atlas, make, numbers in tasks:
        assert (atlas.recipe["coverage"], atlas.model.is_random) == (1, False)
        for world in atlas.worlds:
            (env := make(world)).reset()
            assert [env.step(numbers[action])[1] for _, action in atlas.plan(world)][-1] > 0


def test_the_experiments_run_on_their_world_embedding_and_person():
    theirs = ["--world", "mine:Ring", "--embedding", "mine:edges", "--person", "mine:Boltzmann"]
    assert main(["reproduce", "4", *theirs, "--trials", "4", "-o", "results"]) == 0
    with Path("results/experiment4_updates.csv").open(encoding="utf-8-sig") as file:
        assert "bayes, mine:Boltzmann" in [row["method"] for row in csv.DictReader(file)]
    assert "ring, planner, mine:edges" in Path("results/report.md").read_text(encoding="utf-8")


def test_an_atlas_opens_without_their_code():
    atlas = Atlas.learn("mine:Ring", embedding="mine:edges")
    forget("mine")
    opened, texts = Atlas.from_bytes(atlas.to_bytes()), set()
    for each in (atlas, opened):
        dialogue = Dialogue(each, method="cav")
        dialogue.query({"room": 2}, "anticlockwise")
        texts.add(dialogue.explain().text)
    assert len(texts) == 1
    assert opened.vectors.shape == (7, 8)
    nameless = Atlas.from_bytes(Atlas(opened.model, None, opened.recipe, {}).to_bytes())
    with pytest.raises(XarError, match="unknown embedding 'mine:edges'"):
        _ = nameless.vectors
    assert "mine" not in sys.modules


def test_a_log_replays_with_their_person_but_never_imports_one():
    log, scores = Path("log.jsonl"), []
    for person, path in (("mine:Boltzmann", log), (None, None)):
        dialogue = Dialogue(Atlas.learn("mine:Ring", embedding="spectral"), person=person, log=path)
        dialogue.query({"room": 5}, "anticlockwise")
        scores.append(dialogue.estimate()[0].score)
    assert Dialogue.resume(log).estimate()[0].score == scores[0] != scores[1]

    Path("unseen.py").write_text(MINE)
    header = json.loads(log.read_text().splitlines()[0])
    for named in ({"person_class": "unseen:Boltzmann"}, {"person": "unseen:Boltzmann"}):
        log.write_text(json.dumps(header | {"options": header["options"] | named}) + "\n")
        with pytest.raises(XarError, match="person"):
            Dialogue.resume(log)
    assert "unseen" not in sys.modules


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("absent:atlas", "cannot import the world"),
        ("ice:make", "takes arguments"),
        ("mine.py:Boltzmann", "must return Atlas.from_env"),
    ],
)
def test_a_wrong_function_is_refused(source, message):
    with pytest.raises(XarError, match=message):
        Atlas.cached(source)
