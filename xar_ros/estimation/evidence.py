"""What a person said or did, and which worlds it fits. States and actions are numbers here."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Bools, Floats, Goal, Ints, Point, Row, Value
from xar_ros.atlas import Atlas
from xar_ros.policies import Policy, Route
from xar_ros.policies.change_search import Found
from xar_ros.policies.path_planner import Change, DrawnWay
from xar_ros.policies.route import NO_STEPS
from xar_ros.worlds import WorldModel


@dataclass(frozen=True, eq=False, kw_only=True)
class Answer:
    """One thing that a person said or did, as an estimator gets it.

    It is a `Query`, a `Via`, a `Drawn`, a `Tell`, an `Observation` or an `Acceptance`. The methods
    that take an atlas return one value for each of `atlas.worlds`.

    Attributes:
        kind: The name of the `Dialogue` method that gives such an answer, as in "query_via".
        wishes: Whether it favours an action, a way or a world, as all but an `Acceptance` do.
        objects: Whether it asks the robot to do something else.
        weight: How much it counts; 1 is usual.
        accepted: The steps of a plan that the person let pass.
        goal: The goal at the time, by which it is judged even after the goal has changed.
        planned_in: The world of the plan that it answers, or the robot's if it answers none.
        known: The features that the person had been told of by then, with their values.
        number: Its position among the dialogue's answers, from 0.
        withdraws: The `number` of an earlier answer about which the person has changed their mind.
        plan_number: The `number` of the plan that it answers, or None.
        to_check_plan: Whether that plan is a check plan.
        covered: How many of that plan's steps are answered, by this and by earlier answers.
    """

    kind: ClassVar[str]
    wishes: ClassVar[bool] = True
    objects: ClassVar[bool] = False

    weight: float = 1.0
    accepted: Route = NO_STEPS
    goal: Goal | None = None
    planned_in: Row = field(default_factory=dict)
    known: Row = field(default_factory=dict)
    number: int = 0
    withdraws: int | None = None
    plan_number: int | None = None
    to_check_plan: bool = False
    covered: int = 0

    def content(self, model: WorldModel) -> dict[str, Any]:
        """Return what the person named, as JSON data, such as the state and action of a query."""
        return {}

    def applies(self, atlas: Atlas) -> Bools:
        """Say for each world whether it has the state that the answer is about."""
        return np.ones(len(atlas.worlds), bool)

    def support(self, atlas: Atlas) -> Floats:
        """Return for each world the probability that the policy does what the person wishes."""
        return self.granted(atlas).astype(float)

    def granted(self, atlas: Atlas, *, exact: bool = False) -> Bools:
        """Say for each world whether the person's wish is among the policy's best choices.

        Args:
            atlas: Lists the worlds.
            exact: Judge by what is optimal, even if the atlas has a trained policy.
        """
        return np.ones(len(atlas.worlds), bool)

    def overlooked(self, atlas: Atlas, *, exact: bool = False) -> Ints:
        """Count for each world the `accepted` steps that are not among the policy's best choices.

        The arguments are those of `granted`.
        """
        worlds, steps = atlas.family.all_worlds[:, None], self.accepted
        opposed = self._policy(atlas, exact).opposes(worlds, steps.states, steps.actions)
        return np.asarray(np.count_nonzero(opposed, axis=1))

    def _policy(self, atlas: Atlas, exact: bool) -> Policy:
        atlas = atlas.toward(self.goal)
        return atlas.planner if exact else atlas.policy


@dataclass(frozen=True, eq=False, kw_only=True)
class Acceptance(Answer):
    """The person has no objection to a plan."""

    kind = "accept"
    wishes = False


@dataclass(frozen=True, eq=False, kw_only=True)
class _Choice(Answer):
    state: int
    action: int

    @override
    def content(self, model: WorldModel) -> dict[str, Any]:
        return {"state": model.states[self.state], "action": model.actions[self.action]}

    @override
    def applies(self, atlas: Atlas) -> Bools:
        return atlas.family.has(atlas.family.all_worlds, self.state)

    @override
    def support(self, atlas: Atlas) -> Floats:
        policy = self._policy(atlas, exact=False)
        return policy.probabilities(atlas.family.all_worlds, self.state)[:, self.action]

    @override
    def granted(self, atlas: Atlas, *, exact: bool = False) -> Bools:
        best = self._policy(atlas, exact).endorses(atlas.family.all_worlds, self.state)
        return best[:, self.action]


@dataclass(frozen=True, eq=False, kw_only=True)
class Observation(_Choice):
    """The person took an action themselves.

    Attributes:
        state: The number of the state that they were in.
        action: The number of the action that they took.
    """

    kind = "observe"


@dataclass(frozen=True, eq=False, kw_only=True)
class Query(_Choice):
    """The person says "here, do this".

    Attributes:
        state: The number of the state.
        action: The number of the action that they want there.
        refused: The other action that the plan has there, or None.
    """

    kind = "query"
    objects = True

    refused: int | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class _OtherWay(Answer):
    objects = True

    start: int
    avoided: Route | None = None

    @override
    def applies(self, atlas: Atlas) -> Bools:
        return atlas.family.has(atlas.family.all_worlds, self.start)


@dataclass(frozen=True, eq=False, kw_only=True)
class Via(_OtherWay):
    """The person asks "why not this way?" on a map.

    Attributes:
        place: The passage, place or point that they would go by.
        start: The number of the state from which they would.
        avoided: The plan that they set it against; None if that passes the place too.
    """

    kind = "query_via"

    place: Goal

    @override
    def content(self, model: WorldModel) -> dict[str, Any]:
        return {"place": self.place}

    @override
    def granted(self, atlas: Atlas, *, exact: bool = False) -> Bools:
        passed = atlas.toward(self.goal).planner.passed(self.start)
        return np.asarray(passed[:, atlas.model.region(self.place)].any(axis=1))


@dataclass(frozen=True, eq=False, kw_only=True)
class Drawn(_OtherWay):
    """The person draws the way that they would go on a map.

    Attributes:
        line: The points that they drew.
        start: The number of the state from which they would go.
        avoided: The plan that they set it against; None if they drew just that.
        drawn_in: The robot's world at the time.
        match: Returns `drawn`. After a restart, a line is matched again only if that is needed.
        remedy: The changes to the robot's world that would make that way the best.
    """

    kind = "query_route"

    line: tuple[Point, ...]
    drawn_in: Row
    match: Callable[[], DrawnWay]
    remedy: Found[Change]

    @property
    def drawn(self) -> DrawnWay:
        """The way that the line means."""
        return self.match()

    @override
    def content(self, model: WorldModel) -> dict[str, Any]:
        return {"points": self.line}

    @override
    def granted(self, atlas: Atlas, *, exact: bool = False) -> Bools:
        return np.asarray(self.drawn.regrets(atlas.worlds.codes).extra.sum(axis=1) == 0)


@dataclass(frozen=True, eq=False, kw_only=True)
class Tell(Answer):
    """The person says what they believed, as in "I thought the door was closed".

    Attributes:
        feature: The name of the feature.
        value: The value that they believed it to have.
    """

    kind = "tell"

    feature: str
    value: Value

    @override
    def content(self, model: WorldModel) -> dict[str, Any]:
        return {"feature": self.feature, "value": self.value}

    @override
    def granted(self, atlas: Atlas, *, exact: bool = False) -> Bools:
        return atlas.worlds.column(self.feature) == self.value  # type: ignore[no-any-return]


def standing(answers: Sequence[Answer]) -> list[Answer]:
    """Return the answers that no later one has withdrawn."""
    withdrawn = {answer.withdraws for answer in answers}
    return [answer for answer in answers if answer.number not in withdrawn]
