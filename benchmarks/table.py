"""The table that `make bench` prints."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from tabulate import tabulate


@dataclass(frozen=True)
class Row:
    """One measurement, beside its baseline from the same run. Less is better.

    Attributes:
        what: What was measured, and on which input.
        measured: The figure, in `unit`.
        unit: Such as "ms", "s", "MB" or "% of a core".
        baseline: The figure of another way to do the same, or of the least that it needs, in
            `unit`.
        baseline_name: What that baseline is.
        target: The most that `measured` should be, in `unit`, if there is a target.
    """

    what: str
    measured: float
    unit: str
    baseline: float
    baseline_name: str
    target: float | None = None


def table(rows: Iterable[Row]) -> str:
    """Return the rows as one Markdown table, which marks each missed target."""
    headers = ["What", "Measured", "Target", "Baseline", "Measured / baseline"]
    return tabulate(map(_cells, rows), headers, "github", disable_numparse=True)


def _cells(row: Row) -> list[str]:
    target = ""
    if row.target is not None:
        target = f"{_rounded(row.target)} {row.unit}"
        if row.measured > row.target:
            target += ", **missed**"
    return [
        row.what,
        f"{_rounded(row.measured)} {row.unit}",
        target,
        f"{_rounded(row.baseline)} {row.unit}, {row.baseline_name}",
        _rounded(row.measured / row.baseline, digits=2) if row.baseline else "",
    ]


def _rounded(number: float, digits: int = 3) -> str:
    return np.format_float_positional(float(number), digits, fractional=False, trim="-")
