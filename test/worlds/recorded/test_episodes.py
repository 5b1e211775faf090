from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xar_ros import XarError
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


def test_an_episode_may_not_contradict_itself(recorded):
    with pytest.raises(XarError, match=r"lines 2 and 4: .* in episode 'a'"):
        recorded(HEADER + walk("a", [0, 1, 0, 9]))


def test_too_many_worlds_are_refused(recorded, monkeypatch):
    monkeypatch.setattr(episodes, "MOST_WORLDS", 20)
    with pytest.raises(XarError, match=r"steps\.csv: the episodes make more than 20 worlds"):
        recorded(HEADER + "".join(walk(n, [0, n]) for n in range(1, 30)))


@given(st.integers(0, 2**32 - 1))
def test_no_merged_world_contradicts_itself(seed):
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
