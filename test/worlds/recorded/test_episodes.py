from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xar_ros import Atlas, XarError
from xar_ros.worlds.recorded import episodes
from xar_ros.worlds.recorded.transitions import Transitions

HEADER = "episode,x,action,next_x,reached_goal,cost,door\n"


def walk(episode, places, goal=9, cost=1, door="open"):
    steps = pairwise(places)
    return "".join(f"{episode},{a},go,{b},{b == goal},{cost},{door}\n" for a, b in steps)


def labels(family):
    return family.worlds.column("world").tolist()


def test_overlapping_episodes_make_one_world_with_all_their_steps(recorded):
    family = recorded(HEADER + walk("a", [0, 1, 2]) + walk("b", [4, 5, 9]) + walk("c", [2, 3, 4]))
    assert labels(family) == ["a"]
    assert (family.successors(0, family.all_states) >= 0).sum() == 6


@pytest.mark.parametrize("rival", ["", walk("c", [1, 20])], ids=["alone", "beside another world"])
def test_episodes_that_meet_end_to_end_give_a_plan_from_the_first_start(recorded, rival):
    text = walk("a", range(6), goal=10) + walk("b", range(5, 11), goal=10) + rival
    family = recorded(HEADER + text)
    assert labels(family) == ["a", "c"][: 1 + bool(rival)]
    steps = Atlas.learn(family, embedding="spectral").plan()
    assert [state["x"] for state, _ in steps] == list(range(10))


def test_the_pieces_of_one_world_may_come_in_any_order(recorded, monkeypatch):
    monkeypatch.setattr(episodes, "MOST_WORLDS", 20)
    order = np.random.default_rng(0).permutation(300)
    text = "".join(walk(n, range(5 * n, 5 * n + 6), goal=1_500) for n in order)
    assert len(recorded(HEADER + text).worlds) == 1


def test_an_episode_joins_the_world_whose_rare_step_it_shares(recorded):
    common = walk("a", [0, 1, 2, 3, 4]) + walk("a", [10, 11]) + walk("a", [30, 9])
    rare = walk("b", [10, 12]) + walk("b", [20, 22]) + walk("b", [30, 31])
    others = walk("d", [10, 13]) + walk("d", [20, 21]) + walk("d", [30, 32])
    doubtful = walk("c", [0, 1, 2, 3, 4]) + walk("c", [20, 22, 23])
    family = recorded(HEADER + common + rare + others + doubtful)
    holds = family.has(family.all_worlds, family.state_number({"x": 23}))
    assert np.array(labels(family))[holds].tolist() == ["b"]


@pytest.mark.parametrize(
    "other",
    [
        walk("b", [0, 1, 3, 9]),
        walk("b", [0, 1, 2, 9], cost=2),
        walk("b", [0, 1, 2], goal=2),
        walk("b", [0, 1, 2, 9], door="shut"),
        walk("b", [9, 0, 1, 2]),
        walk("b", [5, 6, 7]),
    ],
    ids=["outcome", "cost", "goal", "feature", "leaves the goal", "nothing alike"],
)
def test_episodes_that_contradict_or_are_unlike_stay_apart(recorded, other):
    assert labels(recorded(HEADER + walk("a", [0, 1, 2, 9]) + other)) == ["a", "b"]


def test_an_episode_that_fits_two_worlds_does_not_join_them(recorded):
    text = walk("a", [0, 1, 2]) + walk("b", [0, 1, 2, 9]) + walk("c", [0, 1, 2, 3, 9])
    assert len(recorded(HEADER + text).worlds) == 2


def test_telling_features_make_episodes_alike(recorded):
    text = walk("a", [0, 1]) + walk("b", [0, 9], door="shut") + walk("c", [5, 9])
    assert labels(recorded(HEADER + text)) == ["a", "b"]


def test_the_default_world_is_one_with_a_goal(recorded):
    family = recorded(HEADER + walk("a", [0, 1, 2]) + walk("b", [3, 0, 9]))
    assert family.worlds[family.default_robot]["world"] == "b"
    assert family.states[family.default_start] == {"x": 3}


def test_random_steps_cannot_tell_unlabelled_episodes_apart(recorded):
    with pytest.raises(XarError, match=r"lines 2 and 4: .* in episode 'a'"):
        recorded(HEADER + walk("a", [0, 1, 0, 9]))


def test_too_many_worlds_are_refused(recorded, monkeypatch):
    monkeypatch.setattr(episodes, "MOST_WORLDS", 20)
    with pytest.raises(XarError, match=r"steps\.csv: the episodes make more than 20 worlds"):
        recorded(HEADER + "".join(walk(n, [0, n]) for n in range(1, 30)))


@given(st.integers(0, 2**32 - 1))
def test_no_world_contradicts_itself_and_any_two_that_meet_contradict_each_other(seed):
    rng = np.random.default_rng(seed)
    ends, goals = rng.integers(6, size=(4, 6, 2)), rng.random((4, 6)) < 0.2
    costs = rng.choice([1.0, 2.0], (4, 6, 2), p=[0.9, 0.1])
    episode = np.arange(30).repeat(3)
    truth, state, action = (
        rng.integers(4, size=30)[episode],
        *rng.integers([[6], [2]], size=(2, 90)),
    )
    reached, cost = ends[truth, state, action], costs[truth, state, action]
    steps = Transitions(episode, state, action, reached, goals[truth, reached], cost)
    world = episodes.merge_episodes(steps, np.zeros(30, int))[episode]
    for keys, values in (((state, action), (reached, cost)), ((reached,), (steps.goal,))):
        asked = set(zip(world, *keys, strict=True))
        assert len(set(zip(world, *keys, *values, strict=True))) == len(asked)
    assert world.max() < 29
    facts = [{} for _ in range(world.max() + 1)]
    for w, s, a, r, c, g in zip(world, state, action, reached, cost, steps.goal, strict=True):
        facts[w] |= {(s, a): (r, c), r: g}
    for w, s in zip(world, state, strict=True):
        facts[w].setdefault(s, False)
    for one, other in combinations(facts, 2):
        both = one.keys() & other.keys()
        assert not both or any(one[question] != other[question] for question in both)
