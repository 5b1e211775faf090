"""From a transitions file to worlds, states, actions and numbered transitions."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from xar_ros.aliases import Bools, Floats, Ints, Value
from xar_ros.checks import folded, quoted
from xar_ros.errors import XarError
from xar_ros.io.tabular import Column, Table, read_table
from xar_ros.worlds.recorded import cells
from xar_ros.worlds.recorded.episodes import merge_episodes
from xar_ros.worlds.recorded.transitions import Transitions, check_size, numbered
from xar_ros.worlds.space import Space

SIZE_LIMIT = 256 * 2**20
MOST_ROWS = 4_000_000
_RESERVED = ("world", "episode", "action", "reached_goal", "cost")

_Coded = dict[str, tuple[list[Value], Ints]]


@dataclass(frozen=True)
class _Layout:
    """Which column is what."""

    label: str
    """The column that says which rows belong together: "world" or "episode"."""
    variables: dict[str, tuple[Column, Column]]
    """Each state variable's columns before and after the step."""
    features: dict[str, Column]


class Recording(NamedTuple):
    """A file's worlds, states and actions as they first appear, and its transitions."""

    worlds: Space
    states: Space
    actions: tuple[str, ...]
    steps: Transitions
    rewards: Floats | None
    """One for each of `steps`, if the file has any."""
    is_random: bool
    """Whether some step has two outcomes or two costs in one world."""


def read_transitions(path: Path) -> Recording:
    """Read and check a transitions file, and merge its episodes into worlds.

    Raises:
        XarError: if the file is malformed, contradicts itself or is past a limit.
    """
    table = read_table(path, _RESERVED, size=SIZE_LIMIT, rows=MOST_ROWS)
    layout, column = _layout(table), table.columns
    labels, label_codes = cells.coded(table, [column[layout.label]])
    names, codes = cells.coded(table, [column["action"]])
    (world, first_rows), (action, first_uses) = numbered(label_codes), numbered(codes)
    actions = tuple(str(names[code]) for code in codes[first_uses])
    variables = {
        name: cells.coded(table, pair, cells.discrete) for name, pair in layout.variables.items()
    }
    visited, first_visits = numbered(*(codes for _, codes in variables.values()))
    goal, cost = _goals_and_costs(table)
    steps = Transitions(world, visited[: len(table)], action, visited[len(table) :], goal, cost)
    rewards = _rewards(table, layout, world)
    features = {name: cells.coded(table, [cell]) for name, cell in layout.features.items()}
    _check_features(table, layout, features, world)
    _check_goals(table, layout, steps)
    random_rows = _two_outcomes(steps)
    features_vary = any(len(values) > 1 for values, _ in features.values())
    if random_rows and layout.label == "episode" and not features_vary:
        raise _unlabelled_chance(table, layout, random_rows)
    try:
        if layout.label == "episode":
            check_size(1, len(first_visits), len(actions))
            kinds, _ = numbered(world * 0, *(codes for _, codes in features.values()))
            merged = kinds if random_rows else merge_episodes(steps, kinds[first_rows])[world]
            world, first_rows = numbered(merged)
            order = _from_a_solved_start(steps, world)
            steps = steps._replace(world=world).only(order)
            rewards = None if rewards is None else rewards[order]
        check_size(len(first_rows), len(first_visits), len(actions))
    except XarError as error:
        raise table.error(error) from error
    worlds = _space("world", {"world": (labels, label_codes), **features}, first_rows)
    states = _space("state", variables, first_visits)
    return Recording(worlds, states, actions, steps, rewards, bool(random_rows))


def _from_a_solved_start(steps: Transitions, worlds: Ints) -> Ints:
    """Return an order for the rows, so that the first is in a world that has a goal."""
    first = 0
    if not steps.goal[worlds == worlds[0]].any():
        first = int((steps.world == steps.world[steps.goal.argmax()]).argmax())
    return np.roll(np.arange(len(worlds)), -first)


def _layout(table: Table) -> _Layout:
    columns = table.columns
    label = "episode" if "episode" in columns and "world" not in columns else "world"
    if missing := [n for n in (label, "action", "reached_goal") if folded(n) not in columns]:
        found = ", ".join(column.name for column in columns.values())
        raise table.error(f"has no column {' and no '.join(missing)}; its columns are {found}")
    if not len(table):
        raise table.error("has no transitions below its header")
    free = {key: cell for key, cell in columns.items() if key not in map(folded, _RESERVED)}
    names = {key: _unstyled(cell.name, columns["reached goal"].name) for key, cell in free.items()}
    variables = {}
    for key in list(free):
        if "=" in key or cells.CONTROL.search(names[key]):
            raise table.error(f"the column name {quoted(names[key])} holds = or a control code")
        if key in free and f"next {key}" in free:
            variables[names[key]] = free.pop(key), free.pop(f"next {key}")
    for key, cell in free.items():
        if key.startswith("next "):
            raise table.error(
                f"the column {quoted(cell.name)} has no state variable {quoted(cell.name[5:])}"
            )
    if not variables:
        raise table.error("has no state: each variable needs two columns, such as x and next_x")
    return _Layout(
        label, variables, {names[k]: cell for k, cell in free.items() if any(cell.texts)}
    )


