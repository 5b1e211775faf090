"""The path planner of sampled worlds, whose ways are judged by their expected return."""

from __future__ import annotations

import math

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Floats, Ints, Row
from xar_ros.caching import cached_method
from xar_ros.policies.path_planner import Regrets, Way
from xar_ros.policies.policy import Policy
from xar_ros.policies.prospect import SURE, Prospect
from xar_ros.policies.route import NO_STEPS, Route
from xar_ros.policies.sampled.best_return import BestReturn
from xar_ros.policies.sampled.chains import Chain
from xar_ros.policies.sampled.policy import SampledPolicy
from xar_ros.policies.table_planner import TablePlanner

_CHAINS_KEPT = 8
_NEGLIGIBLE = 1e-9
_TRIALS_PER_TRY = 4
"""A risk counts as known from at most so many runs for each try of the least tried step."""


class ReturnPlanner(TablePlanner):
    """Plans by expected return.

    A way's route is its likeliest run to a goal, and its cost covers all runs. Its length is the
    mean cost of the runs that arrive, and its `prospect` holds its return and its risk.

    Args:
        optimal: the best policy.
        robot: the policy that the robot follows where chance takes it off a route.
    """

    _optimal: BestReturn

    def __init__(self, optimal: BestReturn, robot: Policy) -> None:
        super().__init__(optimal)
        self._sampled = optimal.family
        self._robot = robot if isinstance(robot, SampledPolicy) else optimal

    @override
    def plan(self, world: Row, start: int) -> Way:
        number = self._sampled.worlds.find(world)
        if np.isinf(self._optimal.costs_to_go(number, start)):
            return Way()
        return self._way(number, self._optimal.route(number, start), self._optimal.choices(number))

    @override
    def way_after(self, world: Row, state: int, action: int) -> Way:
        """Return the best way that begins with a step. If it must fail, only a prospect is set."""
        family, number = self._sampled, self._sampled.worlds.find(world)
        choices = self._optimal.choices(number)
        chain = self._chain(number, choices)
        problem = chain.problem
        chances = problem.chance * ((problem.source == state) & (problem.action == action))
        ordinary = (problem.target == state) & (problem.reward == family.usual_reward)
        if ordinary[chances > 0].all():
            return Way()
        moves = np.where(problem.target == state, _NEGLIGIBLE, 1.0)
        reached = int(problem.target[np.argmax(chances * moves * chain.arrival[problem.target])])
        rest = self._optimal.route(number, reached)
        route = Route(np.append(state, rest.states), np.append(action, rest.actions))
        if not chain.arrival[problem.target[chances > 0]].any():
            fatal = problem.ended[problem.target[chances > 0]].all()
            return Way(prospect=self._prospect(chain, chances, route[:1])) if fatal else Way()
        return self._way(number, route, choices)

    @override
    def measure(self, world: Row, start: int, route: Route) -> Way:
        """Judge a robot that keeps to a route where it can, and to its policy elsewhere."""
        number = self._sampled.worlds.find(world)
        choices = self._robot.choices(number).copy()
        if not len(self._robot.route(number, start)):  # its policy is stuck, so the planner drives
            choices = self._optimal.choices(number).copy()
        choices[route.states] = route.actions
        return self._way(number, route, choices)

    @override
    def step_regrets(self, worlds: Ints, states: Ints) -> Regrets:
        """Judge every action by its loss of return, in units of what one wasted step loses."""
        family, optimal = self._sampled, self._optimal
        numbers = family.worlds.numbers_of(worlds)[:, None]
        values = optimal.values(numbers, states)[..., None]
        wasted = np.abs((1 - family.discount) * values - family.usual_reward)
        extra = optimal.regrets(numbers, states) / np.maximum(wasted, 1e-300)
        stuck = np.isinf(optimal.costs_to_go(numbers, states))[..., None]
        return Regrets(extra, np.where(stuck, np.inf, 1 / (1 - family.discount)), 1.0)

    def _chain(self, world: int, choices: Ints) -> Chain:
        return self._kept_chain(world, choices.astype(np.int32).tobytes())

    @cached_method(_CHAINS_KEPT)
    def _kept_chain(self, world: int, choices: bytes) -> Chain:
        return Chain(self._sampled.problem(np.array([world])), np.frombuffer(choices, np.int32))

    def _way(self, world: int, route: Route, choices: Ints) -> Way:
        """Judge the first step of a route, followed by `choices`."""
        if not len(route):
            return Way(NO_STEPS, 0.0, 0.0)
        chain = self._chain(world, choices)
        problem = chain.problem
        begins = (problem.source == route.states[0]) & (problem.action == route.actions[0])
        first = problem.chance * begins
        prospect = self._prospect(chain, first, route)
        cost = float(self._sampled.as_cost(np.array(prospect.value)))
        length = _mean_if_arriving(chain, first, problem.cost)
        return Way(route, _rounded(cost), _rounded(length), prospect=prospect)

    def _prospect(self, chain: Chain, first: Floats, route: Route) -> Prospect:
        """Say how the runs turn out whose first outcome has the chances `first`.

        The errors are those of the delta method: each step's own, times how often it is taken.
        """
        problem, begins = chain.problem, first > 0
        returns, arrival = problem.returns(chain.values), chain.arrival[problem.target]
        weight = np.sqrt(problem.chance / problem.tries)

        def errors(amounts: Floats, visits: Floats) -> Floats:
            mean = problem.expected(amounts)[problem.source, problem.action]
            return np.asarray(visits * weight * (amounts - mean))

        visits = begins + chain.visits(first, discounted=True)
        of_rewards = visits * weight * np.sqrt(problem.variance)
        risk = float(np.clip(_rounded(1 - float(first @ arrival)), 0, 1))
        risk_errors = errors(arrival, begins + chain.visits(first, discounted=False))
        on_route = np.zeros((problem.nodes, problem.actions), bool)
        on_route[route.states, route.actions] = True
        tries = int(problem.tries[on_route[problem.source, problem.action]].min())
        at_goal = problem.goal[problem.target]
        best = problem.reward[at_goal].max(initial=-np.inf)
        unusual = problem.reward - np.where(at_goal, best, self._sampled.usual_reward)
        interval = (risk, risk)
        if self._sampled.is_random:
            interval = _interval(risk, float(risk_errors @ risk_errors), tries)
        return Prospect(
            float(first @ returns),
            risk,
            interval,
            _rounded(_mean_if_arriving(chain, first, unusual)) if risk < 1 else 0.0,
            tries,
            bool((visits[(problem.chance < 1) | (problem.variance > 0)] > _NEGLIGIBLE).any()),
            np.append(errors(returns, visits), of_rewards),
        )


def _mean_if_arriving(chain: Chain, first: Floats, amounts: Floats) -> float:
    """Return the mean sum of the outcomes' amounts over the runs that reach a goal."""
    target = chain.problem.target
    arrival = chain.arrival[target]
    total = first @ (amounts * arrival + chain.summed_if_arriving(amounts)[target])
    return float(total / (first @ arrival)) if first @ arrival > 0 else math.inf


def _interval(risk: float, variance: float, tries: int) -> tuple[float, float]:
    """Return Wilson's interval, for as many trials as would give this variance.

    A step that was seldom tried may show no variance at all, so its `tries` also limit them.
    """
    count = risk * (1 - risk) / variance if 0 < risk < 1 and variance > 0 else tries
    count = min(count, _TRIALS_PER_TRY * tries)
    centre = (risk + SURE**2 / (2 * count)) / (1 + SURE**2 / count)
    half = SURE * math.sqrt(risk * (1 - risk) * count + SURE**2 / 4) / (count + SURE**2)
    return _rounded(max(0.0, centre - half)), min(1.0, centre + half)


def _rounded(amount: float) -> float:
    """Drop the last digits, which solving equations leaves on a whole number."""
    return float(f"{amount:.12g}") if abs(amount) > 1e-12 else 0.0
