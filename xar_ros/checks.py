"""Checks on names and numbers that users supply."""

import math
import reprlib
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from numbers import Integral, Real
from typing import Any

from xar_ros.aliases import Goal, Point
from xar_ros.errors import XarError

_FARTHEST = 1e9
_LISTED = 20
_QUOTER = reprlib.Repr()
_QUOTER.maxstring = _QUOTER.maxother = 80
_QUOTER.maxdict = 12
_QUOTER.maxlevel = 2


def quoted(value: object) -> str:
    """Return a user's value as a message shows it: on one line, and cut short if it is long."""
    return _QUOTER.repr(value)


def folded(name: str) -> str:
    """Return a name in lower case, with single spaces between its words and in place of `_`."""
    return " ".join(name.replace("_", " ").casefold().split())


def plain_spelling(name: str) -> str:
    """Return a name `folded`, with ordinary letters for full-width ones and no final full stop."""
    plain = folded(unicodedata.normalize("NFKC", name))
    # Grids drawn in text use _ and . as names, which must stay apart.
    return plain.removesuffix(".") if any(map(str.isalpha, plain)) else name


def known_name(name: object, names: Collection[str], noun: str) -> str:
    """Return the one of `names` that a user's `name` spells, as `plain_spelling` compares them.

    Raises:
        XarError: there is no such name, or several. The message calls it a `noun`, suggests the
            closest name and lists the first few.
    """
    hint = ""
    if isinstance(name, str):
        if name in names:
            return name
        wanted = plain_spelling(folded(name))
        alike = [other for other in names if plain_spelling(folded(other)) == wanted]
        if len(alike) == 1:
            return alike[0]
        if close := alike or closest(name, names):
            hint = f" (did you mean {' or '.join(map(quoted, close))}?)"
    listed = ", ".join(islice(names, _LISTED)) + (", ..." if len(names) > _LISTED else "")
    raise XarError(f"unknown {noun} {quoted(name)}{hint}; known: {listed or 'none'}")


def closest(name: str, names: Iterable[str], likeness: float = 0.6) -> list[str]:
    """Return a list of the one of `names` that is most like `name`.

    It is empty if none has that `likeness`, which runs from 0 to 1 for the same text.
    """
    from rapidfuzz import fuzz, process

    found = process.extractOne(
        name[:80], list(names), scorer=fuzz.ratio, score_cutoff=100 * likeness
    )
    return [found[0]] if found else []


def number(value: object, noun: str, low: float = 0.0, high: float = math.inf) -> float:
    """Return `value` as a finite float from `low` to `high`, or refuse it by the name `noun`."""
    if not isinstance(value, Real) or not max(low, -1e300) <= value <= min(high, 1e300):  # type: ignore[operator]
        limits = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise XarError(f"{noun} must be a number, {limits}; got {quoted(value)}")
    return float(value)


def whole_number(value: object, noun: str, low: int = 0) -> int:
    """Return `value` as an int of at least `low`, or refuse it by the name `noun`."""
    if not isinstance(value, Integral) or int(value) < low:
        raise XarError(f"{noun} must be a whole number, at least {low}; got {quoted(value)}")
    return int(value)


def line(value: Any, noun: str = "route", fewest: int = 2, most: int = 10_000) -> tuple[Point, ...]:
    """Return a user's line of `fewest` to `most` points as tuples, or refuse it by the name `noun`.

    A point is x, y and perhaps a level, as a sequence or as a mapping with those keys.
    """
    try:
        points = () if isinstance(value, str) else tuple(islice(value, most + 1))
    except TypeError:
        points = ()
    if not fewest <= len(points) <= most:
        raise XarError(f"a {noun} is {fewest} to {most:,} points (x, y); got {quoted(value)}")
    return tuple(map(_point, points))


def _point(value: Any) -> Point:
    try:
        if isinstance(value, Mapping):
            value = value["x"], value["y"], value.get("level")
        x, y, level = (*value, None) if len(value) == 2 else value
        point = number(x, "x", -_FARTHEST, _FARTHEST), number(y, "y", -_FARTHEST, _FARTHEST)
    except (KeyError, TypeError, ValueError, XarError):
        raise XarError(f"a point is (x, y) or (x, y, level); got {quoted(value)}") from None
    return point if level in (None, "") else (*point, str(level))


def place(value: Any) -> Goal:
    """Return a name as it is, and a point, given as a pair or a mapping of x and y, as a tuple."""
    if isinstance(value, str):
        return value
    try:
        x, y = (value["x"], value["y"]) if isinstance(value, Mapping) else value
        return number(x, "x", -math.inf), number(y, "y", -math.inf)
    except (KeyError, TypeError, ValueError, XarError):
        raise XarError(f"a place is a name or a point (x, y); got {quoted(value)}") from None
