"""Named variables, and numbered sets of their values: states or worlds."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self, overload

import numpy as np
from numpy.typing import NDArray

from xar_ros.aliases import Ints, Row, Value
from xar_ros.checks import folded, known_name, plain_spelling, quoted
from xar_ros.errors import XarError
from xar_ros.io.tabular import number_or_text

_TRUTH = {"true": "1", "false": "0"}


def _spelling(value: object) -> str:
    """Give 1, 1.0, "01", True and "TRUE" one form."""
    text = plain_spelling(folded(str(value)))
    return _TRUTH.get(text, str(number_or_text(text)))


class Variables:
    """Named variables, and the values that each can take.

    A value's position in its variable's list is its code.

    Args:
        noun: what a full set of values is called in messages: "state" or "world".
        values: each variable's name, with its values.
    """

    def __init__(self, noun: str, values: dict[str, list[Value]]) -> None:
        self.noun, self.names, self.values = noun, tuple(values), values
        self._columns = {name: column for column, name in enumerate(values)}

    def columns(self, names: Iterable[str]) -> list[int]:
        """Return the column of each of these names in an array of codes."""
        return [self._columns[name] for name in names]

    def encode(self, row: Row) -> Ints:
        """Return the codes of a row's values, in the order of `names`."""
        return np.array([values.index(row[n]) for n, values in self.values.items()], np.int32)

    def decode(self, codes: Ints) -> dict[str, Value]:
        """Return the names and values that one row of codes stands for."""
        pairs = zip(self.values.items(), codes.tolist(), strict=True)
        return {name: values[code] for (name, values), code in pairs}

    def named(self, row: object) -> dict[str, Any]:
        """Check the names in a user's mapping, and respell them as in `names`."""
        if not isinstance(row, Mapping):
            raise XarError(f"a {self.noun} maps {quoted(self.names)} to values; got {quoted(row)}")
        named = {known_name(n, self.values, f"{self.noun} variable"): v for n, v in row.items()}
        if len(named) < len(row):
            raise XarError(f"the {self.noun} {quoted(row)} gives one variable twice")
        return named

    def cleaned(self, row: object) -> dict[str, Value]:
        """Check the names and values in a user's mapping, and respell them as in `values`."""
        return {name: self._value(name, value) for name, value in self.named(row).items()}

    def _value(self, name: str, value: object) -> Value:
        values = self.values[name]
        if isinstance(value, Value) and value in values:
            return values[values.index(value)]
        spelling = _spelling(value)
        alike = [other for other in values if _spelling(other) == spelling]
        if len(alike) != 1:
            raise XarError(
                f"no {self.noun} has {name} = {quoted(value)}; {name} is one of {quoted(values)}"
            )
        return alike[0]


