"""The one model behind every world: a deterministic transition table with costs and goals."""

from __future__ import annotations

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, cast

import numpy as np

from xar_ros import checks
from xar_ros.aliases import Arrays, Bools, Floats, Goal, Index, Ints, Row, Value
from xar_ros.checks import known_name, quoted
from xar_ros.errors import XarError
from xar_ros.worlds.space import Space
from xar_ros.worlds.wording import Wording

if TYPE_CHECKING:
    import gymnasium

UNAVAILABLE = -1
"""In a table: the action cannot be taken in this state."""
UNTRIED = -2
"""In a table: nobody has tried the action in this state, so its outcome is unknown."""

_BATCH_ENTRIES = 1 << 18
_Family = TypeVar("_Family", bound="Family")


class Family(ABC):
    """Worlds that share states and actions, and differ in named features.

    Worlds, states and actions are numbered. The table methods take world and state numbers that
    broadcast against each other. A family never changes: the `with_` methods return another.
    """

    kind: ClassVar[str]
    """The name under which atlases store this family."""
    derived: ClassVar[bool] = False
    """Whether the tables follow from a map. Then nothing is explored, and any mix of feature
    values is a world, of which `worlds` holds the current candidates."""
    has_places: ClassVar[bool] = False
    """Whether `region` and `landmark` know any places."""
    drift: float = 0.0
    """The chance per move that a person takes up another goal, where the worlds are goals."""
    goal: Goal | None = None
    """The goal that all worlds share, where it can be chosen."""

    name: str
    actions: tuple[str, ...]
    states: Space
    worlds: Space
    default_robot: int
    default_start: int
    experience: Ints | None = None
    """The successors seen so far (worlds, states, actions), which then stand in for the rules."""
    _seen: Bools

    @abstractmethod
    def _successors(self, worlds: Index, states: Index) -> Ints:
        """Apply the family's own rules; see `successors`."""

    @abstractmethod
    def _has(self, worlds: Index, states: Index) -> Bools:
        """Apply the family's own rules; see `has`."""

    @abstractmethod
    def is_goal(self, worlds: Index, states: Index) -> Bools:
        """Say whether each state is a goal of its world."""

    @abstractmethod
    def stored(self) -> tuple[dict[str, Any], Arrays]:
        """Return all that `restore` needs, as JSON data and arrays."""

    @classmethod
    @abstractmethod
    def restore(cls, spec: dict[str, Any], arrays: Arrays) -> Family:
        """Rebuild a family from what `stored` returned."""

    def successors(self, worlds: Index, states: Index) -> Ints:
        """Return where each action leads (the last axis): a state, UNAVAILABLE or UNTRIED.

        No action is available in a goal, nor in a state that the world lacks.
        """
        if self.experience is None:
            return self._successors(worlds, states)
        return np.asarray(self.experience[worlds, states])

    def has(self, worlds: Index, states: Index) -> Bools:
        """Say whether each state occurs in its world."""
        if self.experience is None:
            return self._has(worlds, states)
        return np.asarray(self._seen[worlds, states])

    def costs(self, worlds: Index, states: Index) -> Floats:
        """Return each action's cost, above 0, in a shape that broadcasts against `successors`."""
        return np.ones(len(self.actions))

    def is_start(self, worlds: Index, states: Index) -> Bools:
        """Say whether an episode may begin in each state."""
        return self.has(worlds, states) & ~self.is_goal(worlds, states)

    def region(self, place: Goal) -> Ints:
        """Return the states at a named place or a point, for "why not this way?"."""
        raise XarError(f"{self.name} has no places; name a state and an action instead")

    def landmark(self, taken: Ints, avoided: Ints) -> str | None:
        """Name a `region` that the route `taken` passes and the route `avoided` does not."""
        return None

    @cached_property
    def groups(self) -> dict[str, tuple[str, ...]]:
        """The things a person can be wrong about, each with its features.

        A feature that merely labels the world belongs to no group.
        """
        return {name: (name,) for name in self.worlds.names}

    @property
    def worlds_are_goals(self) -> bool:
        """Whether the worlds differ in their goal alone, so that a person may choose among them."""
        return self.drift > 0

    @property
    def preference(self) -> Sequence[int]:
        """The order in which a plan picks among equally good actions."""
        return range(len(self.actions))

    @property
    def wording(self) -> Wording:
        """How to speak of this family's worlds."""
        return Wording(self)

    def make_env(self, world: Row) -> gymnasium.Env[Any, Any]:
        """Return a simulator of one world.

        `reset` takes the options `world` and `state`, actions are numbered as in `actions`, and
        `info["state"]` is the state reached.
        """
        from xar_ros.worlds.table_env import TableEnv

        return TableEnv(self.with_experience(None), world)

    def render_text(self, world: Row, state: Row | None = None) -> str:
        """Draw a world, and the robot in it, for a terminal."""
        lines = [self.wording.row(world)]
        return "\n".join(lines + ([f"robot: {self.wording.row(state)}"] if state else []))

    def with_experience(self: _Family, table: Ints | None) -> _Family:
        """Return the family as `table` knows it or, given None, as it really is."""
        if table is self.experience:
            return self
        family = copy.copy(self)
        family.experience = table
        if table is not None:
            family._seen = np.asarray((table >= 0).any(axis=-1))
            for seen, rows in zip(family._seen, table, strict=True):
                seen[rows[rows >= 0]] = True
        return family

    def with_goal(self, goal: Goal) -> Family:
        """Return the same worlds with another goal."""
        raise XarError(f"the goal of {self.name} is fixed, so it cannot be {quoted(goal)}")

    def aimed_at(self, world: Row, goal: Goal) -> tuple[dict[str, Value], Goal | None]:
        """Return the world of a robot that is sent to a user's goal, and the goal for `with_goal`.

        Where the worlds share no goal, a feature named `goal` takes it, and none is left.
        """
        if self.goal is None and "goal" in self.worlds.names:
            return self.whole_world({"goal": cast(Value, goal)}, world), None
        return dict(world), checks.place(goal)

    def with_worlds(self, worlds: Sequence[Row]) -> Family:
        """Return a `derived` family with just these candidates, the first being the robot's."""
        raise XarError(f"the worlds of {self.name} are fixed")

    def candidates(self, robot: Row) -> Sequence[Row]:
        """Return the worlds that a person may have at first, when the robot's is `robot`."""
        return self.worlds

    def whole_world(self, world: Row, base: Row | None = None) -> dict[str, Value]:
        """Complete a user's world: from `base`, or as the only world with these features."""
        given = self.worlds.cleaned(world)
        merged = {**(base or {}), **given}
        if merged in self.worlds:
            return self.worlds[self.worlds.find(merged)]
        matches = [other for other in self.worlds if given.items() <= other.items()]
        return matches[0] if len(matches) == 1 else self.worlds[self.worlds.find(merged)]

    def state_number(self, state: Row) -> int:
        """Return the number of a user's state, which some world must have."""
        number = self.states.find(state)
        if not (self.has(self.default_robot, number) or self.has(self.all_worlds, number).any()):
            raise XarError(f"no world has the state {quoted(self.states[number])}")
        return number

    def action_number(self, action: str) -> int:
        """Return the number of a user's action."""
        return self.actions.index(known_name(action, self.actions, "action"))

    @cached_property
    def all_states(self) -> Ints:
        """Every state's number."""
        return np.arange(len(self.states))

    @property
    def all_worlds(self) -> Ints:
        """Every world's number."""
        return np.arange(len(self.worlds))

    def differing(self, world: int) -> Bools:
        """Say in which `groups` each world differs from `world`: an array of worlds by groups."""
        unlike = self.worlds.codes != self.worlds.codes[world]
        column = {name: i for i, name in enumerate(self.worlds.names)}
        groups = [unlike[:, [column[n] for n in names]].any(1) for names in self.groups.values()]
        return np.stack(groups, axis=1)

    def batches(self, worlds: Ints | None = None) -> Iterator[Ints]:
        """Split worlds into batches whose whole tables fit the processor's cache."""
        worlds = self.all_worlds if worlds is None else worlds
        size = max(1, _BATCH_ENTRIES // (len(self.states) * len(self.actions)))
        return (worlds[first : first + size] for first in range(0, len(worlds), size))
