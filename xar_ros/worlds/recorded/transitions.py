"""Numbered transitions, and how many a family may have."""

from typing import NamedTuple

import numpy as np

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.errors import XarError
from xar_ros.worlds.space import Space

MOST_WORLDS = 10_000
MOST_ACTIONS = 1_000
MOST_ENTRIES = 50_000_000
"""Worlds times states times actions: the size of a family's table."""


class Transitions(NamedTuple):
    """One entry per recorded step. The first gives the default world and start."""

    world: Ints
    state: Ints
    action: Ints
    reached: Ints
    goal: Bools
    """Whether the state reached is a goal."""
    cost: Floats

    def only(self, rows: Ints | Bools) -> "Transitions":
        """Return the entries that an index array or a mask selects."""
        return Transitions._make(column[rows] for column in self)


def check_size(worlds: int, states: int, actions: int) -> None:
    """Refuse a family whose table is too large to keep."""
    if worlds > MOST_WORLDS or actions > MOST_ACTIONS or worlds * states * actions > MOST_ENTRIES:
        raise XarError(
            f"{worlds:,} worlds, {states:,} states and {actions:,} actions; the limits are "
            f"{MOST_WORLDS:,} worlds, {MOST_ACTIONS:,} actions and {MOST_ENTRIES:,} for the "
            "product of the three"
        )


def goals_and_live_steps(
    name: str, steps: Transitions, shape: tuple[int, int]
) -> tuple[Bools, Ints]:
    """Return which states are goals (worlds, states), and the steps that do not begin in one.

    Raises:
        XarError: if there is no such step in the worlds called `name`.
    """
    goals = np.zeros(shape, bool)
    goals[steps.world[steps.goal], steps.reached[steps.goal]] = True
    live = np.flatnonzero(~goals[steps.world, steps.state])
    if not len(live):
        raise XarError(f"{name}: every step begins in a goal")
    return goals, live


def labelled_groups(worlds: Space) -> dict[str, tuple[str, ...]]:
    """Return the things that a person can be wrong about, as `WorldModel.groups` does.

    Each feature is one. A `world` label counts only if two worlds agree in all other features.
    """
    names = worlds.names
    labelled = len(names) > 1 and names[0] == "world"
    needless = labelled and len({row[1:] for row in worlds.rows}) == len(worlds)
    return {name: (name,) for name in names[needless:]}


def numbered(*columns: Ints) -> tuple[Ints, Ints]:
    """Number the distinct rows of some columns of codes, in the order of their first appearance.

    Returns:
        Each row's number (rows,), and the first row that has each number (distinct rows,).
    """
    import pandas as pd

    key, span = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        size = int(column.max()) + 1
        if span * size >= 2**63:
            key, span = pd.factorize(key)[0].astype(np.int64), len(key)
        key, span = key * size + column, span * size
    numbers = pd.factorize(key)[0].astype(np.int32)
    return numbers, np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1))
