"""`xar chat`, `xar forget`, and the common mistakes in `xar replay`."""

import io

import pytest

from xar_ros.cli.main import main
from xar_ros.resources import resource_path


class Keyboard(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def chat(monkeypatch, capsys):
    def run(*lines, options=(), source=io.StringIO):
        monkeypatch.setattr("sys.stdin", source("".join(f"{line}\n" for line in lines)))
        assert main(["chat", str(resource_path("clinic.yaml")), *map(str, options)]) == 0
        return capsys.readouterr().out

    return run


def test_only_someone_at_the_terminal_can_confirm(chat):
    lines = "I opened the north door", "y", "is the north door open", "quit", "where is the lab"
    assert chat(*lines).endswith("The north door is closed.\n")
    assert chat(*lines, source=Keyboard).endswith("The north door is open.\n> ")
    assert "I am going to the lab." in chat("go to the lab", "yes", source=Keyboard)


def test_a_person_is_remembered_only_under_an_id_and_until_forgotten(chat, tmp_path):
    opening, folder = ("I opened the north door", "y"), ("--memories", tmp_path)
    chat(*opening, options=folder, source=Keyboard)
    assert not list(tmp_path.iterdir())
    for is_forgotten in (False, True):
        chat(*opening, options=(*folder, "--id", "badge 7"), source=Keyboard)
        if is_forgotten:
            assert main(["forget", "badge 7", "--memories", str(tmp_path)]) == 0
            assert not list(tmp_path.iterdir())
        greeting = chat(options=(*folder, "--id", "badge 7"))
        assert ("The north door used to be open" in greeting) != is_forgotten


def test_replay_lists_common_mistakes_and_writes_the_memory_for_strangers(chat, tmp_path, capsys):
    for number in range(4):
        log = tmp_path / "logs" / f"{number}.jsonl"
        chat("I thought the east corridor was closed", options=("--log", log))
    strangers = tmp_path / "strangers.json"
    assert main(["replay", str(tmp_path / "logs"), "--strangers", str(strangers)]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "world,feature,believed,people,at_stake",
        "clinic,east corridor,closed,4,4",
    ]
    question = "why not the fire door"
    assert "east corridor" in chat(question, options=("--strangers", strangers)).splitlines()[-1]
    assert main(["replay", str(tmp_path / "logs"), "--strangers", str(log)]) == 1
