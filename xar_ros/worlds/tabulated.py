"""A researcher's own kind of world, kept as tables and phrases so that it opens without code."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np

from xar_ros.aliases import Arrays, Bools, Floats, Index, Ints, Value
from xar_ros.worlds.family import Family
from xar_ros.worlds.space import Space
from xar_ros.worlds.wording import Wording

_MARKS = ("has", "is_goal", "is_start")


class Tabulated(Family):
    """All that some family's rules said, read back from an atlas."""

    kind = "tabulated"

    def __init__(self, spec: dict[str, Any], arrays: Arrays) -> None:
        self._spec, self._arrays = spec, arrays
        self.worlds, self.states = (Space.restore(noun, spec[noun]) for noun in ("world", "state"))
        self.name, self.actions, self.drift = spec["name"], tuple(spec["actions"]), spec["drift"]
        self.default_robot, self.default_start = spec["default_robot"], spec["default_start"]

    @classmethod
    def of(cls, family: Family) -> Tabulated:
        """Ask a family's rules about every state of every world, and note its usual phrases."""
        rules, wording = family.with_experience(None), family.wording
        where = family.all_worlds[:, None], family.all_states
        shape = len(family.worlds), len(family.states), len(family.actions)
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
            "units": [wording.cost(amount).lstrip("0123456789.") for amount in (1, 2)],
        }
        spec = {space.noun: space.stored() for space in (family.worlds, family.states)} | {
            "name": family.name,
            "actions": family.actions,
            "drift": float(family.drift),
            "default_robot": int(family.default_robot),
            "default_start": int(family.default_start),
            "preference": list(map(int, family.preference)),
            "groups": list(family.groups.items()),
            "phrases": phrases,
        }
        return cls(spec, arrays)

    @cached_property
    def groups(self) -> dict[str, tuple[str, ...]]:
        return {name: tuple(features) for name, features in self._spec["groups"]}

    @property
    def preference(self) -> list[int]:
        return list(self._spec["preference"])

    @property
    def wording(self) -> Wording:
        return _NotedWording(self, self._spec["phrases"])

    def _successors(self, worlds: Index, states: Index) -> Ints:
        return np.asarray(self._arrays["successors"][worlds, states])

    def _has(self, worlds: Index, states: Index) -> Bools:
        return np.asarray(self._arrays["has"][worlds, states])

    def is_goal(self, worlds: Index, states: Index) -> Bools:
        return np.asarray(self._arrays["is_goal"][worlds, states])

    def is_start(self, worlds: Index, states: Index) -> Bools:
        return np.asarray(self._arrays["is_start"][worlds, states])

    def costs(self, worlds: Index, states: Index) -> Floats:
        costs = np.broadcast_to(self._arrays["costs"], self._arrays["successors"].shape)
        return np.asarray(costs[worlds, states])

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        return self._spec, self._arrays

    @classmethod
    def restore(cls, spec: dict[str, Any], arrays: Arrays) -> Tabulated:
        return cls(spec, arrays)


class _NotedWording(Wording):
    """Speaks in the phrases that `Tabulated.of` noted."""

    def __init__(self, model: Family, phrases: dict[str, Any]) -> None:
        super().__init__(model)
        self._phrases = phrases

    def thing(self, feature: str) -> str:
        return str(self._phrases["thing"][feature])

    def condition(self, feature: str, value: Value) -> str:
        return self._of_value("condition", feature, value)

    def truth(self, feature: str, value: Value) -> str:
        return self._of_value("truth", feature, value)

    def step(self, action: int) -> str:
        return str(self._phrases["step"][action])

    def where(self, state: int) -> str:
        return str(self._phrases["where"][state])

    def destination(self) -> str:
        return str(self._phrases["destination"])

    def cost(self, cost: float) -> str:
        return f"{cost:g}{self._phrases['units'][int(cost != 1)]}"

    def _of_value(self, phrase: str, feature: str, value: Value) -> str:
        return str(self._phrases[phrase][feature][self.model.features.values[feature].index(value)])
