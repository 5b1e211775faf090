"""From a researcher's environments, one for each world, to a family of sampled worlds."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from xar_ros.aliases import Bools, Progress, Value
from xar_ros.checks import folded, quoted
from xar_ros.errors import XarError
from xar_ros.worlds.environment.driver import Driver, EnvReader, GoalTest, SeenState, StateOf, plain
from xar_ros.worlds.environment.explorer import Explorer
from xar_ros.worlds.recorded.outcomes import Outcomes
from xar_ros.worlds.recorded.pictures import Pictures
from xar_ros.worlds.recorded.sampled import Sampled, Task
from xar_ros.worlds.recorded.transitions import MOST_WORLDS, check_size
from xar_ros.worlds.space import Space

Worlds = Iterable[Mapping[str, Any]] | Mapping[str, Iterable[Any]]
"""Each world as a mapping of its features, or each feature with its values for all their mixes."""
Actions = Sequence[str] | Mapping[str, Any]
"""The names of the first actions, or each name with what `step` takes for it."""

PICTURE_BYTES = 64 * 2**20
"""For all worlds together. States that are met after a world's share is spent get no picture."""


@dataclass(frozen=True)
class Survey:
    """What exploring found.

    Attributes:
        model: the worlds.
        answers: what the researcher's policy said in each (world, state), by their numbers.
        report: JSON data: the `steps` taken; the share of the steps from all states seen that were
            tried (`coverage`); the `fewest_tries` of any of those; how many of them are `random`;
            and in how many worlds the budget ran out (`out_of_budget`).
    """

    model: Sampled
    answers: dict[tuple[int, int], Any]
    report: dict[str, Any]


class _Explored(NamedTuple):
    """One world, in its driver's state numbers."""

    driver: Driver
    outcomes: Outcomes
    start: int


