"""What a person said or did, and which worlds it fits. States and actions are numbers here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

import numpy as np

from xar_ros.aliases import Bools, Floats, Goal, Ints, Point, Row, Value
from xar_ros.atlas import Atlas
from xar_ros.policies import Policy, Route
from xar_ros.policies.change_search import Found
from xar_ros.policies.path_planner import Change, DrawnWay
from xar_ros.policies.route import NO_STEPS


@dataclass(frozen=True, eq=False, kw_only=True)
class Answer:
    """One piece of evidence. The methods return one value per world of the atlas."""

    wishes: ClassVar[bool] = True
    """Whether it favours an action or a way, as the paper's queries do."""
    objects: ClassVar[bool] = False
    """Whether it asks the robot to do something else."""

    weight: float = 1.0
    accepted: Route = NO_STEPS
    """The steps of a plan that the person let pass."""
    goal: Goal | None = None
    """The goal at the time, by which the answer is judged even after the goal has changed."""
    planned_in: Row = field(default_factory=dict)
    """The world of the plan that was answered, or the robot's if none was."""
    known: Row = field(default_factory=dict)
    """What the person had been told by then, and so no longer believed otherwise."""
    withdraws: Answer | None = None
    """An earlier answer about which the person has now changed their mind."""

    def applies(self, atlas: Atlas) -> Bools:
        """Say which worlds have the state that the wish is about."""
        return np.ones(len(atlas.worlds), bool)

    def support(self, atlas: Atlas) -> Floats:
        """Return the probability that the policy does what the person wishes."""
        return self.granted(atlas).astype(float)

    def granted(self, atlas: Atlas, *, exact: bool = False) -> Bools:
        """Say where the wish is among the policy's best choices, or the planner's if `exact`."""
        return np.ones(len(atlas.worlds), bool)

    def overlooked(self, atlas: Atlas, *, exact: bool = False) -> Ints:
        """Count the accepted steps that are not among the best choices."""
        worlds, steps = atlas.family.all_worlds[:, None], self.accepted
        opposed = self.judge(atlas, exact).opposes(worlds, steps.states, steps.actions)
        return np.asarray(np.count_nonzero(opposed, axis=1))

    def judge(self, atlas: Atlas, exact: bool) -> Policy:
        """Return the planner if `exact`, or else the atlas's policy, for this answer's goal."""
        atlas = atlas.toward(self.goal)
        return atlas.planner if exact else atlas.policy


@dataclass(frozen=True, eq=False, kw_only=True)
class Acceptance(Answer):
    """No objection to a plan."""

    wishes = False


@dataclass(frozen=True, eq=False, kw_only=True)
class _Choice(Answer):
    state: int
    action: int

    def applies(self, atlas: Atlas) -> Bools:
        return atlas.family.has(atlas.family.all_worlds, self.state)

    def support(self, atlas: Atlas) -> Floats:
        policy = self.judge(atlas, exact=False)
        return policy.probabilities(atlas.family.all_worlds, self.state)[:, self.action]

    def granted(self, atlas: Atlas, *, exact: bool = False) -> Bools:
        return self.judge(atlas, exact).endorses(atlas.family.all_worlds, self.state)[
            :, self.action
        ]


@dataclass(frozen=True, eq=False, kw_only=True)
class Observation(_Choice):
    """The person took `action` in `state` themselves."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Query(_Choice):
    """The person wants `action` in `state`."""

    objects = True

    refused: int | None = None
    """The other action that the plan had there, if any."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Via(Answer):
    """The person's best route from `start` passes one of the states of `region`."""

    objects = True

    place: Goal
    start: int
    region: Ints
    avoided: Route | None = None
    """The plan that they set it against; None if that passes the region too."""

    def applies(self, atlas: Atlas) -> Bools:
        """Say which worlds have the start."""
        return atlas.family.has(atlas.family.all_worlds, self.start)

    def granted(self, atlas: Atlas, *, exact: bool = False) -> Bools:
        """Say where an optimal route passes the region."""
        passed = atlas.toward(self.goal).planner.passed(self.start)
        return np.asarray(passed[:, self.region].any(axis=1))


@dataclass(frozen=True, eq=False, kw_only=True)
class Drawn(Answer):
    """The person would go from `start` along a `line`, which means the way `drawn`."""

    objects = True

    line: tuple[Point, ...]
    start: int
    drawn: DrawnWay
    remedy: Found[Change]
    """What would make that way the best in the robot's world."""
    avoided: Route | None = None
    """The plan that they set it against; None if they drew just that."""

    def applies(self, atlas: Atlas) -> Bools:
        """Say which worlds have the start."""
        return atlas.family.has(atlas.family.all_worlds, self.start)

    def granted(self, atlas: Atlas, *, exact: bool = False) -> Bools:
        """Say where no way is better."""
        return np.asarray(self.drawn.regrets(atlas.worlds.codes).extra.sum(axis=1) == 0)


@dataclass(frozen=True, eq=False, kw_only=True)
class Tell(Answer):
    """The person says that they believed `feature` to have `value`."""

    feature: str
    value: Value

    def granted(self, atlas: Atlas, *, exact: bool = False) -> Bools:
        """Say which worlds are as they said."""
        worlds = atlas.worlds
        (column,) = worlds.columns([self.feature])
        return np.asarray(worlds.codes[:, column] == worlds.values[self.feature].index(self.value))


def standing(answers: Sequence[Answer]) -> list[Answer]:
    """Leave out the answers that a later one has withdrawn."""
    withdrawn = {answer.withdraws for answer in answers}
    return [answer for answer in answers if answer not in withdrawn]
