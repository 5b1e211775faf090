"""Many dense Q-networks as one module, so that a single matrix product serves them all."""

from collections.abc import Sequence

import numpy as np
import torch

from xar_ros.aliases import Arrays, Bools, Index, Ints
from xar_ros.policies.dqn.network import LAYERS, features

_ALL = slice(None)


class Population(torch.nn.Module):
    """Trained networks that share no weights, each with one more input: self (0) or other (1).

    That input's weights begin at 0, so each network starts out as the training phase left it.

    Args:
        networks: the weights of each dense network.
    """

    def __init__(self, networks: Sequence[Arrays]) -> None:
        super().__init__()
        weights = [np.stack([n[f"{layer}.weight"].T for n in networks]) for layer in LAYERS]
        biases = [np.stack([n[f"{layer}.bias"][None] for n in networks]) for layer in LAYERS]
        weights[0] = np.pad(weights[0], ((0, 0), (0, 1), (0, 0)))
        self.weights = torch.nn.ParameterList(torch.tensor(w).contiguous() for w in weights)
        self.biases = torch.nn.ParameterList(map(torch.tensor, biases))

    def forward(
        self, goals: Index, boards: Index, other: Index | Bools, part: slice = _ALL
    ) -> torch.Tensor:
        """Return the action values (networks, rows, 20).

        Args:
            goals: the goals. Like the next two, they broadcast to (networks, rows).
            boards: the boards.
            other: 1 where the partner is to move, and 0 where the agent is.
            part: the networks to run; by default all.
        """
        cells = features(goals, boards)
        flags = np.broadcast_to(np.asarray(other, np.float32), cells.shape[:-1])[..., None]
        layer = torch.from_numpy(np.concatenate([cells, flags], axis=-1)).to(self.biases[0].device)
        for depth, (weight, bias) in enumerate(zip(self.weights, self.biases, strict=True)):
            layer = torch.baddbmm(bias[part], layer.relu_() if depth else layer, weight[part])
        return layer

    def greedy(self, goals: Index, boards: Index, part: slice = _ALL) -> Ints:
        """Return the best actions (networks, rows) for the agents' own turns."""
        with torch.no_grad():
            return np.asarray(self(goals, boards, 0, part).cpu().numpy().argmax(axis=-1))
