from collections import Counter
from itertools import pairwise

import pytest

from xar_ros import Atlas, XarError
from xar_ros.resources import resource_path
from xar_ros.study.design import Study, balanced_orders
from xar_ros.study.progress import Progress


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
    schedules = [plan.trials(name) for name in plan.participants[: plan.cycle]]
    met = Counter(pair for trials in schedules for pair in enumerate(trials))
    assert (len(met), len(set(met.values()))) == (scenarios**2 * len(plan.methods), 1)
    for trials in schedules:
        assert len({trial.scenario for trial in trials}) == scenarios
        assert len({t.method for t in trials}) == (len(plan.methods) if design == "within" else 1)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"methods": "bayes, cave"}, "methods: unknown method 'cave'"),
        ({"methods": "bayes, cav, and1"}, "cannot be shared evenly"),
        ({"participants": ["ann", "Ann"]}, "participants: 'ann' is given twice"),
        ({"participants": "100000"}, "participants: should be 1 to 1000"),
        ({"participant": "3"}, "did you mean 'participants'"),
        ({"design": "mixed"}, "design"),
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


def test_progress_is_kept_for_each_participant_with_every_attempt(tmp_path):
    path = tmp_path / "progress.json"
    progress = Progress(study(), path)
    progress.begin(progress.trial, "interrupted")
    progress.begin(progress.trial, "completed")
    progress.end(progress.trial, "done")
    progress.begin(progress.trial, "running")

    progress = Progress(study(participants="70"), path)
    assert (progress.participant, progress.position) == ("P01", 1)
    assert progress.running.dialogue == "running"
    progress.choose("P02")
    assert (progress.position, progress.running) == (0, None)
    progress.end(progress.trial, "skipped")
    assert Progress(study(), path).outcomes() == {"P01": ["done"], "P02": ["skipped"]}
    assert "interrupted" in path.read_text()


def test_progress_is_left_alone_if_it_is_damaged_or_the_study_has_changed(tmp_path):
    path = tmp_path / "progress.json"
    progress = Progress(study(), path)
    progress.end(progress.trial, "done")
    kept = path.read_text()
    with pytest.raises(XarError, match="changed since trial 1 of 'P01'"):
        Progress(study(methods="cav, bayes"), path)
    assert path.read_text() == kept
    path.write_text(kept[:50])
    with pytest.raises(XarError, match="damaged"):
        Progress(study(), path)
    assert path.read_text() == kept[:50]
