"""The values in other programs' files, each checked with a message that says what it should be."""

import math
from typing import Any

from xar_ros.checks import quoted
from xar_ros.errors import XarError

_NOTHING = (None, "", "~", "null")
_TRUTH = dict.fromkeys(("true", "yes", "on", "1"), True)
_TRUTH |= dict.fromkeys(("false", "no", "off", "0"), False)


def mapping(value: Any, noun: str) -> dict[str, Any]:
    """Return a mapping, which is empty if the file leaves it out."""
    if isinstance(value, dict):
        return value
    if value in _NOTHING:
        return {}
    raise XarError(f"{noun} should be a mapping; got {quoted(value)}")


def sequence(value: Any, noun: str, least: int = 0) -> list[Any]:
    """Return a list of at `least` so many entries. One that the file leaves out is empty."""
    value = [] if value in _NOTHING else value
    if not isinstance(value, list) or len(value) < least:
        size = f" of at least {least} entries" if least else ""
        raise XarError(f"{noun} should be a list{size}; got {quoted(value)}")
    return value


def real(value: Any, noun: str) -> float:
    """Return a finite number."""
    try:
        if math.isfinite(number := float(value)) and not isinstance(value, bool):
            return number
    except (TypeError, ValueError, OverflowError):
        pass
    raise XarError(
        f"{noun} is missing" if value is None else f"{noun} should be a number; got {quoted(value)}"
    )


def positive(value: Any, noun: str) -> float:
    """Return a number above 0."""
    if (number := real(value, noun)) <= 0:
        raise XarError(f"{noun} should be above 0; got {number:g}")
    return number


def index(value: Any, noun: str) -> int:
    """Return a whole number, from 0."""
    if (number := real(value, noun)) < 0 or not number.is_integer():
        raise XarError(f"{noun} should be a whole number, from 0; got {quoted(value)}")
    return int(number)


def text(value: Any, noun: str) -> str:
    """Return a name, which is empty if the file leaves it out."""
    if isinstance(value, dict | list):
        raise XarError(f"{noun} should be text; got {quoted(value)}")
    return "" if value in _NOTHING else str(value).strip()


def flag(value: Any, noun: str) -> bool:
    """Return true or false."""
    if (truth := _TRUTH.get(str(value).lower())) is None:
        raise XarError(f"{noun} should be true or false; got {quoted(value)}")
    return truth


def vertex_pair(row: list[Any], count: int) -> tuple[int, int]:
    """Return the two vertices that an edge's row begins with, of a level that has `count`."""
    start, end = index(row[0], "its start"), index(row[1], "its end")
    if max(start, end) >= count:
        raise XarError(f"there is no vertex {max(start, end)}; the level has {count}, from 0")
    return start, end
