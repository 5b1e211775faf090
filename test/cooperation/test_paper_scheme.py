import numpy as np
import pytest

pytest.importorskip("stable_baselines3")

from xar_ros import Atlas
from xar_ros.cooperation.agents import Learned
from xar_ros.cooperation.game import STARTS, play
from xar_ros.cooperation.paper_scheme import Boards, learn_together
from xar_ros.cooperation.population import Population
from xar_ros.policies.dqn.network import REWARD_SCALE
from xar_ros.worlds.blocks import rules
from xar_ros.worlds.blocks.env import FAMILY
from xar_ros.worlds.blocks.pair_env import AGENTS, BlocksPairEnv
from xar_ros.worlds.blocks.personality import Personality


@pytest.fixture(scope="module")
def policy():
    return Atlas.cached("blocks", "dqn", "spectral", seed=0).policy


def test_the_learners_boards_follow_the_pettingzoo_environment():
    pair, rng = (Personality(0.75, 8), Personality(0.25, 20)), np.random.default_rng(0)
    boards, env, over = Boards([pair], rng), BlocksPairEnv(pair), True
    for step in range(300):
        mover, actions = step % 2, rng.integers(20, size=boards.boards.shape)
        turn = boards.step(mover, actions)
        goals, board = turn.goals[:, 0, 0], turn.boards[0, 0]
        if over:
            worlds = [FAMILY.worlds[goal] for goal in goals]
            state = FAMILY.states[board]
            env.reset(options={"worlds": worlds, "state": state, "first": AGENTS[mover]})
        assert (goals.tolist(), board) == (list(env.goals.values()), env.board)
        env.step(actions[0, 0])
        over = env.terminations[AGENTS[0]] or env.truncations[AGENTS[0]]
        assert turn.over[0, 0] == over
        assert turn.rewards[:, 0, 0].tolist() == [env.rewards[agent] for agent in AGENTS]
        changes = actions >= rules.FIRST_CHANGE
        own_goal = rules.FIRST_CHANGE + turn.goals[1 - mover]
        assert (turn.actions[1 - mover] == np.where(changes, own_goal, actions)).all()


def test_each_network_begins_as_the_training_phase_left_it(policy):
    boards = np.arange(625)
    values = Population([policy.weights])(np.array([[2]]), boards, 1).detach().numpy()[0]
    np.testing.assert_allclose(REWARD_SCALE * values[:, :16], policy.logits(2, boards), atol=1e-3)


def test_learning_together_finishes_more_episodes(policy):
    def finished(choices):
        env, rng = BlocksPairEnv(), np.random.default_rng(0)
        return np.mean([play(env, list(map(Learned, choices)), s, rng).finished for s in STARTS])

    alone = policy.logits(np.arange(4)[:, None], np.arange(625)).argmax(axis=-1)
    stages = learn_together([policy.weights] * 2, [(Personality(), Personality())], 800, seed=0)
    assert finished(stages[-1].choices[0]) > finished([alone] * 2) + 0.2
