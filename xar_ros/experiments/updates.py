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
from xar_ros.experiments.results import Plot, Record
from xar_ros.experiments.study import Study, trial_rng

Arms = Mapping[str, Mapping[str, Any]]
"""The methods to compare: for each label, options of `Dialogue`."""


@dataclass(frozen=True, eq=False)
class Condition:
    """Who the robot meets."""

    label: str
    similar: bool = False
    prior: Floats | None = None
    """How the user's world is drawn. Only an arm that names it as its `prior` knows it."""
    user: Mapping[str, Any] = field(default_factory=dict)
    """Options of `SimulatedUser`."""


@dataclass(frozen=True)
class Published:
    """A row of one of the paper's tables."""

    mean: float
    deviation: float
    t: float | None = None


@dataclass(frozen=True, eq=False)
class Counts:
    """The updates that each arm needed, trial by trial."""

    condition: Condition
    trials: list[Trial]
    updates: dict[str, Ints]

    def rows(self, paper: Mapping[str, Published] | None = None) -> list[Record]:
        """Return a row for each arm, tested against the first."""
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
            | {role: str(row) for role, row in vars(trial).items()}
            | {label: int(values[i]) for label, values in self.updates.items()}
            for i, trial in enumerate(self.trials)
        ]


def with_own(study: Study, arms: Arms, **options: Any) -> Arms:
    """Add the researcher's methods, with these options."""
    own = {label: {"method": method, **options} for label, method in study.methods.items()}
    return {**arms, **{label: arm for label, arm in own.items() if label not in arms}}


def count_updates(
    study: Study, arms: Arms, condition: Condition, atlas: Atlas | None = None
) -> Counts:
    """Let every arm meet the same users."""
    trials, counts = zip(*study.run(partial(_trial, arms, condition), atlas), strict=True)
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
