"""Tables of recorded transitions for the benchmarks."""

import numpy as np
import pandas as pd

from xar_ros.aliases import Ints
from xar_ros.worlds import Family, load_model

MOVES = {"east": (1, 0), "west": (-1, 0), "north": (0, 1), "south": (0, -1)}


def rows_of(family: Family, worlds: Ints, states: Ints, actions: Ints) -> pd.DataFrame:
    reached = family.successors(worlds, states)[np.arange(len(worlds)), actions]
    columns = {"action": np.array(family.actions)[actions]}
    for name in family.states.names:
        values = family.states.column(name)
        columns |= {name: values[states], f"next_{name}": values[reached]}
    return pd.DataFrame(columns | {"reached_goal": family.is_goal(worlds, reached)})


def every_step(source: str) -> pd.DataFrame:
    family = load_model(source)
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
