import pytest

from xar_ros import XarError
from xar_ros.io.document import Document


class Doors(Document):
    doors: dict[str, list[str]]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "doors.yaml").write_bytes(text.encode(encoding))
        return Doors.read(tmp_path / "doors.yaml").doors

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_names_stay_as_they_are_written(read, encoding):
    text = "doors:\n  裏口: &same [007, no, 1e3]\n  012:\t*same\n"
    assert read(text, encoding) == {name: ["007", "no", "1e3"] for name in ("裏口", "012")}


@pytest.mark.parametrize(
    ("name", "encoding"), [("裏口", "cp932"), ("вход", "cp1251"), ("dveře", "cp1250")]
)
def test_a_code_page_is_refused_and_named_as_the_cause(read, name, encoding):
    with pytest.raises(XarError, match=r"doors\.yaml: its encoding is not UTF-8"):
        read(f"doors: {{{name}: []}}", encoding)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("doors:\n  a: []\n  a: []\n", "line 3: .*duplicate key 'a'"),
        ("doors: " + "[" * 60_000 + "]" * 60_000, "line 1: not valid YAML: .*nest"),
        ("doors: &loop [*loop]", "line 1: .*recursive"),
        ("doors: {[a]: []}", "line 1: .*unhashable"),
        ("doors: \0", "not valid YAML"),
    ],
    ids=["twice", "deep", "loop", "list as key", "control code"],
)
def test_faulty_yaml_is_refused(read, text, message):
    with pytest.raises(XarError, match=message):
        read(text)
