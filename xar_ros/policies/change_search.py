"""The search for the lightest set of changes that makes a given way the best.

A world has far too many ways to list what each one demands. So the search takes the lightest set
that meets the conditions known so far, and asks the `Problem` which ways still beat the given one.
Each of those yields a new condition. A set that nothing beats is then a proven minimum, since every
other answer must meet the same conditions.
"""

import math
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from scipy.sparse import coo_array

Choice = TypeVar("Choice", bound=Hashable)

_SLACK = 1e-7
_WEIGHTLESS = 0.01
"""What a choice without weight counts for in the greedy search, which divides by weights."""
_LEAST_SOLVER_TIME = 0.02
_OPTIMAL, _INFEASIBLE = 0, 2


@dataclass(frozen=True, eq=False)
class Condition(Generic[Choice]):
    """The `gains` of the choices that are made must add up to at least `needed`."""

    gains: Mapping[Choice, float]
    needed: float = 1.0

    @classmethod
    def one_of(cls, choices: Iterable[Choice]) -> "Condition[Choice]":
        """Return the condition that at least one of some choices is made."""
        return cls(dict.fromkeys(choices, 1.0))

    def lack(self, chosen: Iterable[Choice]) -> float:
        """Return by how much some choices fall short; 0 if they meet the condition."""
        lack = self.needed - sum(self.gains.get(choice, 0.0) for choice in chosen)
        return lack if lack > _SLACK else 0.0


class Problem(ABC, Generic[Choice]):
    """One way in one world, and the yes-or-no choices that could make it the best."""

    @abstractmethod
    def weight(self, choice: Choice) -> float:
        """Return what a choice counts for. It is 0 for one that changes nothing in the world."""

    @abstractmethod
    def unmet(self, chosen: frozenset[Choice]) -> list[Condition[Choice]]:
        """Return no conditions if these choices make the way the best.

        Otherwise return some that every answer meets, of which `chosen` fails at least one.
        """


@dataclass(frozen=True)
class Found(Generic[Choice]):
    """The result of a search.

    Attributes:
        chosen: the lightest choices found, or None if none were.
        proven: whether no lighter ones exist or, if none were found, none at all.
    """

    chosen: frozenset[Choice] | None
    proven: bool


def lightest_changes(problem: Problem[Choice], seconds: float) -> Found[Choice]:
    """Return the lightest choices that make a problem's way the best.

    Args:
        problem: weighs the choices, and says what a set of them still lacks.
        seconds: processor time, after which the best answer so far is given, as not proven. One
            quick attempt is always finished.
    """
    return _Search(problem, time.thread_time() + seconds).run()


class _Search(Generic[Choice]):
    """One search, with the conditions and the best answer that it has found so far."""

    def __init__(self, problem: Problem[Choice], deadline: float) -> None:
        self._problem, self._deadline = problem, deadline
        self._conditions: dict[Condition[Choice], None] = {}
        self._weights: dict[Choice, float] = {}
        self._harmed_by: dict[Choice, list[Condition[Choice]]] = defaultdict(list)
        self._best: frozenset[Choice] | None = None
        self._best_weight = math.inf

    def run(self) -> Found[Choice]:
        """Search until the best answer is proven, or the time is up."""
        chosen: frozenset[Choice] | None = frozenset()
        bound = 0.0
        while True:
            if chosen is not None:
                self._complete(chosen)
            bound = max(bound, self._plain_bound())
            if bound < self._best_weight - _SLACK and self._time_left() > 0:
                chosen, least = self._solve()
                bound = max(bound, least)
            if bound >= self._best_weight - _SLACK:
                return Found(self._best, proven=True)
            if self._time_left() <= 0:
                return Found(self._best, proven=False)

    def _time_left(self) -> float:
        return self._deadline - time.thread_time()

    def _weigh(self, chosen: Iterable[Choice]) -> float:
        return sum(self._weights[choice] for choice in chosen)

    def _unmet(self, chosen: frozenset[Choice]) -> list[Condition[Choice]]:
        conditions = self._problem.unmet(chosen)
        for condition in (each for each in conditions if each not in self._conditions):
            self._conditions[condition] = None
            for choice, gain in condition.gains.items():
                if choice not in self._weights:
                    self._weights[choice] = self._problem.weight(choice)
                if gain < 0:
                    self._harmed_by[choice].append(condition)
        return conditions

    def _complete(self, chosen: frozenset[Choice]) -> None:
        """Add choices greedily until the way is best. That gives an answer, and many conditions."""
        while conditions := self._unmet(chosen):
            more = self._greedy(chosen, conditions)
            if more == chosen or (self._best is not None and self._time_left() <= 0):
                return
            chosen = more
        for choice in [choice for choice in self._weights if choice in chosen]:
            fewer = chosen - {choice}
            if not any(each.lack(fewer) for each in self._conditions) and not self._unmet(fewer):
                chosen = fewer
        if self._weigh(chosen) < self._best_weight:
            self._best, self._best_weight = chosen, self._weigh(chosen)

    def _greedy(
        self, chosen: frozenset[Choice], conditions: list[Condition[Choice]]
    ) -> frozenset[Choice]:
        """Return more choices: each the one that does most for these conditions, for its weight."""
        while True:
            merits: dict[Choice, float] = {}
            for condition in conditions:
                lack = condition.lack(chosen)
                for choice, gain in condition.gains.items() if lack else ():
                    if choice not in chosen and gain > 0:
                        share = min(gain / lack, 1.0) / max(self._weights[choice], _WEIGHTLESS)
                        merits[choice] = merits.get(choice, 0.0) + share
            ranked = sorted(merits, key=merits.__getitem__, reverse=True)
            if (best := next((c for c in ranked if self._fits(c, chosen)), None)) is None:
                return chosen
            chosen |= {best}

    def _fits(self, choice: Choice, chosen: frozenset[Choice]) -> bool:
        """Say whether one more choice leaves met all the conditions that are."""
        more = chosen | {choice}
        return all(each.lack(chosen) or not each.lack(more) for each in self._harmed_by[choice])

    def _plain_bound(self) -> float:
        """Return the most that a single condition demands. It often saves calling the solver."""
        lightest = (
            min((self._weights[c] for c, gain in each.gains.items() if gain > 0), default=math.inf)
            for each in self._conditions
            if each.lack(())
        )
        return max(lightest, default=0.0)

    def _solve(self) -> tuple[frozenset[Choice] | None, float]:
        """Return the lightest choices that meet all conditions so far, and a bound on any."""
        from scipy.optimize import Bounds, LinearConstraint, milp

        choices, conditions = list(self._weights), self._conditions
        numbers = {choice: number for number, choice in enumerate(choices)}
        rows = np.arange(len(conditions), dtype=np.int32).repeat([len(c.gains) for c in conditions])
        columns = np.array([numbers[choice] for c in conditions for choice in c.gains], np.int32)
        gains = [gain for condition in conditions for gain in condition.gains.values()]
        matrix = coo_array((gains, (rows, columns)), shape=(len(conditions), len(choices)))
        result = milp(
            list(self._weights.values()),
            integrality=np.ones(len(choices)),
            bounds=Bounds(0, 1),
            constraints=LinearConstraint(matrix, [condition.needed for condition in conditions]),
            options={"time_limit": max(self._time_left(), _LEAST_SOLVER_TIME), "mip_rel_gap": 0},
        )
        if result.x is None:
            return None, math.inf if result.status == _INFEASIBLE else 0.0
        chosen = frozenset(choices[number] for number in np.flatnonzero(result.x > 0.5))
        return chosen, self._weigh(chosen) if result.status == _OPTIMAL else 0.0
