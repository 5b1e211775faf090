"""From a study's trials to each participant's means, and from those to tests."""

import math
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

import numpy as np

from xar_ros.aliases import Floats
from xar_ros.experiments.statistics import CONFIDENCE, Interval, mean
from xar_ros.study.design import Study
from xar_ros.study.outcomes import COMPLETED
from xar_ros.study.statistics import Comparison, compare, holm, needed
from xar_ros.study.tables import TableRow

_TITLES = {
    "updates": "check plans shown",
    "world_found": "share of trials with the participant's world ranked first",
    "duration": "seconds to the last answer",
    "route_right": "share of routes nearer to the robot's",
    "route_error": "error of the expected route",
}
_MEDIUM_EFFECT = 0.5


@dataclass(frozen=True)
class Measure:
    """One thing that a study measured.

    Attributes:
        name: its column.
        title: what it is, for a plot's axis.
        means: for each condition, each participant's mean.
        scale: the highest rating, if it is a Likert item.
    """

    name: str
    title: str
    means: dict[str, dict[str, float]]
    scale: int | None = None

    def interval(self, condition: str) -> Interval:
        """Return the mean over a condition's participants."""
        values = list(self.means[condition].values())
        if len(values) > 1:
            return mean(values)
        return Interval(values[0] if values else math.nan, math.nan, math.nan)

    def samples(self, first: str, second: str, *, paired: bool) -> tuple[Floats, Floats]:
        """Return the means of two conditions; if `paired`, of the participants who have both."""
        one, other = self.means[first], self.means[second]
        both = [name for name in one if name in other]
        return (
            np.array([one[name] for name in (both if paired else one)]),
            np.array([other[name] for name in (both if paired else other)]),
        )


def measures(study: Study, trials: list[TableRow], participants: list[TableRow]) -> list[Measure]:
    """Return what was measured in the completed trials of the participants who are complete.

    A rating at the end belongs to a condition only where each participant has one. The time that
    simulated participants take means nothing, and is left out.
    """
    trials = [row for row in trials if row["status"] == "complete" and row["outcome"] in COMPLETED]
    timed = not any(row["simulated"] for row in trials)
    found = [
        Measure(name, title, _means(study, trials, name))
        for name, title in _TITLES.items()
        if timed or name != "duration"
    ]
    complete = [
        r | {"condition": r["conditions"]} for r in participants if r["status"] == "complete"
    ]
    at_end = study.at_end if study.design == "between" else {}
    for questions, rows in ((study.after_trial, trials), (at_end, complete)):
        found += [
            Measure(f"q_{name}", question.ask, _means(study, rows, f"q_{name}"), question.scale)
            for name, question in questions.items()
            if question.scale
        ]
    return [measure for measure in found if any(measure.means.values())]


def summary_rows(found: list[Measure]) -> list[TableRow]:
    """Return the mean of each measure in each condition."""
    return [
        {"measure": m.name, "condition": name, "n": len(means), "mean": m.interval(name)}
        for m in found
        for name, means in m.means.items()
    ]


def test_rows(study: Study, found: list[Measure]) -> list[TableRow]:
    """Return a test for each measure and each two conditions."""
    rows = []
    for measure in found:
        compared = _comparisons(study, measure)
        adjusted = holm([result.p for _, result in compared])
        for (names, result), p_holm in zip(compared, adjusted, strict=True):
            numbers = {name: getattr(result, name) for name in ("difference", "effect", "t", "df")}
            rows.append(
                names | numbers | {"p": result.p, "p_holm": p_holm, "p_ranks": result.p_ranks}
            )
    return rows


def power_rows(study: Study, found: list[Measure]) -> list[TableRow]:
    """Return how many participants would show each effect of a pilot, in whole cycles.

    The effect is the customary medium one for ratings, which are random in a pilot, and for a
    measure without any spread.
    """
    paired, groups = study.design == "within", len(study.compared)

    def participants(effect: float) -> int | None:
        count = needed(effect, (1 - CONFIDENCE) / math.comb(groups, 2), paired=paired)
        return count and study.cycle * math.ceil(count * (1 if paired else groups) / study.cycle)

    rows = []
    for measure in found:
        for names, result in _comparisons(study, measure):
            effect = result.effect
            least = min(abs(effect.low), abs(effect.high)) if effect.low * effect.high > 0 else 0
            size, basis = effect.value, "the pilot" if least else "the pilot; may well be 0"
            if measure.scale or math.isnan(size):
                size, least, basis = _MEDIUM_EFFECT, 0, "assumed"
            rows.append(
                {name: names[name] for name in ("measure", "first", "second")}
                | {"effect": size, "basis": basis}
                | {"needed": participants(size), "cautious": participants(least)}
            )
    return rows


def _comparisons(study: Study, measure: Measure) -> list[tuple[TableRow, Comparison]]:
    paired, found = study.design == "within", []
    for first, second in combinations(measure.means, 2):
        one, other = measure.samples(first, second, paired=paired)
        names = {"measure": measure.name, "first": first, "second": second}
        count = len(one) if paired else len(one) + len(other)
        found.append((names | {"n": count}, compare(one, other, paired=paired)))
    return found


def _means(study: Study, rows: list[TableRow], column: str) -> dict[str, dict[str, float]]:
    values: dict[str, dict[str, list[float]]] = {name: {} for name in study.compared}
    for row in rows:
        if row.get(column) is not None:
            values[row["condition"]].setdefault(row["participant"], []).append(row[column])
    return {name: {who: fmean(own) for who, own in each.items()} for name, each in values.items()}
