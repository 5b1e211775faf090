"""What training and the trained policy agree on: the Q-network's inputs, layers and scale."""

import numpy as np

from xar_ros.aliases import Floats, Index
from xar_ros.worlds.blocks import views

LAYERS = ("q_net.0", "q_net.2", "q_net.4")
"""The names of the dense network's layers."""
REWARD_SCALE = 10.0
"""Rewards are divided by this for the networks, which keeps their outputs near 1."""


def features(goals: Index, boards: Index) -> Floats:
    """Return the dense network's input (..., 32): the board's and the goal's cells, as 1 and -1."""
    cells = views.cells(goals, boards)
    return cells.reshape(*cells.shape[:-3], -1).astype(np.float32) * 2 - 1
