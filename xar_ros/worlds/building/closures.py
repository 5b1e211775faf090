"""What closing each passage takes from a floor: cells to stand on, and moves between them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Bools, Floats, Index, Ints
from xar_ros.caching import cached_method
from xar_ros.worlds.building.area import frame
from xar_ros.worlds.building.description import MOST_PASSAGES, Passage
from xar_ros.worlds.building.floor import STANDING, Floor
from xar_ros.worlds.building.lattice import MOVES
from xar_ros.worlds.building.search import CellSearch
from xar_ros.worlds.groups import linked_groups
from xar_ros.worlds.tables import UNAVAILABLE, Tables

_BARRED = np.where(
    np.arange(2 * STANDING)[:, None] >> np.arange(len(MOVES)) & 1, UNAVAILABLE, 0
).astype(np.int32)
"""For each set of lost bits, what to OR onto a cell's neighbours: UNAVAILABLE has all bits set."""
_SEARCHES_KEPT = 3


@dataclass(frozen=True, eq=False)
class Doorway:
    """The cells that closing one passage affects.

    Attributes:
        cells: those that it removes, and those that only lose moves, in rising order.
        sides: for each of them, a number for the side of the passage that it is on, or -1 if the
            cell is removed.
    """

    cells: Ints
    sides: Ints

    @property
    def has_two_sides(self) -> bool:
        """Whether the robot can drive through, in at one side and out at another."""
        return len(np.unique(self.sides[self.sides >= 0])) > 1


