"""What the network sees of a world and a state."""

import numpy as np

from xar_ros.aliases import Floats, Ints
from xar_ros.worlds import Family, Space

_WIDEST = 256
"""A variable with more values than this is split into digits of this base."""
_REACH = 2
"""Larger offsets are cut to this."""


class Encoding:
    """One-hot codes of each feature and state variable, and of the offsets between them.

    A feature such as `key_x` has an offset from the state variable that ends its name, `x`, if
    both hold whole numbers. Stored weights depend on this layout.
    """

    def __init__(self, family: Family) -> None:
        worlds, states = family.worlds, family.states
        self._features, self._variables = _digits(worlds), _digits(states)
        self._pairs = [
            (worlds.column(feature), states.column(variable))
            for feature in worlds.names
            for variable in states.names
            if feature.endswith(f"_{variable}")
            and worlds.column(feature).dtype.kind == states.column(variable).dtype.kind == "i"
        ]
        widths = [int(digit.max()) + 1 for digit in self._features + self._variables]
        widths += [2 * _REACH + 1] * len(self._pairs)
        *self._firsts, self.size = np.cumsum([0, *widths]).tolist()

    def __call__(self, worlds: Ints, states: Ints) -> Floats:
        """Return the inputs (rows, size), given a world and a state for each row."""
        codes = [digit[worlds] for digit in self._features]
        codes += [digit[states] for digit in self._variables]
        codes += [(f[worlds] - v[states]).clip(-_REACH, _REACH) + _REACH for f, v in self._pairs]
        inputs = np.zeros((len(worlds), self.size), np.float32)
        inputs[np.arange(len(worlds))[:, None], np.stack(codes, axis=1) + self._firsts] = 1
        return inputs


def _digits(space: Space) -> list[Ints]:
    """Return each digit of each variable's code in every row. A constant variable has none."""
    digits: list[Ints] = []
    for codes in space.codes.T:
        rest = codes
        while rest.any():
            rest, digit = np.divmod(rest, _WIDEST)
            digits.append(digit)
    return digits