class Space(Variables, Sequence[dict[str, Value]]):
    """A numbered list of worlds or of states. Each item is a mapping of names to values.

        rooms = Space("state", ["room"], [("hall",), ("lab",)])
        rooms[1]  # {"room": "lab"}
        rooms.find({"room": "lab"})  # 1

    Args:
        noun: what an item is called in messages: "state" or "world".
        names: the names of the variables or features.
        rows: a tuple of values for each item, in the order of `names`. No two may be equal.
    """

    def __init__(self, noun: str, names: Iterable[str], rows: Iterable[tuple[Value, ...]]) -> None:
        self.rows = tuple(rows)
        columns = zip(names, zip(*self.rows, strict=True), strict=True)
        super().__init__(noun, {name: list(dict.fromkeys(column)) for name, column in columns})
        self._arrays: dict[str, NDArray[Any]] = {}

    @classmethod
    def of_codes(cls, variables: Variables, codes: Ints) -> Self:
        """Return the space whose rows are given as `codes` (rows, names) of some variables."""
        rows = np.empty(codes.shape, object)
        for column, values in enumerate(variables.values.values()):
            rows[:, column] = np.array(values, object)[codes[:, column]]
        space = cls(variables.noun, variables.names, map(tuple, rows.tolist()))
        space.values, space.codes = variables.values, codes
        return space

    @classmethod
    def restore(cls, noun: str, stored: Mapping[str, Any]) -> Self:
        """Rebuild a space from what `stored` returned."""
        return cls(noun, stored["names"], map(tuple, stored["rows"]))

    def stored(self) -> dict[str, Any]:
        """Return the names and the rows as JSON data."""
        return {"names": self.names, "rows": self.rows}

    def __len__(self) -> int:
        return len(self.rows)

    @overload
    def __getitem__(self, index: int) -> dict[str, Value]: ...
    @overload
    def __getitem__(self, index: slice) -> list[dict[str, Value]]: ...
    def __getitem__(self, index: int | slice) -> dict[str, Value] | list[dict[str, Value]]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        return dict(zip(self.names, self.rows[index], strict=True))

    def __contains__(self, row: object) -> bool:
        return (
            isinstance(row, Mapping)
            and len(row) == len(self.names)
            and tuple(row.get(name) for name in self.names) in self.numbers
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __hash__(self) -> int:
        return hash(self.rows)

    def __repr__(self) -> str:
        return f"<{len(self)} {self.noun}s of {', '.join(self.names)}>"

    @cached_property
    def numbers(self) -> dict[tuple[Value, ...], int]:
        """The number of each row, by its tuple of values."""
        return {row: number for number, row in enumerate(self.rows)}

    @cached_property
    def codes(self) -> Ints:
        """The rows as positions in `values`: an array (rows, names)."""
        codes = np.empty((len(self), len(self.names)), np.int32)
        for i, name in enumerate(self.names):
            position = {value: code for code, value in enumerate(self.values[name])}
            codes[:, i] = [position[row[i]] for row in self.rows]
        return codes

    @cached_property
    def hashes(self) -> NDArray[np.uint64]:
        """A hash of each row that is the same in every process."""
        digests = (hashlib.blake2b(repr(row).encode(), digest_size=8).digest() for row in self.rows)
        return np.frombuffer(b"".join(digests), "<u8")

    def column(self, name: str) -> NDArray[Any]:
        """Return one name's value in every row, as an array."""
        if name not in self._arrays:
            i = self.names.index(name)
            mixed = len({isinstance(value, str) for value in self.values[name]}) > 1
            self._arrays[name] = np.array([row[i] for row in self.rows], object if mixed else None)
        return self._arrays[name]

    def numbers_of(self, codes: Ints) -> Ints:
        """Return the number of each row of `codes` (rows, names); -1 for one that is not listed."""
        if codes is self.codes:
            return np.arange(len(self))
        factors, keys, order = self._keys
        found = order[np.searchsorted(keys, codes @ factors).clip(max=len(self) - 1)]
        return np.where((self.codes[found] == codes).all(axis=1), found, -1)

    @cached_property
    def _keys(self) -> tuple[Ints, Ints, Ints]:
        """A random factor for each name, the rows' sorted hashes by those, and their order."""
        factors = np.random.default_rng(0).integers(2**62, size=len(self.names))
        order = np.argsort(self.codes @ factors)
        return factors, (self.codes @ factors)[order], order

    def find(self, row: Row) -> int:
        """Return the number of a mapping of names to values, which may be spelt loosely.

        Raises:
            XarError: if it is not listed. The message says what is wrong with it.
        """
        try:
            if len(row) == len(self.names):
                return self.numbers[tuple(row[name] for name in self.names)]
        except (KeyError, TypeError, IndexError):
            pass
        row = self.cleaned(row)
        if missing := [name for name in self.names if name not in row]:
            raise XarError(f"the {self.noun} {quoted(row)} lacks {', '.join(missing)}")
        number = self.numbers.get(tuple(row[name] for name in self.names))
        if number is None:
            raise XarError(f"there is no {self.noun} {quoted(row)}")
        return number
