"""`Atlas.from_env`, beside the least that it needs: as many steps of the environment alone."""

from collections.abc import Callable, Iterator

import gymnasium
import numpy as np
from gymnasium.envs.toy_text.frozen_lake import generate_random_map

from benchmarks.table import Row
from benchmarks.timing import cpu_seconds
from xar_ros import Atlas

_Make = Callable[[object], gymnasium.Env]


def firm_lake(side: int) -> _Make:
    rows = generate_random_map(side, p=0.9, seed=0)
    return lambda _: gymnasium.make(
        "FrozenLake-v1", desc=rows, is_slippery=False, max_episode_steps=25 * side
    )


def random_walk(env: gymnasium.Env, steps: int) -> None:
    env.reset(seed=0)
    for action in np.random.default_rng(0).integers(env.action_space.n, size=steps).tolist():
        _, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()


def row(name: str, make: _Make) -> Row:
    made: list[Atlas] = []
    ours = cpu_seconds(lambda: made.append(Atlas.from_env(make)))
    states, steps = len(made[0].model.states), made[0].recipe["explored"]["steps"]
    alone = cpu_seconds(lambda: random_walk(make({}), steps))
    what = f"`Atlas.from_env`: {name}, {states:,} states"
    return Row(what, ours, "s", alone, f"its {steps:,} steps alone")


def rows() -> Iterator[Row]:
    Atlas.from_env(firm_lake(3), tries=1)  # imports all that it needs
    yield row("FrozenLake, slippery", lambda _: gymnasium.make("FrozenLake-v1"))
    yield row("a firm lake", firm_lake(22))
    yield row("a firm lake", firm_lake(70))
