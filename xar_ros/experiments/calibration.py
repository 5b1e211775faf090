"""Experiment 11: whether an estimate given 0.9 is right nine times in ten."""

from collections.abc import Mapping
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from xar_ros.atlas import Atlas
from xar_ros.dialogue import Dialogue, SimulatedUser
from xar_ros.errors import XarError
from xar_ros.estimation import Setting, estimator_class
from xar_ros.experiments import statistics
from xar_ros.experiments.plots import draw_intervals, panels
from xar_ros.experiments.results import Plot, Record, Result, Table
from xar_ros.experiments.trial_runner import TrialRunner, trial_rng
from xar_ros.worlds import Family

EDGES = (0.0, 0.2, 0.4, 0.6, 0.75, 0.85, 0.95, 1.0)
"""The bounds of the ranges of probability."""
USERS = {
    "never errs": ({}, True),
    "slips in 10% of objections": ({"slip": 0.1}, True),
    "may not know the start": ({}, False),
}
"""Options of `SimulatedUser`, and whether their world must have the robot's start."""
_MOST_ANSWERS = 10
_ATTEMPTS = 1_000


def calibration(runner: TrialRunner) -> Result:
    """Run Experiment 11: compare the probability of each estimate with how often it is right."""
    arms = runner.with_own_methods({"bayes": {"method": "bayes"}})
    figure, (axes,) = panels(size=(5.2, 4.6))
    axes.plot((0, 1), (0, 1), "--", color="grey", label="perfect")
    rows, records = [], []
    for label, options in arms.items():
        if not estimator_class(options["method"]).probabilistic:
            continue
        for name, user in USERS.items():
            trials = runner.run(partial(_trial, options, *user))
            names = {"method": label, "user": name}
            bins = reliability(trials)
            rows += [names | row for row in bins]
            given, right = ([row[column] for row in bins] for column in ("mean given", "right"))
            draw_intervals(axes, given, right, f"{label}; the user {name}")
            records += [
                names | {"trial": i, "answers": answers, "given": chance, "right": hit}
                for i, trial in enumerate(trials)
                for answers, (chance, hit) in enumerate(trial, 1)
            ]
    axes.set(xlabel="probability given to the likeliest world", ylabel="share right")
    axes.legend(loc="lower right", fontsize="small")
    return Result(
        "The user's world is drawn from the method's own prior, so it may be the robot's. It has "
        "the robot's start, as in Experiment 3, except for the last kind of user: they may think "
        "that the robot cannot be there, and yet say nothing. After "
        f"each answer, until the dialogue settles or has {_MOST_ANSWERS}, the likeliest world is "
        "compared with the user's. Only a dialogue's first estimate in each range counts, so that "
        "the estimates of a row are independent.",
        {"reliability": Table("How often the likeliest world is the user's", rows)},
        {"reliability": Plot("Points above the diagonal are too modest.", figure)},
        records,
    )


def reliability(trials: list[list[tuple[float, bool]]]) -> list[Record]:
    """Return a row for each range of probability that some trial's estimates reach.

    Args:
        trials: for each trial, the probability of each estimate and whether it was right.
    """
    rows = []
    for low, high in pairwise(EDGES):
        within = ([e for e in trial if low < min(e[0], 1) <= high] for trial in trials)
        if firsts := [estimates[0] for estimates in within if estimates]:
            given, right = zip(*firsts, strict=True)
            row: Record = {"given": f"{low:.2f} to {high:.2f}", "estimates": len(firsts)}
            rows.append(
                row | {"mean given": float(np.mean(given)), "right": statistics.share(right)}
            )
    return rows


def _draw_robot(family: Family, rng: np.random.Generator) -> tuple[int, int]:
    """Draw a world in which an episode can begin, and one of its starts."""
    for _ in range(_ATTEMPTS):
        robot = int(rng.integers(len(family.worlds)))
        if len(starts := np.flatnonzero(family.is_start(robot, family.all_states))):
            return robot, int(rng.choice(starts))
    raise XarError(f"hardly any world of {family.name} has a state to start in")


def _trial(
    options: Mapping[str, Any], habits: Mapping[str, Any], has_start: bool, atlas: Atlas, seed: int
) -> list[tuple[float, bool]]:
    """Return the probability of the likeliest world after each answer, and if it was right."""
    family, rng = atlas.family, trial_rng(seed)
    robot, start = _draw_robot(family, rng)
    prior = estimator_class(options["method"])(Setting(atlas, robot, start)).scores([])
    if has_start:
        prior = prior * family.has(family.all_worlds, start)
    world = family.worlds[int(rng.choice(len(prior), p=prior / prior.sum()))]
    user = SimulatedUser(atlas, world, seed, **habits)
    dialogue = Dialogue(atlas, family.worlds[robot], family.states[start], seed=seed, **options)
    estimates = []
    for _ in range(_MOST_ANSWERS):
        user.answer(dialogue, dialogue.share())
        best = dialogue.estimate()[0]
        estimates.append((best.score, best.world == world))
        if dialogue.settled:
            break
    return estimates
