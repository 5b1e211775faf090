"""Between the core's values and messages.

Everything is cast here, because a NumPy number in a message field can abort the process.
"""

import array
import hashlib
import json
import math
import re
from collections.abc import Iterable
from functools import lru_cache
from numbers import Integral

from xar_ros import explanation
from xar_ros.aliases import Goal, Row, Value
from xar_ros.aliases import Step as Move
from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.msg import (
    Alternative,
    Difference,
    Explanation,
    Place,
    Plan,
    Step,
)
from xar_ros.policies import Way
from xar_ros.worlds import WorldModel

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_ENTRY = re.compile(rf"({_QUOTED}\s*|[^=]*)=(.*)", re.DOTALL)
_ENTRIES = re.compile(rf"(?:{_QUOTED}|[^,])+")
_INTEGER = re.compile(r"[+-]?\d{1,30}")
_DECIMAL = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?")
_PLAIN = re.compile(r'[^\W\d][^=,"\x00-\x1f]*(?<!\s)')
_ENTRY_LIMIT = 1000
_ENTRIES_KEPT = 8192


def value_to_ros(value: Value) -> str:
    """Write a value so that `value_from_ros` gives it back, with its type."""
    if isinstance(value, str):
        return str(value) if _PLAIN.fullmatch(value) else json.dumps(value, ensure_ascii=False)
    return str(int(value)) if isinstance(value, Integral) else repr(float(value))


def value_from_ros(text: str) -> Value:
    """Read an integer, a decimal number or a name."""
    text = text.strip()
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _DECIMAL.fullmatch(text) else _unquoted(text)


def _unquoted(text: str) -> str:
    try:
        return str(json.loads(text)) if text.startswith('"') else text
    except ValueError:
        raise XarError(f"{quoted(text)} is badly quoted") from None


def row_to_ros(row: Row | None) -> list[str]:
    """Write a state or a world as "name=value" entries."""
    return [_entry_to_ros(name, value) for name, value in (row or {}).items()]


@lru_cache(_ENTRIES_KEPT, typed=True)
def _entry_to_ros(name: str, value: Value) -> str:
    return f"{value_to_ros(name)}={value_to_ros(value)}"


@lru_cache(_ENTRIES_KEPT)
def _entry_from_ros(entry: str) -> tuple[str, Value]:
    match = _ENTRY.fullmatch(entry.strip()) if len(entry) <= _ENTRY_LIMIT else None
    if not match:
        raise XarError(f"{quoted(entry)} is not a short entry of the form name=value")
    return _unquoted(match[1].strip()), value_from_ros(match[2])


def row_from_ros(entries: Iterable[str]) -> dict[str, Value]:
    """Read "name=value" entries."""
    row: dict[str, Value] = {}
    for name, value in map(_entry_from_ros, entries):
        if name in row:
            raise XarError(f"{quoted(name)} is given twice")
        row[name] = value
    return row


def row_from_text(text: str) -> dict[str, Value]:
    """Read entries separated by commas, as parameters hold them."""
    return row_from_ros(entry for entry in _ENTRIES.findall(text) if entry.strip())


def place_to_ros(place: Goal | None) -> Place:
    """Write a name or a point."""
    if place is None or isinstance(place, str):
        return Place(name=str(place or ""))
    return Place(point=[float(coordinate) for coordinate in place])


def place_from_ros(place: Place) -> Goal | None:
    """Read a name or a point; None if neither is given."""
    if not len(place.point):
        return str(place.name) or None
    if place.name:
        raise XarError("give a name or a point, not both")
    if len(place.point) != 2 or not all(map(math.isfinite, place.point)):
        raise XarError(f"a point is x and y in metres; got {quoted(list(place.point))}")
    return place.point[0], place.point[1]


def step_from_ros(step: Step) -> tuple[Row, str, Row]:
    """Read a step as its state, its action and the state it leads to."""
    return row_from_ros(step.state), step.action, row_from_ros(step.next_state)


def moves_from_ros(steps: Iterable[Step]) -> list[Move]:
    """Read steps as (state, action) pairs."""
    return [(row_from_ros(step.state), step.action) for step in steps]


def plan_to_ros(kind: str, atlas: str, model: WorldModel, world: Row, start: Row, way: Way) -> Plan:
    """Write a way, which need not exist, in a whole world of `model`. Its id hashes its content."""
    plan = Plan(kind=kind, atlas=atlas, world=row_to_ros(world), start=row_to_ros(start))
    plan.goal, route = place_to_ros(model.goal), way.route
    reached = route.reached(model.world(world))
    plan.steps = [
        Step(state=row_to_ros(state), action=str(action), next_state=row_to_ros(model.states[to]))
        for (state, action), to in zip(route.steps(model), reached.tolist(), strict=True)
    ]
    plan.no_route = not (way.exists or len(route))
    plan.cost, plan.length = float(way.cost), float(way.length)
    content = [kind, atlas, plan.world, model.goal, plan.start, route.actions.tolist()]
    plan.id = hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]
    return plan


def explanation_to_ros(said: explanation.Explanation) -> Explanation:
    """Write what the robot says."""
    message = Explanation(
        kind=said.kind,
        text=said.text,
        confidence=_or_nan(said.confidence),
        differences=[
            Difference(feature=name, believed=value_to_ros(believed), actual=value_to_ros(actual))
            for name, believed, actual in said.differences
        ],
        question=said.question,
        subject=str(said.subject or ""),
        blockers=[str(name) for name in said.blockers],
        alternatives=[Alternative(names=list(map(str, names))) for names in said.alternatives],
        extra=_or_nan(said.extra),
        told=row_to_ros(said.told),
        way=array.array("I", said.way),
        choices=[str(name) for name in said.choices],
        offered_world=row_to_ros(said.offered_world),
        offered_goal=str(said.offered_goal or ""),
        has_changes=said.changes is not None,
        changes=row_to_ros(said.changes),
        proven=bool(said.proven),
    )
    if said.follow_up:
        feature, value = said.follow_up
        message.follow_up_feature, message.follow_up_value = str(feature), value_to_ros(value)
    return message


def explanation_from_ros(message: Explanation) -> explanation.Explanation:
    """Read what the robot says."""
    asked = message.follow_up_feature
    return explanation.Explanation(
        text=message.text,
        kind=message.kind,
        differences=[
            (one.feature, value_from_ros(one.believed), value_from_ros(one.actual))
            for one in message.differences
        ],
        confidence=_or_none(message.confidence),
        question=message.question,
        subject=message.subject or None,
        blockers=list(message.blockers),
        alternatives=[list(each.names) for each in message.alternatives],
        extra=_or_none(message.extra),
        follow_up=(asked, value_from_ros(message.follow_up_value)) if asked else None,
        told=row_from_ros(message.told),
        way=tuple(message.way),
        choices=list(message.choices),
        offered_world=row_from_ros(message.offered_world),
        offered_goal=message.offered_goal or None,
        changes=row_from_ros(message.changes) if message.has_changes else None,
        proven=message.proven,
    )


def _or_nan(number: float | None) -> float:
    return math.nan if number is None else float(number)


def _or_none(number: float) -> float | None:
    return None if math.isnan(number) else number
