import random

import pytest

from xar_ros import Atlas, Dialogue, Person
from xar_ros.cli.main import main
from xar_ros.resources import resource_path


def hold_study(folder, curiosity):
    """Log simulated people who have nothing wrong, some of whom ask about a random place."""
    atlas, chance = Atlas.learn(resource_path("clinic.yaml")), random.Random(0)
    for number in range(40):
        about = {"user_world": atlas.model.default_world} if number % 2 else {}
        dialogue = Dialogue(atlas, log=folder / f"{number}.jsonl", about=about)
        dialogue.share()
        if number < 40 * curiosity:
            dialogue.query_via(chance.choice(["office", "lounge", "store", "lab", "fire door"]))
        else:
            dialogue.accept()
    return atlas


@pytest.mark.parametrize("curiosity", [0.1, 0.6])
def test_it_recovers_how_curious_people_are(tmp_path, curiosity):
    atlas = hold_study(tmp_path, curiosity)
    file = tmp_path / "person.yaml"
    assert main(["fit", str(tmp_path), "-o", str(file)]) == 0
    person = Person.read(file)
    assert person.curiosity == pytest.approx(curiosity, abs=0.08)
    assert person.aside == Person().aside
    assert Dialogue(atlas, person=file).options.person == person


def test_it_overwrites_no_other_file(tmp_path, capsys):
    (other := tmp_path / "building.yaml").write_text("map: map.yaml\n")
    assert main(["fit", str(tmp_path), "-o", str(other)]) == 1
    assert "not an earlier fit" in capsys.readouterr().err
    assert other.read_text() == "map: map.yaml\n"
