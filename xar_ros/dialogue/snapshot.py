"""All that the moves of a dialogue have changed, and the same as JSON data."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from xar_ros import checks
from xar_ros.aliases import Floats, Goal, Row
from xar_ros.atlas import Atlas
from xar_ros.dialogue.adoption import adopted_way
from xar_ros.estimation import Acceptance, Answer, Drawn, Observation, Query, Tell, Via
from xar_ros.estimation.history import Before, History
from xar_ros.estimation.plan import Plan
from xar_ros.policies import Route
from xar_ros.policies.change_search import Found

Json = dict[str, Any]

_ANSWERS = {kind.kind: kind for kind in (Acceptance, Drawn, Observation, Query, Tell, Via)}
_WORLDS = ("world", "planned_in", "drawn_in")
_ROWS = ("known", "said", "corrected")
_ROUTES = ("route", "accepted", "avoided")
"""The fields that hold whole worlds, some features, and routes. Many answers share each of those,
so it is stored once in a table, and the field holds its position there."""


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A dialogue's state, without its options. The fields are those of `Dialogue` and `Setting`."""

    robot: Row
    start: Row
    goal: Goal | None
    earlier: Sequence[Row]
    prior: Floats | None
    outcome: str | None
    requests: Sequence[str]
    history: History

    def stored(self, atlas: Atlas) -> Json:
        """Return the state as JSON data, given the dialogue's atlas."""
        history, encoder = self.history, _Encoder(atlas, self.robot)
        plans = {plan.number: plan for plan in (history.own, *history.plans) if plan}
        nested = {
            "answers": [encoder.answer(answer) for answer in history.answers],
            "before": [encoder.fields(before._asdict()) for before in history.before],
            "plans": [plan.number for plan in history.plans],
            "own": history.own and history.own.number,
        }
        return vars(self) | {
            "earlier": [atlas.model.changes(self.robot, world) for world in self.earlier],
            "prior": None if self.prior is None else self.prior.tolist(),
            "history": encoder.fields(vars(history)) | nested,
            "plans": [encoder.plan(plan) for plan in plans.values()],
            "table": encoder.table,
        }

    @classmethod
    def restore(cls, data: Json, atlas: Atlas) -> Snapshot:
        """Rebuild the state from what `stored` returned, given the dialogue's atlas at any goal."""
        robot, goal = data["robot"], _place(data["goal"])
        decoder = _Decoder(atlas.toward(goal), robot, data["table"])
        plans = {plan["number"]: decoder.plan(plan) for plan in data["plans"]}
        history = decoder.fields(data["history"])
        history["answers"] = [decoder.answer(answer) for answer in history["answers"]]
        history["before"] = [Before(**decoder.fields(before)) for before in history["before"]]
        history["plans"] = [plans[number] for number in history["plans"]]
        history["own"] = plans.get(history["own"])
        return cls(
            robot,
            data["start"],
            goal,
            [robot | changes for changes in data["earlier"]],
            None if data["prior"] is None else np.array(data["prior"], float),
            data["outcome"],
            data["requests"],
            History(**history),
        )


class _Encoder:
    def __init__(self, atlas: Atlas, robot: Row) -> None:
        self._model, self._robot = atlas.model, robot
        self.table: list[Any] = []
        self._positions: dict[tuple[bool, int], int] = {}

    def fields(self, fields: Json) -> Json:
        return {name: self._value(name, value) for name, value in fields.items()}

    def plan(self, plan: Plan) -> Json:
        names = ("id", "kind", "world", "start", "route", "number")
        return self.fields({name: getattr(plan, name) for name in names})

    def answer(self, answer: Answer) -> Json:
        fields = self.fields(vars(answer)) | {"kind": answer.kind}
        if isinstance(answer, Drawn):
            chosen = answer.remedy.chosen
            fields["remedy"] = None if chosen is None else list(chosen), answer.remedy.proven
            del fields["match"]
        return fields

    def _value(self, name: str, value: Any) -> Any:
        if value is None or name not in (*_WORLDS, *_ROWS, *_ROUTES):
            return value
        if (key := (name in _WORLDS, id(value))) not in self._positions:
            self._positions[key] = len(self.table)
            if name in _ROUTES:
                self.table.append([value.states.tolist(), value.actions.tolist()])
            else:
                is_world = name in _WORLDS
                self.table.append(self._model.changes(self._robot, value) if is_world else value)
        return self._positions[key]


class _Decoder:
    def __init__(self, atlas: Atlas, robot: Row, table: list[Any]) -> None:
        self._atlas, self._robot, self._table = atlas, robot, table
        self._decoded: dict[int, Any] = {}

    def fields(self, fields: Json) -> Json:
        return {name: self._value(name, value) for name, value in fields.items()}

    def plan(self, stored: Json) -> Plan:
        fields, atlas = self.fields(stored), self._atlas
        start, route = atlas.model.state_number(fields["start"]), fields.pop("route")
        way = adopted_way(atlas, fields["world"], start, route, checked=False)
        return Plan(**fields, way=way, planner=atlas.path_planner)

    def answer(self, stored: Json) -> Answer:
        fields = self.fields(stored)
        kind = _ANSWERS[fields.pop("kind")]
        if kind is Drawn:
            chosen, proven = fields["remedy"]
            changes = None if chosen is None else frozenset(map(tuple, chosen))
            fields["remedy"], fields["line"] = (
                Found(changes, proven),
                tuple(map(tuple, fields["line"])),
            )
            fields["match"] = _matching(self._atlas, fields)
        return kind(**fields)

    def _value(self, name: str, value: Any) -> Any:
        if name in ("goal", "place"):
            return _place(value)
        if value is None or name not in (*_WORLDS, *_ROWS, *_ROUTES):
            return value
        if value not in self._decoded:
            entry = self._table[value]
            if name in _ROUTES:
                self._decoded[value] = Route(*(np.array(part, np.intp) for part in entry))
            else:
                self._decoded[value] = {**self._robot, **entry} if name in _WORLDS else entry
        return self._decoded[value]


def _matching(atlas: Atlas, drawn: Json) -> Callable[[], Any]:
    """Return the `match` of a `Drawn` with these fields."""
    goal, world, start, line = (drawn[name] for name in ("goal", "drawn_in", "start", "line"))
    return cache(lambda: atlas.planner_toward(goal).way_along(world, start, line))


def _place(stored: Any) -> Goal | None:
    return None if stored is None else checks.place(stored)
