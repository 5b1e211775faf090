import numpy as np
import pytest
from building_files import write_map
from PIL import Image

from xar_ros import Atlas, Dialogue
from xar_ros.cli.main import main
from xar_ros.resources import resource_path


def test_the_file_loads_as_it_is_and_answers(tmp_path):
    output = tmp_path / "new" / "building.yaml"
    command = ["annotate", str(resource_path("clinic_map.yaml")), "-o", str(output)]
    assert main([*command, "--robot-radius", "0.3"]) == 0
    with Image.open(output.with_suffix(".png")) as picture:
        assert len(picture.getcolors(2**24)) > 10
    atlas = Atlas.learn(output, embedding="spectral")
    assert atlas.model.robot_radius == 0.3
    dialogue = Dialogue(atlas)
    assert dialogue.share().length > 15
    dialogue.query_via("south corridor")
    assert "south corridor" in dialogue.explain().text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o mine.yaml", "mine.yaml exists"),
        ("-o sketch.yaml", "sketch.png exists"),
        ("-o map.yaml --force", "is the map itself"),
        ("-o map.png --force", "ends in .yaml"),
        ("-o mine.yaml --force --picture map.png", "perhaps a map"),
    ],
)
def test_refusals_change_no_file(tmp_path, monkeypatch, capsys, options, message):
    monkeypatch.chdir(tmp_path)
    write_map(tmp_path, np.full((30, 30), 254), image="map.png")
    for name in ("mine.yaml", "sketch.png"):
        (tmp_path / name).write_text("mine")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    assert main(["annotate", "map.yaml", *options.split()]) == 1
    assert message in capsys.readouterr().err
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_force_replaces_the_file(tmp_path):
    output = tmp_path / "building.yaml"
    output.write_text("old")
    plain = write_map(tmp_path, np.full((30, 30), 254))
    assert main(["annotate", str(plain), "-o", str(output), "--force"]) == 0
    assert output.read_text().startswith("map: map.yaml\n")
