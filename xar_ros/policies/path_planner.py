"""What a path planner offers: plans, ways by something, and how much worse a choice is.

The methods that give a `Way` are exact, and take one world as a mapping. The methods that give
`Regrets` weigh what a person may believe; they take many worlds as codes (worlds, features), and
may be a few percent off.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from xar_ros.aliases import Bools, Floats, Goal, Ints, Point, Row, Value
from xar_ros.errors import XarError
from xar_ros.policies.change_search import Found
from xar_ros.policies.prospect import Prospect
from xar_ros.policies.route import NO_STEPS, Route
from xar_ros.worlds import WorldModel

Change = tuple[str, Value]
"""A feature, and another value for it."""
Weigh = Callable[[str, Value], float]
"""Says what a change counts for: the less, the likelier a person is to believe it. Above 0."""


@dataclass(frozen=True)
class TooNarrow:
    """An opening that the robot does not fit through.

    Attributes:
        passage: Its name, or None for a gap that has none.
        width: Its width in metres.
        needed: The width that the robot needs.
    """

    passage: str | None
    width: float
    needed: float


@dataclass(frozen=True, eq=False)
class Way:
    """A way to the goal, and what must change for the robot to take it.

    Attributes:
        route: Its steps, as arrays of state numbers and action numbers.
        cost: What the planner minimises; infinite if there is no such way, whatever is changed.
        length: The metres as they are walked, or the cost where there is no map.
        changes: The features that bar the way, each with the value that would clear it.
        turns_back: Whether it enters a dead end and comes out again.
        narrow: The opening that rules the way out, if that is why there is none.
        prospect: Its risk and its return where steps are known from samples; else None.
    """

    route: Route = NO_STEPS
    cost: float = math.inf
    length: float = math.inf
    changes: dict[str, Value] = field(default_factory=dict)
    turns_back: bool = False
    narrow: TooNarrow | None = None
    prospect: Prospect | None = None

    @property
    def exists(self) -> bool:
        """Whether it leads to the goal, once its `changes` are made."""
        return math.isfinite(self.cost)


@dataclass(frozen=True, eq=False)
class Regrets:
    """How much worse some choices are than the best, in each of several worlds.

    The arrays begin with worlds, and broadcast against each other.

    Attributes:
        extra: what a choice adds to the cost. It is infinite if the choice is barred, and NaN
            where the world has no route at all, so that nothing is best.
        best: the least cost to the goal from where the choice is made.
        span: the cost of the choice itself: one step's, or a whole route's.
        touched: the features (worlds, features) that could alter any of this, where the planner
            can tell.
        landmarks: for a way, how many things a person could name it by.
        ties: for a route, how many of its steps have an equally good alternative.
    """

    extra: Floats
    best: Floats
    span: Floats | float
    touched: Bools | None = None
    landmarks: Floats | float = 1.0
    ties: Ints | int = 0


class DrawnWay(ABC):
    """The way that a person means by a rough line, in the robot's world.

    Attributes:
        way: that way, with what bars it.
        parts_at: where no way follows the line, if anywhere. `way` is then the nearest one.
        too_narrow: the passage there, if the robot does not fit through it.
    """

    way: Way
    parts_at: tuple[float, float] | None = None
    too_narrow: str | None = None

    def is_along(self, route: Route) -> bool:
        """Say whether it has just the steps of a route."""
        own = self.way.route
        return np.array_equal([own.states, own.actions], [route.states, route.actions])

    @abstractmethod
    def changes(self, weigh: Weigh, seconds: float) -> Found[Change]:
        """Return the lightest changes that make it the best way, searching for some `seconds`."""

    @abstractmethod
    def regrets(self, worlds: Ints) -> Regrets:
        """Judge it in some worlds (worlds, features): `extra` is worlds by its parts."""


class PathPlanner(ABC):
    """Finds ways to the goal of a world model.

    States and actions are numbers here. A `world` is a whole one as a mapping, and `worlds` are
    codes (worlds, features).
    """

    tie = 0.0
    """Costs that differ by less are as good as equal to this planner."""
    exact_regrets = False
    """Whether its `Regrets` are exact, so that they need no check by `plan`."""

    def __init__(self, model: WorldModel) -> None:
        self.model = model

    @abstractmethod
    def plan(self, world: Row, start: int) -> Way:
        """Return the best way from a state to the goal."""

    @abstractmethod
    def reopen(self, world: Row, start: int) -> Way:
        """Return a way to the goal that needs the fewest changes to a world that has none."""

    def reopenings(self, world: Row, start: int, most: int) -> list[Way]:
        """Return up to `most` ways like `reopen`'s, each with other changes but just as few."""
        return [way] if (way := self.reopen(world, start)).changes else []

    @abstractmethod
    def step_regrets(self, worlds: Ints, states: Ints) -> Regrets:
        """Judge every action in some states: `extra` is worlds by states by actions."""

    def route_regrets(self, worlds: Ints, route: Route, own: Ints) -> Regrets:
        """Judge a route that was planned in the world `own`: `extra` is worlds by its parts.

        What is not the best even in its own world is not held against any other.
        """
        steps = self.step_regrets(np.vstack([worlds, own]), route.states)
        extra = route.pick(steps.extra)
        extra = (extra[:-1] - np.nan_to_num(extra[-1], nan=0, posinf=0)).clip(0)
        tied = (extra == 0) & (np.count_nonzero(steps.extra[:-1] == 0, axis=2) > 1)
        return Regrets(extra, steps.best[:-1, :, 0], steps.span, ties=tied.sum(axis=1))

    def stranded(self, worlds: Ints, start: int) -> Bools | bool:
        """Mark the worlds whose holder would not argue about one step of a plan from `start`.

        Such a world lets the robot start there, but has no route at all. A map marks none, since
        whoever takes one door there for closed may well ask for a step away from it.
        """
        return False

    def way_by(self, world: Row, start: int, place: Goal) -> Way:
        """Return the way that a person means by "why not by this place?"."""
        raise XarError(f"{self.model.name} has no places")

    def way_regrets(self, worlds: Ints, start: int, place: Goal, plan: Route, own: Ints) -> Regrets:
        """Judge the way by a place from `start`, and a `plan` that was made in the world `own`.

        `extra` is (worlds, 2): first that way, and then the plan.
        """
        raise XarError(f"{self.model.name} has no places")

    def way_along(self, world: Row, start: int, line: Sequence[Point]) -> DrawnWay:
        """Return the way that a person means by a rough line."""
        raise XarError(f"{self.model.name} has no map to draw a route on")

    def follow(self, world: Row, near: int, path: Sequence[Point]) -> tuple[int, Route]:
        """Return the first state and the steps of another planner's path, which must be open.

        Points that name no level are on that of the state `near`.
        """
        raise XarError(
            f"{self.model.name} has no map to follow a path on; give its steps to `adopt`"
        )

    def way_after(self, world: Row, state: int, action: int) -> Way:
        """Return the best way that begins with one step. None does if the step leads nowhere."""
        steps = self.model.world(world)
        reached = int(steps.successors(state)[action])
        if reached < 0 or reached == state or not (rest := self.plan(world, reached)).exists:
            return Way()
        route = Route(np.append(state, rest.route.states), np.append(action, rest.route.actions))
        return self.measure(world, state, route)

    def measure(self, world: Row, start: int, route: Route) -> Way:
        """Return the cost and the length of given steps."""
        cost = route.cost(self.model.world(world))
        return Way(route, cost, cost)

    def path(self, world: Row, start: int, route: Route) -> list[tuple[float, float]] | None:
        """Return the points that a route passes, from its start to its end, if there is a map."""
        return None
