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
    """Rows of text, numbers and intervals. A row may lack some columns."""

    caption: str
    rows: list[Record]

    def markdown(self) -> str:
        """Return the table with rounded numbers."""
        shown = [{name: _shown(name, cell) for name, cell in row.items()} for row in self.rows]
        return tabulate(shown, "keys", "github", disable_numparse=True)

    def csv(self) -> str:
        """Return the table with plain numbers: an interval adds the columns `_low` and `_high`."""
        rows = [_flat(row) for row in self.rows]
        names = list(dict.fromkeys(name for row in rows for name in row))
        return csv_text(names, ([row.get(name) for name in names] for row in rows))

    def without_paper(self) -> Table:
        """Return the table without the paper's figures."""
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
    """One experiment's outcome. The keys name the files."""

    method: str
    """How it was measured."""
    tables: dict[str, Table]
    plots: dict[str, Plot] = field(default_factory=dict)
    trials: list[Record] = field(default_factory=list)
    """The raw outcomes, for an analysis of one's own."""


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
