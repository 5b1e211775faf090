"""What a person said or did, as plain data, and its reading in the light of the plans shown."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from xar_ros import checks
from xar_ros.aliases import Goal, Point, Row, Value
from xar_ros.dialogue.drawn_routes import drawn_answer
from xar_ros.dialogue.options import LARGEST_FACTOR
from xar_ros.errors import XarError
from xar_ros.estimation import Acceptance, Answer, Drawn, Observation, Query, Setting, Tell, Via
from xar_ros.estimation.belief import Belief
from xar_ros.estimation.history import Plan

FIELDS = {
    "query": ("state", "action", "weight", "plan_id"),
    "query_via": ("place", "weight", "plan_id"),
    "query_route": ("points", "weight", "plan_id"),
    "accept": ("plan_id",),
    "observe": ("state", "action"),
    "tell": ("feature", "value"),
}
"""The kinds of evidence, each named after the call of `Dialogue` that gives it, and its fields."""


@dataclass(frozen=True)
class Evidence:
    """One thing that a person said or did. `FIELDS` says which fields each kind uses."""

    kind: str
    state: Row | int | None = None
    action: str = ""
    place: Goal = ""
    feature: str = ""
    value: Value = ""
    weight: float = 1.0
    plan_id: str | None = None
    points: Sequence[Point] = ()

    def as_json(self) -> dict[str, Any]:
        """Return the fields of its kind."""
        return {name: getattr(self, name) for name in FIELDS[self.kind]}


@dataclass(frozen=True)
class Reading:
    """Evidence as it is understood.

    Attributes:
        evidence: the same, checked and spelt our way.
        answer: what the estimators get.
        plan: the plan that it answers, if any.
        through: how many of that plan's steps it covers.
    """

    evidence: Evidence
    answer: Answer
    plan: Plan | None = None
    through: int = 0


def read(evidence: Evidence, belief: Belief) -> Reading:
    """Check evidence, and relate it to the plans in a belief's history. Nothing is changed."""
    kind = checks.known_name(evidence.kind, FIELDS, "kind of evidence")
    plan = belief.history.plan(evidence.plan_id) if "plan_id" in FIELDS[kind] else None
    weight = checks.number(evidence.weight, "weight", high=LARGEST_FACTOR)
    evidence = replace(evidence, kind=kind, weight=weight, plan_id=plan.id if plan else None)
    reading = _READERS[kind](evidence, belief, plan)
    history, answer, setting = belief.history, reading.answer, belief.setting
    known = dict(history.knowing(reading.plan))
    for feature in _asked_about(answer, setting) if known else ():
        known.pop(feature, None)
    context: dict[str, Any] = {
        "weight": weight,
        "goal": setting.atlas.model.goal,
        "known": known,
        "planned_in": reading.plan.world if reading.plan else setting.robot_world,
        "withdraws": history.yes_to(reading.plan) if answer.objects else answer.withdraws,
    }
    return replace(reading, answer=replace(answer, **context))


def _asked_about(answer: Answer, setting: Setting) -> list[str]:
    """Return the features that a question runs straight into: they may well have been forgotten."""
    model, world = setting.atlas.model, setting.robot_world
    if isinstance(answer, Via):
        return [str(answer.place)]
    if isinstance(answer, Drawn):
        return list(answer.drawn.way.changes)
    if not isinstance(answer, Query):
        return []
    stays = model.world(world).successors(answer.state)[answer.action] == answer.state
    groups = model.wording.refusal(world, answer.state, answer.action).blockers if stays else ()
    return [feature for group in groups for feature in model.groups[group]]


def _query(evidence: Evidence, belief: Belief, plan: Plan | None) -> Reading:
    model, history = belief.setting.atlas.model, belief.history
    wish = model.action_number(evidence.action)
    if isinstance(evidence.state, int | np.integer):
        state = history.state_at(plan, int(evidence.state))
    else:
        state = model.state_number(evidence.state)  # type: ignore[arg-type]
    evidence = replace(evidence, state=model.states[state], action=model.actions[wish])
    if plan is None or state not in plan.route.states:
        return Reading(evidence, Query(state=state, action=wish))
    step = int((plan.route.states == state).argmax())
    planned = int(plan.route.actions[step])
    refused, accepted = None if planned == wish else planned, history.unheard(plan, step)
    query = Query(state=state, action=wish, refused=refused, accepted=accepted)
    return Reading(evidence, query, plan, step + 1)


def _query_via(evidence: Evidence, belief: Belief, plan: Plan | None) -> Reading:
    """The way is set against the plan on show, from that plan's start."""
    setting, model = belief.setting, belief.setting.atlas.model
    place = model.place(evidence.place)
    region, route = model.region(place), plan.route if plan else belief.route
    start = model.state_number(plan.start) if plan else setting.start
    visited = route.visited(model.world(plan.world if plan else setting.robot_world), start)
    avoided = None if model.passes(place, visited, route.actions) else route
    via = Via(place=place, start=start, region=region, avoided=avoided)
    return Reading(replace(evidence, place=place), via, plan)


def _query_route(evidence: Evidence, belief: Belief, plan: Plan | None) -> Reading:
    points = checks.line(evidence.points)
    return Reading(replace(evidence, points=points), drawn_answer(points, belief, plan), plan)


def _accept(evidence: Evidence, belief: Belief, plan: Plan | None) -> Reading:
    if plan is None:
        raise XarError("no plan has been shared, so there is none to accept")
    acceptance = Acceptance(accepted=belief.history.unopposed(plan))
    return Reading(evidence, acceptance, plan, len(plan.route))


def _observe(evidence: Evidence, belief: Belief, plan: Plan | None) -> Reading:
    model = belief.setting.atlas.model
    state = model.state_number(evidence.state)  # type: ignore[arg-type]
    action = model.action_number(evidence.action)
    evidence = replace(evidence, state=model.states[state], action=model.actions[action])
    return Reading(evidence, Observation(state=state, action=action))


def _tell(evidence: Evidence, belief: Belief, plan: Plan | None) -> Reading:
    features = belief.setting.atlas.model.features
    feature = checks.known_name(evidence.feature, features.values, "feature")
    value = features.cleaned({feature: evidence.value})[feature]
    tell = Tell(feature=feature, value=value, withdraws=belief.history.last_tell(feature))
    return Reading(replace(evidence, feature=feature, value=value), tell)


_READERS = {
    "query": _query,
    "query_via": _query_via,
    "query_route": _query_route,
    "accept": _accept,
    "observe": _observe,
    "tell": _tell,
}
