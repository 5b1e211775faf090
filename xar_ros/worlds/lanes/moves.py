"""A robot's actions on lanes. Each arc that leaves a vertex is named after its heading."""

from functools import cached_property

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Bools, Floats, Index, Ints
from xar_ros.errors import XarError
from xar_ros.worlds.lanes.layout import Layout
from xar_ros.worlds.tables import UNAVAILABLE, Tables

MOST_ALIKE = 32
"""Lanes that leave one vertex with the same heading."""

_HEADINGS = (
    *("east", "northeast", "north", "northwest", "west", "southwest", "south", "southeast"),
    *("up", "down"),
)


class Moves:
    """Names the arcs "north", "up" and so on. A vertex's second arc to the north is "north 2".

    Attributes:
        names: the actions.
        action_of: each arc's action.
        arc_at: each vertex's arc for each action (vertices, actions), or -1.
    """

    def __init__(self, layout: Layout) -> None:
        graph = layout.supposed
        tails, heads = graph.ends.T
        dx, dy = (graph.points[heads] - graph.points[tails]).T
        heading = np.round(np.arctan2(dy, dx) / (np.pi / 4)).astype(int) % 8
        rise = graph.vertex_levels[heads] - graph.vertex_levels[tails]
        heading = np.select([rise > 0, rise < 0], [8, 9], heading)
        keys = tails * len(_HEADINGS) + heading
        order, rank = np.argsort(keys, kind="stable"), np.empty_like(keys)
        rank[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
        if rank.max() >= MOST_ALIKE:
            raise XarError(
                f"{layout.vertex_names[tails[rank.argmax()]]}: {rank.max() + 1} lanes leave it "
                f"heading {_HEADINGS[heading[rank.argmax()]]}; the limit is {MOST_ALIKE}"
            )
        used, self.action_of = np.unique(rank * len(_HEADINGS) + heading, return_inverse=True)
        self.names = tuple(
            f"{_HEADINGS[way]} {later + 1}" if later else _HEADINGS[way]
            for later, way in zip(*divmod(used, len(_HEADINGS)), strict=True)
        )
        self.arc_at = np.full((len(graph.vertices), len(used)), -1, np.int32)
        self.arc_at[tails, self.action_of] = np.arange(len(keys))

    def arcs_taken(self, states: Ints, actions: Ints) -> Ints:
        """Return the arc of each step (steps,), leaving out the steps for which there is none."""
        arcs = self.arc_at[states, actions]
        return arcs[arcs >= 0]


class LaneTables(Tables):
    """The steps of some worlds of a lane graph, given by their codes (worlds, features)."""

    def __init__(self, layout: Layout, moves: Moves, codes: Ints, goal: int) -> None:
        self._network, self._arc_at = layout.network, moves.arc_at
        self._codes, self._goal = codes, goal

    @override
    def successors(self, worlds: Index, states: Index) -> Ints:
        arcs = self._arc_at[states]
        barred = (arcs < 0) | self._barred[np.expand_dims(worlds, -1), arcs]
        barred |= np.expand_dims(np.equal(states, self._goal), -1)
        return np.where(barred, UNAVAILABLE, self._network.arcs.heads[arcs]).astype(np.int32)

    @override
    def costs(self, worlds: Index, states: Index) -> Floats:
        return np.asarray(self._costs[np.expand_dims(worlds, -1), self._arc_at[states]])

    @override
    def has(self, worlds: Index, states: Index) -> Bools:
        return np.ones(np.broadcast_shapes(np.shape(worlds), np.shape(states)), bool)

    @override
    def is_goal(self, worlds: Index, states: Index) -> Bools:
        return np.asarray(np.equal(states, self._goal) & self.has(worlds, states))

    @cached_property
    def _barred(self) -> Bools:
        return self._network.barred(self._codes)

    @cached_property
    def _costs(self) -> Floats:
        return self._network.unbarred_costs(self._codes)
