"""The DoorKey worlds as transition tables."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Arrays, Bools, Index, Ints, Row
from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.worlds.doorkey.distances import Distances
from xar_ros.worlds.doorkey.wording import HEADINGS, DoorKeyWording
from xar_ros.worlds.family import Family
from xar_ros.worlds.space import Space
from xar_ros.worlds.tables import UNAVAILABLE

if TYPE_CHECKING:
    import gymnasium

SIZES = range(5, 17)

_PHASES = ((0, 0), (1, 0), (1, 1))  # (has_key, door_open); the door opens only with the key


class DoorKey(Family):
    """Fetch the key, open the door in the wall, and reach the lower right corner.

    A world has the features `key_x`, `key_y`, `door_x` and `door_y`. A state has the variables `x`,
    `y`, `dir` (0 right, 1 down, 2 left, 3 up), `has_key` and `door_open`.

    Args:
        size: the side of the grid in cells, outer walls included; from 5 to 16.
    """

    kind = "doorkey"
    actions = ("left", "right", "forward", "pickup", "open")
    all_reachable = True

    def __init__(self, size: int = 8) -> None:
        if size not in SIZES:
            raise XarError(f"DoorKey sizes run from {SIZES[0]} to {SIZES[-1]}; got {quoted(size)}")
        self.size = size
        self.name = "doorkey" if size == 8 else f"doorkey-{size}"
        inner = range(1, size - 1)
        self.states = Space(
            "state",
            ("x", "y", "dir", "has_key", "door_open"),
            ((x, y, d, *phase) for x, y, d, phase in product(inner, inner, range(4), _PHASES)),
        )
        self.worlds = Space(
            "world",
            ("key_x", "key_y", "door_x", "door_y"),
            (
                (key_x, key_y, door_x, door_y)
                for door_x, door_y in product(range(2, size - 2), range(1, size - 2))
                for key_x, key_y in product(range(1, door_x), inner)
            ),
        )
        self.default_robot = self.worlds.numbers[max(1, size - 5), size - 3, size - 3, size // 3]
        self.default_start = 0
        self._features = np.array(self.worlds.rows, np.int16).T  # (features, worlds)
        self._variables = np.array(self.states.rows, np.int16).T  # (variables, states)

    @cached_property
    @override
    def groups(self) -> dict[str, tuple[str, ...]]:
        """The two things that a person can be wrong about: the key and the door."""
        return {"key": ("key_x", "key_y"), "door": ("door_x", "door_y")}

    @property
    @override
    def preference(self) -> Sequence[int]:
        """Going ahead comes before turning, since objections to such plans tell more."""
        return range(len(self.actions))[::-1]

    @property
    @override
    def wording(self) -> DoorKeyWording:
        return DoorKeyWording(self)

    @cached_property
    @override
    def cost_formula(self) -> Distances:
        """The steps to the goal, put together from the way to the key and the way on."""
        return Distances(self.with_experience(None))

    @override
    def _successors(self, worlds: Index, states: Index) -> Ints:
        key_x, key_y, door_x, door_y = self._features[:, worlds]
        x, y, heading, has_key, door_open = self._variables[:, states]
        dx, dy = HEADINGS[heading, 0], HEADINGS[heading, 1]
        front_x, front_y = x + dx, y + dy
        at_key = (front_x == key_x) & (front_y == key_y) & (has_key == 0)
        at_door = (front_x == door_x) & (front_y == door_y)
        inside = (np.minimum(front_x, front_y) > 0) & (np.maximum(front_x, front_y) < self.size - 1)
        free = inside & ~at_key & ((front_x != door_x) | (at_door & (door_open == 1)))
        # States are numbered by x, y, dir and phase, in that order, so each action is an offset.
        per_turn, per_cell = len(_PHASES), 4 * len(_PHASES)
        offsets = np.broadcast_arrays(
            ((heading + 3) % 4 - heading) * per_turn,
            ((heading + 1) % 4 - heading) * per_turn,
            free * (dx * (self.size - 2) + dy) * per_cell,
            at_key,
            at_door & (has_key > door_open),
        )
        table = np.stack(offsets, axis=-1, dtype=np.int32) + np.asarray(states, np.int32)[..., None]
        live = self._has(worlds, states) & ~self.is_goal(worlds, states)
        return np.where(live[..., None], table, np.int32(UNAVAILABLE))

    @override
    def _has(self, worlds: Index, states: Index) -> Bools:
        key_x, key_y, door_x, door_y = self._features[:, worlds]
        x, y, heading, has_key, door_open = self._variables[:, states]
        on_key = (x == key_x) & (y == key_y) & (has_key == 0)
        beyond = (door_open == 1) & ((x != door_x) | (y == door_y))
        # Nobody turns on the goal: it is entered downwards or, if there is room, rightwards.
        arrives = (heading == 1) | ((heading == 0) & (door_x < self.size - 3))
        return np.asarray(
            np.where(x < door_x, ~on_key, beyond) & (arrives | ~self.is_goal(worlds, states))
        )

    @override
    def is_goal(self, worlds: Index, states: Index) -> Bools:
        corner = (self._variables[:2, states] == self.size - 2).all(axis=0)
        return np.asarray(corner & np.ones(np.shape(worlds), bool))

    @override
    def is_start(self, worlds: Index, states: Index) -> Bools:
        """Say whether each state is left of the wall and without the key, as MiniGrid begins."""
        return np.asarray(self.has(worlds, states) & (self._variables[3, states] == 0))

    @override
    def stored(self) -> tuple[dict[str, Any], Arrays]:
        return {"size": self.size}, {}

    @classmethod
    @override
    def restore(cls, spec: dict[str, Any], arrays: Arrays) -> DoorKey:
        return cls(spec["size"])

    @override
    def own_env(self, world: Row) -> gymnasium.Env[Any, Any]:
        from xar_ros.worlds.doorkey.simulator import DoorKeySimulator  # loads MiniGrid

        return DoorKeySimulator(self.with_experience(None), self.size, world)

    @override
    def render_text(self, world: Row, state: Row | None = None) -> str:
        """Draw walls (#), the key (K), the door (D, or / when open), the goal (G) and the robot."""
        grid = np.full((self.size, self.size), "#")
        grid[1:-1, 1:-1] = "."
        key_x, key_y, door_x, door_y = self.worlds.rows[self.worlds.find(world)]
        grid[:, int(door_x)] = "#"
        grid[int(door_y), int(door_x)] = "/" if state and state["door_open"] else "D"
        grid[int(key_y), int(key_x)] = "." if state and state["has_key"] else "K"
        grid[-2, -2] = "G"
        if state:
            grid[int(state["y"]), int(state["x"])] = ">v<^"[int(state["dir"])]
        return "\n".join(" ".join(line) for line in grid)
