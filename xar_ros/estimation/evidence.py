"""What a person said or did, and which worlds it fits. States and actions are numbers here."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from xar_ros.aliases import Bools, Floats, Goal, Ints
from xar_ros.atlas import Atlas
from xar_ros.policies import Policy, Route

NO_STEPS = Route(np.empty(0, np.intp), np.empty(0, np.intp))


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

    def fits(self, atlas: Atlas) -> Bools:
        """Say in which worlds a person who never errs could have answered so."""
        return np.asarray(
            self.granted(atlas, exact=True) & (self.overlooked(atlas, exact=True) == 0)
        )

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

    def applies(self, atlas: Atlas) -> Bools:
        """Say which worlds have the start."""
        return atlas.family.has(atlas.family.all_worlds, self.start)

    def granted(self, atlas: Atlas, *, exact: bool = False) -> Bools:
        """Say where an optimal route passes the region."""
        passed = atlas.toward(self.goal).planner.passed(self.start)
        return np.asarray(passed[:, self.region].any(axis=1))
