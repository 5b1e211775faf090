"""How RMF has robots give way to each other: its schedule's dependencies, and mutex groups."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from xar_ros.observation.fleet.facilities import Recent

_AT_WAITING_POINT = 0.5
"""Metres."""


class Dependency(NamedTuple):
    """A robot may not leave a point until another has reached a checkpoint of its own plan."""

    level: str
    point: tuple[float, float]
    participant: int
    plan: int
    route: int
    checkpoint: int


@dataclass
class _Plan:
    """A participant's plan, and the checkpoint that it has reached on each of its routes."""

    number: int
    dependencies: Sequence[Dependency] = ()
    reached: Sequence[int] = field(default_factory=list)


class Traffic:
    """The schedule's participants, which it knows by number.

    Attributes:
        robots: each participant's "fleet/name".
        holders: the participant that holds each mutex group.
        claims: the mutex groups that are being asked for, under "participant/group".
    """

    def __init__(self) -> None:
        self.robots: dict[int, str] = {}
        self.holders: dict[str, int] = {}
        self.claims: Recent[bool] = Recent()
        self._plans: dict[int, _Plan] = {}

    def see_plan(self, participant: int, plan: int, dependencies: Sequence[Dependency]) -> None:
        """Take in a new plan. Its progress may have come first."""
        known = self._plans.get(participant)
        reached = known.reached if known and known.number == plan else []
        self._plans[participant] = _Plan(plan, dependencies, reached)

    def see_progress(self, participant: int, plan: int, reached: Sequence[int]) -> None:
        """Take in the checkpoint that a participant has reached on each route of a plan."""
        known = self._plans.get(participant)
        if known is None or known.number < plan:
            self._plans[participant] = _Plan(plan, (), reached)
        elif known.number == plan:
            known.reached = reached

    def clear(self, participant: int) -> None:
        """Note that a participant has no plan any more, which frees all who waited for it."""
        if known := self._plans.get(participant):
            self._plans[participant] = _Plan(known.number + 1)

    def given_way_to(self, robot: str, level: str, point: Sequence[float]) -> list[str]:
        """Return the robots that must get further before one may leave the point it is at."""
        plan = self._plans.get(self._number(robot))
        others = [
            self.robots.get(each.participant, "another robot")
            for each in (plan.dependencies if plan else ())
            if each.level == level
            and math.dist(each.point, point) < _AT_WAITING_POINT
            and self._is_open(each)
        ]
        return list(dict.fromkeys(others))

    def locked_out(self, robot: str, time: float) -> tuple[str, str] | None:
        """Return a mutex group that a robot asks for and another holds, with that other."""
        own = self._number(robot)
        for group, holder in self.holders.items():
            if holder != own and self.claims.get(f"{own}/{group}", time):
                return group, self.robots.get(holder, "another robot")
        return None

    def _number(self, robot: str) -> int:
        return next((number for number, name in self.robots.items() if name == robot), -1)

    def _is_open(self, dependency: Dependency) -> bool:
        """Say whether a dependency is known to be unmet. That needs the other robot's plan."""
        plan = self._plans.get(dependency.participant)
        if plan is None or plan.number != dependency.plan:
            return False
        reached = plan.reached[dependency.route : dependency.route + 1]
        return not reached or reached[0] < dependency.checkpoint
