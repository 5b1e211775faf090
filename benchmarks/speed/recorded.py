"""Recorded transitions: a million rows, merged episodes, and goals inferred from moves."""

import argparse
import csv
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from tabulate import tabulate

from xar_ros import Atlas, Dialogue
from xar_ros.aliases import Ints
from xar_ros.dialogue.trials import draw_trial
from xar_ros.worlds import Family, load_model

MOVES = {"east": (1, 0), "west": (-1, 0), "north": (0, 1), "south": (0, -1)}


def embedded(family: Family, embedding: str) -> Atlas:
    atlas = Atlas.learn(family, embedding=embedding)
    atlas.learn_vectors()
    return atlas


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    began = time.process_time()
    result = call()
    return time.process_time() - began, result


def rows_of(family: Family, worlds: Ints, states: Ints, actions: Ints) -> pd.DataFrame:
    reached = family.successors(worlds, states)[np.arange(len(worlds)), actions]
    columns = {"action": np.array(family.actions)[actions]}
    for name in family.states.names:
        values = family.states.column(name)
        columns |= {name: values[states], f"next_{name}": values[reached]}
    return pd.DataFrame(columns | {"reached_goal": family.is_goal(worlds, reached)})


def many_worlds() -> pd.DataFrame:
    family = load_model("doorkey-9")
    steps = np.nonzero(family.successors(family.all_worlds[:, None], family.all_states) >= 0)
    features = {name: family.worlds.column(name)[steps[0]] for name in family.worlds.names}
    return rows_of(family, *steps).assign(world=steps[0], **features)


def open_floor(side: int, goals: list[tuple[int, int]]) -> pd.DataFrame:
    world, x, y, move = np.indices((len(goals), side, side, len(MOVES))).reshape(4, -1)
    reached = np.clip(np.stack([x, y], 1) + np.array(list(MOVES.values()))[move], 0, side - 1)
    done = (reached == np.array(goals)[world]).all(axis=1)
    steps = {"x": x, "y": y, "next_x": reached[:, 0], "next_y": reached[:, 1]}
    return pd.DataFrame(steps).assign(
        world=world, action=np.array(list(MOVES))[move], reached_goal=done
    )


def episodes(rng: np.random.Generator, count: int, length: int) -> tuple[pd.DataFrame, Ints]:
    """Walk at random in the worlds of doorkey-6. Also return each episode's world."""
    family = load_model("doorkey-6")
    worlds = rng.integers(len(family.worlds), size=count)
    starts = family.is_start(worlds[:, None], family.all_states)
    states, walking, steps = (rng.random(starts.shape) * starts).argmax(1), np.arange(count), []
    for _ in range(length):
        actions = rng.integers(len(family.actions), size=len(walking))
        steps.append((walking, states, actions))
        states = family.successors(worlds[walking], states)[np.arange(len(walking)), actions]
        going = ~family.is_goal(worlds[walking], states)
        walking, states = walking[going], states[going]
    episode, states, actions = map(np.concatenate, zip(*steps, strict=True))
    frame = rows_of(family, worlds[episode], states, actions).assign(episode=episode)
    return frame.sort_values("episode", kind="stable"), worlds


def plain_graphs(path: Path) -> dict[str, nx.DiGraph]:
    """The baseline: the csv module into a networkx graph per label, with no checks or merging."""
    graphs: dict[str, nx.DiGraph] = defaultdict(nx.DiGraph)
    with path.open(newline="") as file:
        rows = csv.DictReader(file)
        after = [name for name in rows.fieldnames or () if name.startswith("next_")]
        before = [name.removeprefix("next_") for name in after]
        for row in rows:
            ends = (tuple(row[name] for name in names) for names in (before, after))
            graphs[row.get("world") or row["episode"]].add_edge(*ends, action=row["action"])
    return graphs


def answer(dialogue: Dialogue) -> None:
    dialogue.query(0, dialogue.atlas.family.actions[1])
    dialogue.explain()


def sizes(folder: Path, seed: int) -> None:
    rng = np.random.default_rng(seed)
    walks, truth = episodes(rng, 1_500, 1_000)
    files = {
        "doorkey-9, every step": many_worlds(),
        "250 x 250 floor, 4 goals": open_floor(250, [(249, 249), (0, 249), (249, 0), (125, 125)]),
        f"1,500 random episodes in {len(set(truth))} worlds": walks,
    }
    table = []
    for name, frame in files.items():
        frame.to_csv(path := folder / "steps.csv", index=False)
        baseline, _ = timed(partial(plain_graphs, path))
        parse, _ = timed(partial(pd.read_csv, path))
        read, family = timed(partial(load_model, path))
        learn, atlas = timed(partial(embedded, family, "spectral"))
        default, _ = timed(partial(embedded, family, "graph2vec"))
        trial = draw_trial(atlas, rng)
        dialogue = Dialogue(atlas, trial.robot, trial.start)
        dialogue.share()
        first, _ = timed(partial(answer, dialogue))
        counts = (f"{len(part):,}" for part in (frame, family.worlds, family.states))
        table.append([name, *counts, baseline, parse, read, learn, default, first])
    headers = ["File", "Rows", "Worlds", "States", "csv + networkx", "pandas.read_csv", "Read"]
    headers += ["Learn, spectral", "Learn, graph2vec", "First answer"]
    print("Seconds of processor time:\n")
    print(tabulate(table, headers, "github", floatfmt=".2f"), end="\n\n")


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
        sizes(Path(folder), seed)
        merging(Path(folder), seed)
        goals(Path(folder), seed)
