"""Two doors in a row: closing either sends the person the same way round."""

import pytest
from building_files import write_building

from xar_ros import Atlas, Dialogue
from xar_ros.dialogue import SimulatedUser

IN_A_ROW = """
###########
#<.a...b.>#
#.#######.#
#.........#
###########
"""


@pytest.fixture(scope="module")
def atlas(tmp_path_factory):
    building = write_building(tmp_path_factory.mktemp("row"), IN_A_ROW)
    return Atlas.learn(building, embedding="spectral")


def explained(atlas, door, **options):
    dialogue = Dialogue(atlas, **options)
    SimulatedUser(atlas, {door: "closed"}).converse(dialogue)
    return dialogue.explain()


@pytest.mark.parametrize("door", ["door A", "door B"])
def test_mistakes_that_no_plan_tells_apart_are_all_corrected(atlas, door):
    explanation = explained(atlas, door)
    assert explanation.confidence < 0.5
    assert len(explanation.differences) == 1
    assert explanation.text.count("Or you may") == 1
    for name in ("door A", "door B"):
        assert f"think {name} is closed. It is open" in explanation.text


@pytest.mark.parametrize("door", ["door A", "door B"])
def test_a_probe_tells_them_apart_before_the_dialogue_settles(atlas, door):
    explanation = explained(atlas, door, probe=True)
    assert explanation.differences == [(door, "closed", "open")]
    assert "Or you may" not in explanation.text
