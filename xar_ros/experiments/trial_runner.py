"""What the experiments of one run share: the atlas, the trials' seeds and where they are run."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from xar_ros.aliases import Progress, silent
from xar_ros.atlas import Atlas
from xar_ros.estimation import Method
from xar_ros.experiments.workers import run_trials

T = TypeVar("T")

Arms = Mapping[str, Mapping[str, Any]]
"""The methods to compare: for each label, options of `Dialogue`."""


def trial_rng(seed: int) -> np.random.Generator:
    """Return the generator that draws a trial. It is independent of the dialogue's and user's."""
    return np.random.default_rng([seed, 2])


@dataclass(frozen=True, eq=False)
class TrialRunner:
    """Runs an experiment's trials.

    Attributes:
        atlas: what the robot has learned.
        trials: how many trials each table has.
        seed: decides the trials.
        methods: the researcher's methods to set beside the experiment's own, by label.
        remote: whether trials run outside this process; see `workers`.
        progress: told how far the trials are.
    """

    atlas: Atlas
    trials: int
    seed: int = 0
    methods: Mapping[str, Method] = field(default_factory=dict)
    remote: bool = False
    progress: Progress = silent

    def run(self, trial: Callable[[Atlas, int], T], atlas: Atlas | None = None) -> list[T]:
        """Return `trial(atlas, seed)` for each trial's seed, by default with the runner's atlas.

        A trial's seed depends only on `seed` and its number. So all methods meet the same trials,
        wherever they run, and a longer run begins with the trials of a shorter one.
        """
        seeds = np.random.SeedSequence(self.seed).generate_state(self.trials, np.uint64).tolist()
        results = []
        for result in run_trials(trial, atlas or self.atlas, seeds, remote=self.remote):
            results.append(result)
            self.progress("trials", len(results) / self.trials)
        return results

    def with_own_methods(self, arms: Arms, **options: Any) -> Arms:
        """Return `arms` and one more for each of the researcher's methods, with these options."""
        own = {label: {"method": method, **options} for label, method in self.methods.items()}
        return {**arms, **{label: arm for label, arm in own.items() if label not in arms}}

    def atlas_with_planner(self) -> Atlas:
        """Return the atlas's graphs and vectors with the exact planner as the policy."""
        atlas = self.atlas
        if not atlas.is_learned:
            return atlas
        return Atlas(atlas.model, atlas.vectors, atlas.recipe | {"policy": "planner"}, {})
