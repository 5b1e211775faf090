"""The distances between a floor's doors, found once.

Any world is then this small graph with some gates shut, and a hundred worlds are searched in the
time of one search over the cells. Routes pass through the middle of each gate, so the costs are a
few percent too high: enough to weigh what a person believes, and to tell where an exact search
must look.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.worlds.building.closures import Closures
from xar_ros.worlds.building.floor import Floor
from xar_ros.worlds.building.gates import find_gates
from xar_ros.worlds.building.search import CellSearch

_ORIGINS_KEPT = 64
_BURST = 16
"""How many gates a way is traced back between two looks at whether all have ended."""


class DoorGraph:
    """Gates, joined wherever they share a room.

    Attributes:
        rooms: each cell's room.
        cells: the two cells of each gate (gates, 2). The first is outside the passage.
        passages: those that shut each gate (gates + 1, slots). Their number fills unused slots.
        room_gates: each room's gates (rooms, slots). The number of gates fills unused slots.
        fields: each cell's distance to its room's gates (cells, slots).
    """

    def __init__(self, floor: Floor, closures: Closures) -> None:
        gates = find_gates(floor, closures)
        self._floor, self._moves = floor, gates.moves
        self.rooms, self.cells, self.size = gates.rooms, gates.cells, len(gates.cells)
        self.passage_count = len(closures.losses)
        shutting = [
            np.flatnonzero(closures.barring(cell[:1], action[None]))
            for cell, action in zip(gates.cells, gates.actions, strict=True)
        ]
        shape = self.size + 1, max(map(len, shutting), default=0) or 1
        self.passages = np.full(shape, self.passage_count)
        for row, passages in zip(self.passages, shutting, strict=False):
            row[: len(passages)] = passages
        room_count = int(self.rooms.max()) + 1
        self._room_cells = np.argsort(self.rooms, kind="stable")
        self._room_ends = np.append(0, np.bincount(self.rooms).cumsum())

        # An end is one of a gate's two cells. Its slot is its place among the ends in its room.
        ends, gate_of = self.cells.ravel(), np.arange(self.size).repeat(2)
        order = np.argsort(self.rooms[ends], kind="stable")
        in_order, slots = self.rooms[ends][order], np.empty(len(ends), int)
        slots[order] = np.arange(len(ends)) - np.searchsorted(in_order, in_order)
        self.room_gates = np.full((room_count, slots.max(initial=0) + 1), self.size)
        self.room_gates[self.rooms[ends], slots] = gate_of
        half_moves = floor.costs[gates.cells[:, 0], gates.actions] / 2
        self.fields = self._fields(ends, slots, np.append(half_moves, np.inf))

        others = self.room_gates[self.rooms[ends]]
        rows, columns = np.nonzero((others < self.size) & (others != gate_of[:, None]))
        self._tails, self._heads = gate_of[rows], others[rows, columns].astype(np.int32)
        self._lengths = self.fields[ends[rows], columns] + half_moves[self._tails]
        self._degrees = np.bincount(self._tails, minlength=self.size + 1)
        self.in_room = lru_cache(_ORIGINS_KEPT)(self._in_room)

    def cells_of(self, rooms: Ints) -> Ints:
        """Return the cells of some rooms, in rising order."""
        wanted = np.zeros(len(self.room_gates), bool)
        wanted[rooms] = True
        return np.flatnonzero(wanted[self.rooms])

    def gates_of(self, passage: int) -> Ints:
        """Return the gates that a passage shuts."""
        return np.flatnonzero((self.passages == passage).any(axis=1))

    def tolls(self, closed: Bools, toll: float | Floats = np.inf) -> Floats:
        """Return what leaving each gate costs (worlds, gates + 1), at a toll a closed passage."""
        padded = np.zeros((len(closed), self.passage_count + 1))
        padded[:, :-1] = np.where(closed, np.reshape(toll, (-1, 1)), 0.0)
        return np.asarray(sum(padded.take(slot, axis=1) for slot in self.passages.T))

    def search(self, tolls: Floats, origin: int) -> Reach:
        """Find the cost from a cell to every gate, in each of the worlds that `tolls` describes."""
        worlds, nodes = tolls.shape  # the last node of each world is the origin
        first = self.room_gates[self.rooms[origin]]
        used, edges = first < self.size, len(self._tails)
        heads, degrees = np.append(self._heads, first[used].astype(np.int32)), self._degrees.copy()
        degrees[-1] = len(heads) - edges
        lengths = tolls.repeat(degrees, axis=1)
        lengths += np.append(self._lengths, self.fields[origin, used])
        numbers = np.arange(worlds, dtype=np.int32)[:, None]
        rows = np.zeros(worlds * nodes + 1, np.int32)
        rows[1:] = (degrees.cumsum() + numbers * len(heads)).ravel()
        targets = (heads + numbers * nodes).ravel()
        graph = csr_array((lengths.ravel(), targets, rows), (worlds * nodes,) * 2)
        origins = numbers.ravel() * nodes + self.size
        arrive, before, _ = dijkstra(
            graph, indices=origins, return_predecessors=True, min_only=True
        )
        arrive = arrive.reshape(worlds, nodes)
        arrive[:, -1] = np.inf  # which makes the unused slots of `room_gates` lead nowhere
        return Reach(self, origin, arrive, arrive + tolls, before)

    def _fields(self, ends: Ints, slots: Ints, half_moves: Floats) -> Floats:
        """Search all rooms at once, from one gate of each at a time."""
        fields = np.full((len(self.rooms), self.room_gates.shape[1]), np.inf, np.float32)
        for slot in np.unique(slots):
            sources = ends[slots == slot]
            cells = self.cells_of(self.rooms[sources])
            walked = CellSearch(self._floor, cells, self._moves[cells]).run_nearest(sources)
            fields[cells, slot] = walked + half_moves[self.room_gates[self.rooms[cells], slot]]
        return fields

    def _in_room(self, origin: int) -> tuple[Ints, Floats]:
        """Return the cells of a cell's room, and their distances from it within the room."""
        room = self.rooms[origin]
        cells = self._room_cells[self._room_ends[room] : self._room_ends[room + 1]]
        return cells, CellSearch(self._floor, cells, self._moves[cells]).run(origin)


