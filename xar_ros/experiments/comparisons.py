"""Experiments 3 and 4: the paper's method against AND searches, and against Eq. 9."""

from xar_ros.experiments.published import TABLE_2, TABLE_3
from xar_ros.experiments.results import Result, Table
from xar_ros.experiments.trial_runner import Arms, TrialRunner
from xar_ros.experiments.updates import Condition, count_updates, plot_updates

AGENT_B = {"follow_policy": True}
"""The paper's user is a second agent with the same policy."""

ANY = Condition("any two worlds", user=AGENT_B)
SIMILAR = Condition("similar worlds", similar=True, user=AGENT_B)

SEARCHES = {name: {"method": name} for name in ("cav", "and1", "and2")}


def and_searches(runner: TrialRunner) -> Result:
    """Run Experiment 3: count the updates of Eq. 3 and of the two AND searches."""
    counts = count_updates(runner, runner.with_own_methods(SEARCHES), ANY)
    return Result(
        "The robot's and the user's worlds are any two that share a start. The user judges by the "
        "robot's policy, and objects at the first step that they would not take. A trial's updates "
        "are the check plans shown, up to and including the user's world. `cav` is Eq. 3 with "
        "lambda 0.05.",
        {"updates": Table("Updates (Table 2)", counts.rows(TABLE_2))},
        {"updates": plot_updates([counts])},
        counts.records(),
    )


def probabilities(runner: TrialRunner) -> Result:
    """Run Experiment 4: count the updates of Eq. 3, with and without lambda, and of Eq. 9."""
    arms: Arms = {
        "cav": {"method": "cav"},
        "cav, lambda 0": {"method": "cav", "closeness": 0},
        "probability": {"method": "probability"},
    }
    counts = count_updates(runner, runner.with_own_methods(arms), SIMILAR)
    return Result(
        "As Experiment 3, but the two worlds differ in one thing only. `cav` is Eq. 3 and "
        "`probability` is Eq. 9, both with lambda 0.05.",
        {"updates": Table("Updates (Table 3)", counts.rows(TABLE_3))},
        {"updates": plot_updates([counts])},
        counts.records(),
    )
