"""Strides: runs of up to three moves that cost only the straight line between their ends.

Eight moves make some directions 8% dearer than others, which decides between ways that a planner
like NavFn finds nearly equal. With strides it is 1.3% at most. Since a stride is made of moves, all
that bars a move bars it too.
"""

import numpy as np

from xar_ros.aliases import Floats, Ints
from xar_ros.worlds.building.lattice import MOVES

_SLANTS = np.argwhere((MOVES[:4] @ MOVES.T == 1) & (np.arange(len(MOVES)) >= 4)).tolist()
"""Each straight move, with each diagonal one beside it."""
_PAIRS = [pair for a, b in _SLANTS for pair in ((a, b), (b, a))]

SINGLE_MOVES: list[tuple[int, ...]] = [(move,) for move in range(len(MOVES))]
STRIDES = [*SINGLE_MOVES, *_PAIRS, *((a, b, a) for a, b in _PAIRS)]
"""The moves of each stride. Each comes after the stride that is one move shorter."""


def stride_table(moves: Ints, costs: Floats, strides: list[tuple[int, ...]]) -> tuple[Ints, Floats]:
    """Return where each stride leads from each cell, and its cost: both (cells, strides).

    Args:
        moves: where each move leads (cells, moves); -1 for nowhere.
        costs: each move's cost (cells, moves).
        strides: `SINGLE_MOVES` or `STRIDES`.

    Returns:
        A stride that cannot be made leads to cell 0, at an infinite cost.
    """
    costs = np.where(moves < 0, np.inf, costs)
    if len(strides) == len(MOVES):
        return moves.clip(0), costs
    targets = np.empty((len(strides), len(moves)), np.int32)
    sums = np.empty(targets.shape)
    targets[: len(MOVES)], sums[: len(MOVES)] = moves.clip(0).T, costs.T
    for row, stride in enumerate(strides[len(MOVES) :], len(MOVES)):
        before = strides.index(stride[:-1])
        targets[stride[-1]].take(targets[before], out=targets[row], mode="clip")
        sums[stride[-1]].take(targets[before], out=sums[row], mode="clip")
        sums[row] += sums[before]
    return targets.T.copy(), np.multiply(sums.T, _STRAIGHTNESS, order="C")


def _straightness(stride: tuple[int, ...]) -> float:
    """Return the straight line across a stride, as a share of the length of its moves."""
    moves = MOVES[list(stride)]
    return float(np.hypot(*moves.sum(axis=0)) / np.hypot(*moves.T).sum())


_STRAIGHTNESS = np.array([_straightness(stride) for stride in STRIDES])
