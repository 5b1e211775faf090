"""How well `Atlas.from_env` plans on Gymnasium's toy environments, beside tabular Q-learning.

Exact value iteration on each environment's own table judges both, and shares no code with them.
Q-learning gets as many steps as exploring took. All states count, also those off the best way.
"""

import argparse
import random

import gymnasium
import numpy as np
from exact_values import action_values, live_states
from tabulate import tabulate

from xar_ros import Atlas

TAXI = max(name for name in gymnasium.registry if name.startswith("Taxi"))
TASKS = {
    "FrozenLake, slippery": ("FrozenLake-v1", {}),
    "FrozenLake 8 x 8, slippery": ("FrozenLake8x8-v1", {}),
    "CliffWalking": ("CliffWalking-v1", {}),
    "CliffWalking, slippery": ("CliffWalking-v1", {"is_slippery": True}),
    "Taxi": (TAXI, {}),
}
NEAR = 0.05
"""A first step is near the best if its exact value is within this of the best one's."""


def q_learning(env: gymnasium.Env, steps: int, seed: int) -> np.ndarray:
    """Return each state's greedy action after so many steps, a fifth of them at random."""
    rng, actions = random.Random(seed), range(env.action_space.n)
    q = [[0.0] * len(actions) for _ in range(env.observation_space.n)]
    state, _ = env.reset(seed=seed)
    for _ in range(steps):
        row = q[state]
        action = rng.choice(
            actions if rng.random() < 0.2 else [a for a in actions if row[a] == max(row)]
        )
        state, reward, ended, cut, _ = env.step(action)
        row[action] += 0.1 * (reward + 0.99 * max(q[state]) * (not ended) - row[action])
        if ended or cut:
            state, _ = env.reset()
    return np.argmax(q, axis=1)


def measure(name: str, options: dict[str, bool], seed: int) -> tuple[float, ...]:
    """Return the steps, and how good the first steps and the error bar are."""
    env = gymnasium.make(name, **options)
    exact, live = action_values(env), live_states(env)
    atlas = Atlas.from_env(lambda _: gymnasium.make(name, **options), seed=seed)
    start = atlas.model.default_start
    prospect = atlas.way(atlas.worlds[0], start).prospect
    steps = atlas.recipe["explored"]["steps"]
    ours = [int(atlas.plan(start={"state": state})[0][1]) for state in live]
    theirs = q_learning(env, steps, seed)[live]
    near = [
        np.mean(exact[live].max(axis=1) - exact[live, first] <= NEAR) for first in (ours, theirs)
    ]
    miss = abs(prospect.value - exact[atlas.model.states[start]["state"]].max())
    return steps, *near, miss <= 1.96 * prospect.error + 1e-6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=1, help="how many to average over")
    seeds, rows = parser.parse_args().seeds, []
    for label, (name, options) in TASKS.items():
        found = np.array([measure(name, options, seed) for seed in range(seeds)], float)
        steps, ours, theirs, _ = found.mean(axis=0)
        within = f"{found[:, -1].sum():.0f} of {seeds}"
        rows.append([label, f"{steps:,.0f}", f"{ours:.1%}", f"{theirs:.1%}", within])
    headers = ["Task", "Steps", f"First steps within {NEAR} of the best"]
    headers += ["By Q-learning", "True value in the 95% interval"]
    print(tabulate(rows, headers, "github", disable_numparse=True))


if __name__ == "__main__":
    main()
