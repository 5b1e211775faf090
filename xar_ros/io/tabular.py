"""CSV files: read as people and spreadsheets save them, and written safely for spreadsheets."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

from xar_ros.aliases import Bools, Ints
from xar_ros.checks import folded, quoted
from xar_ros.errors import XarError
from xar_ros.io.files import SPREADSHEET, read_text, write_atomically

MOST_COLUMNS = 256
MOST_CELLS = 64_000_000
_SEPARATORS = ",;\t|"
_TITLE_LINES = 30
_LONGEST_HEADER = 2**16
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d{1,3})?", re.ASCII)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}", re.ASCII)

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Column:
    """A column that holds each text once: row `i` has `texts[codes[i]]`."""

    name: str
    texts: list[str]
    codes: Ints

    def __getitem__(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    def where(self, test: Callable[[str], object]) -> Bools:
        """Return whether each row's text passes a test: an array (rows,)."""
        return np.array([bool(test(text)) for text in self.texts], bool)[self.codes]

    def only(self, kept: Bools) -> "Column":
        """Return a column of the rows that a mask (rows,) keeps, with only the texts they use."""
        codes = self.codes[kept]
        used = np.bincount(codes, minlength=len(self.texts)) > 0
        texts = [text for text, keep in zip(self.texts, used.tolist(), strict=True) if keep]
        return Column(self.name, texts, (np.cumsum(used, dtype=np.int32) - 1)[codes])


@dataclass(frozen=True, eq=False)
class Table:
    """The rows of a CSV file, below its header.

    Attributes:
        path: the file.
        columns: each column, by its `folded` name.
        lines: the line of the file on which each row begins, from 1: an array (rows,).
    """

    path: Path
    columns: dict[str, Column]
    lines: Ints

    def __len__(self) -> int:
        return len(self.lines)

    def error(self, message: object, *rows: int) -> XarError:
        """Return an error that names the file and the lines of these rows."""
        lines = " and ".join(str(self.lines[row]) for row in sorted(rows))
        place = f", line{'s' * (len(rows) > 1)} {lines}" if rows else ""
        return XarError(f"{self.path}{place}: {message}")

    def converted(self, column: Column, convert: Callable[[str], T]) -> list[T]:
        """Return `convert` of each of a column's `texts`. Its errors gain the line and column."""
        values = []
        try:
            for text in column.texts:
                values.append(convert(text))  # noqa: PERF401
        except XarError as error:
            row = int((column.codes == len(values)).argmax())
            raise self.error(f"{column.name}: {error}", row) from error
        return values

    def records(self) -> Iterator[dict[str, str]]:
        """Yield each row as a mapping of `folded` column names to its cells that are not empty."""
        for row in range(len(self)):
            yield {key: text for key, column in self.columns.items() if (text := column[row])}


def read_table(path: Path, expected: Collection[str], *, size: int, rows: int) -> Table:
    """Read a CSV file of at most `size` bytes and `rows` rows, with any usual separator.

    The header is the line near the top that has most of the `expected` column names. Titles above
    it, blank rows, comments, repeats of the header and an unnamed first column are left out.
    """
    text = read_text(path, size, SPREADSHEET).replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise XarError(f"{path}, line {line}: holds a NUL character; save the file as UTF-8 CSV")
    titles, separator, width = _header(path, text, expected)
    text = text.split("\n", titles)[-1].rstrip()
    length = text.count("\n")
    if length > rows or length * width > MOST_CELLS or width > MOST_COLUMNS:
        raise XarError(
            f"{path}: {length:,} rows of {width} columns; the limits are {rows:,} rows, "
            f"{MOST_COLUMNS} columns and {MOST_CELLS:,} cells"
        )
    columns, lines = _parsed(path, text, separator, width, titles)
    filled, repeated = np.zeros(len(lines), bool), np.ones(len(lines), bool)
    for column in columns:
        filled |= column.where(bool)
        repeated &= column.where(column.name.__eq__)
    kept = filled & ~repeated & ~columns[0].where(lambda cell: cell.startswith("# "))
    table = Table(path, {}, lines[kept])
    for position, column in enumerate(column.only(kept) for column in columns):
        if folded(column.name) in table.columns:
            raise XarError(f"{path}, line {lines[0]}: two columns are named {quoted(column.name)}")
        if folded(column.name):
            table.columns[folded(column.name)] = column
        elif position and any(column.texts):
            row = int(column.where(bool).argmax())
            raise table.error(f"{quoted(column[row])} is in a column that has no name", row)
    return table


