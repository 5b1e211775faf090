"""Recorded transitions as a family of worlds."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Arrays, Floats, Ints
from xar_ros.worlds.array_family import ArrayFamily, restored_names, stored_names
from xar_ros.worlds.family import Family
from xar_ros.worlds.recorded.reader import read_transitions
from xar_ros.worlds.recorded.sampled import Sampled
from xar_ros.worlds.recorded.transitions import (
    Transitions,
    check_size,
    goals_and_live_steps,
    labelled_groups,
)
from xar_ros.worlds.recorded.wording import RecordedWording
from xar_ros.worlds.space import Space
from xar_ros.worlds.tables import UNAVAILABLE

GOAL_DRIFT = 0.02
"""The chance per move that a person changes their mind, where each world is another goal."""


class Recorded(ArrayFamily):
    """The worlds of any discrete robot, known only from its recorded steps.

    A goal ends an episode, so steps recorded from a goal are left out. Every other recorded state
    is a start.

    Args:
        name, worlds, states, actions: as for `ArrayFamily`.
        steps: the recorded transitions. Each step has one outcome and one cost in its world.
    """

    kind = "recorded"

    def __init__(
        self, name: str, worlds: Space, states: Space, actions: tuple[str, ...], steps: Transitions
    ) -> None:
        super().__init__(name, worlds, states, actions)
        shape = self.table_shape
        check_size(*shape)
        self.default_robot, self.default_start = int(steps.world[0]), int(steps.state[0])
        self._steps, self._unit_costs = steps, bool((steps.cost == 1).all())
        self._goals, live = goals_and_live_steps(name, steps, shape[:2])
        steps = steps.only(live)
        self._present = np.zeros(shape[:2], bool)
        self._present[steps.world, steps.state] = self._present[steps.world, steps.reached] = True
        self._table = np.full(shape, UNAVAILABLE, np.int16 if len(states) < 2**15 else np.int32)
        self._table[steps.world, steps.state, steps.action] = steps.reached
        shared_ends = _shared(steps, steps.reached, shape)
        shared_costs = _shared(steps, steps.cost, shape)
        if shared_costs is None:
            self._costs = np.ones(shape)
            self._costs[steps.world, steps.state, steps.action] = steps.cost
        else:
            self._costs = np.broadcast_to(shared_costs, shape)
        same_rules = shared_ends is not None and shared_costs is not None
        if same_rules and len({goals.tobytes() for goals in self._goals}) == len(worlds) > 1:
            self.drift = GOAL_DRIFT

    @classmethod
    def read(cls, path: Path) -> Family:
        """Read a CSV file with one transition a row.

        Returns:
            Its worlds. They are `Sampled` if some step has two outcomes, or the file has rewards.
        """
        worlds, states, actions, steps, rewards, is_random = read_transitions(path)
        if is_random or rewards is not None:
            return Sampled.from_transitions(path.name, worlds, states, actions, steps, rewards)
        return cls(path.name, worlds, states, actions, steps)

    @cached_property
    @override
    def groups(self) -> dict[str, tuple[str, ...]]:
        return labelled_groups(self.worlds)

    @property
    @override
    def wording(self) -> RecordedWording:
        return RecordedWording(self, unit_costs=self._unit_costs)

    @override
    def stored(self) -> tuple[dict[str, Any], Arrays]:
        return stored_names(self), self._steps._asdict()

    @classmethod
    @override
    def restore(cls, spec: dict[str, Any], arrays: Arrays) -> Recorded:
        return cls(*restored_names(spec), Transitions(**arrays))


def _shared(steps: Transitions, values: Ints | Floats, shape: tuple[int, ...]) -> Floats | None:
    """Return a value for each state and action, if all worlds that have the step agree on it."""
    table = np.ones(shape[1:])
    table[steps.state, steps.action] = values
    return table if (table[steps.state, steps.action] == values).all() else None
