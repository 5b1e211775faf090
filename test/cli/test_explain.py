import json

import pytest

from xar_ros import Atlas, Dialogue
from xar_ros.cli.main import main
from xar_ros.resources import resource_path


@pytest.fixture(scope="module")
def atlas():
    return Atlas.learn("doorkey-6", embedding="spectral")


@pytest.fixture
def explain(atlas, tmp_path, capsys):
    def explain(*options, queries="step,action\n0,pickup\n", atlas=atlas):
        atlas.save(tmp_path)
        (path := tmp_path / "queries.csv").write_text(queries)
        status = main(["explain", str(tmp_path), "--queries", str(path), *options])
        printed = capsys.readouterr()
        assert bool(status) == bool(printed.err)
        return printed.err or printed.out

    return explain


def test_it_prints_the_plan_the_best_worlds_and_the_explanation(atlas, explain):
    dialogue = Dialogue(atlas)
    dialogue.share()
    dialogue.query(0, "pickup")
    _, plan, _, worlds, explanation = explain("--top", "3").split("\n\n")
    assert plan.splitlines()[2].split()[1] == atlas.plan()[0][1]
    assert "probability" in worlds
    scores = [line.split()[0] for line in worlds.splitlines()[2:]]
    assert scores == [f"{candidate.score:.3f}" for candidate in dialogue.estimate()[:3]]
    assert explanation.strip() == dialogue.explain().text


def test_every_option_reaches_the_dialogue(atlas, explain):
    robot = atlas.worlds[atlas.family.default_robot] | {"door_y": 3}
    start = {"x": 1, "y": 1, "dir": 1, "has_key": 0, "door_open": 0}
    dialogue = Dialogue(atlas, robot, start, method="cav", seed=4, closeness=3, style="words")
    steps = dialogue.share().steps
    dialogue.query(0, "pickup")
    options = "--robot door_y=3 --start x=1,y=1,dir=1 --start has_key=0,door_open=0 --method cav"
    report = json.loads(explain(*f"{options} --seed 4 --closeness 3 --style words --json".split()))
    assert report["robot_world"] == robot
    assert [(step["state"], step["action"]) for step in report["plan"]] == steps
    assert report["estimate"] == [vars(candidate) for candidate in dialogue.estimate()[:5]]
    assert report["explanation"] == dialogue.explain().text


def test_via_takes_a_passage_a_place_or_a_point(explain):
    clinic = Atlas.learn(resource_path("clinic.yaml"), embedding="spectral")

    def report(via, *options):
        return json.loads(explain("--json", *options, queries=f"via\n{via}\n", atlas=clinic))

    for via in ("North Door", '"(4, 9)"', "4.0 9.0"):
        assert report(via)["differences"] == [["north door", "open", "closed"]]
    assert report("lab", "--goal", "lab")["explanation"] == "We agree: my route passes the lab."
    assert "line 2: " in explain(queries="via\nnorth dor\n", atlas=clinic)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--robot key_x", "--robot takes NAME=VALUE"),
        ("--robot key_x=40", "key_x = 40"),
        ("--method bays", "did you mean 'bayes'"),
        ("--goal kitchen", "goal of doorkey-6 is fixed"),
        ("--top 0", "--top must be"),
    ],
)
def test_bad_options(explain, options, message):
    assert message in explain(*options.split())
