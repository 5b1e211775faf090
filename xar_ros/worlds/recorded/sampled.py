"""Worlds that are known from samples of their steps, which may be random and may earn rewards."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from typing_extensions import override

from xar_ros.aliases import Arrays, Bools, Floats, Index, Ints, Row
from xar_ros.worlds.array_family import ArrayFamily, restored_names, stored_names
from xar_ros.worlds.recorded.outcomes import DecisionProblem, Outcomes
from xar_ros.worlds.recorded.pictures import Pictures
from xar_ros.worlds.recorded.transitions import (
    Transitions,
    check_size,
    goals_and_live_steps,
    labelled_groups,
    numbered,
)
from xar_ros.worlds.recorded.wording import SampledWording
from xar_ros.worlds.space import Space
from xar_ros.worlds.tables import UNAVAILABLE

DISCOUNT = 0.99
_MOST_PATIENT = 1 - 1e-6
"""Stands in for a discount of 1, under which waiting for ever would be as good as arriving."""


@dataclass(frozen=True)
class Task:
    """What the robot plans for.

    Attributes:
        discount: the factor by which each step lessens all later rewards.
        by_cost: there are no rewards. A goal is worth 1, and a step of the mean cost discounts it
            once, so that without chance the cheapest way is the best.
        failure: what happens in a dead end, to follow "I would".
        truths: the features whose values 1 and 0 stand for true and false.
    """

    discount: float = DISCOUNT
    by_cost: bool = False
    failure: str = ""
    truths: Sequence[str] = ()


class Sampled(ArrayFamily):
    """Worlds in which each step has the outcomes that were seen, as often as they were seen.

    `successors` gives one outcome of each step: a goal if the step can reach one, and otherwise the
    commonest that leaves the state. `problem` gives them all.

    Args:
        name, worlds, states, actions: as for `ArrayFamily`.
        outcomes: all that was seen.
        goals: which states are goals: (worlds, states).
        ends: in which states an episode is known to end, goals included: (worlds, states).
        starts: the number of each world's usual start.
        task: what the robot plans for.
        robot: the number of the robot's usual world.
        pictures: what the states look like, if that is known.
    """

    kind = "sampled"
    is_sampled = True

    def __init__(
        self,
        name: str,
        worlds: Space,
        states: Space,
        actions: tuple[str, ...],
        outcomes: Outcomes,
        *,
        goals: Bools,
        ends: Bools,
        starts: Ints,
        task: Task,
        robot: int = 0,
        pictures: Pictures | None = None,
    ) -> None:
        super().__init__(name, worlds, states, actions)
        check_size(*self.table_shape)
        self.task, self.pictures = task, pictures
        self.default_robot, self.default_start = robot, int(starts[robot])
        self._goals, self._ends, self._starts = goals, ends, starts
        outcomes = outcomes.only(~goals[outcomes.world, outcomes.state])
        order = np.lexsort((outcomes.reached, outcomes.action, outcomes.state, outcomes.world))
        self.outcomes = seen = outcomes.only(order)
        self._steps = self._step_number(seen.world, seen.state, seen.action)
        self._keys = self._steps * len(states) + seen.reached
        """A number for each outcome. Like `_steps`, they are sorted, and so can be searched."""
        _, step, outcome_counts = np.unique(self._steps, return_inverse=True, return_counts=True)
        self._tries = np.bincount(step, seen.times).astype(np.int64)[step]
        self.is_random = bool(outcome_counts.max() > 1)
        self._present = np.zeros(self.table_shape[:2], bool)
        self._present[seen.world, seen.state] = self._present[seen.world, seen.reached] = True
        at_goal, moves = goals[seen.world, seen.reached], seen.reached != seen.state
        # Sort each step's outcomes so that the one for `successors` comes last.
        shown = np.lexsort((seen.times, moves, at_goal, step))[np.cumsum(outcome_counts) - 1]
        self._table = np.full(self.table_shape, UNAVAILABLE, np.int32)
        self._table.flat[self._steps[shown]] = seen.reached[shown]
        self._costs = np.broadcast_to(1.0, self.table_shape)
        if (seen.cost != 1).any():
            self._costs = np.ones(self.table_shape)
            shares = seen.cost * seen.times / self._tries
            self._costs.flat[self._steps[shown]] = np.bincount(step, shares)

    @classmethod
    def from_transitions(
        cls,
        name: str,
        worlds: Space,
        states: Space,
        actions: tuple[str, ...],
        steps: Transitions,
        rewards: Floats | None,
    ) -> Sampled:
        """Return the worlds in which each recorded step, with its reward if any, is one sample."""
        outcome, firsts = numbered(*steps[:4])
        times, earned = np.bincount(outcome), np.zeros(len(outcome)) if rewards is None else rewards

        def mean(amounts: Floats) -> Floats:
            """Average over each outcome's rows, exactly where they are all alike."""
            first = amounts[firsts]
            return np.asarray(first + np.bincount(outcome, amounts - first[outcome]) / times)

        variance = mean((earned - mean(earned)[outcome]) ** 2)
        where = (column[firsts] for column in steps[:4])
        outcomes = Outcomes._make((*where, times, mean(earned), variance, mean(steps.cost)))
        goals, live = goals_and_live_steps(name, steps, (len(worlds), len(states)))
        begun, first_live = np.unique(steps.world[live], return_index=True)
        starts = np.zeros(len(worlds), int)
        starts[begun] = steps.state[live[first_live]]
        task, robot = Task(by_cost=rewards is None), int(steps.world[live[0]])
        return cls(
            name,
            worlds,
            states,
            actions,
            outcomes,
            goals=goals,
            ends=goals,
            starts=starts,
            task=task,
            robot=robot,
        )

    @cached_property
    @override
    def groups(self) -> dict[str, tuple[str, ...]]:
        return labelled_groups(self.worlds)

    @cached_property
    @override
    def wording(self) -> SampledWording:
        """How to speak of these worlds. A single dead end gives failing its name."""
        failure, failed = self.task.failure, self._ends & ~self._goals
        stuck = self._present & ~self._goals & (self._table < 0).all(axis=-1)
        names = [
            name for end in np.flatnonzero(stuck.any(axis=0)) for name in self.states.rows[end]
        ]
        if not failure and len(names) == 1 and str(names[0]).replace(" ", "").isalpha():
            failure = f"end up in the {names[0]}"
        unit_costs = bool((self.outcomes.cost == 1).all())
        return SampledWording(self, failure, failed, self.task.truths, unit_costs=unit_costs)

    @cached_property
    def discount(self) -> float:
        """The discount of a step of the usual cost, kept just below 1."""
        return min(self.task.discount, _MOST_PATIENT)

    @cached_property
    def usual_cost(self) -> float:
        """The mean cost of a step."""
        return float(self.outcomes.cost.mean())

    @cached_property
    def usual_reward(self) -> float:
        """The commonest reward of a step that does not end the episode, such as 0 or -1."""
        seen = self.outcomes
        rewards = seen.reward[self.is_start(seen.world, seen.reached)]
        values, counts = np.unique(rewards if len(rewards) else [0.0], return_counts=True)
        return float(values[counts.argmax()] if counts.max() > 1 else np.median(values))

    def problem(self, worlds: Ints) -> DecisionProblem:
        """Return some distinct worlds, given by their numbers, as one Markov decision process."""
        spans = np.searchsorted(self.outcomes.world, [worlds, worlds + 1]).T
        rows = np.concatenate([np.arange(*span) for span in spans])
        seen, tries = self.outcomes.only(rows), self._tries[rows]
        first = np.repeat(np.arange(len(worlds)) * len(self.states), spans[:, 1] - spans[:, 0])
        goal = (self._goals[worlds] & self._present[worlds]).ravel()
        # Where nothing was tried, the robot is taken to be stuck, and to pay for each step.
        stuck = min(0.0, self.usual_reward) / (1 - self.discount)
        ended = self._ends[worlds].ravel()
        final = np.where(ended, 0.0, stuck) + goal * self.task.by_cost
        durations = seen.cost / self.usual_cost if self.task.by_cost else np.ones(len(rows))
        return DecisionProblem(
            source=first + seen.state,
            action=seen.action,
            target=first + seen.reached,
            chance=seen.times / tries,
            tries=tries,
            reward=seen.reward,
            variance=seen.variance,
            cost=seen.cost,
            discount=self.discount**durations,
            goal=goal,
            ended=ended,
            final_value=final,
            actions=len(self.actions),
        )

    def as_cost(self, returns: Floats) -> Floats:
        """Turn expected returns into what a plan minimises.

        That is minus the return or, where steps have costs instead of rewards, the cost of a sure
        way that would be just as good.
        """
        if not self.task.by_cost:
            return 0.0 - returns
        with np.errstate(divide="ignore"):
            return np.asarray(self.usual_cost * np.log(returns.clip(0)) / np.log(self.discount))

    @override
    def is_start(self, worlds: Index, states: Index) -> Bools:
        return np.asarray((self._table[worlds, states] >= 0).any(axis=-1))

    @override
    def reached(self, worlds: Index, states: Ints, actions: Ints) -> Ints:
        usual, following = super().reached(worlds, states, actions), np.append(states, -1)[1:]
        return np.where(self.may_lead(worlds, states, actions, following), following, usual)

    @override
    def may_lead(self, worlds: Index, states: Index, actions: Index, reached: Index) -> Bools:
        keys = self._step_number(worlds, states, actions) * len(self.states) + reached
        found = self._keys[self._keys.searchsorted(keys).clip(max=len(self._keys) - 1)]
        return np.asarray((found == keys) & (np.asarray(reached) >= 0))

    @override
    def links(self, worlds: Ints, states: Ints) -> csr_array:
        problem = self.problem(worlds)
        moves = problem.source != problem.target
        ends = problem.source[moves], problem.target[moves]
        return csr_array((np.ones(moves.sum()), ends), shape=(problem.nodes,) * 2)

    @override
    def draw(self, world: int, state: int, action: int, rng: np.random.Generator) -> int:
        step = self._step_number(world, state, action)
        seen = self.outcomes.only(slice(*self._steps.searchsorted([step, step + 1])))
        if not len(seen.times):
            return UNAVAILABLE
        return int(rng.choice(seen.reached, p=seen.times / seen.times.sum()))

    @override
    def picture(self, world: Row, state: int) -> bytes | None:
        return self.pictures.of(self.worlds.find(world), state) if self.pictures else None

    @override
    def start_in(self, world: Row, state: Row | None = None) -> int:
        """Return the number of `state`, or of the usual start of this very world."""
        return super().start_in(world, state or self.states[self._starts[self.worlds.find(world)]])

    @override
    def with_experience(self, table: Ints | None) -> Self:
        """Return the family itself: its samples are all the experience that there is."""
        return self

    @override
    def stored(self) -> tuple[dict[str, Any], Arrays]:
        spec = stored_names(self) | {"task": asdict(self.task), "robot": self.default_robot}
        marks: Arrays = {"goals": self._goals, "ends": self._ends, "starts": self._starts}
        pictures = self.pictures._asdict() if self.pictures else {}
        return spec, self.outcomes._asdict() | marks | pictures

    @classmethod
    @override
    def restore(cls, spec: dict[str, Any], arrays: Arrays) -> Sampled:
        pictures = [arrays[name] for name in Pictures._fields if name in arrays]
        return cls(
            *restored_names(spec),
            Outcomes._make(arrays[name] for name in Outcomes._fields),
            goals=arrays["goals"],
            ends=arrays["ends"],
            starts=arrays["starts"],
            task=Task(**spec["task"]),
            robot=spec["robot"],
            pictures=Pictures._make(pictures) if pictures else None,
        )

    def _step_number(self, worlds: Index, states: Index, actions: Index) -> Ints:
        nodes = np.asarray(worlds, np.int64) * len(self.states) + states
        return np.asarray(nodes * len(self.actions) + actions)