def _unstyled(name: str, reached_goal: str) -> str:
    """Undo the capitals and spaces of a header that spells our own column "Reached Goal"."""
    name = name if reached_goal.islower() else name.lower()
    return name if "_" in reached_goal else name.replace(" ", "_")


def _goals_and_costs(table: Table) -> tuple[Bools, Floats]:
    """Return whether each row reaches a goal, and its cost."""
    column = table.columns["reached goal"]
    goal = np.array(table.converted(column, cells.truth))[column.codes]
    if not goal.any():
        raise table.error(f"{column.name} is never true, so no goal can be reached")
    if (costs := table.columns.get("cost")) is None:
        return goal, np.ones(len(table))
    return goal, np.array(table.converted(costs, cells.cost))[costs.codes]


def _check_features(table: Table, layout: _Layout, features: _Coded, worlds: Ints) -> None:
    """Refuse a feature that has two values in one world or episode."""
    earliest = _earliest(worlds)
    for name, (_, codes) in features.items():
        if rows := _clash(earliest, codes):
            column = layout.features[name]
            raise table.error(
                f"{_label(table, layout, rows[0])} has {name} = {_both(column, rows)}. A column "
                f"without a partner next_{name} is a feature of the world, and cannot change",
                *rows,
            )


def _check_goals(table: Table, layout: _Layout, steps: Transitions) -> None:
    """Refuse two rows that disagree about whether a state is a goal."""
    if rows := _clash(_earliest(steps.world, steps.reached), steps.goal):
        raise table.error(
            f"the rows contradict each other: in {_label(table, layout, rows[0])}, "
            f"({_state(layout, rows[0], 1)}) is a goal by one row and not by the other",
            *rows,
        )


def _two_outcomes(steps: Transitions) -> tuple[int, ...]:
    """Return two rows that give one step two outcomes or costs, if there are any."""
    earliest = _earliest(steps.world, steps.state, steps.action)
    return _clash(earliest, steps.reached) or _clash(earliest, steps.cost)


def _unlabelled_chance(table: Table, layout: _Layout, rows: tuple[int, ...]) -> XarError:
    step = f"{table.columns['action'][rows[0]]} from ({_state(layout, rows[0], 0)})"
    return table.error(
        f"{step} turns out in two ways in {_label(table, layout, rows[0])}. Where steps are "
        "random, they cannot tell worlds apart: add a world column, or the features that differ",
        *rows,
    )


def _rewards(table: Table, layout: _Layout, worlds: Ints) -> Floats | None:
    """Take the column `reward` out of the features and return it, if it varies in some world."""
    name = next((name for name in layout.features if folded(name) == "reward"), None)
    if name is None or not _clash(_earliest(worlds), (column := layout.features[name]).codes):
        return None
    del layout.features[name]
    return np.array(table.converted(column, cells.reward))[column.codes]


def _state(layout: _Layout, row: int, side: int) -> str:
    """Name a row's state before its step (`side` 0) or after it (1)."""
    return ", ".join(f"{name}={pair[side][row]}" for name, pair in layout.variables.items())


def _earliest(*keys: Ints) -> Ints:
    """Return, for each row, the first row with the same keys."""
    numbers, firsts = numbered(*keys)
    return firsts[numbers]


def _clash(earliest: Ints, values: Ints | Floats | Bools) -> tuple[int, ...]:
    """Return the first two rows that should have the same value and do not, if there are any."""
    unlike = np.flatnonzero(values != values[earliest])
    return (int(earliest[unlike[0]]), int(unlike[0])) if len(unlike) else ()


def _label(table: Table, layout: _Layout, row: int) -> str:
    return f"{layout.label} {quoted(table.columns[layout.label][row])}"


def _both(column: Column, rows: tuple[int, ...]) -> str:
    return " and ".join(quoted(column[row]) for row in rows)


def _space(noun: str, columns: _Coded, rows: Ints) -> Space:
    """Return the space that some rows of the coded columns make."""
    picked = ([values[code] for code in codes[rows].tolist()] for values, codes in columns.values())
    return Space(noun, columns, zip(*picked, strict=True))
