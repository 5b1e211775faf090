"""Training with stable-baselines3, in rounds between which a run can stop and go on."""

import time

import numpy as np
import stable_baselines3
import torch
from gymnasium import spaces
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from torch import nn

from xar_ros.aliases import Arrays, Progress
from xar_ros.errors import XarError
from xar_ros.policies.networks import isolated_training, to_arrays, training_device
from xar_ros.policies.ppo.checkpoint import Checkpoint
from xar_ros.policies.ppo.env import FamilyEnv, starting_places
from xar_ros.policies.ppo.recipe import Recipe
from xar_ros.worlds.experience import Experience
from xar_ros.worlds.sources import store_model

CHECKPOINT_SECONDS = 5.0

_ADAM_STATE = ("step", "exp_avg", "exp_avg_sq")


class _Trunk(BaseFeaturesExtractor):
    """The two hidden layers, which the actor and the critic share."""

    def __init__(self, observation_space: spaces.Box, width: int) -> None:
        super().__init__(observation_space, width)
        first, second = nn.Linear(observation_space.shape[0], width), nn.Linear(width, width)
        self.layers = nn.Sequential(first, nn.ReLU(inplace=True), second, nn.ReLU(inplace=True))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        hidden: torch.Tensor = self.layers(inputs)
        return hidden


class Trainer:
    """A PPO run. Each round has its own seed, so `state` need hold no random generator.

    Args:
        experience: gives the worlds, and records the steps taken in them.
        seed: decides the first weights and all rounds.
    """

    def __init__(self, experience: Experience, seed: int) -> None:
        family, starts = experience.family, starting_places(experience.family)
        if not len(starts):
            raise XarError(f"{family.name} has no route to a goal that ppo could learn")
        self.recipe = recipe = Recipe.sized(len(starts), len(family.states))
        self.env = FamilyEnv(experience, starts, recipe)
        self.rounds_done, self._seed = 0, seed
        self.model = stable_baselines3.PPO(
            "MlpPolicy",
            self.env,
            learning_rate=lambda _: recipe.learning_rate * min(1, 2 * (1 - self.fraction)),
            n_steps=recipe.horizon,
            batch_size=recipe.episodes,
            n_epochs=1,
            gamma=recipe.discount,
            gae_lambda=recipe.gae_lambda,
            vf_coef=recipe.value_weight,
            policy_kwargs={
                "features_extractor_class": _Trunk,
                "features_extractor_kwargs": {"width": recipe.width},
                "net_arch": [],
                "optimizer_kwargs": {"eps": 1e-5, "fused": True},
            },
            seed=self._round_seed(),
            device=training_device(convolutional=False),
        )
        self.model.set_logger(Logger(None, []))

    @property
    def fraction(self) -> float:
        """The share of the rounds that are done."""
        return self.rounds_done / self.recipe.rounds

    def run_round(self) -> None:
        """Gather steps, and learn from them."""
        model, recipe = self.model, self.recipe
        model.set_random_seed(self._round_seed())
        model.ent_coef = float(np.interp(self.fraction, (0, 1), recipe.entropy))
        model.learn(recipe.episodes * recipe.horizon)
        self.rounds_done += 1

    def actor(self) -> Arrays:
        """Return the layers that lead from an observation to the actions' scores."""
        policy = self.model.policy
        hidden = policy.get_submodule("features_extractor.layers").children()
        return to_arrays(nn.Sequential(*hidden, policy.action_net))

    def state(self) -> Arrays:
        """Return all that `resume` needs, after at least one round."""
        policy = self.model.policy
        moments = {
            f"{name}/{part}": policy.optimizer.state[parameter][part].cpu().numpy().copy()
            for name, parameter in policy.named_parameters()
            for part in _ADAM_STATE
        }
        run = {"rounds": np.array(self.rounds_done), **self.env.state()}
        return to_arrays(policy) | moments | run

    def resume(self, state: Arrays) -> None:
        """Go on from a `state`, and add the steps taken before it to the experience."""
        policy = self.model.policy
        policy.load_state_dict({name: torch.tensor(state[name]) for name in policy.state_dict()})
        for name, parameter in policy.named_parameters():
            policy.optimizer.state[parameter] = {
                part: torch.tensor(state[f"{name}/{part}"], device=parameter.device)
                for part in _ADAM_STATE
            }
        self.env.resume(state)
        self.rounds_done = int(state["rounds"])

    def _round_seed(self) -> int:
        return int(np.random.SeedSequence([self._seed, self.rounds_done]).generate_state(1)[0])


def train(experience: Experience, seed: int, progress: Progress) -> Arrays:
    """Train PPO, going on from any checkpoint of the run, and return the actor's layers."""
    with isolated_training():
        trainer = Trainer(experience, seed)
        kind, *stored = store_model(experience.family)
        checkpoint = Checkpoint(kind, tuple(stored), seed, trainer.recipe)
        if state := checkpoint.load():
            trainer.resume(state)
        saved_at = time.monotonic()
        progress("training", trainer.fraction)
        while trainer.fraction < 1:
            trainer.run_round()
            try:
                progress("training", trainer.fraction)
            except BaseException:  # `progress` cancels by raising
                checkpoint.save(trainer.state())
                raise
            if trainer.fraction == 1 or time.monotonic() - saved_at >= CHECKPOINT_SECONDS:
                checkpoint.save(trainer.state())
                saved_at = time.monotonic()
        return trainer.actor()
