import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from xar_ros import XarError
from xar_ros.worlds.blocks.env import BlocksEnv
from xar_ros.worlds.blocks.pair_env import BlocksPairEnv
from xar_ros.worlds.blocks.personality import Personality


def board(*heights):
    return {f"h{column}": height for column, height in enumerate(heights)}


def pair(goals, state, *personalities):
    env = BlocksPairEnv(personalities or [Personality()] * 2)
    env.reset(options={"worlds": [{"goal": goal} for goal in goals], "state": state})
    return env


@pytest.mark.parametrize("observation", ["images", "cells"])
def test_both_environments_pass_their_libraries_checks(observation):
    check_env(gymnasium.make("xar_ros.envs:xar_ros/Blocks-v0", observation=observation).unwrapped)
    api_test(BlocksPairEnv(observation=observation), num_cycles=120)
    seed_test(lambda: BlocksPairEnv(observation=observation), num_cycles=30)


def test_the_observation_is_the_board_and_the_goal_upright():
    seen, _ = BlocksEnv().reset(options={"world": {"goal": "ell"}, "state": board(0, 0, 0, 1)})
    expected = np.zeros((84, 84, 2), np.uint8)
    expected[63:, 63:, 0] = expected[:, :21, 1] = expected[63:, :63, 1] = 255
    assert (seen == expected).all()


def test_episodes_begin_with_any_shape_and_one_block():
    env = BlocksEnv()
    infos = [env.reset(seed=seed)[1] for seed in range(150)]
    assert len({str(info) for info in infos}) == 16
    assert {sum(info["state"].values()) for info in infos} == {1}


def test_change_of_goal_completion_and_time_out():
    env = BlocksEnv()
    env.reset(options={"world": {"goal": "ell"}, "state": board(2, 2, 2, 1)})
    assert env.step("goal_wall")[1:4] == (-5, False, False)
    assert env.step("cell_3_1")[1:4] == (40, True, False)
    env.reset(seed=0)
    outcomes = [env.step("cell_0_3")[1:4] for _ in range(50)]
    assert outcomes == [(-1, False, False)] * 49 + [(-10, False, True)]


@pytest.mark.parametrize("action", [-1, 20, 1.5, None, "cell_4_0", [1]])
def test_a_bad_action_is_refused(action):
    with pytest.raises(XarError, match="action"):
        BlocksEnv().step(action)


def test_each_agent_gets_its_own_mix_and_penalty():
    env = pair(["wall", "tower"], board(0, 1, 0, 0), Personality(0.75, 8), Personality(0.5, 20))
    env.step("cell_0_0")
    assert env.rewards == {"agent_0": 0.75 * 2 - 0.25, "agent_1": 0.5}
    env.step("goal_wall")
    assert env.rewards == {"agent_0": -5, "agent_1": -10}


def test_either_shape_ends_the_episode():
    env = pair(["wall", "tower"], board(0, 3, 2, 0), Personality(1), Personality(1))
    env.step("cell_2_2")
    assert env.rewards == {"agent_0": -1, "agent_1": 40}
    assert all(env.terminations.values())


def test_the_others_goal_never_shows():
    seen = []
    for goal, change in [("wall", "goal_ell"), ("stairs", "goal_tower")]:
        env = pair([goal, "tower"], board(0, 1, 0, 0))
        env.step(change)
        observation, *rest = env.last()
        seen.append((observation.tobytes(), rest))
    assert seen[0] == seen[1]
    assert seen[0][1][-1]["action"] == "pass"
