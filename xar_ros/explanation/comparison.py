"""How a person's route or suggestion fares in the robot's world."""

import math

import numpy as np

from xar_ros.aliases import Goal, Step
from xar_ros.atlas import Atlas
from xar_ros.policies import Route
from xar_ros.policies.optimal import TIE
from xar_ros.worlds import UNAVAILABLE, UNTRIED


class Comparison:
    """Sets other ways beside one plan of the robot's."""

    def __init__(self, atlas: Atlas, robot: int, start: int, route: Route) -> None:
        self._atlas, self._robot, self._start, self._route = atlas, robot, start, route
        self._family = atlas.family
        self._wording = atlas.family.wording

    def consequence(self, believed: int) -> str:
        """Return the end of a sentence, on what the believed world's best route would meet."""
        family, robot = self._family, self._robot
        theirs = self._atlas.planner.route(believed, self._start)
        if not len(theirs):
            return ""
        expected = theirs.pick(family.successors(believed, theirs.states))
        actual = theirs.pick(family.successors(robot, theirs.states))
        failures = np.flatnonzero(expected != actual)
        if len(failures) and not family.is_goal(robot, theirs.states[failures[0]]):
            step = failures[0]
            if actual[step] == UNTRIED:
                return "; your route takes a step that I have never tried"
            extra = _gap(self._cost(robot, self._route), self._cost(believed, theirs))
            state, action = int(theirs.states[step]), int(theirs.actions[step])
            mishap = self._wording.mishap(believed, robot, state, action)
            return self._own_way(theirs, extra) or f"; your route would {mishap}"
        if len(failures) or not family.is_goal(robot, int(actual[-1])):
            return "; your route would end elsewhere"
        extra = _gap(self._cost(robot, theirs), self._cost(robot, self._route))
        return self._own_way(theirs, -extra) or f"; your route would be {self._margin(extra)}"

    def of_step(self, suggestion: Step) -> tuple[str, str]:
        """Return the kind of explanation that a suggested action calls for, and a sentence."""
        family, route = self._family, self._route
        state, action = family.state_number(suggestion[0]), family.action_number(suggestion[1])
        outcome = family.successors(self._robot, state)[action]
        if outcome == UNTRIED:
            return "worse", f"I have never tried '{suggestion[1]}' there."
        if outcome in (state, UNAVAILABLE):
            return "worse", f"In my world, '{suggestion[1]}' leads nowhere there."
        remaining, after = self._atlas.planner.costs_to_go(self._robot)
        on_plan = np.flatnonzero(route.states == state)
        own = self._cost(self._robot, route[on_plan[0] :]) if len(on_plan) else remaining[state]
        if len(on_plan) and route.actions[on_plan[0]] == action:
            return "agreed", f"We agree: my plan takes '{suggestion[1]}' there."
        return self._verdict(f"Your suggestion, '{suggestion[1]}',", after[state, action], own)

    def of_place(self, place: Goal) -> tuple[str, str]:
        """Return the kind of explanation that a suggested place calls for, and a sentence."""
        region, name = self._family.region(place), self._wording.place(place)
        route, robot = self._route, self._robot
        reached = route.pick(self._family.successors(robot, route.states))
        if np.isin(np.append(reached, self._start), region).any():
            return "agreed", f"We agree: my plan passes {name}."
        cost = self._atlas.planner.cost_via(robot, self._start, region)
        return self._verdict(f"Going by {name}", cost, self._cost(robot, route))

    def _verdict(self, subject: str, theirs: float, own: float) -> tuple[str, str]:
        if math.isinf(theirs):
            return "worse", f"{subject} does not lead to the goal in my world."
        extra = _gap(theirs, own)
        if extra == 0:
            return "just_as_good", f"{subject} is just as good as my plan."
        if extra < 0:
            return (
                "better",
                f"You are right. {subject} is better than my plan: {self._margin(extra)}.",
            )
        return "worse", f"{subject} would be {self._margin(extra)} than my plan."

    def _own_way(self, theirs: Route, extra: float) -> str:
        landmark = self._family.landmark(self._route.states, theirs.states)
        if landmark is None:
            return ""
        return f", so I {self._wording.way(landmark)}: {self._margin(extra)}"

    def _margin(self, extra: float) -> str:
        if extra == 0:
            return "just as good"
        return f"{self._wording.cost(abs(extra))} {'longer' if extra > 0 else 'shorter'}"

    def _cost(self, world: int, route: Route) -> float:
        shape = len(route), len(self._family.actions)
        return float(
            route.pick(np.broadcast_to(self._family.costs(world, route.states), shape)).sum()
        )


def _gap(cost: float, other: float) -> float:
    return 0.0 if math.isclose(cost, other, rel_tol=TIE) else float(cost - other)
