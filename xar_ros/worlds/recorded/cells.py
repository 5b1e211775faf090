"""What the cells of a transitions file mean."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from xar_ros.aliases import Ints, Value
from xar_ros.checks import number, plain_spelling, quoted
from xar_ros.errors import XarError
from xar_ros.io.tabular import Column, Table, number_or_text, parse_number

CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")
_TRUTH = {"true": True, "yes": True, "false": False, "no": False, 1: True, 0: False}
_NO_NUMBER = re.compile(r"nan|[+-]?inf(inity)?|#?n/a|#.+[!?]|\(\d+\)|\d+-", re.IGNORECASE)
_LONGEST_NAME = 200
_INTEGER = re.compile(
    r"[+\-\N{MINUS SIGN}]?(?![0\N{FULLWIDTH DIGIT ZERO}]\d)\d+([.,]\d*([eE][+-]?\d+)?|[eE]\+\d+)?"
)
"""How programs write an integer: 12, 12.0, 1.2E1 or 1e+06. Doors have signs like 012 and 2E1."""


def truth(text: str) -> bool:
    """Read true or false, yes or no, 1 or 0."""
    meaning = _TRUTH.get(number_or_text(text.casefold()))
    if meaning is None:
        raise XarError(f"expected true or false; got {quoted(text)}")
    return meaning


def cost(text: str) -> float:
    """Read a step's cost, which is 1 where the cell is empty."""
    amount = parse_number(text or "1")
    return number(text if amount is None else amount, "the value", low=1e-6, high=1e9)


def reward(text: str) -> float:
    """Read a step's reward, which is 0 where the cell is empty."""
    amount = parse_number(text or "0")
    return number(text if amount is None else amount, "the value", low=-1e9, high=1e9)


def label(text: str) -> Value:
    """Read an integer or a name. A fraction is a name too, and so is a code like 012 or 2E1."""
    if not text:
        raise XarError("the cell is empty")
    name = " ".join(text.split())
    if len(name) > _LONGEST_NAME or CONTROL.search(text):
        raise XarError(
            f"a name is one line of at most {_LONGEST_NAME} printable characters; "
            f"got {quoted(text)}"
        )
    value = number_or_text(name)
    return value if isinstance(value, int) and _INTEGER.fullmatch(name) else name


def discrete(text: str) -> Value:
    """Read a state variable's value: an integer or a name."""
    value = label(text)
    if isinstance(value, str) and isinstance(number_or_text(value), float):
        raise XarError(f"{quoted(text)} is no integer or name; round it to a cell's number")
    return value


def coded(
    table: Table, columns: Sequence[Column], read: Callable[[str], Value] = label
) -> tuple[list[Value], Ints]:
    """Read columns that share their values, such as `x` and `next_x`.

    Spellings that differ only in letter case, `_` for a space or a full stop take the commonest.
    Two names that a spreadsheet would turn into one integer are refused.

    Args:
        table: the file, for errors that name a line.
        columns: the columns.
        read: turns a cell's text into its value.

    Returns:
        The distinct values, and each cell's position among them, one column after the other.
    """
    converted = [table.converted(column, read) for column in columns]
    uses: dict[Value, int] = {}
    for column, values in zip(columns, converted, strict=True):
        for value, count in zip(values, np.bincount(column.codes).tolist(), strict=True):
            uses[value] = uses.get(value, 0) + count
    if any(isinstance(value, int) for value in uses):
        for column in columns:
            table.converted(column, _refuse_failed_number)
    distinct: list[Value] = []
    position: dict[Value, int] = {}
    by_meaning: dict[Value, int] = {}
    for value in sorted(uses, key=uses.__getitem__, reverse=True):
        meaning = plain_spelling(value) if isinstance(value, str) else value
        position[value] = by_meaning.setdefault(meaning, len(distinct))
        if position[value] == len(distinct):
            distinct.append(value)
    _refuse_one_number_twice(table, columns, converted, distinct)
    codes = [
        np.array([position[value] for value in values], np.int32)[column.codes]
        for column, values in zip(columns, converted, strict=True)
    ]
    return distinct, np.concatenate(codes)


def _refuse_one_number_twice(
    table: Table, columns: Sequence[Column], converted: list[list[Value]], distinct: list[Value]
) -> None:
    """Refuse 012 beside 12: they may be two rooms, or one whose zero was lost in some rows.

    `converted` has the value of each column's texts, and `distinct` each value of them all once.
    """

    def row_of(value: Value) -> int:
        column, values = next(p for p in zip(columns, converted, strict=True) if value in p[1])
        return int((column.codes == values.index(value)).argmax())

    spelt: dict[int, Value] = {}
    for value in distinct:
        whole = number_or_text(value) if isinstance(value, str) else value
        if isinstance(whole, int) and (other := spelt.setdefault(whole, value)) != value:
            raise table.error(
                f"{columns[0].name}: {quoted(str(other))} and {quoted(str(value))} are ambiguous: "
                f"two names, or both the number {whole}. Spell them alike, or put a word before "
                "each name",
                *{row_of(other), row_of(value)},
            )


def _refuse_failed_number(text: str) -> None:
    if _NO_NUMBER.fullmatch(text):
        raise XarError(f"{quoted(text)} stands where other rows have an integer")
