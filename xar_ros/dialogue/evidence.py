"""What a person said or did, as plain data, and how it becomes an `Answer` for the estimators."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from xar_ros import checks
from xar_ros.aliases import Goal, Point, Row, Value
from xar_ros.dialogue.drawn_routes import likeliest_changes
from xar_ros.dialogue.options import LARGEST_FACTOR
from xar_ros.errors import XarError
from xar_ros.estimation import Acceptance, Answer, Drawn, Observation, Query, Tell, Via
from xar_ros.estimation.belief import Belief
from xar_ros.estimation.plan import Plan
from xar_ros.policies.route import NO_STEPS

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
    """One thing that a person said or did, for `Dialogue.hear`.

    The other fields are the arguments of the `Dialogue` method that `kind` names, and those that
    it lacks are ignored.

    Attributes:
        kind: "query", "query_via", "query_route", "accept", "observe" or "tell".
        state: A state or, for a query, the number of a step of the plan.
        action: The name of an action.
        place: The name of a passage or a place, or a point.
        feature: The name of a feature.
        value: The value that the person believed it to have.
        weight: How much it counts.
        plan_id: The plan that it answers; None for the one last shared.
        points: A drawn line.
    """

    kind: str
    state: Row | int | None = None
    action: str = ""
    place: Goal = ""
    feature: str = ""
    value: Value = ""
    weight: float = 1.0
    plan_id: str | None = None
    points: Sequence[Point] = ()


class Reader:
    """Checks one piece of evidence, and relates it to the plans shown. It changes nothing.

    Attributes:
        answer: The evidence as the estimators get it.

    Raises:
        XarError: The evidence names something that does not exist, or an outdated plan.
    """

    def __init__(self, evidence: Evidence, belief: Belief) -> None:
        self._evidence, self._belief, self._history = evidence, belief, belief.history
        self._setting, self._model = belief.setting, belief.setting.atlas.model
        kind = checks.known_name(evidence.kind, FIELDS, "kind of evidence")
        self._plan = self._history.plan(evidence.plan_id) if "plan_id" in FIELDS[kind] else None
        self._last = self._history.last_answer_to(self._plan) if self._plan else None
        weight = evidence.weight if "weight" in FIELDS[kind] else 1.0
        self._weight = checks.number(weight, "weight", high=LARGEST_FACTOR)
        self.answer: Answer = getattr(self, f"_{kind}")()

    def logged(self) -> dict[str, Any]:
        """Return the fields of the evidence's kind for the log, as the world model spells them."""
        fields = self.answer.content(self._model)
        fields |= {"weight": self._weight, "plan_id": self._plan and self._plan.id}
        return {name: fields[name] for name in FIELDS[self.answer.kind]}

    def _query(self) -> Query:
        plan, wish = self._plan, self._model.action_number(self._evidence.action)
        state = self._queried_state()
        blockers = self._blockers(state, wish)
        if plan is None or state not in plan.route.states:
            return Query(state=state, action=wish, **self._context(None, blockers))
        step = int((plan.route.states == state).argmax())
        planned = int(plan.route.actions[step])
        return Query(
            state=state,
            action=wish,
            refused=None if planned == wish else planned,
            accepted=plan.route[self._last.covered if self._last else 0 : step],
            withdraws=self._earlier_yes(),
            **self._context(plan, blockers, covers=step + 1),
        )

    def _query_via(self) -> Via:
        """Set the way against the plan on show, from that plan's start."""
        model, plan = self._model, self._plan
        place = model.place(self._evidence.place)
        route = plan.route if plan else self._belief.route
        start = model.state_number(plan.start) if plan else self._setting.start
        visited = route.visited(model.world(plan.world if plan else self._robot), start)
        return Via(
            place=place,
            start=start,
            avoided=None if model.passes(place, visited, route.actions) else route,
            withdraws=self._earlier_yes(),
            **self._context(plan, [str(place)]),
        )

    def _query_route(self) -> Drawn:
        """Match the line in the robot's world, from the plan's start if that world has it."""
        line, plan = tuple(checks.line(self._evidence.points)), self._plan
        world = self._model.world(self._robot)
        start, route = self._setting.start, self._belief.route
        if plan and world.has(first := self._model.state_number(plan.start)):
            start, route = first, plan.route
        if world.is_goal(start):
            raise XarError("the robot is at its goal, so there is no route to draw")
        drawn = self._setting.atlas.path_planner.way_along(self._robot, start, line)
        return Drawn(
            line=line,
            start=start,
            drawn_in=self._robot,
            match=lambda: drawn,
            remedy=likeliest_changes(drawn, self._belief, self._history.knowing(plan)),
            avoided=None if drawn.is_along(route) else route,
            withdraws=self._earlier_yes(),
            **self._context(plan, drawn.way.changes),
        )

    def _accept(self) -> Acceptance:
        """A yes to a plan that has been answered before says nothing of its steps."""
        if (plan := self._plan) is None:
            raise XarError("no plan has been shared, so there is none to accept")
        accepted = NO_STEPS if self._last else plan.route
        return Acceptance(accepted=accepted, **self._context(plan, covers=len(plan.route)))

    def _observe(self) -> Observation:
        state = self._model.state_number(self._evidence.state)  # type: ignore[arg-type]
        action = self._model.action_number(self._evidence.action)
        return Observation(state=state, action=action, **self._context(None))

    def _tell(self) -> Tell:
        features = self._model.features
        feature = checks.known_name(self._evidence.feature, features.values, "feature")
        value = features.cleaned({feature: self._evidence.value})[feature]
        earlier = self._history.last_tell(feature)
        withdraws = earlier.number if earlier else None
        return Tell(feature=feature, value=value, withdraws=withdraws, **self._context(None))

    @property
    def _robot(self) -> Row:
        return self._setting.robot_world

    def _queried_state(self) -> int:
        given, plan = self._evidence.state, self._plan
        if not isinstance(given, int | np.integer):
            return self._model.state_number(given)  # type: ignore[arg-type]
        if plan is None:
            raise XarError("no plan has been shared, so name a state instead of a step")
        if not 0 <= given < len(plan.route):
            extent = f"steps 0 to {len(plan.route) - 1}" if len(plan.route) else "no steps"
            raise XarError(f"step {given} is outside the plan, which has {extent}")
        return int(plan.route.states[int(given)])

    def _blockers(self, state: int, action: int) -> Iterable[str]:
        """Yield the features that keep a step from getting anywhere in the robot's world."""
        model = self._model
        if model.world(self._robot).successors(state)[action] == state:
            for group in model.wording.refusal(self._robot, state, action).blockers:
                yield from model.groups[group]

    def _earlier_yes(self) -> int | None:
        return self._last.number if isinstance(self._last, Acceptance) else None

    def _context(
        self, plan: Plan | None, asked_about: Iterable[str] = (), covers: int = 0
    ) -> dict[str, Any]:
        """Return the fields that all answers have.

        Args:
            plan: The plan that is answered, if any.
            asked_about: The features that the question runs straight into. The person may well
                have forgotten what they were told of those.
            covers: How many of the plan's steps are answered.
        """
        known = dict(self._history.knowing(plan))
        for feature in asked_about if known else ():
            known.pop(feature, None)
        return {
            "number": self._history.count,
            "weight": self._weight,
            "goal": self._model.goal,
            "known": known,
            "planned_in": plan.world if plan else self._robot,
            "plan_number": plan.number if plan else None,
            "to_check_plan": plan is not None and plan.kind == "check",
            "covered": max(covers, self._last.covered if plan and self._last else 0),
        }
