"""Training PPO on DoorKey, beside stock stable-baselines3 on MiniGrid. Both use one thread."""

import os
import tempfile
from collections.abc import Iterator
from functools import partial

import gymnasium
import stable_baselines3
from minigrid.wrappers import ImgObsWrapper

from benchmarks.table import Row
from benchmarks.timing import cpu_seconds
from xar_ros.aliases import silent
from xar_ros.policies.networks import isolated_training
from xar_ros.policies.ppo import Ppo
from xar_ros.policies.ppo.env import starting_places
from xar_ros.policies.ppo.recipe import Recipe
from xar_ros.worlds import load_model
from xar_ros.worlds.experience import Experience

STOCK_STEPS = 4096


def stock_seconds_per_step() -> float:
    env = ImgObsWrapper(gymnasium.make("MiniGrid-DoorKey-8x8-v0"))
    with isolated_training():
        model = stable_baselines3.PPO("MlpPolicy", env, seed=0, device="cpu")
        model.learn(1)  # one rollout, to warm up
        return cpu_seconds(lambda: model.learn(STOCK_STEPS)) / STOCK_STEPS


def rows() -> Iterator[Row]:
    stock, family = stock_seconds_per_step(), load_model("doorkey")
    steps = Recipe.sized(len(starting_places(family)), len(family.states)).steps
    with tempfile.TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:  # no checkpoint yet
        ours = cpu_seconds(partial(Ppo.learn, Experience(family), 0, silent))
    what = f"Training PPO on DoorKey, {steps:,} steps"
    name = f"stock PPO on MiniGrid, scaled up from {STOCK_STEPS:,} steps"
    yield Row(what, ours, "s", stock * steps, name, target=stock * steps / 2)
