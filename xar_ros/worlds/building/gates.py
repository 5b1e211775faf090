"""A floor cut into rooms, and the gates between them.

With all passages closed, a floor falls into rooms. What a passage removes is a small room of its
own, so a door is a room with a gate on either side. A room with many gates, such as a long
corridor, is cut further into tiles, so that no room needs many searches.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import connected_components

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.worlds.building.closures import Closures
from xar_ros.worlds.building.floor import Floor
from xar_ros.worlds.building.lattice import MOVES
from xar_ros.worlds.groups import linked_groups
from xar_ros.worlds.steps import step_graph
from xar_ros.worlds.tables import UNAVAILABLE

_MOST_GATES = 16
_TILE = 12.0
_WIDEST_GATE = 3.0
"""Metres. A wider opening gets several gates, since routes are taken through a gate's middle."""


@dataclass(frozen=True, eq=False)
class Gates:
    """Rooms, and one move for each opening between two of them.

    Attributes:
        rooms: each cell's room.
        moves: where each move leads without leaving the room (cells, moves).
        cells: the two cells of each gate's move (gates, 2). The first is outside the passage.
        actions: that move's number.
        widest: the metres across the widest gate.
    """

    rooms: Ints
    moves: Ints
    cells: Ints
    actions: Ints
    widest: float


def find_gates(floor: Floor, closures: Closures) -> Gates:
    """Cut a floor into rooms and gates."""
    # Each passage has a random tag. Equal sums of tags then stand for equal sets of passages.
    tags = np.random.default_rng(0).integers(1, 2**40, len(closures.losses))
    removers = np.zeros((len(floor.points), len(MOVES) + 1), np.int64)
    depth = np.zeros(len(floor.points), np.int32)
    for tag, (cells, bits) in zip(tags, closures.losses, strict=True):
        lost = bits[:, None] >> np.arange(len(MOVES) + 1) & 1
        removers[cells] += tag * lost
        depth[cells] += lost[:, -1]
    of_moves, of_cells, there = removers[:, :-1], removers[:, -1], floor.neighbours
    inner = (of_moves == of_cells[:, None]) & (of_moves == of_cells[there])
    gates = _cut(floor, inner, of_moves, depth)
    crowded = np.bincount(gates.rooms[gates.cells].ravel(), minlength=len(depth)) > _MOST_GATES
    if not crowded.any():
        return gates
    tiles = (floor.points // _TILE).astype(np.int32) @ np.array([1, 2**15], np.int32)
    tiles *= crowded[gates.rooms]
    return _cut(floor, inner & (tiles[there] == tiles[:, None]), of_moves, depth)


def _cut(floor: Floor, inner: Bools, removers: Ints, depth: Ints) -> Gates:
    """Find the rooms that the `inner` moves hold together, and the gates between them."""
    there = floor.neighbours
    moves = np.where(inner, there, np.int32(UNAVAILABLE))
    room_count, rooms = connected_components(step_graph(moves[None]), directed=False)
    rank = depth.astype(np.int64) * room_count + rooms
    outside, actions = np.nonzero((there >= 0) & (rank[:, None] < rank[there]))
    inside = there[outside, actions]
    kinds = _numbered(rooms[outside], rooms[inside], removers[outside, actions])
    openings = _adjoining(kinds, outside, moves)

    middles = (floor.points[outside] + floor.points[inside]) / 2
    offsets = middles - _means(openings, middles)[openings]
    openings = _numbered(openings, *np.rint(offsets / _WIDEST_GATE).astype(int).T)
    off_centre = np.hypot(*(middles - _means(openings, middles)[openings]).T)
    order = np.lexsort((off_centre + floor.costs[outside, actions], openings))
    chosen = order[np.unique(openings[order], return_index=True)[1]]
    cells = np.column_stack([outside, inside])[chosen]
    return Gates(rooms, moves, cells, actions[chosen], 2 * float(off_centre.max(initial=0)))


def _adjoining(kinds: Ints, cells: Ints, moves: Ints) -> Ints:
    """Give one number to the moves of a kind that begin in an unbroken row of cells."""
    keys, owners = np.unique(kinds * len(moves) + cells, return_inverse=True)
    if not len(keys):
        return owners
    neighbours = moves[keys % len(moves)]
    wanted = (keys - keys % len(moves))[:, None] + neighbours
    found = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    rows, columns = np.nonzero((neighbours >= 0) & (keys[found] == wanted))
    return linked_groups(len(keys), rows, found[rows, columns])[1][owners]


def _numbered(*columns: Ints) -> Ints:
    return np.unique(np.column_stack(columns), axis=0, return_inverse=True)[1].ravel()


def _means(groups: Ints, points: Floats) -> Floats:
    sums = np.column_stack([np.bincount(groups, axis) for axis in points.T])
    return np.asarray(sums / np.bincount(groups)[:, None])
