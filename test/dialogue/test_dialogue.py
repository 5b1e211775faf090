import pytest
from small_worlds import doorkey, scores, state, world

from xar_ros import Dialogue, SimulatedUser, XarError
from xar_ros.estimation import METHODS

USER = world((1, 2), (5, 2))


@pytest.fixture(params=METHODS)
def dialogue(request):
    return Dialogue(doorkey(), method=request.param)


def test_the_robots_plan_comes_first_and_check_plans_start_at_the_query(dialogue):
    plan = dialogue.share()
    assert (plan.kind, plan.world, plan.steps[0][0]) == ("robot", dialogue.robot, dialogue.start)
    assert dialogue.share().start == dialogue.start
    dialogue.query(state(2, 2, 0), "pickup")
    check = dialogue.share()
    assert (check.kind, check.start, dialogue.updates) == ("check", state(2, 2, 0), 2)
    assert check.steps == doorkey().plan(check.world, check.start)


def test_a_step_number_stands_for_its_state(dialogue):
    other = Dialogue(doorkey(), method=dialogue.options.method)
    dialogue.share()
    dialogue.query(3, "Pickup")
    other.query(other.share().steps[3][0], "pickup")
    assert dialogue.estimate() == other.estimate()


def test_no_step_counts_as_accepted_twice():
    dialogue = Dialogue(doorkey())
    dialogue.share()
    for step in (2, 2, 5):
        dialogue.query(step, "left")
    dialogue.accept()
    assert [len(answer.accepted) for answer in dialogue.answers] == [2, 0, 2, 0]


def test_undo_restores_the_estimate_and_the_plan(dialogue):
    dialogue.share()
    dialogue.query(0, "right")
    check, before = dialogue.share(), scores(dialogue)
    dialogue.query(2, "left")
    dialogue.share()
    dialogue.undo()
    assert (scores(dialogue), dialogue.plan, dialogue.updates) == (before, check, 1)
    assert not dialogue.answered
    dialogue.undo()
    assert dialogue.plan.kind == "robot"
    assert not dialogue.objecting


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda d: d.query(0, "jump"), "unknown action 'jump'"),
        (lambda d: d.query(99, "left"), "step 99 is outside the plan"),
        (lambda d: d.query(-1, "left"), "step -1 is outside the plan"),
        (lambda d: d.query(state(6, 1, 0), "left"), "no world has the state"),
        (lambda d: d.query(0, "left", weight=float("nan")), "weight must be a number"),
        (lambda d: d.query(0, "left", weight=-1), "weight must be a number"),
        (lambda d: d.query(0, "left", plan_id="old"), "outdated"),
        (lambda d: d.query_via("north door"), "has no places"),
        (lambda d: d.observe(state(1, 1, 0), None), "unknown action None"),
        (lambda d: d.set_world({"key_x": 5}), "key_x"),
        (lambda d: d.set_world(world((1, 1), (5, 2))), "lacks the state"),
        (lambda d: d.set_goal("kitchen"), "is fixed"),
        (lambda d: d.explain("poem"), "style"),
        (lambda d: d.undo(), "no answer"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, cause):
    dialogue = Dialogue(doorkey())
    plan, before = dialogue.share(), scores(dialogue)
    with pytest.raises(XarError, match=cause):
        call(dialogue)
    assert (dialogue.plan, scores(dialogue), dialogue.answers) == (plan, before, [])


@pytest.mark.parametrize(
    "options",
    [{"closeness": -1}, {"prior": [1, 2]}, {"prior": [0] * 300}, {"stop": "soon"}, {"seed": 0.5}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(XarError, match=next(iter(options))):
        Dialogue(doorkey(), **options)


def test_accepting_and_step_numbers_need_a_plan(dialogue):
    for call in (dialogue.accept, lambda: dialogue.query(0, "left")):
        with pytest.raises(XarError, match="no plan"):
            call()


def test_a_repeated_request_counts_once(dialogue):
    dialogue.share()
    for _ in range(2):
        dialogue.query(0, "right", request="r1")
    assert len(dialogue.answers) == 1


def test_set_world_keeps_the_evidence_and_voids_the_plans(dialogue):
    SimulatedUser(doorkey(), USER).answer(dialogue, dialogue.share())
    dialogue.set_world({"key_x": 1, "key_y": 2})
    assert (dialogue.plan, len(dialogue.answers), dialogue.objecting) == (None, 1, False)
    plan = dialogue.share()
    assert (plan.kind, plan.steps) == ("robot", doorkey().plan(USER))
    assert dialogue.explain().differences == []


def test_the_cap_and_the_stopping_rule_are_apart_from_the_method(dialogue):
    far, method = world((1, 6), (2, 5)), dialogue.options.method
    capped = Dialogue(doorkey(), method=method, stop="never", max_updates=2)
    SimulatedUser(doorkey(), far).converse(capped)
    assert capped.updates == 2
    patient = Dialogue(doorkey(), method=method, stop="accepted")
    user = SimulatedUser(doorkey(), far)
    user.converse(patient)
    assert user.objection(patient.plan.steps) is None