class Closures:
    """What each passage takes from each cell while it is closed.

    That is kept as bits: bit m for move m from the cell, and `STANDING` for being there at all.

    Attributes:
        losses: for each passage, the cells that it affects and the bits that each of them loses.
        zones: each cell's zone. The cells of a zone lose the same bits to the same passages.
    """

    def __init__(self, floor: Floor, passages: Sequence[Passage]) -> None:
        self.floor, self._areas = floor, [passage.area for passage in passages]
        self.losses = [
            floor.blocked_by(p.area, 0.0 if p.keepout else floor.radius) for p in passages
        ]
        self._inflation = {
            number: floor.inflated_by(passage.area)
            for number, passage in enumerate(passages)
            if floor.rule.inflates_passages and not passage.keepout
        }
        zones, count = np.zeros(len(floor.points), np.int64), 1
        for cells, bits in self.losses:
            _, split = np.unique(zones[cells] * 2 * STANDING + bits, return_inverse=True)
            zones[cells], count = count + split, count + len(cells)
        used, self.zones = np.unique(zones, return_inverse=True)
        self._zone_count = len(used)
        entries = [
            np.column_stack([np.full(len(cells), passage), self.zones[cells], bits])
            for passage, (cells, bits) in enumerate(self.losses)
        ]
        table = np.unique(np.vstack([np.empty((0, 3), int), *entries]), axis=0)
        self._passages, self._zones, self._bits = table.T

    def lost_bits(self, closed: Bools) -> Ints:
        """From the closed passages (worlds, passages), return the lost bits (worlds, zones)."""
        lost = np.zeros((len(closed), self._zone_count), np.uint16)
        worlds, entries = np.nonzero(closed[:, self._passages])
        bits = self._bits[entries].astype(np.uint16)
        np.bitwise_or.at(lost, (worlds, self._zones[entries]), bits)
        return lost

    def barring(self, states: Ints, actions: Ints) -> Bools:
        """Mark the passages whose closing stops any of these steps."""
        return self._taking(states, 1 << actions)

    def covering(self, states: Ints) -> Bools:
        """Mark the passages whose closing removes any of these cells."""
        return self._taking(states, np.full(len(states), STANDING))

    def moves(self, closed: Bools, cells: Ints) -> Ints:
        """Return where each move leads from some cells (cells, moves), given what is closed."""
        lost = self.lost_bits(closed[None])[0]
        return _without(self.floor.neighbours.take(cells, axis=0), lost.take(self.zones[cells]))

    def costs(self, closed: Bools, cells: Ints) -> Floats:
        """Return the cost of each move from some cells (cells, moves), given what is closed."""
        floor, costs = self.floor, self.floor.costs.take(cells, axis=0)
        if inflated := [found for number, found in self._inflation.items() if closed[number]]:
            weights, changed = floor.weights.copy(), np.zeros(len(floor.points) + 1, bool)
            for near, raised in inflated:
                weights[near] = np.maximum(weights[near], raised)
                changed[near] = changed[floor.neighbours[near]] = True
            rows = np.flatnonzero(changed[cells])
            costs[rows] = floor.move_costs(cells[rows], weights)
        return costs

    def search(
        self, closed: Bools, cells: Ints | None = None, shut: int | None = None
    ) -> CellSearch:
        """Return a search of one world.

        Args:
            closed: marks its closed passages.
            cells: those to search, in rising order; by default all.
            shut: an open passage that routes stay out of, though they may pass close by.
        """
        if cells is None or len(cells) == len(self.floor.points):
            return self._whole_search(closed.tobytes(), shut)
        return self._new_search(closed, cells, shut)

    @cached_method(MOST_PASSAGES)
    def doorway(self, passage: int) -> Doorway:
        """Return the cells and sides of the passage with a number."""
        cells, bits = self.losses[passage]
        return Doorway(cells, self._sides(passage, _without(self.floor.neighbours[cells], bits)))

    @cached_method(_SEARCHES_KEPT)
    def _whole_search(self, closed: bytes, shut: int | None) -> CellSearch:
        return self._new_search(np.frombuffer(closed, bool), np.arange(len(self.zones)), shut)

    def _new_search(self, closed: Bools, cells: Ints, shut: int | None) -> CellSearch:
        moves = self.moves(closed | (np.arange(len(closed)) == shut), cells)
        return CellSearch(
            self.floor, cells, moves, self.costs(closed, cells), strides=self.floor.rule.any_angle
        )

    def _sides(self, passage: int, moves: Ints) -> Ints:
        """Number the unbroken rows of cells around a passage, given their moves while it is closed.

        Rows that a pillar parts, but that lie along the same edge of its area, are one side.
        """
        cells, bits = self.losses[passage]
        targets = np.searchsorted(cells, moves)
        rows, columns = np.nonzero(cells.take(targets, mode="clip") == moves)
        targets = targets[rows, columns]
        sides = np.where(bits < STANDING, linked_groups(len(cells), rows, targets)[1], -1)
        if len(parts := np.unique(sides[sides >= 0])) > 2:
            axes, (low, high) = frame(self._areas[passage])
            for part in parts:
                middle = axes @ self.floor.points[cells[sides == part]].mean(axis=0)
                sides[sides == part] = len(cells) + np.append(low - middle, middle - high).argmax()
        return sides

    def _taking(self, states: Ints, bits: Ints) -> Bools:
        wanted = np.zeros(self._zone_count, int)
        np.bitwise_or.at(wanted, self.zones[states], bits)
        marks = np.zeros(len(self.losses), bool)
        marks[self._passages[wanted[self._zones] & self._bits > 0]] = True
        return marks


class FloorTables(Tables):
    """The steps of some worlds of a floor, given by their closed passages (worlds, passages)."""

    def __init__(self, closures: Closures, closed: Bools, goal: int) -> None:
        self._floor, self._zones, self._goal = closures.floor, closures.zones, goal
        self._lost = closures.lost_bits(closed)

    @override
    def successors(self, worlds: Index, states: Index) -> Ints:
        lost = self._lost_bits(worlds, states) | np.equal(states, self._goal) * (STANDING - 1)
        return _without(self._floor.neighbours.take(states, axis=0), lost)

    @override
    def costs(self, worlds: Index, states: Index) -> Floats:
        return np.asarray(self._floor.costs.take(states, axis=0))

    @override
    def has(self, worlds: Index, states: Index) -> Bools:
        return np.asarray(self._lost_bits(worlds, states) < STANDING)

    @override
    def is_goal(self, worlds: Index, states: Index) -> Bools:
        return np.asarray(np.equal(states, self._goal) & np.ones(np.shape(worlds), bool))

    def _lost_bits(self, worlds: Index, states: Index) -> Ints:
        return self._lost.take(np.multiply(worlds, self._lost.shape[1]) + self._zones[states])


def _without(neighbours: Ints, lost: Ints) -> Ints:
    table = _BARRED.take(lost, axis=0)
    table |= neighbours
    return np.asarray(table)
