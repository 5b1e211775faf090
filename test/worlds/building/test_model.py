import math

import numpy as np
import pytest
from building_files import write_building, write_description, write_map

from xar_ros import Atlas, Dialogue, XarError
from xar_ros.atlas import embedding
from xar_ros.dialogue import SimulatedUser
from xar_ros.estimation import METHODS
from xar_ros.resources import resource_path
from xar_ros.worlds import load_model
from xar_ros.worlds.table_env import make_env

ROOMS = """
#########
#<..A..>#
#...#...#
#...b...#
#...#...#
#...c...#
#########
"""


@pytest.fixture(scope="module")
def clinic():
    return Atlas.learn(resource_path("clinic.yaml"), embedding="spectral")


@pytest.fixture(scope="module", params=embedding.EMBEDDINGS)
def rooms(request, tmp_path_factory):
    path = write_building(tmp_path_factory.mktemp("rooms"), ROOMS)
    return Atlas.learn(path, embedding=request.param)


def asked(atlas, place):
    dialogue = Dialogue(atlas)
    dialogue.share()
    dialogue.query_via(place)
    return dialogue.explain()


def passes(model, steps, place):
    return any(model.state_number(state) in model.region(place) for state, _ in steps)


@pytest.mark.parametrize("place", ["ward", (10.4, 6.6), {"x": 10.4, "y": 6.6}, "ward door"])
def test_a_way_may_be_a_place_a_point_or_a_passage(clinic, place):
    assert asked(clinic, place).differences == [("staff door", "open", "closed")]


@pytest.mark.parametrize(
    ("place", "message"),
    [("nort door", "did you mean 'north door'"), ((0.5, 5), "inside a wall"), ((99, 0), "off the")],
)
def test_a_way_that_is_nowhere(clinic, place, message):
    with pytest.raises(XarError, match=message):
        asked(clinic, place)


def test_a_place_does_not_reach_through_a_wall_or_a_door(clinic):
    assert clinic.model.points[clinic.model.region((11.0, 8.5)), 1].max() < 9.2


def test_candidates_are_within_max_mistakes(clinic):
    assert np.bincount(clinic.family.differing(0).sum(axis=1)).tolist() == [1, 8, 28]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_the_mistake_with_each_embedding(rooms, method):
    dialogue = Dialogue(rooms, method=method)
    SimulatedUser(rooms, {"door A": "open"}, places=False).converse(dialogue)
    assert ("door A", "open", "closed") in dialogue.explain().differences


def test_scattered_pairs_agree_with_whole_tables(rooms):
    family, rng = rooms.family, np.random.default_rng(0)
    worlds, states = family.all_worlds[:, None], family.all_states
    table, has = family.successors(worlds, states), family.has(worlds, states)
    w, s = rng.integers(has.shape, size=(200, 2)).T
    np.testing.assert_array_equal(family.successors(w, s), table[w, s])
    assert (table[~has] < 0).all()
    assert (table[:, rooms.model.goal_state] < 0).all()
    assert has[np.nonzero(table >= 0)[0], table[table >= 0]].all()


def test_a_closed_passage_keeps_the_robot_its_radius_away(tmp_path):
    model = load_model(write_building(tmp_path, ROOMS, robot_radius=0.3, cell_size=0.1))
    x, y = model.points[model.world(model.default_world).has(np.arange(len(model.points)))].T
    gaps = np.hypot((np.abs(x - 4.5) - 0.5).clip(0), (np.abs(y - 5.5) - 0.5).clip(0))
    assert 0.3 <= gaps.min() < 0.4


def test_a_passage_thinner_than_a_cell_blocks(tmp_path):
    line = {"line": {"area": [[2.1, 0], [2.1, 1]], "open": True}}
    path = write_building(tmp_path, "<...>", robot_radius=0, passages=line)
    atlas = Atlas.learn(path, embedding="spectral")
    assert passes(atlas.model, atlas.plan(), "line")
    with pytest.raises(XarError, match="cannot be reached"):
        atlas.plan({"line": "closed"})


