"""Real Nav2's recordings against what was staged in them; see bags/README.md."""

import json
import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import Writer

from xar_ros import XarError
from xar_ros.cli.main import main
from xar_ros.observation import Bag, Names, why_not, why_slow, why_stopped, why_turned
from xar_ros.resources import resource_path

BAGS = Path(__file__).parent / "bags"
CLINIC = resource_path("clinic.yaml")
BOXES = {
    "reroute": [(3.2, 8.8), (4.8, 9.2)],
    "blocked": [(20.7, 11.8), (22.3, 12.2)],
    "dither": [(13.1, 5.5), (15.9, 6.5)],
}


@cache
def replayed(name, until=None, building=CLINIC):
    return Bag(BAGS / name).replay(Names.read(building), until)


def rewritten(folder, *sources, without=()):
    """Write the messages of some bags, less some topics, into one in SQLite."""
    with Writer(folder / "bag", version=8) as writer:
        for source in sources:
            with AnyReader([BAGS / source]) as reader:
                kept = [c for c in reader.connections if not c.topic.endswith(without)]
                new = {
                    c.topic: writer.add_connection(c.topic, c.msgtype, typestore=reader.typestore)
                    for c in kept
                }
                for connection, stamp, data in reader.messages(kept):
                    writer.write(new[connection.topic], stamp, data)
    return folder / "bag"


def kinds(observer):
    return [event.kind for event in observer.events]


@pytest.mark.parametrize(
    ("name", "expected", "caused"),
    [
        ("reroute", ["set_out", "rerouted", "arrived"], [1]),
        ("blocked", ["set_out", "stopped", "failed"], [1, 2]),
        ("dither", ["set_out", "rerouted", "rerouted", "dithering", "stopped"], [1, 2, 3]),
        ("zones", ["set_out", "arrived"], []),
    ],
)
def test_each_event_points_at_what_was_staged_and_nothing_else(name, expected, caused):
    observer = replayed(name)
    assert kinds(observer) == expected
    assert [number for number, event in enumerate(observer.events) if event.cause] == caused
    for number in caused:
        point = observer.events[number].cause.point
        assert np.allclose(point, np.clip(point, *BOXES[name]), atol=0.05)


def test_a_forgotten_obstacle_keeps_its_identity_and_the_dithering_is_said_once():
    events = replayed("dither").events
    assert len({event.cause.obstacle.number for event in events if event.cause}) == 1
    assert [event.kind for event in events if event.worth_saying] == ["rerouted", "dithering"]
    assert "the east corridor, then lose sight of it" in events[3].text
    assert "cancelled" in events[4].text


def test_it_says_why_it_stands_before_during_and_after_a_trip():
    assert why_stopped(replayed("blocked", 1.0)).text == "Nobody has given me a goal."
    during = why_stopped(replayed("blocked", 15.0))
    assert (during.question, during.kind) == ("why_stopped", "no_route")
    assert "no way to the lounge: something that is not on my map blocks" in during.text
    assert during.text.endswith("I am waiting before I try again.")
    assert why_stopped(replayed("blocked")).text.startswith("I have given up, because")
    assert why_stopped(replayed("zones", 8.0)).text.startswith("I have not stopped")


def test_it_blames_a_speed_zone_only_within_it():
    assert "speed zone, where I may drive at only 50%" in why_slow(replayed("zones", 30.0)).text
    assert "no speed limit" in why_slow(replayed("zones", 8.0)).text


def test_it_says_why_it_turned_only_if_it_did():
    said = why_turned(replayed("reroute", 10.0))
    assert "blocks the north door. The new way by the ward door is 7.2 m longer." in said.text
    assert "not changed my route" in why_turned(replayed("zones", 8.0)).text


@pytest.mark.parametrize(
    ("name", "place", "blockers", "words"),
    [
        ("reroute", "north door", ["north door"], "not on my map, which I first saw"),
        ("zones", "north door", ["north door"], "keepout zone. If it were open"),
        ("zones", "east corridor", [], "is clear, but that way is"),
        ("zones", "staff door", [], "We agree"),
        ("zones", (1.0, 12.0), [], "wall"),
        ("zones", (40.0, 3.0), [], "not on my map"),
        ("blocked", "lounge", ["obstacle 1"], "I cannot get to the lounge now"),
    ],
)
def test_why_not_names_what_bars_that_way(name, place, blockers, words):
    said = why_not(replayed(name, 10.0 if name == "blocked" else 8.0), place)
    assert (said.question, said.blockers, said.follow_up) == ("why_not", blockers, None)
    assert words in said.text


