"""Confidence intervals and tests."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from xar_ros.experiments.published import PAPER_TRIALS

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Interval:
    """An estimate and its 95% confidence interval. All are NaN if there was nothing to count."""

    value: float
    low: float
    high: float
    digits: int = 2

    def __str__(self) -> str:
        if math.isnan(self.value):
            return ""
        value, low, high = (f"{x:.{self.digits}f}" for x in (self.value, self.low, self.high))
        return f"{value} [{low}, {high}]"


def mean(values: ArrayLike) -> Interval:
    """Return the mean of at least two values, with Student's interval."""
    sample = np.asarray(values, float)
    margin = stats.t.ppf((1 + CONFIDENCE) / 2, len(sample) - 1) * stats.sem(sample)
    centre = float(sample.mean())
    return Interval(centre, centre - margin, centre + margin)


def share(hits: ArrayLike) -> Interval:
    """Return the share of true values, with Wilson's interval."""
    sample = np.asarray(hits, bool)
    if not len(sample):
        return Interval(math.nan, math.nan, math.nan)
    test = stats.binomtest(int(sample.sum()), len(sample))
    low, high = test.proportion_ci(CONFIDENCE, "wilson")
    return Interval(test.statistic, low, high, 2 if len(sample) <= PAPER_TRIALS else 3)


def paired(values: ArrayLike, reference: ArrayLike) -> tuple[float, float]:
    """Return t and p of the two-tailed paired t-test; t is positive if `values` are larger."""
    differences = np.subtract(values, reference, dtype=float)
    if np.ptp(differences) == 0:
        return (math.copysign(math.inf, differences[0]), 0.0) if differences[0] else (0.0, 1.0)
    test = stats.ttest_rel(values, reference)
    return float(test.statistic), float(test.pvalue)


def against_mean(values: ArrayLike, paper: float, deviation: float) -> str:
    """Compare our values with a mean of the paper's by Welch's test, in words such as "alike"."""
    sample = np.asarray(values, float)
    ours = sample.mean(), sample.std(ddof=1), len(sample)
    test = stats.ttest_ind_from_stats(*ours, paper, deviation, PAPER_TRIALS, equal_var=False)
    return _verdict(sample.mean() - paper, test.pvalue)


def against_share(hits: ArrayLike, paper: float) -> str:
    """Compare our share with one of the paper's by Fisher's test, in words such as "alike"."""
    sample, theirs = np.asarray(hits, bool), round(paper * PAPER_TRIALS)
    test = stats.fisher_exact([[sample.sum(), (~sample).sum()], [theirs, PAPER_TRIALS - theirs]])
    return _verdict(sample.mean() - paper, test.pvalue)


def _verdict(difference: float, p: float) -> str:
    if p >= 1 - CONFIDENCE:
        return "alike"
    return "ours higher" if difference > 0 else "ours lower"
