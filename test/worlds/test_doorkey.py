import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st
from small_worlds import state, world

from xar_ros import Atlas, Dialogue, SimulatedUser, XarError
from xar_ros.policies import OptimalPolicy
from xar_ros.policies.formula import FormulaPolicy
from xar_ros.worlds import load_model
from xar_ros.worlds.doorkey import DoorKey
from xar_ros.worlds.experience import Experience
from xar_ros.worlds.table_env import TableEnv


def test_the_counts_are_the_papers():
    family = load_model("doorkey")
    assert len(family.worlds) == 300
    assert sum((family.differing(w).sum(axis=1) == 1).sum() for w in range(300)) == 9300


@given(st.integers(5, 16), st.randoms(use_true_random=False), st.lists(st.integers(0, 4)))
def test_tables_step_as_minigrid_does(size, rng, actions):
    family = DoorKey(size)
    w = rng.randrange(len(family.worlds))
    live = family.has(w, family.all_states) & ~family.is_goal(w, family.all_states)
    s = int(rng.choice(np.flatnonzero(live)))
    env = family.own_env(family.worlds[w])
    env.reset(options={"state": family.states[s]})
    for action in actions:
        observation, reward, done, _, info = env.step(action)
        s = int(family.successors(w, s)[action])
        assert info["state"] == family.states[s]
        assert tuple(observation) == family.worlds.rows[w] + family.states.rows[s]
        assert done == family.is_goal(w, s) == (reward > 0)
        if done:
            break


def test_every_transition_of_the_small_family_is_minigrids():
    family = DoorKey(6)
    table = family.successors(family.all_worlds[:, None], family.all_states)
    env = family.own_env(family.worlds[0])
    for w, s, action in np.argwhere(table >= 0).tolist():
        env.reset(options={"world": family.worlds[w], "state": family.states[s]})
        assert env.step(action)[4]["state"] == family.states[table[w, s, action]]


def test_the_registered_environment_passes_gymnasiums_checks():
    env = gymnasium.make("xar_ros.envs:xar_ros/DoorKey-v0")
    check_env(env.unwrapped, skip_render_check=True)
    assert env.reset(seed=0)[0].shape == (9,)
    assert env.action_space.n == 5


def test_the_table_environment_reaches_the_goal():
    family = DoorKey(5)
    env = TableEnv(family, world((1, 2), (2, 1)))
    env.reset(options={"state": state(3, 2, 1, 1, 1)})
    _, reward, done, _, info = env.step(family.action_number("forward"))
    assert (reward, done, info["state"]) == (-1, True, state(3, 3, 1, 1, 1))


def test_states_may_be_spelt_as_people_type_them():
    family = DoorKey()
    typed = {"X": "2", "y": 3.0, "Dir": np.int64(1), "has key": "TRUE", "door_open": False}
    assert family.states[family.state_number(typed)] == state(2, 3, 1, has_key=1)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (state(9, 1, 0), "x = 9"),
        (state(6, 1, 0), "no world has"),
        (state(1, 1, 0, door_open=1), "there is no state"),
        ({"x": 1}, "lacks y"),
        (state(1, 1, 0) | {"z": 0}, "unknown state variable 'z'"),
        (state([1], 1, 0), r"x = \[1\]"),
        ("here", "got 'here'"),
    ],
)
def test_a_bad_state_names_its_cause(bad, cause):
    with pytest.raises(XarError, match=cause):
        DoorKey().state_number(bad)


@pytest.mark.parametrize("source", ["doorkey-4", "doorkey-17", "maze", None])
def test_unknown_sources_are_refused(source):
    with pytest.raises(XarError):
        load_model(source)


def test_the_grid_is_drawn_as_text():
    text = DoorKey(5).render_text(world((1, 2), (2, 1)), state(1, 1, 1))
    assert text.replace(" ", "").split() == ["#####", "#vD.#", "#K#.#", "#.#G#", "#####"]


@pytest.mark.parametrize("size", [5, 6, 8])
def test_what_a_large_size_leaves_out_is_what_exploring_and_searching_find(size):
    family = DoorKey(size)
    experience, where = Experience(family), (family.all_worlds[:, None], family.all_states)
    experience.explore()
    explored, searched, formula = experience.known(), OptimalPolicy(family), FormulaPolicy(family)
    assert (explored.has(*where) == family.has(*where)).all()
    assert experience.coverage() == 1
    assert (formula.costs_to_go(*where) == searched.costs_to_go(*where)).all()
    assert (formula.endorses(*where) == searched.endorses(*where)).all()


def test_a_large_size_answers_without_tables_or_vectors():
    atlas = Atlas.learn("doorkey-13")
    dialogue, user = Dialogue(atlas), atlas.model.default_world | {"key_x": 2, "key_y": 2}
    SimulatedUser(atlas, user).converse(dialogue)
    assert dialogue.estimate()[0].world["key_x"] == 2
    assert len(atlas.to_bytes()) < 2_000
