import pytest
from building_files import write_building
from PIL import Image

from xar_ros.cli.main import main
from xar_ros.resources import resource_path

CLINIC = str(resource_path("clinic.yaml"))


@pytest.mark.parametrize("world", [CLINIC, "doorkey-6"])
def test_writes_a_picture(tmp_path, world):
    assert main(["show", world, "-o", str(tmp_path / "world.png")]) == 0
    with Image.open(tmp_path / "world.png") as picture:
        assert len(picture.getcolors(2**24)) > 10


def test_prints_another_world_as_text(capsys):
    assert main(["show", CLINIC, "--set", "north door", "open", "--goal", "lab"]) == 0
    *picture, legend = capsys.readouterr().out.splitlines()
    assert set("#X/RG") <= set("".join(picture))
    assert legend == "closed: staff door, store door"


@pytest.mark.parametrize(
    ("world", "name", "message"),
    [(CLINIC, "clinic.yaml", "unknown picture format"), ("blocks", "blocks.png", "no picture")],
)
def test_refusals_write_nothing(tmp_path, capsys, world, name, message):
    assert main(["show", world, "-o", str(tmp_path / name)]) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_replaces_its_own_picture_but_never_a_map(tmp_path, capsys):
    image = tmp_path / "map.png"
    Image.new("L", (4, 4)).save(image)
    before = image.read_bytes()
    assert main(["show", "doorkey-5", "-o", str(image)]) == 1
    assert "perhaps a map" in capsys.readouterr().err
    assert image.read_bytes() == before
    assert [main(["show", "doorkey-5", "-o", str(tmp_path / "a.png")]) for _ in "12"] == [0, 0]


def test_a_draft_may_have_an_unreachable_goal(tmp_path):
    command = ["show", str(write_building(tmp_path, "<A>")), "-o", str(tmp_path / "draft.svg")]
    assert main(command) == 1
    assert main([*command, "--draft"]) == 0
    assert "door A" in (tmp_path / "draft.svg").read_text()
