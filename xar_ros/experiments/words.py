"""Experiment 7: how often the words of Eq. 8 are true."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from xar_ros.aliases import Ints
from xar_ros.atlas import Atlas
from xar_ros.atlas.words import Words, neighbour_pairs
from xar_ros.experiments import statistics
from xar_ros.experiments.plots import draw_intervals, panels
from xar_ros.experiments.published import PAPER_FAMILY, TABLE_6
from xar_ros.experiments.results import Plot, Record, Result, Table
from xar_ros.experiments.trial_runner import TrialRunner, trial_rng
from xar_ros.worlds import Family

_HELD_OUT = 2
"""The pair that is tested, and its reverse."""
_pairs = lru_cache(maxsize=1)(neighbour_pairs)


@dataclass(frozen=True)
class Verdict:
    """Whether the words for one pair of worlds were true."""

    first: bool
    both: bool | None
    """Whether the first two were; None if fewer than two words are true of the pair."""


def has_pairs_to_learn_from(family: Family) -> bool:
    """Say whether any pair of worlds that differ in one thing is left once one is held out."""
    return len(_pairs(family)) > _HELD_OUT


def split_pairs(pairs: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """Draw one of `pairs` (pairs, 2) to test, and return it and the others in random order.

    Its reverse is left out too, since that would teach the opposite word the very same vector.
    """
    test = pairs[rng.integers(len(pairs))]
    others = np.flatnonzero((pairs != test).any(axis=1) & (pairs != test[::-1]).any(axis=1))
    return test, pairs[rng.permutation(others)]


def judge_words(
    runner: TrialRunner, sizes: Sequence[int], atlas: Atlas | None = None
) -> dict[int, list[Verdict]]:
    """Test the words that are learned from each number of training pairs in `sizes`.

    Returns:
        For each size, the verdict of each trial. A size is cut to the number of pairs there are.
    """
    available = len(_pairs(runner.atlas.family)) - _HELD_OUT
    sizes = list(dict.fromkeys(min(size, available) for size in sizes))
    verdicts = runner.run(partial(_trial, sizes), atlas)
    return {size: [trial[i] for trial in verdicts] for i, size in enumerate(sizes)}


def words(runner: TrialRunner) -> Result:
    """Run Experiment 7: test the words that are learned from more and fewer pairs of worlds."""
    found = judge_words(runner, list(TABLE_6))
    rows = []
    for size, verdicts in found.items():
        first = [verdict.first for verdict in verdicts]
        both = [verdict.both for verdict in verdicts if verdict.both is not None]
        row: Record = {"n": size, "1st": statistics.share(first)}
        row |= {"1st and 2nd": statistics.share(both), "trials with two words": len(both)}
        if size in TABLE_6:
            row["paper 1st"], row["paper 1st and 2nd"] = TABLE_6[size]
            row["1st against paper"] = statistics.against_share(first, TABLE_6[size][0])
        rows.append(row)
    figure, (axes,) = panels()
    for i, column in enumerate(("1st", "1st and 2nd")):
        draw_intervals(axes, list(found), [row[column] for row in rows], column)
        if runner.atlas.family.name == PAPER_FAMILY:
            paper = [shares[i] for shares in TABLE_6.values()]
            axes.plot(list(TABLE_6), paper, "--", color=f"C{i}", label=f"{column}, paper")
    axes.set(xlabel="training pairs, n", ylabel="share right", xscale="log", ylim=(0, 1.02))
    axes.legend(loc="lower right", ncols=2)
    return Result(
        f"Each trial draws one of the {len(_pairs(runner.atlas.family)):,} ordered pairs of worlds "
        "that differ in one thing, and learns the words anew (Eq. 7) from n other pairs, without "
        'its reverse. "1st and 2nd" counts only the pairs of which two words are true.',
        {"accuracy": Table("How often the words are true (Table 6)", rows)},
        {"accuracy": Plot("Accuracy by the number of training pairs.", figure)},
        [
            {"trial": i, "n": size, "1st": verdict.first, "1st and 2nd": verdict.both}
            for size, verdicts in found.items()
            for i, verdict in enumerate(verdicts)
        ],
    )


def _trial(sizes: Sequence[int], atlas: Atlas, seed: int) -> list[Verdict]:
    family, vectors = atlas.family, atlas.vectors
    test, training = split_pairs(_pairs(family), trial_rng(seed))
    true = {
        word for word, holds in family.wording.words(family.worlds, test[:1], test[1:]) if holds[0]
    }
    verdicts = []
    for size in sizes:
        learned = Words.learn(family, vectors, training[:size])
        said = learned.ranked(vectors[test[0]] - vectors[test[1]])
        both = len(true & set(said[:2])) == 2 if len(true) > 1 else None
        verdicts.append(Verdict(bool(true & set(said[:1])), both))
    return verdicts
