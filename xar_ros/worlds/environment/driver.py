"""A researcher's environment, stepped in numbered states and actions."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from xar_ros.aliases import Value
from xar_ros.checks import quoted
from xar_ros.errors import XarError

StateOf = Callable[[Any, Any], Mapping[str, Any]]
"""Given an environment and its observation, returns the state: names with discrete values."""
GoalTest = Callable[[Any, Any], bool]
"""Given an environment and its observation, says whether the goal is reached."""

_LONGEST_SIDE = 512
"""Pixels of a picture."""


class Seen(NamedTuple):
    """A state, and what the environment said of it."""

    row: tuple[Value, ...]
    ended: bool = False
    goal: bool | None = None
    """Whether it is a goal, if more than the rewards tell."""
    paid: bool = False
    """Whether the episode ended with a reward above 0."""


@dataclass
class Rules:
    """How to read the environments of all worlds.

    Attributes:
        state: gives the state.
        goal: tells a goal, if the researcher does.
        actions: each action's name, with what `step` takes for it.
        ask: given a world as the researcher wrote it, an observation and `actions`, returns their
            policy's answer.
        names: the state's variables, once the first state has been seen.
    """

    state: StateOf
    goal: GoalTest | None
    actions: dict[str, Any]
    ask: Callable[[Any, Any, dict[str, Any]], Any] | None
    names: tuple[str, ...] = field(default=(), init=False)

    def row(self, env: Any, observation: Any) -> tuple[Value, ...]:
        """Return the values of the present state, in the order of `names`."""
        state = self.state(env, observation)
        if not isinstance(state, Mapping) or not state:
            raise XarError(f"`state` must return a mapping of names to values; got {quoted(state)}")
        self.names = self.names or tuple(state)
        if len(state) != len(self.names) or not all(name in state for name in self.names):
            raise XarError(
                f"`state` must always give the same names; got {quoted(list(self.names))}, and "
                f"then {quoted(list(state))}"
            )
        return tuple(_discrete(name, state[name]) for name in self.names)


class Driver:
    """Runs one world's environment, and numbers its states as they come up.

    Attributes:
        states: the states seen, by number.
        answers: the researcher's policy's answer in each state where an episode goes on.
        pictures: a PNG of each state, while `picture_room` bytes last.
    """

    def __init__(self, env: Any, world: Any, rules: Rules, seed: int, picture_room: int) -> None:
        self._env, self._world, self._rules = env, world, rules
        self._seed: int | None = seed
        self._actions = list(rules.actions.values())
        self._room = picture_room if getattr(env, "render_mode", None) == "rgb_array" else 0
        self._numbers: dict[Seen, int] = {}
        self.states: list[Seen] = []
        self.answers: dict[int, Any] = {}
        self.pictures: dict[int, bytes] = {}

    def reset(self) -> int:
        """Begin an episode, and return its first state. Only the first is given a seed."""
        observation, _ = self._env.reset(seed=self._seed)
        self._seed = None
        return self._number(Seen(self._rules.row(self._env, observation)), observation)

    def step(self, action: int) -> tuple[int, float, bool]:
        """Take an action. Return the state reached, the reward, and whether the episode is over."""
        env, rules = self._env, self._rules
        observation, reward, terminated, truncated, info = env.step(self._actions[action])
        if not np.isfinite(reward := float(reward)):
            raise XarError(f"the environment gave the reward {reward}")
        row = rules.row(env, observation)
        goal = rules.goal(env, observation) if rules.goal else None
        if not (terminated or goal):
            return self._number(Seen(row), observation), reward, bool(truncated)
        goal = goal if rules.goal else info.get("is_success")
        seen = Seen(row, True, None if goal is None else bool(goal), goal is None and reward > 0)
        return self._number(seen, observation), reward, True

    def _number(self, seen: Seen, observation: Any) -> int:
        if (number := self._numbers.get(seen)) is None:
            number = self._numbers[seen] = len(self.states)
            self.states.append(seen)
            if self._rules.ask and not seen.ended:
                self.answers[number] = self._rules.ask(
                    self._world, observation, self._rules.actions
                )
            if self._room > 0:
                self.pictures[number] = _png(self._env.render())
                self._room -= len(self.pictures[number])
        return number


def observed(env: Any, observation: Any) -> dict[str, Any]:
    """Take the observation for the state: a number is `state`, and parts are `state_0` etc."""
    return dict(_parts("state", observation))


def _parts(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, Mapping):
        for key, part in value.items():
            yield from _parts(str(key) if name == "state" else f"{name}_{key}", part)
    elif np.ndim(value) > 1:
        raise XarError(f"the observation holds a picture or a table ({name}); give `state`")
    elif np.ndim(value):
        for place, part in enumerate(value):
            yield from _parts(f"{name}_{place}", part)
    else:
        yield name, value


def plain(value: Any) -> Value:
    """Return a number or a name for any value: True is 1, and a pair is "(1, 2)"."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, Sequence) and not isinstance(value, str):
        return str(tuple(map(plain, value)))
    return "none" if value is None else str(value)


def _discrete(name: str, value: Any) -> Value:
    if type(value) is int:
        return value
    if not isinstance(value, Real | Sequence | np.generic | np.ndarray | None):
        raise XarError(f"the state variable {name} must be an integer or a name: {quoted(value)}")
    value = plain(value)
    if isinstance(value, float) and not value.is_integer():
        raise XarError(
            f"the state variable {name} is {value}, but states must be discrete; "
            "have `state` round it to a cell's number"
        )
    return int(value) if isinstance(value, float) else value


def _png(frame: Any) -> bytes:
    from PIL import Image

    image, file = Image.fromarray(np.asarray(frame, np.uint8)), io.BytesIO()
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    image.quantize(method=Image.Quantize.FASTOCTREE).save(file, "PNG")
    return file.getvalue()
