"""A world model whose worlds are few enough to be listed and numbered."""

from __future__ import annotations

import copy
import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Arrays, Bools, Floats, Index, Ints, Row, Value
from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.worlds.model import WorldModel
from xar_ros.worlds.space import Space
from xar_ros.worlds.tables import Tables

_BATCH_ENTRIES = 1 << 18
_LARGE = 1 << 25
"""Worlds times states times actions. A table of more takes too long to fill before an answer."""


class Family(WorldModel, Tables):
    """A kind of world whose worlds can all be listed. Subclass it to add one of your own.

    A subclass sets `worlds`, `states` and `actions`, and writes three methods:

    - `_successors(worlds, states)` returns the state that each action leads to, on a new last axis.
      It is -1 where the action is not available, and so throughout a goal or a missing state.
    - `_has(worlds, states)` says whether each world has each state.
    - `is_goal(worlds, states)` says whether each state is a goal.

    Their arguments are world and state numbers: integers, or arrays that broadcast against each
    other. A subclass may also give `costs`, `is_start`, `groups` and `wording`. An atlas stores it
    as tables, and so opens without the subclass.

    Attributes:
        name: what to call the worlds in messages.
        worlds: every world, as a row of feature values.
        states: every state that any world has.
        actions: the actions' names.
        default_robot: the number of the robot's world, unless another is given.
        default_start: the number of the robot's state, unless another is given.
    """

    kind = "own"
    name = "your worlds"
    default_start = 0
    is_factored = False
    needs_exploring = True
    is_sampled: ClassVar[bool] = False
    """Whether the steps are known from samples, so that plans maximise the expected return."""

    worlds: Space
    default_robot: int = 0
    experience: Ints | None = None
    """The successors seen so far (worlds, states, actions). If set, they replace the rules."""
    all_reachable: ClassVar[bool] = False
    """Whether exploring from the starts is known to find every step of the rules."""
    _seen: Bools
    """The states that occur in `experience`: (worlds, states)."""

    @abstractmethod
    def _successors(self, worlds: Index, states: Index) -> Ints:
        """Return what `successors` does, by the family's rules rather than from experience."""

    @abstractmethod
    def _has(self, worlds: Index, states: Index) -> Bools:
        """Return what `has` does, by the family's rules rather than from experience."""

    @override
    def successors(self, worlds: Index, states: Index) -> Ints:
        if self.experience is None:
            return self._successors(worlds, states)
        return np.asarray(self.experience[worlds, states])

    @override
    def has(self, worlds: Index, states: Index) -> Bools:
        if self.experience is None:
            return self._has(worlds, states)
        return np.asarray(self._seen[worlds, states])

    @override
    def costs(self, worlds: Index, states: Index) -> Floats:
        """Return each action's cost, which is 1 unless a subclass says otherwise."""
        return np.ones(len(self.actions))

    def is_start(self, worlds: Index, states: Index) -> Bools:
        """Say whether an episode may begin in each state: by default, in any but a goal."""
        return self.has(worlds, states) & ~self.is_goal(worlds, states)

    @property
    @override
    def features(self) -> Space:
        return self.worlds

    @property
    @override
    def default_world(self) -> dict[str, Value]:
        return self.worlds[self.default_robot]

    @property
    def preference(self) -> Sequence[int]:
        """The actions' numbers, in the order in which a plan picks among equally good ones."""
        return range(len(self.actions))

    @property
    def table_shape(self) -> tuple[int, int, int]:
        """How many worlds, states and actions there are."""
        return len(self.worlds), len(self.states), len(self.actions)

    @property
    def is_large(self) -> bool:
        """Whether a table of all steps of all worlds would take too long to fill."""
        return math.prod(self.table_shape) > _LARGE

    @property
    def cost_formula(self) -> Callable[[Index, Index], Floats] | None:
        """A function from world and state numbers to the least cost to a goal, or None.

        A large family that has one is planned for without searching each world.
        """
        return None

    @override
    def whole_world(self, world: Row, base: Row | None = None) -> dict[str, Value]:
        """Check a user's world, and take the features that it leaves out from `base`.

        If that gives no listed world, return the only one that has the given features.
        """
        given = self.worlds.cleaned(world)
        merged = {**(base or {}), **given}
        if merged in self.worlds:
            return self.worlds[self.worlds.find(merged)]
        matches = [other for other in self.worlds if given.items() <= other.items()]
        return matches[0] if len(matches) == 1 else self.worlds[self.worlds.find(merged)]

    @override
    def tables_of(self, codes: Ints) -> tuple[Tables, Ints]:
        """Return the family itself, and the worlds' numbers: -1 for codes that make no world."""
        return self, self.worlds.numbers_of(codes)

    @override
    def candidates(self, robot: Row) -> Ints:
        return self.worlds.codes

    @property
    @override
    def world_count(self) -> int:
        return len(self.worlds)

    @override
    def centre_for(self, robot: Row) -> Row:
        return self.default_world

    @override
    def are_worlds(self, codes: Ints) -> Bools:
        return self.worlds.numbers_of(codes) >= 0

    @override
    def state_number(self, state: Row) -> int:
        number = self.states.find(state)
        if not (self.has(self.default_robot, number) or self.has(self.all_worlds, number).any()):
            raise XarError(f"no world has the state {quoted(self.states[number])}")
        return number

    @override
    def start_in(self, world: Row, state: Row | None = None) -> int:
        """Return the number of `state`, or of the usual start; refuse one that `world` lacks.

        A world that lacks the usual start begins in the first start that it has.
        """
        number = self.worlds.find(world)
        if not state and not self.has(number, self.default_start):
            state = self.states[int(np.argmax(self.is_start(number, self.all_states)))]
        return super().start_in(world, state)

    @override
    def with_experience(self, table: Ints | None) -> Self:
        if table is self.experience:
            return self
        family = copy.copy(self)
        family.experience = table
        if table is not None:
            family._seen = np.asarray((table >= 0).any(axis=-1))
            for seen, rows in zip(family._seen, table, strict=True):
                seen[rows[rows >= 0]] = True
        return family

    def picture(self, world: Row, state: int) -> bytes | None:
        """Return a PNG of a numbered state in a whole world, or None if there is no picture."""
        return None

    @override
    def stored(self) -> tuple[dict[str, Any], Arrays]:
        """Raise `NotImplementedError`: `store_model` stores a family of your own as tables."""
        raise NotImplementedError

    @classmethod
    @override
    def restore(cls, spec: dict[str, Any], arrays: Arrays) -> WorldModel:
        """Raise `NotImplementedError`: a family of your own is read back as `Tabulated`."""
        raise NotImplementedError

    @cached_property
    def all_states(self) -> Ints:
        """Every state's number."""
        return np.arange(len(self.states))

    @property
    def all_worlds(self) -> Ints:
        """Every world's number."""
        return np.arange(len(self.worlds))

    def differing(self, world: int | Row) -> Bools:
        """Say in which `groups` of features each world differs from one world.

        Args:
            world: that world's number, or its features.

        Returns:
            An array (worlds, groups).
        """
        worlds = self.worlds
        own = worlds.codes[world] if isinstance(world, int | np.integer) else worlds.encode(world)
        unlike = worlds.codes != own
        groups = [unlike[:, worlds.columns(names)].any(axis=1) for names in self.groups.values()]
        return np.array(groups, bool).reshape(-1, len(worlds)).T

    def batches(self, worlds: Ints | None = None) -> Iterator[Ints]:
        """Split world numbers, by default all, into batches whose tables fit the CPU's cache."""
        worlds = self.all_worlds if worlds is None else worlds
        size = max(1, _BATCH_ENTRIES // (len(self.states) * len(self.actions)))
        return (worlds[first : first + size] for first in range(0, len(worlds), size))
