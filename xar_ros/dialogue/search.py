"""The search for the worlds nearest to the robot's in which some answers make sense.

It begins with all barriers down. While a wish is not optimal, a better route stands against it,
and any world that fits must raise a barrier on that route. So each world tried names the few that
are worth trying next, however many barriers the family has.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import numpy as np
from scipy.sparse.csgraph import dijkstra

from xar_ros.aliases import Floats, Ints, Row
from xar_ros.estimation import Answer, Observation, Query, Via
from xar_ros.policies import OptimalPolicy
from xar_ros.policies.optimal import TIE
from xar_ros.worlds import Family
from xar_ros.worlds.barriers import Barriers
from xar_ros.worlds.steps import step_graph

MOST_MISTAKES = 8
MOST_FOUND = 8
_WORK = 500_000
"""A search tries as many worlds as hold this many states, but within `_TRIES`."""
_TRIES = (40, 200)

Raised = frozenset[str]


@dataclass(frozen=True)
class _Verdict:
    """How answers fare in one world."""

    wanted: Raised
    """The barriers on the best routes that do as the person wishes."""
    rival: list[str] | None
    """The barriers on a route that beats a wish: None if there is no such route, and empty if no
    further barrier can help."""


class Search:
    """One search, with a bounded number of tries."""

    def __init__(self, family: Family, robot: Row, answers: Sequence[Answer]) -> None:
        assert isinstance(family, Barriers)
        self._barriers: Barriers = family
        self._real = family.raised_in(robot)
        self._answers = answers
        goals = {answer.goal for answer in answers}
        self._families = {g: family if g is None else family.with_goal(g) for g in goals}
        self._tries = np.clip(_WORK // len(family.states), *_TRIES)
        self._verdicts: dict[Raised, _Verdict] = {}

    def worlds(self) -> list[Row]:
        """Return the fitting worlds with the fewest mistakes that were found."""
        found: dict[Raised, int] = {}
        fewest, order = MOST_MISTAKES, count(0, -1)
        queue: list[tuple[int, int, Raised, Raised]] = [(0, 0, Raised(), Raised())]
        while queue and len(self._verdicts) < self._tries:
            doubt, _, raised, down = heapq.heappop(queue)
            if len(raised - self._real) + len(down & self._real) > fewest:
                continue
            verdict = self._verdict(raised)
            if verdict.rival is None:
                world = self._nearest(raised, verdict)
                found[world] = len(world ^ self._real)
                fewest = min(fewest, found[world])
            for more, up, kept in reversed(list(self._branches(raised, down, verdict))):
                heapq.heappush(queue, (doubt + more, next(order), up, kept))
        best = [world for world, mistakes in found.items() if mistakes == fewest]
        return [self._barriers.world_with(world) for world in best[:MOST_FOUND]]

    def _branches(
        self, raised: Raised, down: Raised, verdict: _Verdict
    ) -> Iterator[tuple[int, Raised, Raised]]:
        """Yield what to try next, best first: a doubt, the barriers up, and those kept down.

        Each branch keeps its elder siblings' barriers down, so that no world is reached twice.
        """
        options = [name for name in verdict.rival or () if name not in down]
        options.sort(key=lambda name: (name in verdict.wanted, name not in self._real))
        unwanted = self._real - verdict.wanted - down - raised
        if options and len(unwanted) > 1 and options[0] in unwanted:
            yield 0, raised | unwanted, down  # a short cut: the person is right about all the rest
        for rank, name in enumerate(options):
            doubt = min(rank, 2) + (name in verdict.wanted)
            yield doubt, raised | {name}, down.union(options[:rank])

    def _nearest(self, raised: Raised, verdict: _Verdict) -> Raised:
        """Take from a fitting world each mistake that it can do without."""
        for name in sorted(raised - self._real):
            fewer = (raised - {name}) | (self._real - verdict.wanted)
            if (other := self._verdict(fewer)).rival is None:
                raised, verdict = fewer, other
        return raised | (self._real - verdict.wanted)

    def _verdict(self, raised: Raised) -> _Verdict:
        if raised not in self._verdicts:
            world = [self._barriers.world_with(raised)]
            routes = {g: _Routes(family.with_worlds(world)) for g, family in self._families.items()}
            judged = [routes[answer.goal].judge(answer) for answer in self._answers]
            rivals = [verdict.rival for verdict in judged if verdict.rival is not None]
            wanted = Raised().union(*(verdict.wanted for verdict in judged))
            self._verdicts[raised] = _Verdict(wanted, min(rivals, key=len, default=None))
        return self._verdicts[raised]


class _Routes:
    """The best routes in the only world of a family."""

    def __init__(self, family: Family) -> None:
        assert isinstance(family, Barriers)
        self._family, self._barring = family, family.barring
        self._remaining, self._after = OptimalPolicy(family).costs_to_go(0)
        self._table = family.successors(0, family.all_states)
        self._from_starts: dict[int, tuple[Floats, Ints]] = {}

    def judge(self, answer: Answer) -> _Verdict:
        if isinstance(answer, Via):
            return self._judge_way(answer)
        states, actions = answer.accepted.states, answer.accepted.actions
        if isinstance(answer, Query | Observation):
            states, actions = np.append(states, answer.state), np.append(actions, answer.action)
        if not len(states):
            return _Verdict(Raised(), None)
        costs = self._after[states, actions]
        if np.isinf(costs).any():
            return _Verdict(Raised(), [])
        onward = self._onward(self._table[states[-1], actions[-1]])
        beaten = states[costs > self._remaining[states] * (1 + TIE)]
        rival = self._onward(beaten[-1]) if len(beaten) else None
        return _Verdict(Raised(self._barring(states, actions) + onward), rival)

    def _judge_way(self, via: Via) -> _Verdict:
        if via.start not in self._from_starts:
            steps = step_graph(self._table[None], self._family.costs(0, self._family.all_states))
            self._from_starts[via.start] = dijkstra(steps, True, via.start, True)
        there, previous = self._from_starts[via.start]
        costs = there[via.region] + self._remaining[via.region]
        if math.isinf(costs.min()):
            return _Verdict(Raised(), [])
        back = [via.region[costs.argmin()]]
        while back[-1] != via.start:
            back.append(previous[back[-1]])
        beaten = costs.min() > self._remaining[via.start] * (1 + TIE)
        wanted = Raised(self._on(back[::-1]) + self._onward(back[0]))
        return _Verdict(wanted, self._onward(via.start) if beaten else None)

    def _onward(self, state: int) -> list[str]:
        """Return the barriers on a best route from a state that has one."""
        path = [state]
        while self._remaining[path[-1]] > 0:
            path.append(self._next[path[-1]])
        return self._on(path)

    def _on(self, path: list[int]) -> list[str]:
        states = np.array(path)
        actions = (self._table[states[:-1]] == states[1:, None]).argmax(axis=1)
        return self._barring(states[:-1], actions)

    @cached_property
    def _next(self) -> Ints:
        return np.asarray(self._table[self._family.all_states, self._after.argmin(axis=1)])
