import numpy as np
import pytest
from small_worlds import NONE, Tables, doorkey, fork, scores, state, world

from xar_ros import Atlas, Dialogue, Person, SimulatedUser
from xar_ros.dialogue.trials import draw_trial
from xar_ros.estimation import Observation
from xar_ros.estimation.prior import EARLIER

MISTAKE, SILENT = Person().mistake, Person().silent
PRIOR = np.array([1, MISTAKE, MISTAKE, MISTAKE * SILENT])  # the last world lacks the start


def normalised(weights):
    return pytest.approx(np.divide(weights, np.sum(weights)))


def test_it_is_the_default_and_its_prior_favours_the_robots_world():
    assert scores(Dialogue(fork())) == normalised(PRIOR)
    assert scores(Dialogue(fork(), closeness=0)) == normalised([1, 1, 1, SILENT])
    assert scores(Dialogue(fork(), prior=[1, 3, 0, 1])) == normalised(PRIOR * [1, 3, 0, 1])


def test_the_robots_earlier_world_is_a_likely_belief():
    dialogue = Dialogue(fork())
    dialogue.set_world({"layout": 1})
    assert scores(dialogue) == normalised([EARLIER, 1, MISTAKE, MISTAKE * SILENT])


def test_an_objection_fits_best_where_the_refused_step_is_worst():
    dialogue = Dialogue(fork())
    dialogue.share()
    dialogue.query(0, "b")
    # The refused step is the only good one, a bad one, one of two good ones, and unknown.
    only_good, bad, tied, unknown = scores(dialogue) / PRIOR
    assert bad > tied > only_good > unknown > 0


def test_an_accepted_plan_by_bayes_rule():
    person = Person(casual_odds=1, fuss=1e-9, detours=1e-9)
    dialogue = Dialogue(fork(), person=person)
    dialogue.share()
    dialogue.accept()
    assert scores(dialogue) == normalised(PRIOR * [1, person.overlook, 1 - person.taste, 1])


def test_a_wish_is_less_likely_the_more_it_costs_and_never_impossible():
    family = Tables([[[1, 1], NONE]] * 4)
    family.costs = lambda worlds, states: np.array([[9, 9], [9, 10], [9, 11], [9, 90.0]])[worlds]
    dialogue = Dialogue(Atlas.learn(family), closeness=0)
    dialogue.observe({"at": 0}, "b")
    assert scores(dialogue) == sorted(set(scores(dialogue)), reverse=True)
    assert min(scores(dialogue)) > 0


def test_the_liking_for_longer_ways_follows_walks_through_mazes():
    liking = Person().liking(np.array([0, 0.1, 0.2, 0.3]))
    assert liking == pytest.approx([1, 0.078, 0.018, 0.005], rel=0.2)


def test_observed_actions_count():
    dialogue = Dialogue(fork(), closeness=0)
    dialogue.observe({"at": 0}, "b")
    assert [candidate.world["layout"] for candidate in dialogue.estimate()] == [1, 2, 0, 3]


def test_a_slip_rules_no_world_out_for_good():
    user = SimulatedUser(doorkey(), world((1, 4), (3, 3)))
    dialogue = Dialogue(doorkey())
    dialogue.share()
    dialogue.query(0, "left")
    assert min(scores(dialogue)) > 0
    assert user.updates_to_find(dialogue) < 8
    user.answer(dialogue, dialogue.plan)
    assert dialogue.estimate()[0].world == user.world


def test_after_a_slip_no_world_without_a_route_leads():
    short, blocked = [[2, 1], [2, -1], NONE], [[1, 1], [0, 0], NONE]
    dialogue = Dialogue(Atlas.learn(Tables([short, short, *[blocked] * 20])), closeness=0)
    dialogue.share()
    dialogue.query(0, "b")
    assert sum(scores(dialogue)[2:]) < 0.01
    assert dialogue.share().steps


def test_many_heavy_answers_leave_a_distribution():
    dialogue = Dialogue(doorkey())
    for action in doorkey().family.actions * 20:
        dialogue.query(state(1, 1, 0), action, weight=1e6)
    assert sum(scores(dialogue)) == pytest.approx(1)
    assert dialogue.share().kind == "robot"
    assert dialogue.share().kind == "check"


@pytest.mark.parametrize("probe", [False, True])
def test_dialogues_settle_soon_on_the_right_explanation(probe):
    atlas, rng, updates = doorkey(), np.random.default_rng(1), []
    for seed in range(100):
        trial = draw_trial(atlas, rng)
        dialogue = Dialogue(atlas, trial.robot, trial.start, seed=seed, probe=probe)
        assert not dialogue.settled
        SimulatedUser(atlas, trial.user, seed).converse(dialogue)
        unlike = [(f, v, trial.robot[f]) for f, v in trial.user.items() if v != trial.robot[f]]
        assert dialogue.settled
        assert dialogue.explain().differences == unlike
        updates.append(dialogue.updates)
    assert np.mean(updates) < 3.6
    assert max(updates) < 10


def test_accepting_the_robots_plan_settles_it():
    dialogue = Dialogue(doorkey())
    dialogue.share()
    dialogue.accept()
    assert dialogue.settled
    assert dialogue.explain().kind == "agreed"


def test_only_a_probe_starts_elsewhere():
    starts = {}
    for probe in (False, True):
        dialogue = Dialogue(doorkey(), probe=probe)
        dialogue.share()
        dialogue.query(0, "right")
        starts[probe] = dialogue.share().start
    assert starts[False] == state(1, 1, 0) != starts[True]


@pytest.mark.parametrize(
    ("robot", "user", "start", "seed", "wrong"),
    [
        (world((2, 3), (3, 4)), world((1, 5), (2, 5)), state(1, 4, 3), 4132081054521346679, 4),
        (world((1, 2), (4, 5)), world((1, 2), (3, 5)), state(2, 3, 1), 9615629200613396711, 1),
    ],
    ids=["two keys that a late start cannot part", "objections that are ties for the robot"],
)
def test_probes_end_on_the_persons_own_mistakes(robot, user, start, seed, wrong):
    dialogue = Dialogue(doorkey(), robot, start, seed=seed, probe=True, stop="accepted")
    SimulatedUser(doorkey(), user, seed).converse(dialogue)
    differences = dialogue.explain().differences
    assert differences == [(f, v, robot[f]) for f, v in user.items() if v != robot[f]]
    assert len(differences) == wrong


def test_a_person_who_acts_is_expected_to_follow_a_trained_policy(monkeypatch):
    atlas, chances = fork(), np.array([0.9, 0.1, 0.5, 0.0])
    monkeypatch.setattr(Atlas, "is_learned", True)
    monkeypatch.setattr(Observation, "support", lambda *_: chances)
    dialogue = Dialogue(atlas)
    dialogue.observe({"at": 0}, "b")
    aside = Person().aside
    assert scores(dialogue) == normalised(PRIOR * ((1 - aside) * chances + aside / 2))
