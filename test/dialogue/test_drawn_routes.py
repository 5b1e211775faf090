"""Routes drawn on floors."""

import itertools
import json
import math
import random

import numpy as np
import pytest
from building_files import write_building, write_map
from floor_oracle import Oracle
from generated_floors import grid_floor
from PIL import Image

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.resources import resource_path

BY_NORTH_DOOR = [(2.5, 5.5), (4, 9), (4, 10.5), (8, 11), (10, 14)]
BY_LAB = [(2.5, 5.5), (4, 1.5), (18, 1.5), (18, 4), (22, 8), (22, 10.5), (8, 10.5), (10, 14)]
THREE_WAYS = """
    ###############
    #.............#
    #.###########.#
    #...a.....b...#
    #.###########.#
    #<....c......>#
    ###############
"""
BY_THE_TOP = [(1.5, 1.5), (1.5, 5.5), (13.5, 5.5), (13.5, 1.5)]


@pytest.fixture(scope="module")
def clinic():
    return Atlas.learn(resource_path("clinic.yaml"))


def answer(atlas, line, **options):
    dialogue = Dialogue(atlas, **options)
    dialogue.share()
    dialogue.query_route(line)
    return dialogue.explain()


def test_a_barred_way_names_its_door(clinic):
    said = answer(clinic, BY_NORTH_DOOR)
    assert (said.changes, said.proven) == ({"north door": "open"}, True)
    assert said.differences == [("north door", "open", "closed")]
    assert said.extra < -10
    assert said.text.startswith("The north door is closed. If it were open, that way would be")


@pytest.mark.parametrize("line", [BY_LAB, BY_LAB[::-1], [(18, 2), (22, 9)], np.array(BY_LAB)])
def test_a_detour_needs_the_plan_barred_however_it_is_drawn(clinic, line):
    said = answer(clinic, line)
    assert (said.changes, said.blockers) == ({"east corridor": "closed"}, [])
    assert "It would be my best way if the east corridor were closed." in said.text
    assert said.extra > 10


def test_drawing_the_plan_is_agreement(clinic):
    said = answer(clinic, np.array(Dialogue(clinic).share().path)[::5] + 0.3)
    assert (said.kind, said.changes, said.extra) == ("agreed", {}, 0)


def test_no_door_makes_it_best_to_go_out_and_back(clinic):
    line = [(2.5, 5.5), (4, 1.5), (24, 1.5), (14.5, 1.5), (14.5, 10.5), (8, 10.5), (10, 14)]
    said = answer(clinic, line)
    assert (said.kind, said.changes, said.proven) == ("worse", None, True)
    assert 15 < float(said.text.split()[3]) < 22, said.text


def test_no_door_makes_the_far_side_of_a_block_the_best(tmp_path):
    said = answer(Atlas.learn(write_building(tmp_path, THREE_WAYS.replace("c", "."))), BY_THE_TOP)
    assert (said.changes, said.proven) == (None, True)


def test_a_line_through_a_slit_is_too_narrow(tmp_path):
    path = write_building(tmp_path, THREE_WAYS.replace("#.............#", "#......d......#"))
    greys = np.array(Image.open(tmp_path / "map.pgm"))
    greys[[10, 11, 12, 13, 16, 17, 18, 19], 70:80] = 0
    write_map(tmp_path, greys)
    said = answer(Atlas.learn(path), BY_THE_TOP)
    assert said.text.startswith("Door D is too narrow for me. It is 0.2 m wide")


def test_a_line_through_a_long_wall_says_so(clinic):
    said = answer(clinic, [(2.5, 5.5), (4, 1.5), (11, 1.5), (11, 6), (24, 6), (24, 14), (10, 14)])
    assert said.text.startswith("I know of no way along your line near the ")


@pytest.mark.parametrize(("known", "other"), [("door A", "door B"), ("door B", "door A")])
def test_what_the_person_knows_is_not_what_they_have_wrong(tmp_path, known, other):
    dialogue = Dialogue(Atlas.learn(write_building(tmp_path, THREE_WAYS)))
    dialogue.said("It is open.", {known: "open"})
    dialogue.query_route(BY_THE_TOP)
    assert dialogue.explain().changes == {"door C": "closed", other: "closed"}


