"""Train PPO on a family, beside stock stable-baselines3 on MiniGrid. Both use one thread."""

import argparse
import os
import tempfile
import time

import gymnasium
import numpy as np
import stable_baselines3
from minigrid.wrappers import ImgObsWrapper
from tabulate import tabulate

from xar_ros.aliases import Floats, silent
from xar_ros.policies.networks import isolated_training
from xar_ros.policies.ppo import Ppo
from xar_ros.policies.ppo.env import starting_places
from xar_ros.policies.ppo.recipe import Recipe
from xar_ros.policies.quality import quality
from xar_ros.worlds import load_model
from xar_ros.worlds.experience import Experience

STOCK_STEPS = 8192
HEADERS = [
    "PPO on",
    "Steps",
    "Wall s",
    "CPU s",
    "Steps/CPU s",
    "Times stock",
    "Solved",
    "Excess",
    "Tried",
]


def clocks() -> Floats:
    return np.array([time.perf_counter(), time.process_time()])


def stock_seconds() -> Floats:
    env = ImgObsWrapper(gymnasium.make("MiniGrid-DoorKey-8x8-v0"))
    with isolated_training():
        model = stable_baselines3.PPO("MlpPolicy", env, seed=0, device="cpu")
        model.learn(1)  # one rollout, to warm up
        begun = clocks()
        model.learn(STOCK_STEPS)
        return clocks() - begun


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("worlds", nargs="*", default=["doorkey"])
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    def timing(steps: int, seconds: Floats) -> list[str]:
        wall, cpu = seconds
        gain = steps / cpu * stock[1] / STOCK_STEPS
        return [f"{steps:,}", f"{wall:.1f}", f"{cpu:.1f}", f"{steps / cpu:,.0f}", f"{gain:.0f}"]

    stock = stock_seconds()
    rows = [["MiniGrid DoorKey-8x8, stock", *timing(STOCK_STEPS, stock)]]
    for source in args.worlds:
        family = load_model(source)
        experience = Experience(family)
        with tempfile.TemporaryDirectory() as os.environ["XDG_CACHE_HOME"]:  # no checkpoint yet
            begun = clocks()
            weights = Ppo.learn(experience, args.seed, silent)
            seconds = clocks() - begun
        steps = Recipe.sized(len(starting_places(family)), len(family.states)).steps
        shares = [f"{share:.2%}" for share in quality(Ppo.restore(family, weights))]
        tried = "" if not family.needs_exploring else f"{experience.coverage():.1%}"
        rows.append([family.name, *timing(steps, seconds), *shares, tried])
    print(tabulate(rows, HEADERS, "github", disable_numparse=True))


if __name__ == "__main__":
    main()
