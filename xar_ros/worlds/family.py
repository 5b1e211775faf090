"""A world model whose worlds are few enough to be listed and numbered."""

from __future__ import annotations

import copy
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
    """A list of worlds with their tables: what policies learn on, and an `Estimator` scores.

    A subclass sets `worlds`, `states` and `actions`, and gives the rules in `_successors`, `_has`
    and `is_goal`. One of your own needs no more: an atlas keeps it as tables.
    """

    kind = "own"
    name = "your worlds"
    default_start = 0
    is_factored = False
    needs_exploring = True
    is_sampled: ClassVar[bool] = False
    """Whether the steps are known from samples, and plans go by their expected return."""

    worlds: Space
    default_robot: int = 0
    """The number of `default_world`."""
    experience: Ints | None = None
    """The successors seen so far (worlds, states, actions), which then stand in for the rules."""
    all_reachable: ClassVar[bool] = False
    """Whether exploring from the starts is known to find every step of the rules."""
    _seen: Bools

    @abstractmethod
    def _successors(self, worlds: Index, states: Index) -> Ints:
        """Apply the family's own rules; see `successors`."""

    @abstractmethod
    def _has(self, worlds: Index, states: Index) -> Bools:
        """Apply the family's own rules; see `has`."""

    def successors(self, worlds: Index, states: Index) -> Ints:
        if self.experience is None:
            return self._successors(worlds, states)
        return np.asarray(self.experience[worlds, states])

    def has(self, worlds: Index, states: Index) -> Bools:
        if self.experience is None:
            return self._has(worlds, states)
        return np.asarray(self._seen[worlds, states])

    def costs(self, worlds: Index, states: Index) -> Floats:
        return np.ones(len(self.actions))

    def is_start(self, worlds: Index, states: Index) -> Bools:
        """Say whether an episode may begin in each state."""
        return self.has(worlds, states) & ~self.is_goal(worlds, states)

    @property
    def features(self) -> Space:
        return self.worlds

    @property
    def default_world(self) -> dict[str, Value]:
        return self.worlds[self.default_robot]

    @property
    def preference(self) -> Sequence[int]:
        """The order in which a plan picks among equally good actions."""
        return range(len(self.actions))

    @property
    def is_large(self) -> bool:
        """Whether a table of all steps is to be done without, where it can be."""
        return len(self.worlds) * len(self.states) * len(self.actions) > _LARGE

    @property
    def cost_formula(self) -> Callable[[Index, Index], Floats] | None:
        """Gives the rules' least cost to a goal from (worlds, states), if that needs no search."""
        return None

    def whole_world(self, world: Row, base: Row | None = None) -> dict[str, Value]:
        """Complete a user's world: from `base`, or as the only world with these features."""
        given = self.worlds.cleaned(world)
        merged = {**(base or {}), **given}
        if merged in self.worlds:
            return self.worlds[self.worlds.find(merged)]
        matches = [other for other in self.worlds if given.items() <= other.items()]
        return matches[0] if len(matches) == 1 else self.worlds[self.worlds.find(merged)]

    def tables_of(self, codes: Ints) -> tuple[Tables, Ints]:
        """Return the family itself, and the worlds' numbers: -1 for codes that make no world."""
        return self, self.worlds.numbers_of(codes)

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

    def state_number(self, state: Row) -> int:
        number = self.states.find(state)
        if not (self.has(self.default_robot, number) or self.has(self.all_worlds, number).any()):
            raise XarError(f"no world has the state {quoted(self.states[number])}")
        return number

    def start_in(self, world: Row, state: Row | None = None) -> int:
        """A world that lacks the usual start begins in the first start that it has."""
        number = self.worlds.find(world)
        if not state and not self.has(number, self.default_start):
            state = self.states[int(np.argmax(self.is_start(number, self.all_states)))]
        return super().start_in(world, state)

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
        """Return a PNG of a state of a whole world, if there is one."""
        return None

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        """Only the package's own kinds store themselves; see `store_model`."""
        raise NotImplementedError

    @classmethod
    def restore(cls, spec: dict[str, Any], arrays: Arrays) -> WorldModel:
        """Only the package's own kinds are restored, since a file never names code to run."""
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
        """Say in which `groups` each world differs from one: an array of worlds by groups."""
        worlds = self.worlds
        own = worlds.codes[world] if isinstance(world, int | np.integer) else worlds.encode(world)
        unlike = worlds.codes != own
        groups = [unlike[:, worlds.columns(names)].any(axis=1) for names in self.groups.values()]
        return np.array(groups, bool).reshape(-1, len(worlds)).T

    def batches(self, worlds: Ints | None = None) -> Iterator[Ints]:
        """Split worlds into batches whose whole tables fit the processor's cache."""
        worlds = self.all_worlds if worlds is None else worlds
        size = max(1, _BATCH_ENTRIES // (len(self.states) * len(self.actions)))
        return (worlds[first : first + size] for first in range(0, len(worlds), size))
