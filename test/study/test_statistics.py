"""The tests against published figures, and against simulation."""

import math

import numpy as np
import pytest

from xar_ros.study.statistics import compare, holm, needed

# Cushny and Peebles's hours of extra sleep under two drugs, from Student's paper of 1908.
FIRST = np.array([0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0])
SECOND = np.array([1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4])


@pytest.mark.parametrize(
    ("paired", "expected"),
    [
        (True, (-4.0621, 9, 0.002833, -2.4599, -0.7001)),
        (False, (-1.8608, 17.776, 0.07939, -3.3655, 0.2055)),
    ],
)
def test_students_data_give_the_known_results(paired, expected):
    found = compare(FIRST, SECOND, paired=paired)
    numbers = found.t, found.df, found.p, found.difference.low, found.difference.high
    assert numbers == pytest.approx(expected, rel=1e-3)
    assert found.effect.value == pytest.approx(-1.2846 if paired else -0.8322, abs=1e-3)


@pytest.mark.parametrize("paired", [True, False])
def test_at_an_end_of_the_effects_interval_one_sample_in_40_is_as_extreme(paired):
    effect, rng = compare(FIRST, SECOND, paired=paired).effect, np.random.default_rng(0)
    for true, share in ((effect.low, 0.975), (effect.high, 0.025)):
        one, other = rng.normal(size=(2, 40_000, 10)) + np.array([true, 0])[:, None, None]
        spread = np.sqrt((one.var(1, ddof=1) + other.var(1, ddof=1)) / 2)
        drawn = one.mean(1) / one.std(1, ddof=1) if paired else (one - other).mean(1) / spread
        assert (drawn < effect.value).mean() == pytest.approx(share, abs=0.004)


@pytest.mark.parametrize(
    ("effect", "pairs", "in_each"), [(0.2, 199, 394), (0.5, 34, 64), (-0.8, 15, 26)]
)
def test_sample_sizes_are_the_customary_ones(effect, pairs, in_each):
    assert (needed(effect, 0.05, paired=True), needed(effect, 0.05, paired=False)) == (
        pairs,
        in_each,
    )


def test_what_cannot_be_tested_is_left_undefined():
    for one, other in (([], []), ([1], [2]), ([1, 2, 3], [0.9, 1.9, 2.9])):
        assert math.isnan(compare(np.array(one), np.array(other), paired=True).p)
    assert needed(0, 0.05, paired=True) is needed(math.nan, 0.05, paired=True) is None


@pytest.mark.parametrize("count", [2, 3, 1000])
def test_a_huge_effect_has_an_interval(count):
    values = 1 + np.linspace(0, 0.01, count)
    effect = compare(values, np.zeros(count), paired=True).effect
    assert 0 < effect.low < effect.value < effect.high


def test_holm():
    assert holm([0.04, math.nan, 0.01, 0.03]) == pytest.approx(
        [0.06, math.nan, 0.03, 0.06], nan_ok=True
    )
