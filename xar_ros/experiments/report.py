"""The output folder: CSV tables, PNG figures and `report.md`."""

import io
import re
from pathlib import Path

from xar_ros.errors import XarError
from xar_ros.experiments.results import Result, Table
from xar_ros.io.files import read_text, write_atomically

FILE_NAME = "report.md"

_TITLE = "# xar_ros experiments"
_PREFACE = """\
Experiments 1 to 7 follow Sakai and Nagai, *Estimation of User's World Model Using Graph2vec*. All
users are simulated, and the methods of a table meet the same trials.

- Brackets hold 95% confidence intervals: Student's for means, Wilson's for shares.
- `t` and `p` are the two-tailed paired t-test against the first method of the same condition. A
  positive `t` means a larger value than that method's.
- `against paper` compares our figure with the paper's 100 trials at the 5% level, by Welch's test
  for means and Fisher's for shares.
"""
_SIZE_LIMIT = 2**24


class Report:
    """Writes experiments into a folder, and keeps the others that an earlier run left there."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        if folder.exists() and not folder.is_dir():
            raise XarError(f"{folder} is a file; the results need a folder")
        text = read_text(self.path, _SIZE_LIMIT) if self.path.exists() else _TITLE
        if not text.startswith(_TITLE):
            raise XarError(f"{self.path} is not a report of `xar reproduce`; choose another folder")
        found = re.finditer(
            r"^## Experiment (\d+):.*?(?=^## Experiment |\Z)", text, re.MULTILINE | re.DOTALL
        )
        self._sections = {int(match[1]): match[0].strip() for match in found}

    def add(self, number: int, title: str, conditions: str, result: Result) -> None:
        """Write an experiment's files, and add or replace its section in the report."""
        body = section(result, self.path.parent, f"experiment{number}")
        self._sections[number] = f"## Experiment {number}: {title}\n\n{conditions}\n\n{body}"
        sections = [text for _, text in sorted(self._sections.items())]
        text = "\n\n".join([_TITLE, _PREFACE.strip(), *sections])
        write_atomically(self.path, f"{text}\n".encode())


def section(result: Result, folder: Path, prefix: str) -> str:
    """Write a result's files into a folder as `prefix_*`, and return Markdown that shows them."""

    def write(name: str, data: bytes) -> str:
        write_atomically(folder / f"{prefix}_{name}", data)
        return f"{prefix}_{name}"

    parts = [result.method]
    for name, table in result.tables.items():
        link = write(f"{name}.csv", table.csv().encode())
        parts += [f"{table.caption} ([CSV]({link}))", table.markdown()]
    for name, plot in result.plots.items():
        image = io.BytesIO()
        plot.figure.savefig(image, format="png", dpi=110)
        parts += [f"![{name}]({write(f'{name}.png', image.getvalue())})", plot.caption]
    if result.trials:
        link = write("trials.csv", Table("", result.trials).csv().encode())
        parts.append(f"Every trial is in [{link}]({link}).")
    return "\n\n".join(parts)
