import pytest
from small_worlds import state, world

from xar_ros import XarError
from xar_ros.atlas.graphs import world_graph
from xar_ros.worlds import UNTRIED
from xar_ros.worlds.doorkey import DoorKey
from xar_ros.worlds.experience import Experience

WORLD = world((1, 2), (2, 1))


@pytest.mark.parametrize("size", [5, 8])
def test_exploring_finds_exactly_the_states_that_each_world_has(size):
    family = DoorKey(size)
    experience = Experience(family)
    experience.explore()
    everywhere = family.all_worlds[:, None], family.all_states
    assert experience.coverage() == 1
    assert (experience.known().has(*everywhere) == family.has(*everywhere)).all()


def test_a_graph_holds_only_what_was_experienced():
    family = DoorKey(5)
    experience = Experience(family)
    assert experience.add(WORLD, state(1, 1, 0), "right", state(1, 1, 1))
    assert not experience.add(WORLD, state(1, 1, 0), "right", state(1, 1, 1))
    known, number = experience.known(), family.worlds.find(WORLD)
    assert list(world_graph(known, known.worlds[number]).edges) == [
        ((1, 1, 0, 0, 0), (1, 1, 1, 0, 0))
    ]
    assert known.successors(number, 0)[family.action_number("left")] == UNTRIED
    assert 0 < experience.coverage() < 0.01


def test_a_transition_that_contradicts_the_world_is_refused():
    experience = Experience(DoorKey(5))
    with pytest.raises(XarError, match="leads to"):
        experience.add(WORLD, state(1, 1, 0), "right", state(1, 1, 2))
    assert len(experience) == 0
