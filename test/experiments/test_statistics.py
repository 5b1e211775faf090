import math

import numpy as np
import pytest

from xar_ros.experiments import statistics


def test_a_mean_has_students_interval():
    found = statistics.mean([1, 2, 3, 4, 5])
    margin = 2.7764 * math.sqrt(2.5 / 5)
    assert (found.value, found.low, found.high) == pytest.approx((3, 3 - margin, 3 + margin), 1e-4)
    assert str(found) == "3.00 [1.04, 4.96]"


def test_a_share_has_wilsons_interval():
    assert str(statistics.share([True] * 8 + [False] * 2)) == "0.80 [0.49, 0.94]"
    assert str(statistics.share([])) == ""


def test_the_paired_test_uses_the_differences():
    t, p = statistics.paired([11, 22, 33], [10, 20, 30])
    assert t == pytest.approx(2 * math.sqrt(3))
    assert p == pytest.approx(0.0742, abs=1e-4)


def test_the_paired_test_copes_without_variance():
    assert statistics.paired([1, 2], [1, 2]) == (0, 1)
    assert statistics.paired([1, 2], [2, 3]) == (-math.inf, 0)


def test_the_papers_own_spread_counts_in_a_comparison():
    ours = np.tile([4, 6], 500)
    assert statistics.against_mean(ours, 5.5, 5.0) == "alike"
    assert statistics.against_mean(ours, 5.5, 1.0) == "ours lower"
    assert statistics.against_share(np.arange(100) < 40, 0.35) == "alike"
    assert statistics.against_share(np.arange(100) < 70, 0.35) == "ours higher"
