"""Searches towards one goal on lanes, which the planner's parts share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.caching import cached_method
from xar_ros.worlds.arcs import Arcs, Tree
from xar_ros.worlds.lanes import Lanes

_TREES_KEPT = 12


class Crossings(NamedTuple):
    """The ways to pass a subject: the i-th leads from `entries[i]` by `arcs[i]` to `exits[i]`.

    A place has one, whose entry and exit are its vertex and whose arc is -1.
    """

    entries: Ints
    exits: Ints
    arcs: Ints

    @classmethod
    def of(cls, model: Lanes, subject: str) -> "Crossings":
        """Return the crossings of a lane, a door, a lift or a place."""
        if subject not in model.layout.things:
            return cls(model.region(subject), model.region(subject), np.array([-1]))
        arcs = np.array(model.layout.things[subject], np.intp)
        return cls(model.network.arcs.tails[arcs], model.network.arcs.heads[arcs], arcs)


@dataclass(frozen=True, eq=False)
class Trip:
    """The best paths from the start and to the goal, in each of some worlds."""

    there: Tree
    onward: Tree

    @classmethod
    def search(cls, arcs: Arcs, costs: Floats, start: int, goal: int) -> "Trip":
        """Return the trip between two vertices, given the arcs' costs (worlds, arcs)."""
        return cls(*arcs.search_both_ways(costs, start, goal))

    def through_each(self, costs: Floats) -> Floats:
        """Return the cost of the best way through each arc (worlds, arcs), were that its cost."""
        arcs = self.there.arcs
        there, onward = (
            self.there.reached.take(arcs.tails, 1),
            self.onward.reached.take(arcs.heads, 1),
        )
        return np.asarray(there + costs + onward)

    def across(self, crossings: Crossings, costs: Floats | None = None) -> Floats:
        """Return the cost of the best way by each crossing (worlds, crossings).

        Other `costs` (worlds, arcs) may stand in for the crossings' own.
        """
        costs = self.there.costs if costs is None else costs
        middle = np.where(crossings.arcs < 0, 0.0, costs[:, crossings.arcs])
        there, onward = self.there.reached[:, crossings.entries], self.onward.reached
        return np.asarray(there + middle + onward[:, crossings.exits])

    def way_across(self, crossings: Crossings, choice: int) -> Ints:
        """Return the arcs of the first world's way by one crossing."""
        entry, leaving, arc = (int(column[choice]) for column in crossings)
        middle = np.array([arc] if arc >= 0 else [], np.intp)
        return np.concatenate([self.there.path(entry)[::-1], middle, self.onward.path(leaving)])


class Searches:
    """Keeps the latest searches of single worlds, since one answer needs each several times."""

    def __init__(self, model: Lanes) -> None:
        self.model = model

    def to_goal(self, codes: Ints) -> Tree:
        """Return each vertex's best path to the goal in one world."""
        return self._tree(as_key(codes), None)

    def trip(self, codes: Ints, start: int) -> Trip:
        """Return the best paths from a start, and to the goal, in one world."""
        return Trip(self._tree(as_key(codes), start), self.to_goal(codes))

    @cached_method(_TREES_KEPT)
    def _tree(self, world: bytes, start: int | None) -> Tree:
        """Search from a start or, given None, back from the goal."""
        network = self.model.network
        costs = network.costs(from_key(world)[None])
        if start is None:
            return network.arcs.reverse.search(costs, self.model.goal_state)
        return network.arcs.search(costs, start)


def lifted(codes: Ints, features: Sequence[int] | Ints | Bools) -> Ints:
    """Return a copy of a world's codes (features,) in which some restrictions are not in force."""
    codes = codes.copy()
    codes[features] = 0
    return codes


def as_key(codes: Ints) -> bytes:
    """Return a world's codes in a form that a cache can look up."""
    return codes.astype(np.int8, copy=False).tobytes()


def from_key(key: bytes) -> Ints:
    """Undo `as_key`. The array is read-only."""
    return np.frombuffer(key, np.int8)
