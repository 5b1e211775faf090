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


def test_it_uses_the_answers_that_a_long_dialogue_has_forgotten(tmp_path, capsys):
    atlas = Atlas.learn(resource_path("clinic.yaml"))
    log, about = tmp_path / "day.jsonl", {"user_world": atlas.model.default_world}
    dialogue = Dialogue(atlas, log=log, about=about)
    dialogue.share()
    for number in range(210):
        if number < 100:
            dialogue.query_via("office")
        else:
            dialogue.accept()
        dialogue.close()
    assert not any(answer.objects for answer in dialogue.answers)
    assert main(["fit", str(log), "-o", str(tmp_path / "person.yaml")]) == 0
    assert "Fitted to 210 answers in 1 dialogues" in capsys.readouterr().out
    assert Person.read(tmp_path / "person.yaml").curiosity > Person().curiosity
