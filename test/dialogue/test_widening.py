from itertools import product

import numpy as np
import pytest
from building_files import write_building

from xar_ros import Atlas, Dialogue
from xar_ros.dialogue import SimulatedUser, widening
from xar_ros.dialogue.search import Search
from xar_ros.estimation import Setting

IN_A_ROW = """
#############
#<.A.B.C.D.>#
#.#########.#
#...........#
#############
"""
SIDE_BY_SIDE = """
#######
#<.a.>#
#..#..#
#..b..#
#..#..#
#..c..#
#..#..#
#..d..#
#..#..#
#..e..#
#######
"""
GRID = """
###########
#<.A..b...#
#..#..#...#
#c##d###e##
#..#..#...#
#..f..G..>#
###########
"""


def learn(folder, picture):
    return Atlas.learn(write_building(folder, picture, max_mistakes=1), embedding="spectral")


def mistakes(world, robot):
    return "".join(name[-1] for name in sorted(world) if world[name] != robot[name])


@pytest.mark.parametrize(
    ("picture", "place", "wrong"),
    [(IN_A_ROW, "door B", "ABCD"), (SIDE_BY_SIDE, "door E", "ABCD")],
    ids=["thought open", "thought closed"],
)
def test_one_question_reveals_four_mistakes(tmp_path, picture, place, wrong):
    atlas = learn(tmp_path, picture)
    dialogue = Dialogue(atlas)
    dialogue.share()
    dialogue.query_via(place)
    added = dialogue.atlas.worlds[len(atlas.worlds) :]
    assert [mistakes(world, dialogue.robot) for world in added] == [wrong]
    assert dialogue.estimate()[0].world == added[0]


def test_the_search_agrees_with_trying_every_world(tmp_path):
    atlas = learn(tmp_path, GRID)
    robot, rng = atlas.worlds[0], np.random.default_rng(0)
    values = product(("open", "closed"), repeat=len(robot))
    whole = atlas.including([dict(zip(robot, row, strict=True)) for row in values])
    counts, searched = whole.family.differing(0).sum(axis=1), 0
    for number in rng.permutation(len(whole.worlds))[:60].tolist():
        if not whole.planner.endorses(number, whole.family.default_start).any():
            continue
        dialogue = Dialogue(whole, method="and2")
        user = SimulatedUser(whole, whole.worlds[number], places=bool(number % 2))
        for _ in range(3):
            user.answer(dialogue, dialogue.share())
        fitting = np.all([answer.fits(whole) for answer in dialogue.answers], axis=0)
        fitting &= whole.planner.endorses(whole.family.all_worlds, whole.family.default_start).any(
            1
        )
        found = [
            whole.worlds.find(w) for w in Search(atlas.family, robot, dialogue.answers).worlds()
        ]
        assert fitting[found].all()
        assert set(counts[found]) == {counts[fitting].min()}
        searched += 1
    assert searched > 10


def test_a_slip_is_searched_for_once_and_hides_no_later_answer(tmp_path, monkeypatch):
    atlas, searches = learn(tmp_path, IN_A_ROW), []
    dialogue = Dialogue(atlas)
    dialogue.query(dialogue.start, "west")
    dialogue.query_via("door B")
    monkeypatch.setattr(widening, "Search", lambda *args: searches.append(args) or Search(*args))
    widener, setting = widening.Widener(), Setting(atlas, 0, atlas.family.default_start)
    for _ in range(3):
        assert widener.further_worlds(setting, dialogue.answers[:1]) == []
    assert len(searches) == 1
    (world,) = widener.further_worlds(setting, dialogue.answers)
    assert mistakes(world, dialogue.robot) == "ABCD"


def test_nonsense_adds_few_worlds(tmp_path):
    atlas, rng = learn(tmp_path, GRID), np.random.default_rng(0)
    dialogue = Dialogue(atlas)
    for _ in range(40):
        state = atlas.family.states[rng.integers(len(atlas.family.states))]
        dialogue.query(state, str(rng.choice(atlas.family.actions)))
    assert len(dialogue.atlas.worlds) <= len(atlas.worlds) + 20
    assert dialogue.explain().kind == "unexplained"
