"""Type names that the whole package shares."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Value = int | float | str
Row = Mapping[str, Value]
"""A state or a world, as users see it."""

Step = tuple[Row, str]
"""A state and the action taken there."""

Difference = tuple[str, Value, Value]
"""A feature, the value that a person believes it has, and its actual value."""

Goal = str | tuple[float, float]
"""A named place or a point."""

Point = tuple[float, float] | tuple[float, float, str]
"""A point of a drawn line: x and y in metres, and perhaps the name of its level."""

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]
Arrays = dict[str, NDArray[Any]]
Index = int | Ints
"""World or state numbers. Where a function takes both, they broadcast against each other."""

Progress = Callable[[str, float], None]
"""Told a stage's name and how much of it is done, from 0 to 1. It may raise to cancel the work."""


def silent(stage: str, fraction: float) -> None:
    """Ignore progress."""
