"""Writing a study's report: tidy CSV files, a plot for each measure, and `report.md`."""

import io
import math
import re
import textwrap
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
from tabulate import tabulate

from xar_ros.experiments.plots import panels
from xar_ros.experiments.statistics import Interval
from xar_ros.io.files import write_atomically
from xar_ros.io.tabular import write_csv
from xar_ros.study import analysis
from xar_ros.study.analysis import Measure
from xar_ros.study.design import Study
from xar_ros.study.records import Records
from xar_ros.study.tables import TableRow, Tables
from xar_ros.study.withdrawal import PERSONAL_TABLES, REPORT_FOLDER

SIMULATED = "SIMULATED PARTICIPANTS"
_PILOT = f"""\
**{SIMULATED}.** No person took part. They judge plans by their own map, make
slips, take in most of the facts that they are told, and rate at random."""
_MEANS = """\
Each participant counts once in a condition, with the mean of their completed trials. Only those who
finished the study count. Brackets hold 95% confidence intervals."""
_TESTS = {
    "within": "The two-tailed paired t-test. `effect` is Cohen's dz, and `p_ranks` is Wilcoxon's "
    "signed-rank test.",
    "between": "Welch's two-tailed t-test. `effect` is Cohen's d, and `p_ranks` is Mann and "
    "Whitney's test.",
}
_ABOUT_TESTS = """\
`difference` is `first` less `second`. `p_holm` allows for the other pairs of the same measure, but
not for the other measures. A test is blank if there are too few participants, or no spread."""
_POWER = """\
Participants who finish, for a power of 80% at the 5% level shared among the pairs of conditions, in
whole cycles of the counterbalancing. `cautious` takes the end of the effect's interval that is
nearer to 0; a blank means that no study could be large enough, or that the effect is assumed.
People vary more than these simulated ones, so expect to need more."""


def write_report(study: Study, records: Records) -> Path:
    """Write the report into the records' folder, and return the path of `report.md`.

    Args:
        study: the study file.
        records: a snapshot of its records, or of its pilot's.
    """
    tables, folder = Tables(records, study), records.folder / REPORT_FOLDER
    personal: dict[str, list[TableRow]] = {
        name: getattr(tables, name)() for name in PERSONAL_TABLES
    }
    found = analysis.measures(study, personal["trials"], personal["participants"])
    worked_out = {
        "summary": analysis.summary_rows(found),
        "tests": analysis.test_rows(study, found),
        **({"power": analysis.power_rows(study, found)} if tables.simulated else {}),
    }
    for name, rows in personal.items():
        _write_table(folder / f"{name}.csv", rows)
    for name, rows in worked_out.items():
        flagged = [{"simulated": tables.simulated} | row for row in rows]
        _write_table(folder / f"{name}.csv", [_flat(row) for row in flagged])

    parts = [f"# {'Pilot' if tables.simulated else 'Report'}: {study.title or 'a study'}"]
    parts += [_PILOT] if tables.simulated else []
    parts += [_counts(records, personal), "## Means", _MEANS, markdown(worked_out["summary"])]
    parts += ["## Tests", f"{_TESTS[study.design]}\n{_ABOUT_TESTS}", markdown(worked_out["tests"])]
    if tables.simulated:
        parts += ["## How many participants", _POWER, markdown(worked_out["power"])]
    parts.append("## Plots")
    _remove_plots(folder / "report.md")
    for number, measure in enumerate(found, start=1):
        name = f"{number}-{re.sub(r'[^A-Za-z0-9_]+', '-', measure.name)}.png"
        write_atomically(folder / name, _plot(measure, simulated=tables.simulated))
        parts.append(f"![{name}]({name})")
    parts += ["## Files", ", ".join(f"[{n}.csv]({n}.csv)" for n in (*personal, *worked_out))]
    write_atomically(folder / "report.md", "\n\n".join(parts).encode() + b"\n")
    return folder / "report.md"


