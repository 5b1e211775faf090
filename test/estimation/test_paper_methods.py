"""The paper's equations on `fork`, whose vectors are (0, 0), (4, 0), (0, 3) and (-6, 8).

The robot has world 0, so lambda times the distances is 0, 0.2, 0.15 and 0.5. For `b` in state 0,
the first three worlds have the probabilities 0, 1 and 0.5, and the last lacks the state.
"""

import numpy as np
import pytest
from small_worlds import NONE, Tables, doorkey, fork, scores

from xar_ros import Atlas, Dialogue, Estimator, SimulatedUser, XarError
from xar_ros.dialogue.trials import draw_trial
from xar_ros.estimation.cav import concept_vector

PAPER_METHODS = ["cav", "cav-binary", "probability", "and1", "and2"]


def asked(method, weight=1.0, **options):
    dialogue = Dialogue(fork(), method=method, **options)
    dialogue.query({"at": 0}, "b", weight)
    return dialogue


def test_equations_1_and_2():
    # Positive: ((4, 0) + 0.5 (0, 3)) / 1.5. Negative: ((0, 0) + 0.5 (0, 3)) / 1.5.
    assert concept_vector(fork().vectors[:3], np.array([0, 1, 0.5])) == pytest.approx([8 / 3, 0])


def test_equations_3_and_4():
    # The cosines to (8/3, 0) are 0, 1, 0 and -0.6.
    assert scores(asked("cav")) == pytest.approx([0, 0.8, -0.15, -1.1])
    assert scores(asked("cav", closeness=0)) == pytest.approx([0, 1, 0, -0.6])
    assert scores(asked("cav", weight=2)) == pytest.approx([0, 1.8, -0.15, -1.7])
    assert [c.world["layout"] for c in asked("cav").estimate()] == [1, 0, 2, 3]


def test_binary_coefficients():
    # The query vector is (2, 1.5), whose direction is (0.8, 0.6).
    assert scores(asked("cav-binary")) == pytest.approx([0, 0.6, 0.45, -0.5])


def test_equations_5_and_6():
    # (0, 3) less the mean of the others, (-2/3, 8/3), has the direction (2, 1) / sqrt(5).
    dialogue = Dialogue(fork(), method="cav", closeness=0, prior=[0, 0, 1, 0])
    assert scores(dialogue) == pytest.approx(np.array([0, 2, 1, -0.4]) / 5**0.5)
    assert scores(Dialogue(fork(), method="cav", closeness=0, prior=lambda _: 7)) == [0] * 4


def test_equation_9():
    assert scores(asked("probability")) == pytest.approx([0, 0.8, 0.35, -0.5])


def test_only_the_second_and_search_uses_the_steps_before_the_query():
    # Worlds 1 and 2 both want `b` in state 1, but world 2 would not have gone there.
    tables = [[[1, -1], [2, -1], NONE], [[1, -1], [-1, 2], NONE], [[1, 2], [-1, 2], NONE]]
    atlas = Atlas.learn(Tables(tables))
    for method, expected in [("and1", [0, 1, 1]), ("and2", [0, 1, 0])]:
        dialogue = Dialogue(atlas, method=method)
        dialogue.share()
        dialogue.query({"at": 1}, "b")
        assert scores(dialogue) == expected


@pytest.mark.parametrize("action", ["a", "b"], ids=["all", "none"])
def test_a_query_that_all_worlds_or_none_satisfy_adds_nothing(action):
    dialogue = Dialogue(fork(), method="cav")
    dialogue.query({"at": 1}, action)
    assert scores(dialogue) == pytest.approx([0, -0.2, -0.15, -0.5])


@pytest.mark.parametrize("method", PAPER_METHODS)
def test_no_world_is_shown_twice_and_sharing_never_fails(method):
    dialogue = asked(method)
    plans = [dialogue.share() for _ in range(6)]
    assert sorted(plan.world["layout"] for plan in plans[:4]) == [0, 1, 2, 3]
    assert all(plan.steps == [] for plan in plans if plan.world == {"layout": 3})


def test_cav_needs_at_most_seven_updates_for_1000_simulated_users():
    atlas, rng, updates = doorkey(), np.random.default_rng(0), []
    for seed in range(1000):
        trial = draw_trial(atlas, rng)
        dialogue = Dialogue(atlas, trial.robot, trial.start, method="cav", seed=seed)
        updates.append(SimulatedUser(atlas, trial.user, seed).updates_to_find(dialogue))
        assert dialogue.plan.world == trial.user
    assert np.mean(updates) <= 7


def test_an_estimator_of_ones_own():
    class Contrary(Estimator):
        def term(self, answer):
            return -answer.support(self.atlas)

    class Broken(Estimator):
        def scores(self, answers):
            return np.full(4, np.nan)

    assert scores(asked(Contrary)) == [0, -1, -0.5, 0]
    with pytest.raises(XarError, match="Broken must give"):
        asked(Broken).estimate()
    for method in ("nowhere:Class", "os:getcwd", "cva"):
        with pytest.raises(XarError, match="method"):
            asked(method)
