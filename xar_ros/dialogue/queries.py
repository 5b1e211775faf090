"""A person's answers, read from a CSV file with one answer a row."""

import re
from pathlib import Path

from xar_ros.aliases import Goal, Row
from xar_ros.checks import closest, folded, quoted, whole_number
from xar_ros.dialogue.dialogue import Dialogue
from xar_ros.errors import XarError
from xar_ros.estimation.history import MOST_ANSWERS
from xar_ros.estimation.plan import Plan
from xar_ros.io.tabular import Table, number_or_text, parse_number, read_table

SIZE_LIMIT = 16 * 2**20
MOST_ROWS = MOST_ANSWERS
_KINDS = ("action", "via", "observed", "believed")
_COLUMNS = (*_KINDS, "step", "weight", "feature")

_Cells = dict[str, str]


def answer_from_file(dialogue: Dialogue, path: Path) -> Plan:
    """Give a new dialogue the answers in a file, and return the robot's plan.

    Only a row with a `step` is an answer to that plan, and accepts the steps before it. Those rows
    are heard last and in the plan's order, so that none accepts a step to which another objects.
    """
    variables = {folded(name): name for name in dialogue.atlas.model.states.names}
    known = [*_COLUMNS, *variables.values()]
    table = read_table(path, known, size=SIZE_LIMIT, rows=MOST_ROWS)
    _check_columns(table, known)
    on_plan = []
    row = 0
    try:
        for row, cells in enumerate(table.records()):
            state = {
                name: number_or_text(cells.pop(key))
                for key, name in variables.items()
                if key in cells
            }
            kind = _kind(cells, state)
            if "step" in cells:
                step = whole_number(number_or_text(cells["step"]), "step")
                on_plan.append((step, row, cells, state))
            elif kind == "via":
                dialogue.query_via(parse_place(cells["via"]), _weight(cells))
            elif kind == "believed":
                dialogue.tell(cells["feature"], number_or_text(cells[kind]))
            elif kind == "observed":
                dialogue.observe(state, _action(cells[kind], dialogue))
            else:
                dialogue.query(state, _action(cells[kind], dialogue), _weight(cells))
        plan = dialogue.share()
        for step, row, cells, state in sorted(on_plan):  # noqa: B007
            dialogue.query(step, _action(cells["action"], dialogue), _weight(cells))
            if state and plan.model.state_number(state) != plan.route.states[step]:
                planned = plan.steps[step][0]
                raise XarError(f"step {step} is at {quoted(planned)}, not at {quoted(state)}")
    except XarError as error:
        raise table.error(error, row) from error
    return plan


def parse_place(text: str) -> Goal:
    """Return a point for two numbers, as in "3.5 12" or "(3.5, 12)", and else the name."""
    inner = text.strip("()[] ")
    for separator in (r";", r",?\s+", r","):
        parts = re.split(separator, inner, maxsplit=2)
        if len(parts) == 2:
            x, y = (parse_number(part.strip()) for part in parts)
            if x is not None and y is not None:
                return x, y
    return text


def _check_columns(table: Table, known: list[str]) -> None:
    """Let other columns, such as notes, pass, unless one looks like a misspelling."""
    absent = {folded(name): name for name in known if folded(name) not in table.columns}
    for key in sorted(table.columns.keys() - set(map(folded, known))):
        if close := closest(key, absent, 0.8):
            name = quoted(table.columns[key].name)
            raise table.error(f"unknown column {name} (did you mean {quoted(absent[close[0]])}?)")
    if not table.columns.keys() & set(_KINDS):
        raise table.error("needs a column named action, via, observed or believed")
    if not len(table):
        raise table.error("has no answers below its header")


def _kind(cells: _Cells, state: Row) -> str:
    """Return the column that holds a row's answer, having checked that the rest suits it."""
    given = {kind: cells[kind] for kind in _KINDS if kind in cells}
    if len(given) != 1:
        raise XarError(
            f"fill in one of action, via, observed and believed; got {quoted(given or cells)}"
        )
    [(kind, text)] = given.items()
    if kind in ("via", "believed") and (state or "step" in cells):
        raise XarError(f"{kind} {quoted(text)} takes no state or step")
    if (kind == "believed") != ("feature" in cells):
        raise XarError("believed and feature go together")
    if kind == "observed" and (not state or "step" in cells or _weight(cells) != 1):
        raise XarError(f"observed {quoted(text)} needs a state, and takes no step or weight")
    if kind == "action" and not (state or "step" in cells):
        raise XarError(f"action {quoted(text)} needs a state or a step")
    return kind


def _action(text: str, dialogue: Dialogue) -> str:
    """Undo what a spreadsheet does to a numbered action: 2.0 is the action "2"."""
    return text if text in dialogue.atlas.model.actions else str(number_or_text(text))


def _weight(cells: _Cells) -> float:
    weight = parse_number(cells.get("weight", "1"))
    if weight is None:
        raise XarError(f"weight must be a number; got {quoted(cells['weight'])}")
    return weight
