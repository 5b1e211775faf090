"""Recorded transitions as a family of worlds."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from xar_ros.aliases import Arrays, Bools, Floats, Index, Ints
from xar_ros.worlds.family import Family
from xar_ros.worlds.recorded.reader import read_transitions
from xar_ros.worlds.recorded.sampled import Sampled
from xar_ros.worlds.recorded.transitions import Transitions, check_size, labelled_groups
from xar_ros.worlds.recorded.wording import RecordedWording
from xar_ros.worlds.space import Space
from xar_ros.worlds.tables import UNAVAILABLE

GOAL_DRIFT = 0.02
"""The chance per move that a person changes their mind, where each world is another goal."""


class Recorded(Family):
    """The worlds of any discrete robot, known only from its recorded steps.

    A goal ends an episode, so steps recorded from a goal are left out. Every other recorded state
    is a start.
    """

    kind = "recorded"

    def __init__(
        self, name: str, worlds: Space, states: Space, actions: tuple[str, ...], steps: Transitions
    ) -> None:
        shape = len(worlds), len(states), len(actions)
        check_size(*shape)
        self.name, self.worlds, self.states, self.actions = name, worlds, states, actions
        self.default_robot, self.default_start = int(steps.world[0]), int(steps.state[0])
        self._steps, self._unit_costs = steps, bool((steps.cost == 1).all())
        self._goals = np.zeros(shape[:2], bool)
        self._goals[steps.world[steps.goal], steps.reached[steps.goal]] = True
        live = ~self._goals[steps.world, steps.state]
        steps = Transitions._make(column[live] for column in steps)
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
        """Read a CSV file with one transition a row; as samples, if it has chance or rewards."""
        worlds, states, actions, steps, rewards, is_random = read_transitions(path)
        if is_random or rewards is not None:
            return Sampled.counted(path.name, worlds, states, actions, steps, rewards)
        return cls(path.name, worlds, states, actions, steps)

    @cached_property
    def groups(self) -> dict[str, tuple[str, ...]]:
        """Each feature, and the `world` label only if the features leave two worlds alike."""
        return labelled_groups(self.worlds)

    @property
    def wording(self) -> RecordedWording:
        """How to speak of labels and costs."""
        return RecordedWording(self, unit_costs=self._unit_costs)

    def _successors(self, worlds: Index, states: Index) -> Ints:
        return np.asarray(self._table[worlds, states])

    def _has(self, worlds: Index, states: Index) -> Bools:
        return np.asarray(self._present[worlds, states])

    def is_goal(self, worlds: Index, states: Index) -> Bools:
        """Say whether a row reached each state as a goal."""
        return np.asarray(self._goals[worlds, states])

    def costs(self, worlds: Index, states: Index) -> Floats:
        """Return the recorded costs."""
        return np.asarray(self._costs[worlds, states])

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        """Return the names and the transitions, so that an atlas needs no CSV file."""
        spaces = {space.noun: space.stored() for space in (self.worlds, self.states)}
        return {"name": self.name, "actions": self.actions, **spaces}, self._steps._asdict()

    @classmethod
    def restore(cls, spec: dict[str, Any], arrays: Arrays) -> Recorded:
        """Rebuild the family from its stored names and transitions."""
        worlds, states = (Space.restore(noun, spec[noun]) for noun in ("world", "state"))
        return cls(spec["name"], worlds, states, tuple(spec["actions"]), Transitions(**arrays))


def _shared(steps: Transitions, values: Ints | Floats, shape: tuple[int, ...]) -> Floats | None:
    """Return a value for each state and action, if all worlds that have the step agree on it."""
    table = np.ones(shape[1:])
    table[steps.state, steps.action] = values
    return table if (table[steps.state, steps.action] == values).all() else None
