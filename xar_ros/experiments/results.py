"""What an experiment returns: tables, figures and the words that go with them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from tabulate import tabulate

from xar_ros.experiments.statistics import Interval
from xar_ros.io.tabular import csv_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Record = dict[str, Any]
"""A table's row. A column whose name has the word "paper" holds for the paper's worlds alone."""


@dataclass(frozen=True)
class Table:
    """One table of an experiment.

    Attributes:
        caption: what it shows.
        rows: a mapping of column names to cells for each row. A cell is text, a number, or an
            interval with a `value`, a `low` and a `high`. A row may lack some columns.
    """

    caption: str
    rows: list[Record]

    def markdown(self) -> str:
        """Return the table as Markdown, with rounded numbers."""
        shown = [{name: _shown(name, cell) for name, cell in row.items()} for row in self.rows]
        return tabulate(shown, "keys", "github", disable_numparse=True)

    def csv(self) -> str:
        """Return the table as CSV text. An interval adds the columns `_low` and `_high`."""
        rows = [_flat(row) for row in self.rows]
        names = list(dict.fromkeys(name for row in rows for name in row))
        return csv_text(names, ([row.get(name) for name in names] for row in rows))

    def without_paper(self) -> Table:
        """Return the table without the columns that quote the paper's figures."""
        rows = [
            {n: cell for n, cell in row.items() if "paper" not in n.split()} for row in self.rows
        ]
        return Table(self.caption, rows)


@dataclass(frozen=True)
class Plot:
    """A figure and its caption."""

    caption: str
    figure: Figure


@dataclass(frozen=True)
class Result:
    """The outcome of one experiment.

    Attributes:
        method: how it was measured, in a paragraph.
        tables: its tables, by the names that their files end in.
        plots: its figures, likewise.
        trials: a row of raw outcomes for each trial, for an analysis of one's own.
    """

    method: str
    tables: dict[str, Table]
    plots: dict[str, Plot] = field(default_factory=dict)
    trials: list[Record] = field(default_factory=list)


def as_text(trial: object) -> Record:
    """Return each field of a trial, such as its worlds and its start, as a cell of text."""
    return {name: str(value) for name, value in vars(trial).items()}


def _shown(column: str, cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    if column == "p":
        return "<0.001" if cell < 0.001 else f"{cell:.3f}"
    return f"{cell:.2f}"


def _flat(row: Record) -> Record:
    flat: Record = {}
    for column, cell in row.items():
        name = column.replace(" ", "_")
        parts = {name: cell}
        if isinstance(cell, Interval):
            parts = {name: cell.value, f"{name}_low": cell.low, f"{name}_high": cell.high}
        flat |= {n: float(f"{x:.6g}") if isinstance(x, float) else x for n, x in parts.items()}
    return flat
