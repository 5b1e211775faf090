"""What closing each passage takes from a floor: cells to stand on, and moves between them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xar_ros.aliases import Bools, Floats, Index, Ints
from xar_ros.worlds.building.area import Area, frame
from xar_ros.worlds.building.floor import MOVES, STANDING, Floor
from xar_ros.worlds.building.search import CellSearch
from xar_ros.worlds.groups import linked_groups
from xar_ros.worlds.tables import UNAVAILABLE, Tables

_BARRED = np.where(
    np.arange(2 * STANDING)[:, None] >> np.arange(len(MOVES)) & 1, UNAVAILABLE, 0
).astype(np.int32)
"""For each set of lost bits, what to OR onto a cell's neighbours: UNAVAILABLE has all bits set."""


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
    """The bits that each cell loses to each passage; `STANDING` describes the bits.

    Attributes:
        losses: for each passage, the cells that it affects and the bits that each of them loses.
        zones: each cell's zone. The cells of a zone lose the same bits to the same passages.
    """

    def __init__(self, floor: Floor, areas: Sequence[Area]) -> None:
        self.floor, self.losses = floor, [floor.blocked_by(area) for area in areas]
        self._areas = areas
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
        self._doorways: dict[int, Doorway] = {}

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

    def doorway(self, passage: int) -> Doorway:
        """Return a passage's cells and sides."""
        if passage not in self._doorways:
            cells, bits = self.losses[passage]
            moves = _without(self.floor.neighbours[cells], bits)
            self._doorways[passage] = Doorway(cells, self._sides(passage, moves))
        return self._doorways[passage]

    def _sides(self, passage: int, moves: Ints) -> Ints:
        """Number the unbroken rows of cells around a passage, given their moves while it is closed.

        Rows that a pillar parts, but that lie along the same edge of its area, are one side.
        """
        cells, bits = self.losses[passage]
        links = CellSearch(self.floor, cells, moves).graph
        rows, columns = np.nonzero(np.isfinite(links.data).reshape(moves.shape))
        targets = links.indices.reshape(moves.shape)[rows, columns]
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

    def successors(self, worlds: Index, states: Index) -> Ints:
        lost = self._lost_bits(worlds, states) | np.equal(states, self._goal) * (STANDING - 1)
        return _without(self._floor.neighbours.take(states, axis=0), lost)

    def costs(self, worlds: Index, states: Index) -> Floats:
        return self._floor.lengths

    def has(self, worlds: Index, states: Index) -> Bools:
        return np.asarray(self._lost_bits(worlds, states) < STANDING)

    def is_goal(self, worlds: Index, states: Index) -> Bools:
        return np.asarray(np.equal(states, self._goal) & np.ones(np.shape(worlds), bool))

    def _lost_bits(self, worlds: Index, states: Index) -> Ints:
        return self._lost.take(np.multiply(worlds, self._lost.shape[1]) + self._zones[states])


def _without(neighbours: Ints, lost: Ints) -> Ints:
    table = _BARRED.take(lost, axis=0)
    table |= neighbours
    return np.asarray(table)