def test_compass_moves_follow_the_map_frame_on_a_turned_map(tmp_path):
    write_map(tmp_path, np.full((10, 40), 254), origin=[1, 0, math.pi / 2])
    path = write_description(tmp_path, start=[0.3, 0.3], goal=[0.3, 3.3])
    assert [action for _, action in Atlas.learn(path).plan()] == ["north"] * 6


def test_the_mask_covers_the_closed_passages(rooms):
    expected = np.zeros((70, 90), bool)
    expected[50:60, 40:50] = expected[10:20, 40:50] = True
    np.testing.assert_array_equal(rooms.model.closed_mask({"door c": "Closed"}), expected)


def test_states_snap_and_moves_have_many_spellings(clinic):
    family = clinic.family
    assert family.states[family.state_number({"X": "3", "y": 2.01})] == {"x": 3.125, "y": 2.125}
    assert {family.action_number(a) for a in ("northeast", "North-East", "north_east", "NE")} == {4}
    for state in ({"x": 3}, {"x": 3, "y": math.nan}, {"x": 3, "y": "up"}, [3, 2], {"x": 0, "y": 0}):
        with pytest.raises(XarError):
            family.state_number(state)


def test_a_saved_atlas_needs_no_files(tmp_path):
    atlas = Atlas.learn(write_building(tmp_path, ROOMS), embedding="spectral").toward((6.3, 1.3))
    data = atlas.to_bytes()
    for path in tmp_path.iterdir():
        path.unlink()
    loaded = Atlas.from_bytes(data)
    assert (loaded.worlds, loaded.plan()) == (atlas.worlds, atlas.plan())
    assert loaded.family.stored()[0] == atlas.family.stored()[0]


def test_world_and_goal_change_without_learning_again(clinic, monkeypatch):
    monkeypatch.delattr(embedding, "label_bags")
    dialogue = Dialogue(clinic)
    dialogue.set_world({"east corridor": "closed"}, start={"x": 9, "y": 1.5})
    assert passes(clinic.model, dialogue.share().steps, "fire door")
    dialogue.query_via("east corridor")
    assert dialogue.explain().differences == [("east corridor", "open", "closed")]

    dialogue.set_goal("ward")
    assert passes(clinic.model, dialogue.share().steps, "ward door")


def test_a_passage_may_be_named_goal(tmp_path):
    passages = {"goal": {"area": [[1, 0], [2, 2]], "open": True}}
    dialogue = Dialogue(Atlas.learn(write_building(tmp_path, "... <.>", passages=passages)))
    dialogue.set_goal((2.25, 1.25))
    assert (dialogue.goal, dialogue.robot) == ((2.25, 1.25), {"goal": "open"})


def test_a_building_without_passages_compares_ways(tmp_path):
    atlas = Atlas.learn(write_building(tmp_path, ROOMS, passages=None))
    assert asked(atlas, (4.5, 1.5)).text.endswith("m longer than my route.")


def test_the_simulator_follows_a_plan(clinic):
    env = make_env(clinic.model, {})
    env.reset()
    arrived = [env.step(clinic.family.action_number(action))[2] for _, action in clinic.plan()]
    assert arrived.index(True) == len(arrived) - 1


def test_wording(tmp_path):
    names = ["lab", "room 3", "ward B", "the hatch", "east corridor"]
    ends = {"start": [1.3, 1.3], "goal": [6.3, 1.3]}
    path = write_building(tmp_path, ROOMS, places=dict.fromkeys(names, (2, 2)), **ends)
    wording = load_model(path).wording
    spoken = ["the lab", "room 3", "ward B", "the hatch", "the east corridor", "door A"]
    assert [wording.place(name) for name in [*names, "door A"]] == spoken
    assert [wording.place("LAB"), wording.place((1, 2.5))] == ["the lab", "(1, 2.5)"]
    assert wording.row({"door A": "open"}) == "door A open"
    assert list(map(wording.cost, [0.207, 3.54, 9.97, 114.2])) == [
        "0.21 m",
        "3.5 m",
        "10 m",
        "114 m",
    ]
