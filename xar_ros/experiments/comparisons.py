"""Experiments 3 and 4: the paper's method against AND searches, and against Eq. 9."""

from xar_ros.experiments.results import Result, Table
from xar_ros.experiments.study import Study
from xar_ros.experiments.updates import (
    Arms,
    Condition,
    Published,
    count_updates,
    plot_updates,
    with_own,
)

AGENT_B = {"follow_policy": True}
"""The paper's user is a second agent with the same policy."""

ANY = Condition("any two worlds", user=AGENT_B)
SIMILAR = Condition("similar worlds", similar=True, user=AGENT_B)

SEARCHES = {name: {"method": name} for name in ("cav", "and1", "and2")}
TABLE_2 = {
    "cav": Published(5.53, 4.83),
    "and1": Published(20.72, 17.43, 8.07),
    "and2": Published(8.69, 4.71, 4.59),
}
TABLE_3 = {
    "cav": Published(3.93, 5.38),
    "cav, lambda 0": Published(5.75, 7.11, 4.59),
    "probability": Published(7.13, 7.79, 4.44),
}


def and_searches(study: Study) -> Result:
    """Run Experiment 3."""
    counts = count_updates(study, with_own(study, SEARCHES), ANY)
    return Result(
        "The robot's and the user's worlds are any two that share a start. The user judges by the "
        "robot's policy, and objects at the first step that they would not take. A trial's updates "
        "are the check plans shown, up to and including the user's world. `cav` is Eq. 3 with "
        "lambda 0.05.",
        {"updates": Table("Updates (Table 2)", counts.rows(TABLE_2))},
        {"updates": plot_updates([counts])},
        counts.records(),
    )


def probabilities(study: Study) -> Result:
    """Run Experiment 4."""
    arms: Arms = {
        "cav": {"method": "cav"},
        "cav, lambda 0": {"method": "cav", "closeness": 0},
        "probability": {"method": "probability"},
    }
    counts = count_updates(study, with_own(study, arms), SIMILAR)
    return Result(
        "As Experiment 3, but the two worlds differ in one thing only. `cav` is Eq. 3 and "
        "`probability` is Eq. 9, both with lambda 0.05.",
        {"updates": Table("Updates (Table 3)", counts.rows(TABLE_3))},
        {"updates": plot_updates([counts])},
        counts.records(),
    )
