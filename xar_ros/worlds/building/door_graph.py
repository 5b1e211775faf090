"""The distances between a floor's doors, found once.

Any world is then this small graph with some gates shut, and a hundred worlds are searched in the
time of one search over the cells. Routes pass through the middle of each gate, so the costs are a
few percent too high: enough to weigh what a person believes, and to tell where an exact search
must look.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.caching import cached_method
from xar_ros.worlds.building.closures import Closures
from xar_ros.worlds.building.floor import Floor
from xar_ros.worlds.building.gates import find_gates
from xar_ros.worlds.building.search import CellSearch

_ORIGINS_KEPT, _ROOMS_KEPT = 64, 16
_HEAD_START = 1024.0
"""Metres that each world of a search is ahead of the next. The worlds are then settled one after
the other, which keeps the search's heap small."""


class DoorGraph:
    """Gates, joined wherever they share a room.

    Attributes:
        size: the number of gates.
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
        self._widest = gates.widest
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
        self._edge_rooms = self.rooms[ends[rows]]
        joins_tiles = self.passages[:-1, 0] == self.passage_count
        self._grazable = np.column_stack([joins_tiles, np.ones(self.size, bool)])
        self._first_edges = np.searchsorted(self._tails, np.arange(self.size + 1))

    def cells_of(self, rooms: Ints) -> Ints:
        """Return the cells of some rooms, in rising order."""
        wanted = np.zeros(len(self.room_gates), bool)
        wanted[rooms] = True
        return np.flatnonzero(wanted.take(self.rooms))

    def rooms_between(self, tolls: Floats, first: Floats, last: Floats, limit: float) -> Ints:
        """Return the rooms that a route can cross at a cost up to `limit`. Some come twice.

        Args:
            tolls: the world's (gates + 1,).
            first: the cost from the route's start to each gate, in the same shape.
            last: the cost from each gate to the route's end.
            limit: the most that the route may cost.
        """
        limit += self._widest  # which a route saves if it cuts a corner at the edge of a gate
        across = (first + tolls)[self._tails] + self._lengths + (last + tolls)[self._heads]
        # A route may also graze a doorway or the next tile, in and out by the same gate.
        grazed = (first + last <= limit)[:-1, None] & self._grazable
        return np.append(self._edge_rooms[across <= limit], self.rooms[self.cells[grazed]])

    def gates_of(self, passage: int) -> Ints:
        """Return the gates that a passage shuts."""
        return np.flatnonzero((self.passages == passage).any(axis=1))

    def tolls(self, closed: Bools, toll: float | Floats = np.inf) -> Floats:
        """Return what leaving each gate costs (worlds, gates + 1).

        Args:
            closed: marks the closed passages (worlds, passages).
            toll: what each of them charges at each of its gates: in all worlds, or in each.
        """
        padded = np.zeros((len(closed), self.passage_count + 1))
        padded[:, :-1] = np.where(closed, np.reshape(toll, (-1, 1)), 0.0)
        return np.asarray(sum(padded.take(slot, axis=1) for slot in self.passages.T))

    def search(self, tolls: Floats, origin: int) -> Reach:
        """Find the cost from a cell to every gate, in each world that `tolls` has a row for."""
        gates = self.room_gates[self.rooms[origin]]
        arrive, predecessors = self._search(tolls, gates, self.fields[origin])
        return Reach(self, origin, arrive, tolls, predecessors)

    def costs_from(self, tolls: Floats, cells: Ints, spent: Floats) -> Floats:
        """Return the least cost from any of some cells to each gate (gates + 1,), in one world.

        Args:
            tolls: the world's (gates + 1,).
            cells: where a route may begin.
            spent: the cost that a route begins with, at each of those cells.
        """
        gates, costs = self.room_gates[self.rooms[cells]], self.fields[cells] + spent[:, None]
        return np.asarray(self._search(tolls[None], gates.ravel(), costs.ravel())[0][0])

    @cached_method(_ORIGINS_KEPT)
    def open_costs(self, cell: int) -> Floats:
        """Return the cost from a cell to each gate (gates + 1,), with all passages open."""
        return self.costs_from(np.zeros(self.size + 1), np.array([cell]), np.zeros(1))

    def in_room(self, origin: int) -> tuple[Ints, Floats]:
        """Return the cells of a cell's room, and their costs from it within the room."""
        search = self._room_search(int(self.rooms[origin]))
        return search.cells, search.run(origin)

    @cached_method(_ROOMS_KEPT)
    def _room_search(self, room: int) -> CellSearch:
        cells = self.cells_of(np.array([room]))
        return CellSearch(self._floor, cells, self._moves[cells])

    def _search(self, tolls: Floats, gates: Ints, costs: Floats) -> tuple[Floats, Ints]:
        """Search all worlds as one graph, from an origin that reaches some gates at some costs.

        Returns:
            The cost of getting to each gate (worlds, gates + 1), and each node's predecessor. The
            nodes are numbered world by world, and the last of each world is its origin.
        """
        worlds, nodes = tolls.shape
        numbers, edges = np.arange(worlds, dtype=np.int32)[:, None], len(self._heads)
        heads = np.concatenate([self._heads, gates], dtype=np.int32)
        lengths = np.empty((worlds, len(heads)))
        lengths[:, :edges] = tolls.take(self._tails, axis=1) + self._lengths
        lengths[:, edges:] = costs + numbers * _HEAD_START
        rows = np.empty(worlds * nodes + 1, np.int32)
        rows[:-1], rows[-1] = (self._first_edges + numbers * len(heads)).ravel(), lengths.size
        targets = (heads + numbers * nodes).ravel()
        graph = csr_array((lengths.ravel(), targets, rows), (worlds * nodes,) * 2)
        origins = numbers.ravel() * nodes + self.size
        arrive, predecessors, _ = dijkstra(
            graph, indices=origins, return_predecessors=True, min_only=True
        )
        arrive = arrive.reshape(worlds, nodes) - numbers * _HEAD_START
        arrive[:, -1] = np.inf  # which makes the unused slots of `room_gates` lead nowhere
        return arrive, predecessors

    def _fields(self, ends: Ints, slots: Ints, half_moves: Floats) -> Floats:
        """Search all rooms at once, from one gate of each at a time."""
        fields = np.full((len(self.rooms), self.room_gates.shape[1]), np.inf, np.float32)
        search = None
        for slot in np.unique(slots):
            sources = ends[slots == slot]
            cells = self.cells_of(self.rooms[sources])
            if search is None or len(cells) < len(search.cells):  # some rooms have no more gates
                search = CellSearch(self._floor, cells, self._moves[cells])
            walked = search.run_nearest(sources)
            fields[cells, slot] = walked + half_moves[self.room_gates[self.rooms[cells], slot]]
        return fields


