"""The base of the families whose steps are looked up in arrays rather than computed by rules."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Bools, Floats, Index, Ints
from xar_ros.worlds.family import Family
from xar_ros.worlds.space import Space


class ArrayFamily(Family):
    """A family that answers from four arrays, which a subclass fills.

    Args:
        name: what to call the worlds in messages.
        worlds: the worlds, in the order of the arrays' first axis.
        states: the states, in the order of the second.
        actions: the actions' names, in the order of the third.
    """

    _table: Ints
    """Where each action leads: (worlds, states, actions)."""
    _costs: Floats
    """What each action costs: (worlds, states, actions)."""
    _present: Bools
    """Whether each world has each state: (worlds, states)."""
    _goals: Bools
    """Whether each state is a goal: (worlds, states)."""

    def __init__(self, name: str, worlds: Space, states: Space, actions: tuple[str, ...]) -> None:
        self.name, self.worlds, self.states, self.actions = name, worlds, states, actions

    @override
    def _successors(self, worlds: Index, states: Index) -> Ints:
        return np.asarray(self._table[worlds, states])

    @override
    def _has(self, worlds: Index, states: Index) -> Bools:
        return np.asarray(self._present[worlds, states])

    @override
    def is_goal(self, worlds: Index, states: Index) -> Bools:
        return np.asarray(self._goals[worlds, states])

    @override
    def costs(self, worlds: Index, states: Index) -> Floats:
        return np.asarray(self._costs[worlds, states])


def stored_names(family: Family) -> dict[str, Any]:
    """Return a family's name, worlds, states and actions as JSON data."""
    spaces = {"world": family.worlds.stored(), "state": family.states.stored()}
    return {"name": family.name, "actions": family.actions, **spaces}


def restored_names(spec: Mapping[str, Any]) -> tuple[str, Space, Space, tuple[str, ...]]:
    """Return the arguments of `ArrayFamily`, given what `stored_names` returned."""
    worlds, states = Space.restore("world", spec["world"]), Space.restore("state", spec["state"])
    return spec["name"], worlds, states, tuple(spec["actions"])
