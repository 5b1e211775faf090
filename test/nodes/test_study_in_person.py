"""`xar demo --study`, across launches."""

import asyncio
import shutil
import signal
import sys
from pathlib import Path

import aiohttp
from page_messages import followed
from small_study import PLAIN, write_study

from page_fixtures import addresses
from ros_fixtures import eventually
from xar_ros.cli.main import main
from xar_ros.resources import resource_path
from xar_ros.study.sources import Sources


class Demo:
    """One launch, which is killed at the end."""

    def __init__(self, ros, name, file, *options):
        self._ros, self._name = ros, name
        command = ["demo", "--study", str(file), "--port", "0", *options]
        ros.spawn(name, [sys.executable, "-m", "xar_ros", *command])
        eventually(lambda: "Ctrl-C" in ros.output(name))
        self.page, self.experimenter = addresses(lambda: ros.output(name))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._ros.kill(self._name, signal.SIGKILL)

    def do(self, *commands, address=None):
        """Send some commands, and return the view that they lead to."""
        return asyncio.run(_send(address or self.page, commands))


async def _send(address, commands):
    async with aiohttp.ClientSession() as session, session.ws_connect(f"{address}socket") as page:
        seen = {}
        for command in (*commands, None):
            while not seen.get("view", {}).get("moves") or seen["view"]["phase"] == "waiting":
                await _receive(page, seen)
                if seen.get("view", {}).get("role") == "experimenter":
                    break
            if command:
                await page.send_json({"turn": seen["view"]["turn"], **command})
                while "reply" not in seen:
                    await _receive(page, seen)
                assert seen.pop("reply")["error"] == ""
        return seen["view"]


async def _receive(page, seen):
    message = await page.receive_json(timeout=60)
    seen |= message | {"view": followed(seen.get("view", {}), message)}


def rows(folder, *columns):
    [(tables, attempts)] = Sources.among(sorted(folder.glob("*/*.jsonl"))).studies
    return [tuple(row[name] for name in columns) for row in tables.summaries(attempts)]


def test_a_complete_round_outlasts_a_kill_and_one_under_way_begins_again(ros, tmp_path, capsys):
    file = write_study(tmp_path, PLAIN, show_explanation=True)
    with Demo(ros, "first", file) as demo:
        over = demo.do(
            {"move": "begin"}, {"move": "object", "action": "pickup"}, {"move": "accept"}
        )
        assert (over["phase"], over["moves"]) == ("over", ["next", "withdraw"])
        assert main(["study", str(file), "--port", "0"]) == 1
        assert "running already" in capsys.readouterr().err
        demo.do({"move": "choose", "participant": "bob"}, address=demo.experimenter)
        assert demo.do({"move": "begin"})["phase"] == "plan"
    with Demo(ros, "second", file) as demo:
        assert demo.do({"move": "begin"}, {"move": "accept"})["phase"] == "over"
        demo.do({"move": "choose", "participant": "ann"}, address=demo.experimenter)
        assert demo.do() == over
        assert demo.do({"move": "next"})["phase"] == "plan"
    assert rows(tmp_path / "keys-results", "participant", "method", "attempt", "outcome") == [
        ("ann", "bayes", 1, "settled"),
        ("ann", "cav", 1, "abandoned"),
        ("bob", "cav", 2, "accepted"),
    ]


def test_a_version_1_study_on_a_building_goes_on_with_its_own_atlas(ros, tmp_path):
    old = shutil.copytree(Path(__file__).parents[1] / "study/format1", tmp_path / "old")
    options = "--world", str(resource_path("clinic.yaml")), "--embedding", "spectral"
    with Demo(ros, "demo", old / "clinic-study.yaml", *options) as demo:
        demo.do({"move": "choose", "participant": "P02"}, address=demo.experimenter)
        view = demo.do({"move": "begin"}, {"move": "object", "via": "east corridor"})
    told = {"kind": "tell", "feature": "east corridor", "value": "closed"}
    assert view["conversation"][0]["evidence"] == told
    first, second = rows(old / "clinic-study-results", "participant", "atlas")
    assert (first, second[0]) == (("P01", second[1]), "P02")