@dataclass(frozen=True, eq=False)
class Reach:
    """The costs between one cell and all gates, in several worlds. Routes run both ways alike.

    Attributes:
        arrive: the cost of getting to each gate (worlds, gates + 1), shut or not.
        tolls: what leaving each gate costs, in the same shape.
        predecessors: the node before each, where gate g of world w is node w * (gates + 1) + g.
    """

    graph: DoorGraph
    origin: int
    arrive: Floats
    tolls: Floats
    predecessors: Ints

    def to(self, cells: Ints) -> tuple[Floats, Ints]:
        """Return the cost to each cell (worlds, cells), and the last gate on the way, or -1."""
        graph = self.graph
        gates = graph.room_gates[graph.rooms[cells]]
        costs = (self.arrive + self.tolls).take(gates, axis=1) + graph.fields[cells]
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
        before, trails, ends = self.predecessors.data, [], [0]
        for end in np.where(last < 0, -1, last + np.arange(worlds) * nodes).ravel().tolist():
            node = end
            while node >= 0:
                trails.append(node)
                node = before[node]
            ends.append(len(trails))
        ways = np.arange(last.size).repeat(np.diff(ends))
        marks = np.zeros((last.size, self.graph.passage_count + 1), bool)
        marks[ways[:, None], self.graph.passages[np.array(trails, int) % nodes]] = True
        return marks[:, :-1].reshape(*last.shape, self.graph.passage_count)
