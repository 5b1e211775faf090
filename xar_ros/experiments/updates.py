"""The trial of Experiment 3: how many check plans it takes until the user's world is shown."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from xar_ros.aliases import Floats, Ints
from xar_ros.atlas import Atlas
from xar_ros.dialogue import Dialogue, SimulatedUser
from xar_ros.dialogue.trials import Trial, draw_trial
from xar_ros.experiments import statistics
from xar_ros.experiments.plots import draw_cumulative, panels
from xar_ros.experiments.published import Published
from xar_ros.experiments.results import Plot, Record, as_text
from xar_ros.experiments.trial_runner import Arms, TrialRunner, trial_rng


@dataclass(frozen=True, eq=False)
class Condition:
    """The kind of user that the robot meets.

    Attributes:
        label: names the condition in tables.
        similar: whether the user's world differs from the robot's in one thing only.
        prior: the chance of each world being the user's. An arm knows it only if it has the same
            `prior` among its options.
        user: options of `SimulatedUser`.
    """

    label: str
    similar: bool = False
    prior: Floats | None = None
    user: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Counts:
    """The updates that each arm needed, trial by trial."""

    condition: Condition
    trials: list[Trial]
    updates: dict[str, Ints]

    def rows(self, paper: Mapping[str, Published] | None = None) -> list[Record]:
        """Return a row for each arm, tested against the first arm and against the `paper`."""
        rows = []
        reference = next(iter(self.updates.values()))
        for label, values in self.updates.items():
            row: Record = {"condition": self.condition.label, "method": label}
            row |= {"updates": statistics.mean(values), "sd": float(values.std(ddof=1))}
            if values is not reference:
                row["t"], row["p"] = statistics.paired(values, reference)
            if published := (paper or {}).get(label):
                row |= {"paper": published.mean, "paper sd": published.deviation}
                row["against paper"] = statistics.against_mean(
                    values, published.mean, published.deviation
                )
                if published.t is not None:
                    row["paper t"] = published.t
            rows.append(row)
        return rows

    def means(self) -> Record:
        """Return one row, with a column for each arm."""
        means = {label: statistics.mean(values) for label, values in self.updates.items()}
        return {"condition": self.condition.label, **means}

    def records(self) -> list[Record]:
        """Return a row for each trial."""
        return [
            {"condition": self.condition.label, "trial": i}
            | as_text(trial)
            | {label: int(values[i]) for label, values in self.updates.items()}
            for i, trial in enumerate(self.trials)
        ]


def count_updates(
    runner: TrialRunner, arms: Arms, condition: Condition, atlas: Atlas | None = None
) -> Counts:
    """Count the check plans that each arm shows, up to and including that of the user's world.

    Args:
        runner: runs the trials, which are the same for all arms.
        arms: the methods to compare.
        condition: the kind of user.
        atlas: another atlas than the runner's.
    """
    trials, counts = zip(*runner.run(partial(_trial, arms, condition), atlas), strict=True)
    return Counts(condition, list(trials), dict(zip(arms, np.array(counts).T, strict=True)))


def plot_updates(counts: list[Counts]) -> Plot:
    """Draw how soon each arm finds the user's world, with a panel for each condition."""
    figure, axes = panels(len(counts), (4.6, 3.6))
    for panel, found in zip(axes, counts, strict=True):
        draw_cumulative(panel, found.updates, "updates")
        panel.set_title(found.condition.label)
    return Plot("The share of trials in which the user's world has been shown.", figure)


def _trial(arms: Arms, condition: Condition, atlas: Atlas, seed: int) -> tuple[Trial, list[int]]:
    trial = draw_trial(atlas, trial_rng(seed), similar=condition.similar, prior=condition.prior)
    return trial, [
        SimulatedUser(atlas, trial.user, seed, **condition.user).updates_to_find(
            Dialogue(atlas, trial.robot, trial.start, seed=seed, **options)
        )
        for options in arms.values()
    ]
