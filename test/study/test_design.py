from collections import Counter
from itertools import pairwise

import pytest

from xar_ros import Atlas, XarError
from xar_ros.resources import resource_path
from xar_ros.study.design import Study, balanced_orders


def study(scenarios=2, **more):
    listed = {f"s{i}": {"user_world": {"key_y": "1"}} for i in range(scenarios)}
    return Study.checked(
        {"participants": "60", "methods": "bayes, cav", "scenarios": listed} | more
    )


@pytest.fixture(scope="module")
def atlas():
    return Atlas.learn("doorkey", embedding="spectral")


@pytest.mark.parametrize("count", range(2, 8))
def test_each_name_takes_each_position_and_follows_each_other_equally_often(count):
    orders = balanced_orders("abcdefg"[:count])
    positions = Counter(pair for order in orders for pair in enumerate(order))
    neighbours = Counter(pair for order in orders for pair in pairwise(order))
    assert (len(positions), len(set(positions.values()))) == (count**2, 1)
    assert (len(neighbours), len(set(neighbours.values()))) == (count * (count - 1), 1)


@pytest.mark.parametrize("design", ["within", "between"])
@pytest.mark.parametrize(("methods", "scenarios"), [("bayes, cav", 4), ("bayes, cav, and1", 3)])
def test_over_a_cycle_every_method_meets_every_scenario_in_every_position(
    design, methods, scenarios
):
    plan = study(scenarios, methods=methods, design=design)
    schedules = [plan.trials(place) for place in range(plan.cycle)]
    met = Counter(pair for trials in schedules for pair in enumerate(trials))
    assert (len(met), len(set(met.values()))) == (scenarios**2 * len(plan.methods), 1)
    for trials in schedules:
        assert len({trial.scenario for trial in trials}) == scenarios
        assert len({t.condition for t in trials}) == (
            len(plan.methods) if design == "within" else 1
        )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"methods": "bayes, cave"}, "methods: unknown method 'cave'"),
        ({"methods": "bayes, cav, and1"}, "cannot be shared evenly"),
        ({"participants": ["ann", "Ann"]}, "participants: 'ann' is given twice"),
        ({"participants": "100000"}, "participants: should be 1 to 1000"),
        ({"participant": "3"}, "did you mean 'participants'"),
        ({"design": "mixed"}, "design"),
        ({"conditions": {"a": {"method": "cav"}}}, "conditions: take the place of `methods`"),
        ({"conditions": {"a": {"method": "cave"}}}, "conditions: a: method: unknown method"),
        ({"conditions": {"a": {"explanation": "fact", "follow_ups": "yes"}}}, "a: follow_ups are"),
        ({"check": {"a": "Why?"}}, "check: a: needs `choices`"),
        ({"check": {"a": {"ask": "?", "choices": ["b", "c"], "answer": "d"}}}, "not one of its"),
        ({"at_end": {"a": {"ask": "?", "scale": "1"}}}, "at_end: a: scale"),
        ({"at_end": {"a": "Why?"}, "after_trial": {"a": "How?"}}, "also a name in after_trial"),
        ({"completion_url": "javascript:go()"}, "completion_url"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(change, cause):
    with pytest.raises(XarError, match=cause):
        study(**change)


def test_in_the_example_every_participant_has_cause_to_object(atlas):
    for setup in Study.read(resource_path("study.yaml")).setups(atlas).values():
        assert atlas.plan(setup.user_world, setup.start) != atlas.plan(
            setup.robot_world, setup.start
        )


def test_a_scenario_that_the_atlas_lacks_is_named(atlas):
    scenarios = {"odd": {"user_world": {"key_x": "1", "key_y": "1"}}}  # the key is on the start
    with pytest.raises(XarError, match=r"scenarios: odd: user_world: .* lacks the state"):
        Study.checked({"participants": "1", "scenarios": scenarios}).setups(atlas)


def test_the_world_is_looked_for_beside_the_file(tmp_path):
    for world, beside in (("a.yaml", True), ("a.py:make", True), ("doorkey-6", False)):
        text = f"world: {world}\nparticipants: 1\nscenarios: {{a: {{user_world: {{key_y: 1}}}}}}"
        (file := tmp_path / "study.yaml").write_text(text)
        assert Study.read(file).world == (str(tmp_path / world) if beside else world)
