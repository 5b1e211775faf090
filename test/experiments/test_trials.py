from ast import literal_eval

import numpy as np
import pytest

from xar_ros import Dialogue, SimulatedUser
from xar_ros.atlas.words import neighbour_pairs
from xar_ros.experiments import audit, calibration, ranks, user_vectors, words
from xar_ros.experiments.latent import readability
from xar_ros.experiments.trial_runner import TrialRunner
from xar_ros.experiments.updates import Condition, count_updates

HEADINGS = [(1, 0), (0, 1), (-1, 0), (0, -1)]


def test_methods_share_trials_and_a_longer_study_extends_a_shorter(small_atlas):
    arms = {"a": {"method": "and1"}, "b": {"method": "cav"}, "c": {"method": "and1"}}
    long = count_updates(TrialRunner(small_atlas, 20), arms, Condition(""))
    short = count_updates(TrialRunner(small_atlas, 8), {"b": arms["b"]}, Condition(""))
    other = count_updates(TrialRunner(small_atlas, 8, seed=1), {"b": arms["b"]}, Condition(""))
    assert list(long.updates["a"]) == list(long.updates["c"]) != list(long.updates["b"])
    assert short.trials == long.trials[:8] != other.trials
    assert list(short.updates["b"]) == list(long.updates["b"][:8])


def test_a_count_is_that_of_a_plain_dialogue(small_atlas):
    runner = TrialRunner(small_atlas, 5)
    counts = count_updates(runner, {"cav": {"method": "cav"}}, Condition(""))
    for record, seed in zip(counts.records(), runner.run(lambda _, seed: seed), strict=True):
        robot, world, start = (literal_eval(record[name]) for name in ("robot", "user", "start"))
        dialogue = Dialogue(small_atlas, robot, start, method="cav", seed=seed)
        assert SimulatedUser(small_atlas, world, seed).updates_to_find(dialogue) == record["cav"]


def test_the_optimal_world_moves_one_thing_in_front_of_the_query(paper_atlas):
    rng = np.random.default_rng(0)
    for _ in range(30):
        trial = ranks.draw_query(paper_atlas, rng)
        thing, state = {"pickup": "key", "open": "door"}[trial.action], trial.state
        dx, dy = HEADINGS[state["dir"]]
        moved = {f"{thing}_x": state["x"] + dx, f"{thing}_y": state["y"] + dy}
        assert trial.optimal == trial.robot | moved != trial.robot


def test_all_samples_give_experiment_2_and_few_do_worse(paper_atlas):
    runner = TrialRunner(paper_atlas, 40)
    rows = ranks.samples(runner).tables["ranks"].rows
    cav, shuffled = ranks.optimal_world(runner).tables["ranks"].rows
    assert [row["samples"] for row in rows] == [300, 250, 200, 150, 100, 50]
    assert rows[0]["mean rank"] == cav["mean rank"]
    assert rows[0]["first"].value > rows[-1]["first"].value > shuffled["first"].value


def test_users_follow_the_prior_on_the_doors_row(small_atlas):
    records = user_vectors.user_vectors(TrialRunner(small_atlas, 100)).trials
    for label, expected in user_vectors.row_priors(3).items():
        rows = [literal_eval(r["user"])["door_y"] for r in records if r["condition"] == label]
        assert np.bincount(rows)[1:] / len(rows) == pytest.approx(expected, abs=0.13)


def test_words_are_tested_on_a_pair_that_did_not_train_them(paper_atlas):
    pairs = neighbour_pairs(paper_atlas.family)
    test, training = words.split_pairs(pairs, np.random.default_rng(0))
    assert (len(pairs), len(training)) == (9300, 9298)
    assert set(test) not in map(set, training)


def test_readability_tells_structure_from_noise():
    values = np.arange(120) % 3
    noise = np.random.default_rng(0).normal(size=(120, 3))
    assert readability(10 * np.eye(3)[values] + noise, values, 0).value == 1
    assert readability(noise, values, 0).value < 0.5


def test_a_dialogue_counts_once_in_each_range_of_probability():
    low, high = calibration.reliability([[(0.1, False), (0.15, True), (0.9, True)], [(0.9, False)]])
    assert (low["estimates"], low["right"].value) == (1, 0)
    assert (high["estimates"], high["mean given"], high["right"].value) == (2, 0.9, 0.5)


def test_confirmed_explanations_pass_the_brute_force(paper_atlas):
    rows = audit.explanations(TrialRunner(paper_atlas, 10, seed=100)).tables["confirmed"].rows
    assert [row["all three"].value for row in rows] == [1] * 8
    assert rows[-1]["harmless"] > 0