def test_a_robot_without_a_route_names_what_bars_the_way(clinic):
    said = answer(clinic, BY_NORTH_DOOR, robot={"east corridor": "closed", "fire door": "closed"})
    assert (said.kind, said.changes) == ("no_route", {"north door": "open"})


def test_shaky_lines_get_their_way_and_the_fewest_changes(tmp_path):
    """Each line follows the best route of some world. An oracle tries all smaller changes."""
    path, chance = grid_floor(tmp_path, 16, seed=3), random.Random(0)
    atlas, oracle, sizes = Atlas.learn(path), Oracle(path), set()
    doors, closed = sorted(oracle.passages), oracle.closed_in(None)
    for goal in sorted(oracle.places) * 2:
        dialogue = Dialogue(atlas, goal=goal)
        believed = frozenset()
        for _ in range(chance.randint(1, 4)):
            if meant := oracle.shortest(dialogue.start, goal, believed):
                believed |= set(chance.sample([*sorted(oracle.crossed(meant.path)), doors[0]], 1))
        if not meant or len(meant.path) < 9:
            continue
        shaky = [(x + chance.gauss(0, 0.2), y + chance.gauss(0, 0.2)) for x, y in meant.path[::4]]
        dialogue.query_route(shaky)
        said, used = dialogue.explain(), set(oracle.crossed(meant.path))
        assert set(said.blockers) == used & closed

        def works(changed, start=dialogue.start, goal=goal, used=used, meant=meant):
            world = closed ^ set(changed)
            return not world & used and oracle.shortest(start, goal, world).cost > meant.cost - 1e-6

        assert said.proven
        assert works(said.changes)
        fewer = itertools.combinations(doors, len(said.changes) - 1) if said.changes else ()
        assert not any(map(works, fewer))
        sizes.add(len(said.changes))
    assert {0, 1, 2} <= sizes


@pytest.mark.parametrize("method", ["probability", "and1"])
def test_methods_that_list_worlds_take_a_route(clinic, method):
    dialogue = Dialogue(clinic, method=method)
    dialogue.query_route(BY_NORTH_DOOR)
    assert dialogue.explain().changes == {"north door": "open"}
    assert dialogue.estimate()[0].world["north door"] == "open"


def test_a_robot_at_its_goal_takes_no_line(clinic):
    with pytest.raises(XarError, match="is at its goal"):
        answer(clinic, BY_LAB, goal="reception")


def test_a_goal_one_step_away_is_agreed_on(clinic):
    assert answer(clinic, [(2.6, 5.6), (2.9, 5.6)], goal=(2.9, 5.6)).kind == "agreed"


def test_a_route_is_logged_replayed_and_taken_back(clinic, tmp_path):
    dialogue = Dialogue(clinic, log=tmp_path / "talk.jsonl")
    dialogue.share()
    before = dialogue.belief.chances()
    dialogue.query_route(np.array(BY_LAB, np.float32))
    said, again = dialogue.explain(), Dialogue.resume(tmp_path / "talk.jsonl")
    assert (again.explain(), again.belief.chances()) == (said, dialogue.belief.chances())
    event = json.loads((tmp_path / "talk.jsonl").read_text().splitlines()[2])
    assert (event["event"], event["points"][1]) == ("query_route", [4, 1.5])
    again.undo()
    assert again.belief.chances() == before


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("north door", "a route is 2 to 10,000 points"),
        ([(1, 2)], "a route is 2 to"),
        (None, "a route is 2 to"),
        ([(3, 5)] * 10_001, "a route is 2 to"),
        ([(3, 5), (math.nan, 2)], "a point is"),
        ([3, 5], "a point is"),
        ([(3, 5), "lab"], "a point is"),
        ([(3, 5), (4, 5, "L2")], "unknown level 'L2'"),
        ([(3, 5), (400, 5)], r"leads by \(400, 5\)"),
    ],
)
def test_a_bad_line_is_refused(clinic, line, cause):
    dialogue = Dialogue(clinic)
    with pytest.raises(XarError, match=cause):
        dialogue.query_route(line)
    assert not dialogue.answers


def test_a_world_without_a_map_takes_no_line():
    with pytest.raises(XarError, match="no map to draw a route on"):
        Dialogue(Atlas.learn("doorkey-5")).query_route([(1, 1), (2, 2)])
