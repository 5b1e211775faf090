"""The training phase over several seeds, beside the exact optimum: the paper's Fig. 3."""

import time
from pathlib import Path

import numpy as np

from xar_ros.aliases import Progress, silent
from xar_ros.experiments.plots import panels
from xar_ros.experiments.results import Plot, Record, Result, Table
from xar_ros.extras import needing
from xar_ros.io.files import write_atomically
from xar_ros.policies.dqn.training import WINDOW, Training, train
from xar_ros.worlds.blocks import optimum, rules

with needing("rl", "the block task"):
    from safetensors.numpy import save

WEIGHTS_FORMAT = "1"
DISCOUNTS = (0.8, 0.9, 0.95, 0.97, 0.98, 0.99)


def training_phase(
    network: str, seeds: range, episodes: int | None, folder: Path, progress: Progress = silent
) -> Result:
    """Train one agent for each seed, and compare them with the exact optimum.

    Args:
        network: "dense" or "paper".
        seeds: one for each agent.
        episodes: how many each plays; by default those of the network's recipe.
        folder: where each agent's weights are written, as safetensors.
        progress: told how far the work is.
    """
    rows, runs = [], {}
    for seed in seeds:

        def report(stage: str, fraction: float, seed: int = seed) -> None:
            progress(stage, (seed - seeds[0] + fraction) / len(seeds))

        began = time.perf_counter()
        runs[seed] = run = train(network, seed, episodes, report)
        rows.append({"seed": seed, **_summary(run), "seconds": time.perf_counter() - began})
        about = {"format": WEIGHTS_FORMAT, "network": network, "seed": str(seed)}
        write_atomically(folder / f"{network}_seed{seed}.safetensors", save(run.weights, about))
    return Result(
        f"Double DQN with the {network} network, on {run.device}.",
        {
            "seeds": Table("The greedy policy on the 16 starts (shape and first block).", rows),
            "discounts": Table("The exact optimum when alone.", list(map(_optimum, DISCOUNTS))),
        },
        {"fig3": _figure(runs)},
        [
            {"seed": seed, "episode": episode + 1, "steps": steps, "reward": reward}
            for seed, run in runs.items()
            for episode, (steps, reward) in enumerate(zip(run.steps, run.rewards, strict=True))
        ],
    )


def _summary(run: Training) -> Record:
    episodes, tests_to_last_failure = len(run.steps), len(np.trim_zeros(run.solved < 1, "b"))
    steady_from = min(episodes, (tests_to_last_failure + 1) * WINDOW)
    return {
        "episodes": episodes,
        "built in the fewest steps": round(16 * run.solved[-1]),
        "all 16 from episode": steady_from if run.solved[-1] == 1 else "",
    }


def _optimum(discount: float) -> Record:
    choices = optimum.optimal_values(discount).argmax(axis=-1)
    kept = optimum.fewest_steps_share(lambda goals, boards: choices[goals, boards])
    return {
        "discount": discount,
        "starts built in the fewest steps, of 16": round(16 * kept),
        "goals and boards where a change pays, of 2500": int((choices >= rules.FIRST_CHANGE).sum()),
    }


def _figure(runs: dict[int, Training]) -> Plot:
    figure, both = panels(2)
    for axes, name, best in zip(both, ("steps", "rewards"), optimum.best_totals(), strict=True):
        for seed, run in runs.items():
            count = len(run.steps) // WINDOW
            means = getattr(run, name)[: count * WINDOW].reshape(count, -1).mean(axis=1)
            axes.plot(WINDOW * np.arange(1, count + 1), means, marker=".", label=f"seed {seed}")
        axes.axhline(best, color="black", linestyle="--", label="optimum")
        axes.set(xlabel="episode", ylabel=f"total {name} per episode")
        axes.grid(visible=True, alpha=0.3)
    both[0].legend()
    return Plot(f"Fig. 3: the mean of every {WINDOW} episodes, exploration included.", figure)
