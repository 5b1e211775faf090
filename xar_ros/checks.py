"""Checks on names and numbers that users supply."""

import difflib
import math
import reprlib
from collections.abc import Collection, Mapping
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
    """Show a user's value in a message: on one line, and cut short if it is long."""
    return _QUOTER.repr(value)


def folded(name: str) -> str:
    """Reduce a name to what people mean by it: no letter case, and `_` the same as a space."""
    return " ".join(name.replace("_", " ").casefold().split())


def known_name(name: object, names: Collection[str], noun: str) -> str:
    """Return the one of `names` that `name` spells, or raise an error that lists them."""
    hint = ""
    if isinstance(name, str):
        if name in names:
            return name
        wanted = folded(name)
        alike = [other for other in names if folded(other) == wanted]
        if len(alike) == 1:
            return alike[0]
        close = alike or difflib.get_close_matches(name[:80], names, n=1)
        hint = f" (did you mean {' or '.join(map(quoted, close))}?)" if close else ""
    listed = ", ".join(list(names)[:_LISTED]) + (", ..." if len(names) > _LISTED else "")
    raise XarError(f"unknown {noun} {quoted(name)}{hint}; known: {listed or 'none'}")


def number(value: object, noun: str, low: float = 0.0, high: float = math.inf) -> float:
    """Return `value` as a finite float between `low` and `high`."""
    if not isinstance(value, Real) or not max(low, -1e300) <= value <= min(high, 1e300):  # type: ignore[operator]
        limits = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise XarError(f"{noun} must be a number, {limits}; got {quoted(value)}")
    return float(value)


def whole_number(value: object, noun: str, low: int = 0) -> int:
    """Return `value` as an int of at least `low`."""
    if not isinstance(value, Integral) or int(value) < low:
        raise XarError(f"{noun} must be a whole number, at least {low}; got {quoted(value)}")
    return int(value)


def line(value: Any, noun: str = "route", fewest: int = 2, most: int = 10_000) -> tuple[Point, ...]:
    """Return a line as tuples. A point is x, y and perhaps a level, in order or by name."""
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
