"""The training phase of Nguyen, Hieida and Nagai: one agent learns to build the shapes alone."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import gymnasium
import numpy as np
import torch
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor, NatureCNN
from stable_baselines3.common.vec_env import DummyVecEnv
from typing_extensions import override

from xar_ros.aliases import Arrays, Floats, Ints, Progress, silent
from xar_ros.checks import known_name, whole_number
from xar_ros.policies.dqn.double_dqn import DoubleDqn
from xar_ros.policies.dqn.network import REWARD_SCALE, features
from xar_ros.policies.networks import isolated_training, to_arrays, training_device
from xar_ros.worlds.blocks import optimum, rules, views
from xar_ros.worlds.blocks.env import BlocksEnv
from xar_ros.worlds.experience import Experience

_BOARDS = len(rules.HEIGHTS)
_NUMBERS = np.arange(len(rules.SHAPES) * _BOARDS)
"""All observations. An observation's number is `goal * _BOARDS + board`."""
_STEPS_PER_UPDATE = 16
_NEVER = 2**62
"""Stands in for a limit of stable-baselines3 that is not wanted."""
WINDOW = 100
"""Episodes between two tests of the greedy policy, and in one point of the paper's Fig. 3."""


class CellInput(BaseFeaturesExtractor):
    """Turns observations' numbers (batch, 1) into their cells (batch, 32)."""

    def __init__(self, observation_space: gymnasium.Space[Any]) -> None:
        table = torch.from_numpy(features(*np.divmod(_NUMBERS, _BOARDS)))
        super().__init__(observation_space, table.shape[1])
        self.table: torch.Tensor
        self.register_buffer("table", table, persistent=False)

    @override
    def forward(self, numbers: torch.Tensor) -> torch.Tensor:
        return self.table[numbers[:, 0].long()]


class ImageInput(NatureCNN):
    """Turns observations' numbers into their images, and applies conv1 to fc4 of Table 1."""

    def __init__(self, observation_space: gymnasium.Space[Any]) -> None:
        super().__init__(gymnasium.spaces.Box(0, 255, (2, views.PIXELS, views.PIXELS), np.uint8))

    @override
    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        images = views.images(*np.divmod(observations[:, 0].long().cpu().numpy(), _BOARDS))
        return super().forward(
            torch.from_numpy(images).to(observations.device).permute(0, 3, 1, 2) / 255
        )


@dataclass(frozen=True)
class Recipe:
    """A network and how to train it. The paper gives none of these settings."""

    extractor: type[BaseFeaturesExtractor]
    hidden: tuple[int, ...]
    episodes: int
    """The exploration rate and the learning rate fall over this many episodes."""
    learning_rate: float
    batch_size: int
    updates_per_target: int
    """Gradient steps between two copies into the target network. It must be large: a half-trained
    target lowers the shapes' values unevenly, until a change of goal seems to pay."""


RECIPES = {
    "dense": Recipe(
        CellInput, (128, 64), 2000, learning_rate=3e-3, batch_size=512, updates_per_target=750
    ),
    "paper": Recipe(ImageInput, (), 800, learning_rate=5e-4, batch_size=32, updates_per_target=600),
}


@dataclass(frozen=True)
class Training:
    """The result of training one agent.

    Attributes:
        weights: the Q-network's layers.
        steps: how many steps each episode took.
        rewards: the sum of each episode's rewards.
        solved: the share of the 16 starts from which the greedy policy builds its shape in the
            fewest steps, after every `WINDOW` episodes and after the last.
        device: "cpu" or "cuda".
    """

    weights: Arrays
    steps: Ints
    rewards: Floats
    solved: Floats
    device: str


