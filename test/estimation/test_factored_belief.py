import numpy as np
import pytest
from building_files import write_building
from generated_floors import grid_floor

from xar_ros import Atlas, Dialogue, SimulatedUser
from xar_ros.estimation.factored_belief import FactoredBelief
from xar_ros.estimation.listed_belief import ListedBelief

GRID = """
###########
#<.A..b...#
#..#..#...#
#c##d###e##
#..#..#...#
#..f..G..>#
###########
"""
IN_A_ROW = """
###########
#<.a...b.>#
#.#######.#
#.........#
###########
"""
FOUR_CLOSED = """
#############
#<.A.B.C.D.>#
#.#########.#
#...........#
#############
"""


def learn(folder, picture, **fields):
    return Atlas.learn(write_building(folder, picture, **fields), embedding="spectral")


def say_something(dialogues, rng):
    """Give the same random evidence to each dialogue."""
    model, plan = dialogues[0].atlas.model, dialogues[0].plan
    door, action = str(rng.choice(list(model.areas))), str(rng.choice(model.actions))
    step, value = int(rng.integers(len(plan.steps))), str(rng.choice(["open", "closed"]))
    move = rng.choice(
        [
            lambda d: d.query_via(door),
            lambda d: d.query_via(door),
            lambda d: d.query(step, action),
            lambda d: d.observe(plan.steps[step][0], action),
            lambda d: d.tell(door, value),
            lambda d: d.accept(),
            lambda d: d.said(door, {door: d.robot[door]}),
        ]
    )
    for dialogue in dialogues:
        move(dialogue)


@pytest.mark.parametrize("seed", range(8))
def test_it_matches_the_belief_over_all_listed_worlds(tmp_path, seed):
    atlas, rng = learn(tmp_path, GRID, max_mistakes=7), np.random.default_rng(seed)
    factored, listed = Dialogue(atlas), Dialogue(atlas, prior=lambda _: 1)
    assert (type(factored.belief), type(listed.belief)) == (FactoredBelief, ListedBelief)
    assert len(listed.estimate()) == 2**7
    for dialogue in (factored, listed):
        if seed % 2:
            dialogue.set_world({"door G": "open"})
        dialogue.share()
    for _ in range(5):
        say_something([factored, listed], rng)
        for door, chances in listed.belief.chances().items():
            assert factored.belief.chances()[door] == pytest.approx(chances, abs=0.02)


def test_there_is_no_cap_on_the_number_of_mistakes(tmp_path):
    dialogue = Dialogue(learn(tmp_path, FOUR_CLOSED, max_mistakes=1))
    dialogue.query_via("door B", weight=5)
    assert set(dialogue.estimate()[0].world.values()) == {"open"}
    assert sorted(dialogue.explain().blockers) == ["door A", "door B", "door C", "door D"]


@pytest.mark.parametrize("probe", [False, True])
@pytest.mark.parametrize("door", ["door A", "door B"])
def test_two_doors_in_a_row_are_told_apart(tmp_path, door, probe):
    atlas = learn(tmp_path, IN_A_ROW)
    dialogue = Dialogue(atlas, probe=probe)
    SimulatedUser(atlas, {door: "closed"}).converse(dialogue)
    assert dialogue.explain().differences == [(door, "closed", "open")]
    assert any(hasattr(answer, "feature") for answer in dialogue.answers) != probe


def test_a_prior_is_asked_about_the_candidates_that_come_later(tmp_path):
    def prior(world):
        return float(world["door A"] == "closed")

    log = tmp_path / "log.jsonl"
    dialogue = Dialogue(
        learn(tmp_path, GRID, max_mistakes=1), {"door B": "closed"}, prior=prior, log=log
    )
    for change in ({}, {"door G": "open"}):
        dialogue.set_world(change)
        dialogue.query_via("door A")
        assert all(one.score == 0 for one in dialogue.estimate() if not prior(one.world))
    assert Dialogue.resume(log).estimate().scores == pytest.approx(dialogue.estimate().scores)


def test_two_hundred_doors_need_no_list_of_worlds(tmp_path):
    atlas = Atlas.learn(grid_floor(tmp_path, 200, seed=7))
    dialogue = Dialogue(atlas)
    closed = next(door for door, value in dialogue.robot.items() if value == "closed")
    dialogue.query_via(closed)
    assert closed in dialogue.explain().blockers
    assert sum(one.score for one in dialogue.estimate()) == pytest.approx(1)
    assert "family" not in vars(atlas)
