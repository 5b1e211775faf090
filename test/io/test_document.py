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


def test_a_mapping_may_take_keys_from_others(read):
    text = "doors: {a: [own], <<: [{a: [first], b: [first]}, {b: [second], c: [second]}]}\n---\n"
    assert read(text) == {"a": ["own"], "b": ["first"], "c": ["second"]}


def chain(value, count):
    """Return lines of YAML, each of which repeats the one before."""
    return "".join(f"a{n + 1}: &a{n + 1} {value.format(n)}\n" for n in range(count))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("doors:\n  a: []\n  a: []\n", "line 3: .*duplicate key 'a'"),
        ("doors: " + "[" * 60_000 + "]" * 60_000, "line 1: not valid YAML: .*nest"),
        ("doors: &loop [*loop]", "line 1: .*recursive"),
        ("doors: {[a]: []}", "line 1: .*unhashable"),
        ("doors: \0", "not valid YAML"),
        ("a0: &a0 x\n" + chain("[*a{0}]", 20), "line 17: .*nested more than 16 deep"),
        ("a0: &a0 x\n" + chain("[" + "*a{0}, " * 9 + "]", 12), "line 6: .*aliases make it"),
        ("doors: {}\n---\ndoors: {}", "line 3: .*a second document"),
        ("doors: {<<: x}", "<< takes mappings"),
        ("# 裏口\ndoors:\n\ta: []", "line 3: .*found a tab; indent with spaces"),
        ("```yaml\ndoors: {}", "line 1: .*cannot begin with '`'"),
        ("# nothing yet", "doors.yaml: is empty"),
    ],
    ids=range(12),
)
def test_faulty_yaml_is_refused(read, text, message):
    with pytest.raises(XarError, match=message):
        read(text)