class _NumberedEnv(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Gives each observation as its number, and keeps the episodes' totals and transitions."""

    def __init__(self, totals: list[tuple[int, float]], experience: Experience | None) -> None:
        self._task = BlocksEnv("cells")
        super().__init__(self._task)
        self.observation_space = gymnasium.spaces.Box(0, len(_NUMBERS) - 1, (1,), np.int32)
        self._totals, self._experience = totals, experience
        self._rewards: list[float] = []

    def reset(self, **arguments: Any) -> tuple[Ints, dict[str, Any]]:
        self._task.reset(**arguments)
        self._rewards = []
        return self._number(), {}

    def step(self, action: Any) -> tuple[Ints, float, bool, bool, dict[str, Any]]:
        task, before = self._task, self._task.board
        _, reward, done, late, _ = task.step(int(action))
        if self._experience is not None and action < rules.FIRST_CHANGE:
            self._experience.record(task.goal, before, action, task.board)
        self._rewards.append(reward)
        if done or late:
            self._totals.append((len(self._rewards), sum(self._rewards)))
        return self._number(), reward / REWARD_SCALE, done, late, {}

    def _number(self) -> Ints:
        return np.array([self._task.goal * _BOARDS + self._task.board], np.int32)


def make_model(
    recipe: Recipe, seed: int, totals: list[tuple[int, float]], experience: Experience | None = None
) -> DoubleDqn:
    """Return an untrained agent, which adds each episode's steps and reward to `totals`."""
    model = DoubleDqn(
        "MlpPolicy",
        DummyVecEnv([lambda: _NumberedEnv(totals, experience)] * _STEPS_PER_UPDATE),
        buffer_size=200_000,
        learning_starts=1000,
        batch_size=recipe.batch_size,
        gamma=rules.DISCOUNT,
        train_freq=1,
        target_update_interval=recipe.updates_per_target * _STEPS_PER_UPDATE,
        policy_kwargs={
            "features_extractor_class": recipe.extractor,
            "net_arch": list(recipe.hidden),
            "optimizer_kwargs": {"fused": True},
        },
        seed=seed,
        device=training_device(convolutional=recipe.extractor is ImageInput),
    )
    for network in (model.q_net, model.q_net_target):
        # Starting from optimistic values keeps a shape learned early from drawing in the others.
        *_, bias = network.parameters()
        torch.nn.init.constant_(bias, rules.COMPLETION / REWARD_SCALE)
    model.set_logger(Logger(None, []))
    return model


def train(
    network: str = "dense",
    seed: int = 0,
    episodes: int | None = None,
    progress: Progress = silent,
    experience: Experience | None = None,
) -> Training:
    """Train one agent on the block task.

    Args:
        network: "dense", or "paper" for the convolutional one of the paper's Table 1.
        seed: decides the first weights, the episodes and the exploration.
        episodes: how many to play; by default those of the network's recipe.
        progress: told how far the work is.
        experience: if given, records the steps taken.
    """
    recipe = RECIPES[known_name(network, RECIPES, "network")]
    episodes = recipe.episodes if episodes is None else whole_number(episodes, "episodes", WINDOW)
    totals: list[tuple[int, float]] = []
    solved: list[float] = []

    def left() -> float:
        return max(0.0, 1 - len(totals) / episodes)

    def carry_on(*_: Any) -> bool:
        if len(totals) >= min(episodes, WINDOW * (len(solved) + 1)):
            solved.append(optimum.fewest_steps_share(lambda *seen: _choices(model, *seen)))
            progress("training", 1 - left())
        return left() > 0

    with isolated_training():
        model = make_model(recipe, whole_number(seed, "seed") % 2**32, totals, experience)
        model.exploration_schedule = lambda _: max(0.02, 1.1 * left() - 0.1)
        model.lr_schedule = lambda _: recipe.learning_rate * min(1.0, 0.02 + 1.5 * left())
        model.learn(_NEVER, carry_on, log_interval=_NEVER)
    steps, rewards = map(np.array, zip(*totals[:episodes], strict=True))
    return Training(to_arrays(model.q_net), steps, rewards, np.array(solved), model.device.type)


def _choices(model: DoubleDqn, goals: Ints, boards: Ints) -> Ints:
    return model.predict((goals * _BOARDS + boards)[:, None], deterministic=True)[0]
