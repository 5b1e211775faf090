"""What the experiments of one run share: the atlas, the trials and where they are run."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from xar_ros.aliases import Progress, silent
from xar_ros.atlas import Atlas
from xar_ros.estimation import Method
from xar_ros.experiments.workers import run_trials

T = TypeVar("T")

PAPER_FAMILY = "doorkey"
PAPER_TRIALS = 100


def trial_rng(seed: int) -> np.random.Generator:
    """Return what draws a trial: a stream apart from those of its dialogue and its user."""
    return np.random.default_rng([seed, 2])


@dataclass(frozen=True, eq=False)
class Study:
    """The conditions of an experiment."""

    atlas: Atlas
    trials: int
    seed: int = 0
    methods: Mapping[str, Method] = field(default_factory=dict)
    """Further methods to set beside the experiment's own, by label."""
    remote: bool = False
    progress: Progress = silent
    _embedded: dict[str, Atlas] = field(default_factory=dict)

    def run(self, trial: Callable[[Atlas, int], T], atlas: Atlas | None = None) -> list[T]:
        """Return `trial(atlas, seed)` for each trial's seed.

        A seed depends only on the study's and on the trial's number, so all methods meet the same
        trials, wherever they run, and a longer study begins with the trials of a shorter one.
        """
        seeds = np.random.SeedSequence(self.seed).generate_state(self.trials, np.uint64).tolist()
        results = []
        for result in run_trials(trial, atlas or self.atlas, seeds, remote=self.remote):
            results.append(result)
            self.progress("trials", len(results) / self.trials)
        return results

    def embedded(self, embedding: str) -> Atlas:
        """Return the atlas's graphs and policy with the vectors of this embedding."""
        if embedding not in self._embedded:
            self._embedded[embedding] = self.atlas.with_embedding(embedding, self.progress)
        return self._embedded[embedding]

    def planned(self) -> Atlas:
        """Return the atlas's graphs and vectors with the exact planner as the policy."""
        atlas = self.atlas
        if not atlas.is_learned:
            return atlas
        return Atlas(atlas.model, atlas.vectors, atlas.recipe | {"policy": "planner"}, {})
