import numpy as np
import pytest

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.resources import resource_path

BY_THE_LAB = [
    (2.5, 5.5), (7, 1.5), (18, 1.5), (18, 4), (22, 4), (22, 10.5), (8, 10.5), (8, 13), (10, 14),
]  # fmt: skip


@pytest.fixture(scope="module")
def clinic():
    return Atlas.learn(resource_path("clinic.yaml"))


def test_another_planners_path_is_the_plan_that_answers_compare_with(clinic, tmp_path):
    dialogue = Dialogue(clinic, log=tmp_path / "log.jsonl")
    plan = dialogue.follow(BY_THE_LAB)
    assert plan.kind == "robot"
    for corner in BY_THE_LAB:
        assert np.hypot(*(np.array(plan.path) - corner).T).min() < 1
    dialogue.query_via("east corridor")
    assert dialogue.explain().kind == "better"
    assert Dialogue.resume(tmp_path / "log.jsonl").robot_plan.path == plan.path


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ([(2.5, 5.5), (4, 8), (4, 10.5), (8, 10.5), (8, 13), (10, 14)], "barred|cannot be"),
        ([(2.5, 5.5), (10, 14)], "barred|cannot be"),
        (BY_THE_LAB[:3], "short of the goal"),
        ([(2.5, 5.5), (1e8, 0)], "off the map"),
        ([], "a path is 1 to"),
        ([(2.5, float("nan"))], "a point is"),
    ],
)
def test_a_path_that_cannot_be_driven_is_refused(clinic, path, words):
    dialogue = Dialogue(clinic)
    with pytest.raises(XarError, match=words):
        dialogue.follow(path)
    assert dialogue.plan is None
