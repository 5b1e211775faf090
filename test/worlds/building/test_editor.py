import pytest
from building_files import write_building

from xar_ros import XarError
from xar_ros.worlds import load_model
from xar_ros.worlds.building.editor import Editor


@pytest.fixture
def editor(tmp_path):
    doors = {"door of the desk": {"area": [[3, 1], [4, 2]], "open": True, "aliases": ["hatch"]}}
    path = write_building(tmp_path, "<..#..> ....... ...#...", passages=doors)
    path.write_text("# mine\n" + path.read_text())
    return Editor(path)


def test_changes_reach_the_file_when_saved_and_comments_are_kept_in_a_copy(editor):
    before = editor.path.read_text()
    editor.rename("Desk", "café: 007")
    editor.remove("dock")
    editor.add("plant", [(1.5, 0.5)])
    editor.add("gate", [(1.2, 0.0), (2.2, 3.0)])
    assert (editor.path.read_text(), editor.is_saved) == (before, False)
    assert editor.save().read_text() == before

    saved = load_model(editor.path)
    assert (saved.goal, list(saved.places)) == ("café: 007", ["café: 007", "plant"])
    assert saved.site.description.start == (0.25, 2.25)
    assert saved.site.subject("hatch") == "door of the café: 007"
    assert len(saved.areas["gate"]) == 4
    editor.undo()
    assert editor.save() is None
    assert "gate" not in load_model(editor.path).areas


@pytest.mark.parametrize(
    ("move", "arguments", "message"),
    [
        ("add", ["Desk", [(1, 1)]], "already a name"),
        ("add", ["safe", [(3.5, 0.5)]], "inside a wall"),
        ("add", ["gate", [(1, 1), (1, 1)]], "given twice"),
        ("add", ["gate", []], "should be two opposite corners"),
        ("rename", ["dock", "desk"], "already a name"),
        ("rename", ["dock", " "], "is no name"),
        ("remove", ["attic"], "unknown place or passage"),
        ("undo", [], "nothing to undo"),
    ],
)
def test_a_refused_change_changes_nothing(editor, move, arguments, message):
    before = editor.building
    with pytest.raises(XarError, match=message):
        getattr(editor, move)(*arguments)
    assert editor.is_saved
    assert editor.building is before


def test_a_file_that_was_changed_meanwhile_is_not_replaced(editor):
    editor.remove("dock")
    editor.path.write_text("theirs")
    with pytest.raises(XarError, match="changed by something else"):
        editor.save()
    assert editor.path.read_text() == "theirs"
