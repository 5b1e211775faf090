"""How well episodes are merged into worlds, and goals inferred from moves, in recorded worlds."""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from tabulate import tabulate

from benchmarks._transitions import MOVES, episodes, open_floor
from xar_ros import Atlas, Dialogue
from xar_ros.worlds import load_model


def merging(folder: Path, seed: int) -> None:
    """Count the true worlds in which, and in no other, all steps of a merged world hold."""
    true, table = load_model("doorkey-6"), []
    ends = true.successors(true.all_worlds[:, None], true.all_states)
    for count, length in ((1_500, 1_000), (300, 1_000), (1_500, 200)):
        walks, _ = episodes(np.random.default_rng(seed), count, length)
        walks.to_csv(path := folder / "steps.csv", index=False)
        merged, back = load_model(path), set()
        states = np.array([true.state_number(state) for state in merged.states])
        actions = np.array([true.actions.index(action) for action in merged.actions])
        for reached in merged.successors(merged.all_worlds[:, None], merged.all_states):
            state, action = np.nonzero(reached >= 0)
            holds = ends[:, states[state], actions[action]] == states[reached[state, action]]
            if len(fitting := np.flatnonzero(holds.all(axis=1))) == 1:
                back.add(int(fitting[0]))
        table.append([f"{count:,}", f"{length:,}", len(merged.worlds), len(back)])
    headers = ["Episodes", "Steps, at most", "Worlds made", f"Of the {len(true.worlds)}, came back"]
    print(tabulate(table, headers, "github"), end="\n\n")


def goals(folder: Path, seed: int, trials: int = 200) -> None:
    corners = [(0, 0), (0, 14), (14, 0), (14, 14)]
    open_floor(15, corners).to_csv(path := folder / "floor.csv", index=False)
    atlas = Atlas.learn(path, embedding="spectral")
    family, table = atlas.family, []
    for name, aside, misled in (("direct", 0, 0), ("30% random moves", 0.3, 0), ("turns", 0, 10)):
        rng, right = np.random.default_rng(seed), {"bayes": 0, "cav": 0, "and1": 0}
        for _ in range(trials):
            goal, other = rng.permutation(len(corners))[:2]
            state = family.state_number({"x": 7, "y": 7})
            dialogues = {method: Dialogue(atlas, method=method) for method in right}
            for move in range(misled + 12):
                world = other if move < misled else goal
                best = np.flatnonzero(atlas.planner.endorses(world, state))
                action = rng.integers(len(MOVES)) if rng.random() < aside else rng.choice(best)
                for dialogue in dialogues.values():
                    dialogue.observe(family.states[state], family.actions[action])
                state = int(family.successors(world, state)[action])
                if family.is_goal(goal, state):
                    break
            for method, dialogue in dialogues.items():
                right[method] += dialogue.estimate()[0].world == atlas.worlds[goal]
        table.append([name, *(f"{count / trials:.0%}" for count in right.values())])
    print(tabulate(table, ["Simulated person", *right], "github"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed
    with tempfile.TemporaryDirectory() as folder:
        merging(Path(folder), seed)
        goals(Path(folder), seed)
