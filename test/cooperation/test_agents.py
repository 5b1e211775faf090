import math
from itertools import pairwise

import numpy as np
import pytest

from xar_ros import Atlas, XarError
from xar_ros.cooperation.agents import Estimating, Unyielding
from xar_ros.cooperation.game import STARTS, Game, Move, Quirks, Start, play
from xar_ros.cooperation.giving_way import GivingWay, patience
from xar_ros.cooperation.model_of_others import ModelOfOthers
from xar_ros.worlds.blocks import rules
from xar_ros.worlds.blocks.pair_env import BlocksPairEnv
from xar_ros.worlds.blocks.personality import Personality

ELL, TOWER, STAIRS, WALL = range(4)
EAGER, SELFISH = Personality(0.5, 5), Personality(1, 5)


@pytest.fixture(scope="module")
def atlas():
    pytest.importorskip("stable_baselines3")
    return Atlas.cached("blocks", "dqn", "spectral", seed=0)


def games(make, quirks=None):
    env, rng = BlocksPairEnv(), np.random.default_rng(0)
    return [play(env, make(), start, rng, quirks or Quirks()) for start in STARTS[::3]]


def test_patience_grows_with_selfishness_and_penalty():
    people = [(0, 99), (0.5, 5), (0.5, 20), (0.75, 10), (0.5, 40), (1, 0)]
    assert [patience(Personality(*one)) for one in people] == [1, 1, 2, 3, math.inf, math.inf]
    with pytest.raises(XarError, match="alpha"):
        Personality(1.5)


def test_accommodating_agents_finish_and_never_answer_a_change_with_a_change(atlas):
    for game in games(lambda: [Estimating(atlas, EAGER) for _ in range(2)]):
        assert game.finished
        changes = [move.action >= rules.FIRST_CHANGE for move in game.moves]
        assert (True, True) not in pairwise(changes)


@pytest.mark.parametrize("quirks", [Quirks(), Quirks(slip=0.2), Quirks(switch_after=3)])
def test_a_willing_agent_follows_a_selfish_one(atlas, quirks):
    played = games(lambda: [Estimating(atlas, EAGER), Estimating(atlas, SELFISH)], quirks)
    assert np.mean([game.finished for game in played]) > 0.95
    changes = sum(m.mover and m.action >= rules.FIRST_CHANGE for g in played for m in g.moves)
    assert bool(changes) == (quirks.switch_after is not None)


def test_agents_that_never_adapt_mostly_fail(atlas):
    played = games(lambda: [Unyielding(atlas), Unyielding(atlas)])
    assert np.mean([game.finished for game in played]) < 0.5
    assert {game.wasted for game in played if not game.finished} == {50}


def test_a_change_of_goal_is_a_wasted_move():
    game = Game(Start((ELL, TOWER), 25, 0), [Move(0, 0, 0, 0)] * 6, rules.FINISHED[TOWER], True)
    assert (game.wasted, game.gave_way(0), game.gave_way(1)) == (1, True, False)


def test_an_agent_moves_before_it_takes_up_a_goal_again(atlas):
    rule, decisions = GivingWay(atlas, EAGER), []
    for own, believed in [(TOWER, WALL), (WALL, ELL), (ELL, WALL), (ELL, WALL)]:
        rule.see(own, 0, rules.ACTIONS.index("cell_3_3"))
        decisions.append(rule.decide(own, believed))
    assert decisions == [True, True, False, True]


def test_the_model_of_others_follows_a_switch_and_predicts_the_next_move(atlas):
    model, board = ModelOfOthers(atlas), 0
    for goal, column in ((STAIRS, 3), (ELL, 0)):
        for action in range(4 * column, 4 * column + 4):
            model.see(board, action)
            board = int(rules.NEXT_BOARD[board, action])
        assert model.goals()[goal] > 0.5
    chances = model.next_move(board)
    helpful = rules.DISTANCE[ELL, rules.NEXT_BOARD[board, :16]] < rules.DISTANCE[ELL, board]
    assert chances.sum() == pytest.approx(1, abs=1e-4)
    assert helpful[chances.argmax()]
