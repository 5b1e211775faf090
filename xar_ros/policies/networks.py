"""What the policies with a network share. Training needs torch; using the weights does not."""

from __future__ import annotations

import random
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Arrays, Floats, Index, Ints
from xar_ros.extras import needing
from xar_ros.policies.policy import Policy
from xar_ros.worlds import Family

if TYPE_CHECKING:
    import torch

_ROWS_AT_ONCE = 4096


def require_rl(policy: str) -> None:
    """Raise an `XarError` that says what to install, if the extra `rl` is missing."""
    with needing("rl", f"training {policy}"):
        import_module("torch")
        import_module("stable_baselines3")


def training_device(*, convolutional: bool) -> str:
    """Return "cuda" for a convolutional network if a GPU is present, and otherwise "cpu".

    A GPU is used only where it was measured to be faster. The paper's convolutional DQN trained
    nearly four times as fast on one; PPO and the dense DQN were no faster than on one core.
    """
    import torch

    return "cuda" if convolutional and torch.cuda.is_available() else "cpu"


@contextmanager
def isolated_training() -> Iterator[None]:
    """Train on one thread, and put back the global random generators afterwards.

    Sums then round alike whatever the number of cores, and the seeds that stable-baselines3 sets
    do not reach the calling program.
    """
    import torch

    threads, python, numpy = torch.get_num_threads(), random.getstate(), np.random.get_state()  # noqa: NPY002
    torch.set_num_threads(1)
    try:
        with torch.random.fork_rng(devices=range(min(1, torch.cuda.device_count()))):
            yield
    finally:
        torch.set_num_threads(threads)
        random.setstate(python)
        np.random.set_state(numpy)  # noqa: NPY002


def to_arrays(module: torch.nn.Module) -> Arrays:
    """Copy a network's weights into plain arrays."""
    return {name: tensor.cpu().numpy().copy() for name, tensor in module.state_dict().items()}


def dense(weights: Arrays, layers: Sequence[str], inputs: Floats) -> Floats:
    """Apply the named `torch.nn.Linear` layers in NumPy, with a ReLU between each two."""
    for depth, layer in enumerate(layers):
        inputs = np.maximum(inputs, 0) if depth else inputs
        inputs = inputs @ weights[f"{layer}.weight"].T + weights[f"{layer}.bias"]
    return inputs


class NetworkPolicy(Policy):
    """The softmax of a network's scores over the available actions, each computed only once."""

    def __init__(self, family: Family) -> None:
        super().__init__(family)
        self._chances = np.zeros(family.table_shape, np.float32)
        self._known = np.zeros(family.table_shape[:2], bool)

    @abstractmethod
    def logits(self, worlds: Ints, states: Ints) -> Floats:
        """Return the network's scores (rows, actions), given a world and a state for each row."""

    @override
    def probabilities(self, worlds: Index, states: Index) -> Floats:
        missing = ~self._known[worlds, states]
        if missing.any():
            all_worlds, all_states = (a[missing] for a in np.broadcast_arrays(worlds, states))
            for first in range(0, len(all_worlds), _ROWS_AT_ONCE):
                part = slice(first, first + _ROWS_AT_ONCE)
                self._evaluate(all_worlds[part], all_states[part])
        return np.asarray(self._chances[worlds, states], float)

    def _evaluate(self, worlds: Ints, states: Ints) -> None:
        from scipy.special import softmax

        available = self.family.with_experience(None).successors(worlds, states) >= 0
        live = available.any(axis=-1) & self.family.has(worlds, states)
        if live.any():
            logits = np.where(available[live], self.logits(worlds[live], states[live]), -np.inf)
            self._chances[worlds[live], states[live]] = softmax(logits, axis=-1)
        self._known[worlds, states] = True
