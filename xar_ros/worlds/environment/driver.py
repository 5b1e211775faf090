"""A researcher's environment, stepped in numbered states and actions."""

from __future__ import annotations

import io
import math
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
"""Larger pictures are shrunk to so many pixels."""
_INTEGERS = (int, np.integer)
"""By far the commonest values. Every step meets them, so they are tested for first."""


class SeenState(NamedTuple):
    """A state, and what the environment said of it."""

    row: tuple[Value, ...]
    ended: bool = False
    goal: bool | None = None
    """Whether it is a goal; None if only the rewards can tell."""
    paid: bool = False
    """Whether the episode ended with a reward above 0."""


@dataclass
class EnvReader:
    """How to read states and goals off the environments, which is the same in all worlds.

    Attributes:
        state: gives the state.
        goal: says whether a goal is reached, if the researcher gave such a function.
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
        if not (type(state) is dict and state and tuple(state) == self.names):
            state = self._in_order(state)
        return tuple(map(_discrete, self.names, state.values()))

    def _in_order(self, state: object) -> dict[str, Any]:
        """Check what the researcher's `state` returned, and order it like the first."""
        if not isinstance(state, Mapping) or not state:
            raise XarError(f"`state` must return a mapping of names to values; got {quoted(state)}")
        self.names = self.names or tuple(state)
        if set(state) != set(self.names):
            raise XarError(
                f"`state` must always give the same names; got {quoted(list(self.names))}, and "
                f"then {quoted(list(state))}"
            )
        return {name: state[name] for name in self.names}


class Driver:
    """Runs one world's environment, and numbers its states as they come up.

    Args:
        env: the environment.
        world: its world, as the researcher wrote it.
        reader: how to read it.
        seed: for its first `reset`.
        picture_room: how many bytes of pictures to keep.

    Attributes:
        states: the states seen, by number.
        answers: the researcher's policy's answer in each state where an episode goes on.
        pictures: a PNG of each state, while `picture_room` bytes last.
    """

    def __init__(
        self, env: Any, world: Any, reader: EnvReader, seed: int, picture_room: int
    ) -> None:
        self._env, self._world, self._reader = env, world, reader
        self._seed: int | None = seed
        self._actions = list(reader.actions.values())
        self._room = picture_room if getattr(env, "render_mode", None) == "rgb_array" else 0
        self._numbers: dict[SeenState, int] = {}
        self.states: list[SeenState] = []
        self.answers: dict[int, Any] = {}
        self.pictures: dict[int, bytes] = {}

    def reset(self) -> int:
        """Begin an episode, and return its first state. Only the first is given a seed."""
        observation, _ = self._env.reset(seed=self._seed)
        self._seed = None
        return self._number(SeenState(self._reader.row(self._env, observation)), observation)

    def step(self, action: int) -> tuple[int, float, bool]:
        """Take an action. Return the state reached, the reward, and whether the episode is over."""
        env, reader = self._env, self._reader
        observation, reward, terminated, truncated, info = env.step(self._actions[action])
        if not math.isfinite(reward := float(reward)):
            raise XarError(f"the environment gave the reward {reward}")
        row = reader.row(env, observation)
        goal = reader.goal(env, observation) if reader.goal else None
        if not (terminated or goal):
            return self._number(SeenState(row), observation), reward, bool(truncated)
        goal = goal if reader.goal else info.get("is_success")
        seen = SeenState(
            row, True, None if goal is None else bool(goal), goal is None and reward > 0
        )
        return self._number(seen, observation), reward, True

    def _number(self, seen: SeenState, observation: Any) -> int:
        if (number := self._numbers.get(seen)) is None:
            number = self._numbers[seen] = len(self.states)
            self.states.append(seen)
            reader = self._reader
            if reader.ask and not seen.ended:
                self.answers[number] = reader.ask(self._world, observation, reader.actions)
            if self._room > 0:
                self.pictures[number] = _png(self._env.render())
                self._room -= len(self.pictures[number])
        return number


def observed(env: Any, observation: Any) -> dict[str, Any]:
    """Return an observation as a state: a number is `state`, and parts are `state_0` etc."""
    if isinstance(observation, _INTEGERS):
        return {"state": observation}
    return dict(_parts("state", observation))


def _parts(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, _INTEGERS):
        yield name, value
    elif isinstance(value, Mapping):
        for key, part in value.items():
            yield from _parts(str(key) if name == "state" else f"{name}_{key}", part)
    elif (dimensions := np.ndim(value)) > 1:
        raise XarError(f"the observation holds a picture or a table ({name}); give `state`")
    elif dimensions:
        for place, part in enumerate(value):
            yield from _parts(f"{name}_{place}", part)
    else:
        yield name, value


def plain(value: Any) -> Value:
    """Return a number or a name for any value: True is 1, and a pair is "(1, 2)"."""
    if isinstance(value, _INTEGERS):
        return int(value)
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, Sequence) and not isinstance(value, str):
        return str(tuple(map(plain, value)))
    return "none" if value is None else str(value)


def _discrete(name: str, value: Any) -> Value:
    if isinstance(value, _INTEGERS):
        return int(value)
    if type(value) is str:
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
