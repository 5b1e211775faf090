"""A researcher's own kind of world, kept as tables and phrases so that it opens without code."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Any

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Arrays, Bools, Index, Value
from xar_ros.worlds.array_family import ArrayFamily, restored_names, stored_names
from xar_ros.worlds.family import Family
from xar_ros.worlds.wording import Wording

_MARKS = ("has", "is_goal", "is_start")


class Tabulated(ArrayFamily):
    """A family's steps, goals and phrases as plain data, which needs none of its code.

    Args:
        spec: the JSON data that `stored` returns.
        arrays: the arrays that it returns.
    """

    kind = "tabulated"

    def __init__(self, spec: dict[str, Any], arrays: Arrays) -> None:
        super().__init__(*restored_names(spec))
        self._spec, self._arrays, self.drift = spec, arrays, spec["drift"]
        self.default_robot, self.default_start = spec["default_robot"], spec["default_start"]
        self._table, self._present = arrays["successors"], arrays["has"]
        self._goals, self._costs = (
            arrays["is_goal"],
            np.broadcast_to(arrays["costs"], self.table_shape),
        )

    @classmethod
    def of(cls, family: Family) -> Tabulated:
        """Return the tables of a family's rules, with the phrases of its wording."""
        rules, wording = family.with_experience(None), family.wording
        where = family.all_worlds[:, None], family.all_states
        shape = family.table_shape
        arrays = {
            "successors": np.broadcast_to(rules.successors(*where), shape).astype(np.int32),
            "costs": np.asarray(rules.costs(*where), float),
            **{name: np.broadcast_to(getattr(rules, name)(*where), shape[:2]) for name in _MARKS},
        }
        values = family.worlds.values.items()
        phrases = {
            "thing": {name: wording.thing(name) for name in (*family.worlds.names, *family.groups)},
            "condition": {n: [wording.condition(n, value) for value in each] for n, each in values},
            "truth": {n: [wording.truth(n, value) for value in each] for n, each in values},
            "step": [wording.step(action) for action in range(shape[2])],
            "where": [wording.where(state) for state in range(shape[1])],
            "destination": wording.destination(),
            "units": _units(wording),
        }
        spec = stored_names(family) | {
            "drift": float(family.drift),
            "default_robot": int(family.default_robot),
            "default_start": int(family.default_start),
            "preference": list(map(int, family.preference)),
            "groups": list(family.groups.items()),
            "phrases": phrases,
        }
        return cls(spec, arrays)

    @cached_property
    @override
    def groups(self) -> dict[str, tuple[str, ...]]:
        return {name: tuple(features) for name, features in self._spec["groups"]}

    @property
    @override
    def preference(self) -> list[int]:
        return list(self._spec["preference"])

    @property
    @override
    def wording(self) -> Wording:
        return _StoredWording(self, self._spec["phrases"])

    @override
    def is_start(self, worlds: Index, states: Index) -> Bools:
        return np.asarray(self._arrays["is_start"][worlds, states])

    @override
    def stored(self) -> tuple[dict[str, Any], Arrays]:
        return self._spec, self._arrays

    @classmethod
    @override
    def restore(cls, spec: dict[str, Any], arrays: Arrays) -> Tabulated:
        return cls(spec, arrays)


def _units(wording: Wording) -> list[str]:
    """Return the words that follow a cost of 1 and of 2.

    A wording that converts the amount, or puts anything before it, cannot be kept in this form.
    """
    found = [re.fullmatch(rf"{n}(?:\.0*)?(?![\d.,:])(.*)", wording.cost(n)) for n in (1, 2)]
    units = [match[1] for match in found if match]
    return units if len(units) == len(found) else [" cost unit", " cost units"]


class _StoredWording(Wording):
    """Speaks in the phrases that `Tabulated.of` stored."""

    def __init__(self, model: Family, phrases: dict[str, Any]) -> None:
        super().__init__(model)
        self._phrases = phrases

    @override
    def thing(self, feature: str) -> str:
        return str(self._phrases["thing"][feature])

    @override
    def condition(self, feature: str, value: Value) -> str:
        return self._of_value("condition", feature, value)

    @override
    def truth(self, feature: str, value: Value) -> str:
        return self._of_value("truth", feature, value)

    @override
    def step(self, action: int) -> str:
        return str(self._phrases["step"][action])

    @override
    def where(self, state: int) -> str:
        return str(self._phrases["where"][state])

    @override
    def destination(self) -> str:
        return str(self._phrases["destination"])

    @override
    def cost(self, cost: float) -> str:
        return f"{cost:g}{self._phrases['units'][int(cost != 1)]}"

    def _of_value(self, phrase: str, feature: str, value: Value) -> str:
        return str(self._phrases[phrase][feature][self.model.features.values[feature].index(value)])
