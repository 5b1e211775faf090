"""Every question on several floors, against an oracle that shares no code with the product."""

import random

import pytest
from floor_oracle import Oracle, faults
from generated_floors import grid_floor, office_floor
from visitors import draw_visitor, summarise, visit

from xar_ros import Atlas, Dialogue
from xar_ros.resources import resource_path

FLOORS = {
    "clinic": lambda _: resource_path("clinic.yaml"),
    "grid": lambda folder: grid_floor(folder, 20, seed=7),
    "offices": lambda folder: office_floor(folder, 16, seed=7),
}


@pytest.fixture(scope="module", params=FLOORS)
def floor(request, tmp_path_factory):
    path = FLOORS[request.param](tmp_path_factory.mktemp(request.param))
    return Atlas.learn(path), Oracle(path)


def test_every_question_gets_its_fact(floor):
    (atlas, oracle), chance = floor, random.Random(0)
    for trip, goal in enumerate(chance.sample(sorted(oracle.places), 2)):
        doors = chance.sample(sorted(oracle.passages), 4 * trip)
        dialogue = Dialogue(atlas, dict.fromkeys(doors, "closed"), goal=goal)
        plan = dialogue.share()
        best = oracle.shortest(dialogue.start, goal, oracle.closed_in(dialogue.robot))
        assert plan.cost == pytest.approx(best.cost)
        for asked in (None, *atlas.model.place_names):
            if asked:
                dialogue.query_via(asked)
            said = dialogue.explain()
            assert not faults(oracle, dialogue.robot, dialogue.start, goal, asked, said, 0.6), said


def test_what_if_agrees_with_the_oracle(floor):
    atlas, oracle = floor
    dialogue = Dialogue(atlas)
    trip, closed = (dialogue.start, dialogue.goal), oracle.closed_in(None)
    for door in oracle.passages:
        said = dialogue.what_if({door: "open" if door in closed else "closed"})
        expected = (
            oracle.shortest(*trip, closed ^ {door}).cost - oracle.shortest(*trip, closed).cost
        )
        assert said.extra == pytest.approx(expected, abs=1e-6)
    assert not dialogue.answers


def test_simulated_visitors_are_convinced_and_not_accused(floor):
    atlas, oracle = floor
    people = [draw_visitor(oracle, seed, mistakes=seed % 2) for seed in range(500, 518)]
    summary = summarise([visit(Dialogue(atlas, start=p.start, goal=p.goal), p) for p in people])
    assert summary["accused"] == 0
    assert summary["convinced, of those who asked"] >= 0.9
