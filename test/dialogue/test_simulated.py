import numpy as np
from small_worlds import doorkey, fork, state, world

from xar_ros import SimulatedUser
from xar_ros.dialogue import Objection
from xar_ros.dialogue.trials import draw_objector, draw_trial


def test_they_object_at_the_first_step_that_is_not_optimal():
    atlas = doorkey()
    objection = SimulatedUser(atlas, world((3, 3), (5, 2))).objection(atlas.plan())
    assert objection == Objection(4, state(3, 2, 1), "pickup")


def test_they_accept_any_optimal_plan_unless_they_have_a_taste():
    atlas, tied = fork(), {"layout": 2}
    plans = [atlas.plan({"layout": 0}), atlas.plan({"layout": 1})]
    assert [SimulatedUser(atlas, tied).objection(plan) for plan in plans] == [None, None]
    picky = SimulatedUser(atlas, tied, own_ties=True)
    assert [picky.objection(plan) for plan in plans].count(None) == 1


def test_they_can_slip_overlook_and_fuss():
    atlas, mistaken = doorkey(), world((3, 3), (5, 2))
    plan = atlas.plan()
    assert SimulatedUser(atlas, mistaken, slip=1).objection(plan).action not in (
        "pickup",
        "forward",
    )
    assert SimulatedUser(atlas, mistaken, overlook=1).objection(plan) is None
    assert SimulatedUser(atlas, mistaken, fuss=1).objection(plan).step == 0


def test_drawn_worlds_are_as_asked():
    atlas, rng = doorkey(), np.random.default_rng(0)
    for _ in range(20):
        trial = draw_trial(atlas, rng, similar=True)
        assert len({name[0] for name in trial.user if trial.user[name] != trial.robot[name]}) == 1
        user = SimulatedUser(atlas, draw_objector(atlas, trial.robot, trial.start, rng))
        assert user.objection(atlas.plan(trial.robot, trial.start)) is not None
