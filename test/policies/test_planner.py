import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from small_worlds import NONE, Tables, fork

from xar_ros import Atlas, XarError
from xar_ros.policies import OptimalPolicy
from xar_ros.worlds.doorkey import DoorKey


def test_equally_good_actions_share_the_probability():
    atlas = fork()
    chances = atlas.policy.probabilities(atlas.family.all_worlds, 0)
    assert chances.tolist() == [[1, 0], [0, 1], [0.5, 0.5], [0, 0]]


def test_two_actions_with_one_outcome_keep_their_own_costs():
    planner = OptimalPolicy(Tables([[[1, 1], NONE]], costs=(3.0, 2.0)))
    assert planner.costs_to_go(0, planner.family.all_states).tolist() == [2, 0]
    assert planner.route(0, 0).actions.tolist() == [1]


@given(st.integers(0, 299))
def test_routes_are_as_short_as_a_breadth_first_search_finds(world):
    family = DoorKey()
    table = family.successors(world, family.all_states)
    backwards = nx.DiGraph((table[s, a], s) for s, a in np.argwhere(table >= 0))
    goals = {s for s in backwards if family.is_goal(world, s)}
    lengths = nx.multi_source_dijkstra_path_length(backwards, goals)
    planner = OptimalPolicy(family)
    for start in list(lengths)[::17]:
        assert len(planner.route(world, start)) == lengths[start]


def test_all_optimal_routes_count_as_passed():
    passed = fork().planner.passed(0)
    assert passed.astype(int).tolist() == [[1, 1, 0, 1], [1, 0, 1, 1], [1, 1, 1, 1], [0, 0, 0, 0]]


def test_an_unreachable_goal_is_an_error():
    atlas = Atlas.learn(Tables([[[1, 1], [0, 0], NONE]]))
    with pytest.raises(XarError, match="goal cannot be reached"):
        atlas.plan()


def test_a_looping_policy_ends_its_route_and_the_robot_takes_the_planners():
    class Spinner(OptimalPolicy):
        def probabilities(self, worlds, states):
            return np.broadcast_to([1.0, 0, 0, 0, 0], (*np.broadcast(worlds, states).shape, 5))

    atlas = Atlas.learn("doorkey-5")
    shortest = atlas.plan()
    atlas.policy = Spinner(atlas.family)
    assert atlas.policy.route(atlas.family.default_robot, 0).actions.tolist() == [0] * 4
    assert atlas.plan() == shortest