def markdown(rows: list[TableRow]) -> str:
    """Return a table for reading, with rounded numbers."""
    shown = [{name: _shown(name, cell) for name, cell in row.items()} for row in rows]
    return tabulate(shown, "keys", "github", disable_numparse=True) or "There is nothing yet."


def _shown(column: str, cell: Any) -> str:
    if isinstance(cell, Interval) and math.isnan(cell.low):
        cell = cell.value
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if not isinstance(cell, float):
        return str(cell).replace("|", "\\|")
    if column.partition("_")[0] == "p":
        return "<0.001" if cell < 0.001 else f"{cell:.3f}"
    return f"{cell:.4g}" if column == "df" else f"{cell:.2f}"


def _flat(row: TableRow) -> TableRow:
    """Give an interval's ends columns of their own, and leave blank what is not defined."""
    flat: TableRow = {}
    for name, cell in row.items():
        ends = isinstance(cell, Interval) and {f"{name}_low": cell.low, f"{name}_high": cell.high}
        flat |= {name: cell.value, **ends} if ends else {name: cell}
    return {n: None if isinstance(x, float) and math.isnan(x) else x for n, x in flat.items()}


def _remove_plots(report: Path) -> None:
    """Remove the plots of an earlier report, whose measures may have been others."""
    text = report.read_text("utf-8", errors="replace") if report.exists() else ""
    for name in re.findall(r"^!\[([\w-]+\.png)\]", text, re.MULTILINE):
        report.with_name(name).unlink(missing_ok=True)


def _write_table(path: Path, rows: list[TableRow]) -> None:
    names = list(rows[0]) if rows else ["simulated"]
    write_csv(path, names, rows, private=path.stem in PERSONAL_TABLES)


def _counts(records: Records, personal: dict[str, list[TableRow]]) -> str:
    people = Counter(row["status"] for row in personal["participants"])
    people["withdrawn and erased"] = len(records.setting("withdrawn", []))
    outcomes = Counter(row["outcome"] for row in personal["trials"])
    listed = [
        ", ".join(
            f"{count} {name.replace('_', ' ')}" for name, count in each.most_common() if count
        )
        for each in (people, outcomes)
    ]
    return f"Participants: {listed[0] or 'none'}. Trials: {listed[1] or 'none'}."


def _plot(measure: Measure, *, simulated: bool) -> bytes:
    """Draw each participant's means, joined where they are paired, and each condition's mean."""
    names = list(measure.means)
    figure, (axes,) = panels(size=(max(4.6, 1.3 * len(names)), 3.8))
    people = list(dict.fromkeys(who for means in measure.means.values() for who in means))
    shifts = np.random.default_rng(0).uniform(-0.12, 0.12, len(people))
    for who, shift in zip(people, shifts, strict=True):
        own = [measure.means[name].get(who, math.nan) for name in names]
        axes.plot(np.arange(len(names)) + shift, own, "o-", color="grey", alpha=0.3, ms=4, lw=0.6)
    value, low, high = np.array([(i.value, i.low, i.high) for i in map(measure.interval, names)]).T
    axes.errorbar(
        range(len(names)), value, [value - low, high - value], fmt="D", capsize=5, zorder=3
    )
    axes.set_xticks(range(len(names)), [textwrap.fill(n, 14) for n in names], parse_math=False)
    axes.set_title(textwrap.fill(measure.title, 48), fontsize="medium", parse_math=False)
    axes.set_xlim(-0.5, len(names) - 0.5)
    axes.set_xlabel("grey: each participant; blue: the mean and its 95% interval", fontsize="small")
    axes.set_ylabel(measure.name, parse_math=False)
    axes.grid(visible=True, axis="y", alpha=0.3)
    if measure.scale:
        axes.set(ylim=(0.7, measure.scale + 0.3), yticks=range(1, measure.scale + 1))
    if simulated:
        figure.suptitle(SIMULATED, color="firebrick", fontweight="bold")
    figure.savefig(image := io.BytesIO(), format="png", dpi=110)
    return image.getvalue()
