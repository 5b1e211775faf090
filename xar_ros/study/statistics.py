"""Comparing two conditions, and working out how many participants that takes."""

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from scipy import optimize, stats

from xar_ros.aliases import Floats
from xar_ros.experiments.statistics import CONFIDENCE, Interval

POWER = 0.8
MOST_NEEDED = 100_000
_UNDEFINED = Interval(math.nan, math.nan, math.nan)


@dataclass(frozen=True)
class Comparison:
    """The two-tailed t-test of one sample against another. What is not defined is NaN.

    Attributes:
        difference: of the means, the first less the second.
        effect: that difference in standard deviations: Cohen's dz for pairs, and else Cohen's d.
        p_ranks: Wilcoxon's signed-rank test for pairs, and else Mann and Whitney's.
    """

    difference: Interval
    effect: Interval
    t: float
    df: float
    p: float
    p_ranks: float


def compare(first: Floats, second: Floats, *, paired: bool) -> Comparison:
    """Compare two samples of one value for each participant, by the paired test or by Welch's."""
    sizes = len(first), len(second)
    difference = float(first.mean() - second.mean()) if all(sizes) else math.nan
    spreads = [(first - second).round(12)] if paired else [first, second]
    if min(sizes) < 2 or not any(np.ptp(each) for each in spreads):
        return Comparison(Interval(difference, math.nan, math.nan), _UNDEFINED, *[math.nan] * 4)
    if paired:
        test, ranks = stats.ttest_rel(first, second), stats.wilcoxon(spreads[0])
        effect = _effect(difference / spreads[0].std(ddof=1), sizes[0], sizes[0] - 1)
    else:
        test = stats.ttest_ind(first, second, equal_var=False)
        ranks, df = stats.mannwhitneyu(first, second), sum(sizes) - 2
        pooled = math.sqrt(sum(len(each) * each.var() for each in spreads) / df)
        effect = _effect(difference / pooled, math.prod(sizes) / sum(sizes), df)
    low, high = map(float, test.confidence_interval(CONFIDENCE))
    numbers = map(float, (test.statistic, test.df, test.pvalue, ranks.pvalue))
    return Comparison(Interval(difference, low, high), effect, *numbers)


def holm(p_values: list[float]) -> list[float]:
    """Adjust the p-values of a family of tests by Holm's method. A NaN is no test."""
    values = np.array(p_values, float)
    order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
    values[order] = np.maximum.accumulate(values[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return list(values.tolist())


def needed(effect: float, alpha: float, *, paired: bool) -> int | None:
    """Return how many pairs, or people in each group, give the t-test a power of `POWER`.

    It is None if the effect is NaN, or so small that it takes more than `MOST_NEEDED`.
    """

    def is_enough(count: int) -> bool:
        df, weight = (count - 1, count) if paired else (2 * count - 2, count / 2)
        shift = min(abs(effect) * math.sqrt(weight), 30)  # beyond that, SciPy may give NaN
        return bool(stats.nct.sf(stats.t.isf(alpha / 2, df), df, shift) >= POWER)

    counts = range(2, MOST_NEEDED + 1)
    first = len(counts) if math.isnan(effect) else bisect_left(counts, True, key=is_enough)
    return counts[first] if first < len(counts) else None


def _effect(size: float, weight: float, df: int) -> Interval:
    """Return an effect size with its interval, from the noncentral t distribution."""
    scale = math.sqrt(weight)
    t, tail = size * scale, (1 - CONFIDENCE) / 2
    reach = 4 * math.sqrt(1 + t**2 / df)

    def bound(share: float) -> float:
        def excess(shift: float) -> float:  # far out in a tail, SciPy may give NaN
            return float(np.nan_to_num(stats.nct.cdf(t, df, shift), nan=shift < t)) - share

        return float(optimize.brentq(excess, t - reach, t + reach)) / scale

    return Interval(float(size), bound(1 - tail), bound(tail))
