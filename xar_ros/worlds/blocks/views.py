"""What an agent sees: the board and its own goal shape."""

import numpy as np
from numpy.typing import NDArray

from xar_ros.aliases import Index
from xar_ros.worlds.blocks.rules import FINISHED, HEIGHTS, SIZE

PIXELS = 84

_FILLED = HEIGHTS[:, None, :] > np.arange(SIZE)[::-1, None]
_CELLS = np.stack(np.broadcast_arrays(_FILLED, _FILLED[FINISHED, None]), axis=-1).view(np.uint8)


def cells(goals: Index, boards: Index) -> NDArray[np.uint8]:
    """Return 1 for each block: (..., rows from the top, columns, board and goal shape)."""
    return np.array(_CELLS[goals, boards])


def images(goals: Index, boards: Index) -> NDArray[np.uint8]:
    """Return the board and the goal shape as white blocks on black: (..., 84, 84, 2)."""
    side = PIXELS // SIZE
    return (cells(goals, boards) * np.uint8(255)).repeat(side, axis=-2).repeat(side, axis=-3)