@dataclass(frozen=True, eq=False)
class Reach:
    """The costs between one cell and all gates, in several worlds. Routes run both ways alike.

    Attributes:
        arrive: the cost of getting to each gate (worlds, gates + 1), shut or not.
        leave: the same with the gate's own toll.
    """

    graph: DoorGraph
    origin: int
    arrive: Floats
    leave: Floats
    predecessors: Ints

    def to(self, cells: Ints) -> tuple[Floats, Ints]:
        """Return the cost to each cell (worlds, cells), and the last gate on the way, or -1."""
        graph = self.graph
        gates = graph.room_gates[graph.rooms[cells]]
        costs = self.leave[:, gates] + graph.fields[cells]
        best, last = costs.min(axis=2), gates[np.arange(len(cells)), costs.argmin(axis=2)]
        at_home = graph.rooms[cells] == graph.rooms[self.origin]
        if at_home.any():
            room, walked = graph.in_room(self.origin)
            direct = np.full(len(cells), np.inf)
            direct[at_home] = walked[np.searchsorted(room, cells[at_home])]
            best, last = np.minimum(best, direct), np.where(direct <= best, -1, last)
        return best, np.where(np.isfinite(best), last, -1)

    def passed(self, last: Ints) -> Bools:
        """Mark the passages on the ways to some gates; -1 is no gate.

        `last` is ways by worlds, and the result ways by worlds by passages.
        """
        worlds, nodes = self.arrive.shape
        before = np.where(self.predecessors < 0, nodes - 1, self.predecessors)  # stay at an origin
        trail = [np.where(last < 0, nodes - 1, last + np.arange(worlds) * nodes)]
        while (trail[-1] % nodes < nodes - 1).any():
            for _ in range(_BURST):
                trail.append(before.take(trail[-1]))
        passages = self.graph.passages[np.stack(trail, axis=-1) % nodes].reshape(*last.shape, -1)
        marks = np.zeros((*last.shape, self.graph.passage_count + 1), bool)
        np.put_along_axis(marks, passages, True, axis=-1)
        return marks[..., :-1]
