"""From a transitions file to worlds, states, actions and numbered transitions."""

from dataclasses import dataclass
from pathlib import Path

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

    owner: str
    """The column that says which rows belong together: "world" or "episode"."""
    variables: dict[str, tuple[Column, Column]]
    features: dict[str, Column]


def read_transitions(path: Path) -> tuple[Space, Space, tuple[str, ...], Transitions]:
    """Return a file's worlds, states and actions as they first appear, and its transitions."""
    table = read_table(path, _RESERVED, size=SIZE_LIMIT, rows=MOST_ROWS)
    layout, column = _layout(table), table.columns
    owner = cells.coded(table, [column[layout.owner]])
    names, codes = cells.coded(table, [column["action"]])
    (world, first_rows), (action, first_uses) = numbered(owner[1]), numbered(codes)
    actions = tuple(str(names[code]) for code in codes[first_uses])
    variables = {
        name: cells.coded(table, pair, cells.discrete) for name, pair in layout.variables.items()
    }
    visited, first_visits = numbered(*(codes for _, codes in variables.values()))
    goal, cost = _per_row(table)
    steps = Transitions(world, visited[: len(table)], action, visited[len(table) :], goal, cost)
    features = {name: cells.coded(table, [cell]) for name, cell in layout.features.items()}
    _check_features(table, layout, features, world)
    _check_steps(table, layout, steps)
    try:
        if layout.owner == "episode":
            check_size(1, len(first_visits), len(actions))
            kinds, _ = numbered(world * 0, *(codes for _, codes in features.values()))
            world, first_rows = numbered(merge_episodes(steps, kinds[first_rows])[world])
            steps = _from_a_solved_start(steps, world)
        check_size(len(first_rows), len(first_visits), len(actions))
    except XarError as error:
        raise table.error(error) from error
    worlds = _space("world", {"world": owner, **features}, first_rows)
    return worlds, _space("state", variables, first_visits), actions, steps


def _from_a_solved_start(steps: Transitions, worlds: Ints) -> Transitions:
    """Put episodes' steps in their worlds. If the first has no goal, begin at one that arrives."""
    first = 0
    if not steps.goal[worlds == worlds[0]].any():
        first = int((steps.world == steps.world[steps.goal.argmax()]).argmax())
    return Transitions._make(np.roll(column, -first) for column in steps._replace(world=worlds))


def _layout(table: Table) -> _Layout:
    columns = table.columns
    owner = "episode" if "episode" in columns and "world" not in columns else "world"
    if missing := [n for n in (owner, "action", "reached_goal") if folded(n) not in columns]:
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
        owner, variables, {names[k]: cell for k, cell in free.items() if any(cell.texts)}
    )


def _unstyled(name: str, reached_goal: str) -> str:
    """Undo the capitals and spaces of a header that spells our own column "Reached Goal"."""
    name = name if reached_goal.islower() else name.lower()
    return name if "_" in reached_goal else name.replace(" ", "_")


def _per_row(table: Table) -> tuple[Bools, Floats]:
    """Return whether each row reaches a goal, and its cost."""
    column = table.columns["reached goal"]
    goal = np.array(table.converted(column, cells.truth))[column.codes]
    if not goal.any():
        raise table.error(f"{column.name} is never true, so no goal can be reached")
    if (costs := table.columns.get("cost")) is None:
        return goal, np.ones(len(table))
    return goal, np.array(table.converted(costs, cells.cost))[costs.codes]


def _check_features(table: Table, layout: _Layout, features: _Coded, owners: Ints) -> None:
    earliest = _earliest(owners)
    for name, (_, codes) in features.items():
        if rows := _clash(earliest, codes):
            column = layout.features[name]
            raise table.error(
                f"{_owner(table, layout, rows[0])} has {name} = {_both(column, rows)}. A column "
                f"without a partner next_{name} is a feature of the world, and cannot change",
                *rows,
            )


def _check_steps(table: Table, layout: _Layout, steps: Transitions) -> None:
    """Refuse two rows that give one step two outcomes or costs, or disagree about a goal."""

    def state(row: int, side: int) -> str:
        return ", ".join(f"{name}={pair[side][row]}" for name, pair in layout.variables.items())

    earliest = _earliest(steps.world, steps.state, steps.action)
    if rows := _clash(earliest, steps.reached):
        claim = f"leads to ({state(rows[0], 1)}) and to ({state(rows[1], 1)})"
    elif rows := _clash(earliest, steps.cost):
        claim = f"costs {steps.cost[rows[0]]:g} and {steps.cost[rows[1]]:g}"
    if rows:
        claim = f"{table.columns['action'][rows[0]]} from ({state(rows[0], 0)}) {claim}"
    elif rows := _clash(_earliest(steps.world, steps.reached), steps.goal):
        claim = f"({state(rows[0], 1)}) is a goal by one row and not by the other"
    if rows:
        owner = _owner(table, layout, rows[0])
        raise table.error(f"the rows contradict each other: in {owner}, {claim}", *rows)


def _earliest(*keys: Ints) -> Ints:
    """Return, for each row, the first row with the same keys."""
    numbers, firsts = numbered(*keys)
    return firsts[numbers]


def _clash(earliest: Ints, values: Ints | Floats | Bools) -> tuple[int, ...]:
    """Return the first two rows that should have the same value and do not, if there are any."""
    unlike = np.flatnonzero(values != values[earliest])
    return (int(earliest[unlike[0]]), int(unlike[0])) if len(unlike) else ()


def _owner(table: Table, layout: _Layout, row: int) -> str:
    return f"{layout.owner} {quoted(table.columns[layout.owner][row])}"


def _both(column: Column, rows: tuple[int, ...]) -> str:
    return " and ".join(quoted(column[row]) for row in rows)


def _space(noun: str, columns: _Coded, rows: Ints) -> Space:
    picked = ([values[code] for code in codes[rows].tolist()] for values, codes in columns.values())
    return Space(noun, columns, zip(*picked, strict=True))