def test_without_a_building_file_the_names_come_from_the_map():
    observer = replayed("reroute", 8.0, None)
    assert "blocks the north door of the main hall" in observer.events[1].text
    said = why_not(observer, (4.0, 9.5))
    assert said.blockers == ["north door of the main hall"]
    assert said.extra < -4
    assert why_not(observer, "north door of the main hall").blockers == said.blockers


def test_the_way_given_up_is_still_explained_after_the_trip():
    assert "blocks the north door" in why_not(replayed("reroute"), (4.0, 8.0)).text
    assert "blocks" not in why_not(replayed("reroute"), (20.0, 1.0)).text


def test_without_the_hidden_status_topic_a_trip_is_told_from_its_plans(tmp_path):
    observer = Bag(rewritten(tmp_path, "reroute", without=("/status",))).replay()
    assert kinds(observer) == ["set_out", "rerouted", "arrived"]


def test_without_a_costmap_it_does_not_know_why(tmp_path):
    observer = Bag(rewritten(tmp_path, "reroute", without=("costmap", "_updates"))).replay()
    assert observer.events[1].cause is None
    assert "I do not know why" in observer.events[1].text


def test_one_of_several_robots_must_be_named(tmp_path):
    path = rewritten(tmp_path, "reroute", "zones")
    with pytest.raises(XarError, match="several robots; name a namespace: /, /robot1"):
        Bag(path)
    assert kinds(Bag(path, "robot1").replay()) == ["set_out", "rerouted", "arrived"]


@pytest.mark.parametrize(
    ("without", "words"),
    [
        (("/map",), "has no map; record /robot1/map"),
        (("/tf",), "has no poses"),
        (("/tf_static", "/plan", "/costmap", "/status"), "nothing of Nav2's"),
    ],
)
def test_a_bag_that_lacks_something_is_refused(tmp_path, without, words):
    with pytest.raises(XarError, match=words):
        Bag(rewritten(tmp_path, "reroute", without=without))


@pytest.mark.parametrize("damage", [lambda b: b[:50_000], lambda b: b[:999] + bytes(99) + b[1098:]])
def test_a_damaged_bag_is_refused(tmp_path, damage):
    [file] = shutil.copytree(BAGS / "blocked", tmp_path / "bag").glob("*.mcap")
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(XarError, match="bag: cannot be read as a bag"):
        Bag(tmp_path / "bag").replay()


def test_the_command_prints_the_events_and_draws_them(tmp_path, capsys):
    [file], page = (BAGS / "reroute").glob("*.mcap"), tmp_path / "timeline.html"
    assert main(["explain", str(file), "--json", "-o", str(page)]) == 0
    events = json.loads(capsys.readouterr().out)
    assert [list(event) for event in events] == [["time", "kind", "text", "point"]] * 3
    assert [event["point"] is None for event in events] == [True, False, True]
    assert page.read_text().count("data:image/png") == 1
    assert events[1]["text"] in page.read_text()


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        (["--at", "8", "--why-not", "4 9"], 0, "keepout zone"),
        (["--at", "1", "--why", "stopped", "--json"], 0, '"question": "why_stopped"'),
        (["--at", "8", "--why-not", "nort door", "--building", str(CLINIC)], 1, "did you mean"),
        (["--at", "500"], 1, "the time must be a number, from 0 to"),
        (["--goal", "lab"], 1, "--goal does not apply to a bag"),
        (["--base-frame", "chassis"], 1, "does not lead from the map's frame to chassis"),
    ],
)
def test_the_command_answers_at_a_time_or_says_what_is_wrong(capsys, options, status, words):
    assert main(["explain", str(BAGS / "zones"), *options]) == status
    assert words in "".join(capsys.readouterr())