def survey(
    make: Callable[[Any], Any],
    worlds: Worlds,
    task: Task,
    *,
    state: StateOf,
    actions: Actions | None,
    goal: GoalTest | None,
    ask: Callable[[Any, Any, dict[str, Any]], Any] | None,
    tries: int,
    budget: int,
    seed: int,
    progress: Progress,
) -> Survey:
    """Explore each world's environment. `Atlas.from_env` describes the arguments."""
    given, space = _checked_worlds(worlds)
    reader, name, explored = EnvReader(state, goal, {}, ask), "", []
    seeds = np.random.SeedSequence(seed).generate_state(len(given)).tolist()
    for number, world in enumerate(given):

        def report(fraction: float, done: int = number) -> None:
            progress("exploring", (done + fraction) / len(given))

        report(0.0)
        with closing(_made(make, world)) as env:
            reader.actions = _checked_actions(reader.actions or actions, env)
            name = name or _name(env)
            driver = Driver(env, world, reader, seeds[number], PICTURE_BYTES // len(given))
            explorer = Explorer(driver, len(reader.actions), budget, report)
            explorer.explore(tries)
        check_size(len(given), len(driver.states), len(reader.actions))
        explored.append(_Explored(driver, explorer.outcomes(), next(iter(explorer.starts))))
    progress("exploring", 1.0)
    truths = [str(n) for n in given[0] if all(isinstance(w[n], bool | np.bool_) for w in given)]
    return _joined(name, space, reader, explored, replace(task, truths=truths), budget)


def _checked_worlds(worlds: Worlds) -> tuple[list[Mapping[str, Any]], Space]:
    """Return the worlds as the researcher wrote them, and as a space."""
    if isinstance(worlds, Mapping):
        lists = [v if np.iterable(v) and not isinstance(v, str) else [v] for v in worlds.values()]
        names = list(worlds)
        worlds = (dict(zip(names, mix, strict=True)) for mix in itertools.product(*lists))
    given = list(itertools.islice(worlds, MOST_WORLDS + 1)) if isinstance(worlds, Iterable) else []
    if not given or not all(isinstance(world, Mapping) for world in given):
        raise XarError(
            "`worlds` must be a list of mappings, such as [{'door': 'open'}, {'door': 'shut'}]; "
            f"got {quoted(given or worlds)}"
        )
    if len(given) > MOST_WORLDS:
        raise XarError(f"there are more than {MOST_WORLDS:,} worlds, which is the limit")
    names = list(given[0])
    if odd := [world for world in given if set(world) != set(names)]:
        raise XarError(f"each world needs the features {quoted(names)}; got {quoted(odd[0])}")
    rows = [tuple(plain(world[name]) for name in names) or ("only",) for world in given]
    row, count = Counter(rows).most_common(1)[0]
    if count > 1:
        raise XarError(f"the world {quoted(given[rows.index(row)])} is listed twice")
    return given, Space("world", map(str, names or ["world"]), rows)


def _made(make: Callable[[Any], Any], world: Mapping[str, Any]) -> Any:
    env = make(dict(world)) if callable(make) else None
    if not all(hasattr(env, part) for part in ("reset", "step", "close")):
        raise XarError(f"`make` must be a function from a world to an Env; it gave {quoted(env)}")
    return env


def _name(env: Any) -> str:
    spec = getattr(env, "spec", None)
    return str(spec.id) if spec else type(getattr(env, "unwrapped", env)).__name__


def _checked_actions(actions: Actions | None, env: Any) -> dict[str, Any]:
    """Return each action's name with what `step` takes for it."""
    from gymnasium.spaces import Discrete

    space = getattr(env, "action_space", None)
    if isinstance(actions, Mapping):
        pairs = list(actions.items())
    elif not isinstance(space, Discrete):
        raise XarError(
            f"the action space is {quoted(space)}, which is not Discrete; give `actions` as a "
            "mapping of each name to what `step` takes"
        )
    else:
        numbers = range(int(space.start), int(space.start + space.n))
        names = list(map(str, numbers)) if actions is None else actions
        if isinstance(names, str) or len(names) > len(numbers):
            raise XarError(f"`actions` must list at most {space.n} names; got {quoted(actions)}")
        pairs = list(zip(names, numbers, strict=False))
    distinct = {folded(name) for name, _ in pairs if isinstance(name, str) and name.strip()}
    if not pairs or len(distinct) < len(pairs):
        raise XarError(f"`actions` must be distinct names; got {quoted(actions)}")
    return dict(pairs)


def _goals(explored: list[_Explored]) -> list[list[bool]]:
    """Say which states of each world are goals.

    Unless the researcher or the environment tells, they are the ends that pay. If none does in any
    world, they are the ends with the highest reward, as where each step costs 1 and a pit 100.
    """
    rewards = []
    for driver, outcomes, _ in explored:
        ending = np.array([seen.ended for seen in driver.states])[outcomes.reached]
        rewards.append(np.full(len(driver.states), -np.inf))
        np.maximum.at(rewards[-1], outcomes.reached[ending], outcomes.reward[ending])
    highest = max(reward.max() for reward in rewards)

    def is_goal(seen: SeenState, reward: float) -> bool:
        if seen.goal is not None or not seen.ended:
            return bool(seen.goal)
        return seen.paid if highest > 0 else bool(reward == highest)

    return [
        list(map(is_goal, driver.states, reward))
        for (driver, _, _), reward in zip(explored, rewards, strict=True)
    ]


def _rows(states: list[SeenState], goals: list[bool]) -> list[tuple[Value, ...]]:
    """Return each state's values. An end that has the values of another state is marked as one."""
    distinct = {(seen.row, seen.ended, goal) for seen, goal in zip(states, goals, strict=True)}
    uses = Counter(row for row, _, _ in distinct)
    return [
        (f"{seen.row[0]} ({'goal' if goal else 'ended'})", *seen.row[1:])
        if seen.ended and uses[seen.row] > 1
        else seen.row
        for seen, goal in zip(states, goals, strict=True)
    ]


def _joined(
    name: str, worlds: Space, reader: EnvReader, explored: list[_Explored], task: Task, budget: int
) -> Survey:
    """Number the states of all worlds alike, and make one family of them."""
    goal_marks = _goals(explored)
    numbers: dict[tuple[Value, ...], int] = {}
    renumbered = [
        np.array([numbers.setdefault(row, len(numbers)) for row in _rows(driver.states, marks)])
        for (driver, _, _), marks in zip(explored, goal_marks, strict=True)
    ]
    shape = len(worlds), len(numbers)
    check_size(*shape, len(reader.actions))
    goals, ends, starts = np.zeros(shape, bool), np.zeros(shape, bool), np.zeros(len(worlds), int)
    parts = []
    answers: dict[tuple[int, int], Any] = {}
    pictures: dict[tuple[int, int], bytes] = {}
    for world, ((driver, seen, start), new) in enumerate(zip(explored, renumbered, strict=True)):
        goals[world, new], starts[world] = goal_marks[world], new[start]
        ends[world, new] = [state.ended for state in driver.states]
        moved = {"state": new[seen.state], "reached": new[seen.reached]}
        parts.append(seen._replace(world=seen.world + world, **moved))
        answers |= {(world, int(new[state])): answer for state, answer in driver.answers.items()}
        pictures |= {(world, int(new[state])): png for state, png in driver.pictures.items()}
    outcomes = Outcomes._make(map(np.concatenate, zip(*parts, strict=True)))
    if not goals.any():
        raise XarError(
            f"no episode of {name} reached a goal in {outcomes.times.sum():,} steps; "
            "raise `budget`, check `state` and `actions`, or say what the goal is with `goal`"
        )
    model = Sampled(
        name,
        worlds,
        Space("state", map(str, reader.names), numbers),
        tuple(reader.actions),
        outcomes,
        goals=goals,
        ends=ends,
        starts=starts,
        task=replace(task, by_cost=not outcomes.reward.any()),
        pictures=Pictures.packed(pictures, shape) if pictures else None,
    )
    return Survey(model, answers, _report(model, ends, budget))


def _report(model: Sampled, ends: Bools, budget: int) -> dict[str, Any]:
    """Return `Survey.report`, given in which states episodes end: (worlds, states)."""
    seen = model.outcomes
    _, step, outcome_counts = np.unique(
        np.stack(seen[:3]), axis=1, return_inverse=True, return_counts=True
    )
    live = model.has(model.all_worlds[:, None], model.all_states) & ~ends
    return {
        "steps": int(seen.times.sum()),
        "coverage": len(outcome_counts) / (int(live.sum()) * len(model.actions)),
        "fewest_tries": int(np.bincount(step.ravel(), seen.times).min()),
        "random": int((outcome_counts > 1).sum()),
        "out_of_budget": int((np.bincount(seen.world, seen.times) >= budget).sum()),
    }