def parse_number(text: str) -> float | None:
    """Return the number that a cell spells, with a decimal point or comma, or else None.

    Raises:
        XarError: the comma may also separate thousands, as in "1,234".
    """
    text = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")
    if len(text) > 40 or not _NUMBER.fullmatch(text):
        return None
    if _GROUPED.fullmatch(text):
        readings = f"{text.replace(',', '')} or {text.replace(',', '.')}"
        raise XarError(f"{quoted(text)} is ambiguous; write {readings}")
    return float(text.replace(",", "."))


def number_or_text(text: str) -> int | float | str:
    """Return a cell as a number if it is one, and as an int if that is whole."""
    number = parse_number(text)
    if number is None or abs(number) >= 2**53:
        return text
    return int(number) if number.is_integer() else number


def csv_text(names: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Return a table as CSV. A text that a spreadsheet would run gets a leading apostrophe."""
    file = io.StringIO()
    csv.writer(file).writerows([_inert(cell) for cell in row] for row in (names, *rows))
    return file.getvalue()


def records_text(names: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    """Return rows, each by column name, as `csv_text` does. Mappings and lists become JSON."""
    return csv_text(names, ([_as_cell(row.get(name)) for name in names] for row in rows))


def write_csv(
    path: Path, names: Sequence[str], rows: Iterable[Mapping[str, object]], *, private: bool = False
) -> None:
    """Write `records_text` to a file. See `write_atomically` for `private`."""
    text = records_text(names, rows)
    # Excel reads UTF-8 as such only after a byte order mark.
    write_atomically(path, text.encode("ascii" if text.isascii() else "utf-8-sig"), private=private)


def _as_cell(value: object) -> object:
    nested = isinstance(value, dict | list | tuple)
    return json.dumps(value, ensure_ascii=False) if nested else value


def _inert(cell: object) -> object:
    """Return a cell that no spreadsheet takes for a formula."""
    if not isinstance(cell, str):
        return cell
    # A spreadsheet set to another separator begins a cell after a semicolon or a tab, too.
    cell = re.sub(r"(^|[;\t\r\n])(?=[ \"]*[=+\-@])", r"\1'", cell)
    return cell.encode(errors="replace").decode()


def _header(path: Path, text: str, expected: Collection[str]) -> tuple[int, str, int]:
    """Return how many lines stand above the header, its separator and its number of cells."""
    wanted = set(map(folded, expected))
    best, found = 0, (0, "", 0)
    for above, line in enumerate(text[:_LONGEST_HEADER].split("\n")[:_TITLE_LINES]):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            if (known := len(wanted.intersection(map(folded, cells)))) > best:
                best, found = known, (above, separator, len(cells))
    if not best:
        raise XarError(f"{path}: no header row that names the columns ({', '.join(expected)})")
    return found


def _parsed(
    path: Path, text: str, separator: str, width: int, titles: int
) -> tuple[list[Column], Ints]:
    """Return the columns, whose first row is the header, and each row's line."""
    import pandas as pd

    # A first row of text keeps pandas from converting a column of numbers. Its extra cell makes
    # room for a separator at the end of a row.
    guard = separator.join("x" * (width + 1))
    try:
        frame = pd.read_csv(
            io.BytesIO(f"{guard}\n{text}".encode()),
            sep=separator,
            header=None,
            dtype="category",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        ).iloc[1:]
    except ValueError as error:
        raise XarError(f"{path}{_fault(str(error), titles, width)}") from error
    columns, heights = [], np.ones(len(frame), np.int64)
    for _, cells in frame.items():  # noqa: PERF102
        raw, codes = cells.cat.categories.tolist(), cells.cat.codes.to_numpy()
        if any(breaks := [cell.count("\n") for cell in raw]):
            heights += np.array(breaks)[codes]
        texts = [unicodedata.normalize("NFC", cell.strip()) for cell in raw]
        columns.append(Column(texts[codes[0]], texts, codes))
    return columns, titles + 1 + np.cumsum(heights) - heights


def _fault(message: str, titles: int, width: int) -> str:
    """Reword the parser's complaint, whose lines count from the row above the header."""
    if match := re.search(r"in line (\d+), saw (\d+)", message):
        return f", line {int(match[1]) + titles - 1}: {match[2]} cells, but the header has {width}"
    if match := re.search(r"inside string starting at row (\d+)", message):
        return f", line {int(match[1]) + titles}: a quotation mark is never closed"
    return f": not a CSV file: {message.strip()}"
