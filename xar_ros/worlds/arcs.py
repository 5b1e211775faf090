"""Shortest paths over directed arcs, in several worlds at once."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from xar_ros.aliases import Bools, Floats, Ints


def row_entries(starts: Ints, rows: Ints) -> Ints:
    """Return the positions of all entries in some `rows` of a CSR matrix, given its `indptr`."""
    first, counts = starts[rows], starts[rows + 1] - starts[rows]
    return np.asarray(np.repeat(first - counts.cumsum() + counts, counts) + np.arange(counts.sum()))


class Arcs:
    """A directed graph. Its costs are given with each search, so many worlds can share it.

    Args:
        size: The number of vertices.
        tails: The vertex at which each arc begins (arcs,).
        heads: The vertex at which each arc ends (arcs,).
    """

    def __init__(self, size: int, tails: Ints, heads: Ints) -> None:
        self.size, self.tails, self.heads = size, tails, heads
        self._order = np.argsort(tails, kind="stable")
        self._targets = heads[self._order].astype(np.int32)
        self._rows = np.searchsorted(tails[self._order], np.arange(size + 1)).astype(np.int32)

    def __len__(self) -> int:
        return len(self.tails)

    @cached_property
    def reverse(self) -> Arcs:
        """The same arcs, each turned round, to search from a goal."""
        return Arcs(self.size, self.heads, self.tails)

    def leaving(self, vertex: int) -> Ints:
        """Return the arcs that begin at a vertex."""
        return self._order[self._rows[vertex] : self._rows[vertex + 1]]

    def leaving_any(self, vertices: Ints) -> Ints:
        """Return the arcs that begin at any of some vertices."""
        return self._order[row_entries(self._rows, vertices)]

    def matrix(self, costs: Floats) -> csr_array:
        """Return one matrix that holds a copy of the graph for each row of costs (worlds, arcs)."""
        worlds, targets, rows = len(costs), self._targets, self._rows
        if worlds > 1:
            shifts = np.arange(worlds, dtype=np.int32)[:, None]
            targets = (targets + shifts * self.size).ravel()
            rows = np.append(rows[:-1] + shifts * len(self), np.int32(worlds * len(self)))
        data = costs.take(self._order, axis=1).ravel()
        return csr_array((data, targets, rows), shape=(worlds * self.size,) * 2)

    def components(self, usable: Bools) -> tuple[int, Ints]:
        """Return the number of strongly connected components, and each vertex's component.

        Only the arcs marked as `usable` (arcs,) count.
        """
        ends = self.tails[usable].astype(np.int32), self.heads[usable].astype(np.int32)
        links = csr_array((np.ones(len(ends[0])), ends), shape=(self.size, self.size))
        count, parts = connected_components(links, connection="strong")
        return count, parts

    def widened(self, marked: Bools, wanted: int) -> Bools:
        """Return the `marked` arcs (arcs,) with about `wanted` of the nearest others marked too."""
        marked, inside = marked.copy(), np.zeros(self.size, bool)
        front, count = np.union1d(self.tails[marked], self.heads[marked]), 0
        while len(front) and count < wanted:
            inside[front] = True
            leaving, entering = self.leaving_any(front), self.reverse.leaving_any(front)
            marked[leaving] = marked[entering] = True
            count += len(leaving)
            front = np.union1d(self.heads[leaving], self.tails[entering])
            front = front[~inside[front]]
        return marked

    def search(self, costs: Floats, source: int) -> Tree:
        """Find the best paths from a vertex, given costs (worlds, arcs) that may be infinite."""
        return Tree(self, costs, *self._paths(costs, [source]))

    def search_both_ways(self, costs: Floats, start: int, goal: int) -> tuple[Tree, Tree]:
        """Return the `search` from a start and that of `reverse` from a goal, found in one pass."""
        size = self.size
        reached, previous = self._with_reverse._paths(
            np.hstack([costs, costs]), [start, goal + size]
        )
        onward = Tree(self.reverse, costs, reached[:, size:], (previous[:, size:] - size).clip(-1))
        return Tree(self, costs, reached[:, :size], previous[:, :size]), onward

    @cached_property
    def _with_reverse(self) -> Arcs:
        """These arcs, and beside them a copy of the vertices with the arcs turned round."""
        tails = np.append(self.tails, self.heads + self.size)
        return Arcs(2 * self.size, tails, np.append(self.heads, self.tails + self.size))

    def _paths(self, costs: Floats, sources: list[int]) -> tuple[Floats, Ints]:
        shifts = np.arange(len(costs))[:, None] * self.size
        reached, previous, _ = dijkstra(
            self.matrix(costs),
            indices=(shifts + sources).ravel(),
            return_predecessors=True,
            min_only=True,
        )
        return reached.reshape(-1, self.size), (previous.reshape(-1, self.size) - shifts).clip(-1)


@dataclass(frozen=True, eq=False)
class Tree:
    """The best paths from one vertex, in each of some worlds.

    Attributes:
        costs: of the arcs (worlds, arcs).
        reached: the least cost to each vertex (worlds, vertices); infinite where no path leads.
        previous: the vertex before it on that path, or -1.
    """

    arcs: Arcs
    costs: Floats
    reached: Floats
    previous: Ints

    def path(self, end: int) -> Ints:
        """Return the arcs of the first world's path to a vertex, in order from that vertex back."""
        vertices, previous = [end], self.previous[0]
        while (before := previous.item(vertices[-1])) >= 0:
            vertices.append(before)
        position = np.full(self.arcs.size, -1)
        position[vertices] = np.arange(len(vertices))
        arcs = np.flatnonzero(position[self.arcs.heads] >= 0)
        arcs = arcs[previous[self.arcs.heads[arcs]] == self.arcs.tails[arcs]]
        steps = position[self.arcs.heads[arcs]]
        order = np.lexsort((self.costs[0, arcs], steps))  # of parallel arcs, the cheapest
        return np.asarray(arcs[order[np.diff(steps[order], prepend=-1) > 0]])

    def on_paths(self, ends: Ints) -> Bools:
        """Mark the arcs (worlds, arcs) on the paths to some `ends` (worlds, ends); -1 is none.

        Of parallel arcs, all are marked.
        """
        worlds, size = self.previous.shape
        shifts = np.arange(worlds)[:, None] * size
        previous = np.where(self.previous < 0, -1, self.previous + shifts).ravel()
        passed, front = np.zeros(worlds * size + 1, bool), (ends + shifts)[ends >= 0]
        passed[-1] = True
        while len(front):
            passed[front] = True
            front = previous[front]
            front = front[~passed[front]]
        heads = self.arcs.heads
        leads_there = self.previous[:, heads] == self.arcs.tails
        return np.asarray(passed[:-1].reshape(worlds, size)[:, heads] & leads_there)
