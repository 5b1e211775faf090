"""DoorKey worlds, stepped by MiniGrid."""

from typing import Any, SupportsFloat

import gymnasium
import numpy as np
from minigrid.core.actions import Actions
from minigrid.core.grid import Grid
from minigrid.core.mission import MissionSpace
from minigrid.core.world_object import Door, Goal, Key
from minigrid.minigrid_env import MiniGridEnv

from xar_ros.aliases import Ints, Row
from xar_ros.worlds.family import Family

_ACTIONS = (Actions.left, Actions.right, Actions.forward, Actions.pickup, Actions.toggle)


def _mission() -> str:
    return "use the key to open the door and then get to the goal"


class DoorKeySimulator(MiniGridEnv):
    """Plays DoorKey worlds on MiniGrid. `DoorKeyEnv` describes the actions and observations.

    Args:
        family: the worlds and their states, from which episodes are drawn.
        size: the side of their grid, in cells.
        world: the world of every episode, or None to draw one each time.
        **kwargs: passed on to MiniGrid.
    """

    def __init__(self, family: Family, size: int, world: Row | None, **kwargs: Any) -> None:
        self._family = family
        self._fixed = None if world is None else family.worlds.find(world)
        kwargs.setdefault("max_steps", 10 * size**2)
        super().__init__(MissionSpace(_mission), grid_size=size, highlight=False, **kwargs)
        self.action_space = gymnasium.spaces.Discrete(len(_ACTIONS))
        self.observation_space = gymnasium.spaces.MultiDiscrete([size] * 6 + [4, 2, 2])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Begin an episode, in the options' `world` and `state` or else in random ones."""
        gymnasium.Env.reset(self, seed=seed)
        family, options = self._family, options or {}
        world = family.worlds.find(options["world"]) if options.get("world") else self._fixed
        if world is None:
            world = int(self.np_random.integers(len(family.worlds)))
        if options.get("state"):
            start = family.start_in(family.worlds[world], options["state"])
        else:
            starts = np.flatnonzero(family.is_start(world, family.all_states))
            start = int(self.np_random.choice(starts))
        self._world, self._start = world, start
        super().reset()
        if family.states[start]["has_key"]:
            self.carrying = Key("yellow")
        return self._report()

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, dict[str, Any]]:
        """Take an action by its number, and return what Gymnasium's `step` returns."""
        chosen = _ACTIONS[action]
        if chosen == Actions.toggle and self._door.is_open:
            chosen = Actions.done
        _, reward, terminated, truncated, _ = super().step(chosen)
        observation, info = self._report()
        return observation, reward, terminated, truncated, info

    def gen_obs(self) -> None:
        """Skip MiniGrid's image of the view ahead, which the paper's agent does not see."""

    def _gen_grid(self, width: int, height: int) -> None:
        key_x, key_y, door_x, door_y = map(int, self._family.worlds.rows[self._world])
        x, y, heading, has_key, door_open = map(int, self._family.states.rows[self._start])
        self.grid = Grid(width, height)
        self.grid.wall_rect(0, 0, width, height)
        self.grid.vert_wall(door_x, 0)
        self.put_obj(Goal(), width - 2, height - 2)
        self._door = Door("yellow", is_open=bool(door_open), is_locked=not door_open)
        self.put_obj(self._door, door_x, door_y)
        if not has_key:
            self.put_obj(Key("yellow"), key_x, key_y)
        self.agent_pos, self.agent_dir = (x, y), heading

    def _report(self) -> tuple[Ints, dict[str, Any]]:
        x, y = self.agent_pos
        values = [int(v) for v in (x, y, self.agent_dir, bool(self.carrying), self._door.is_open)]
        world = self._family.worlds[self._world]
        state = dict(zip(self._family.states.names, values, strict=True))
        return np.array([*world.values(), *values]), {"world": world, "state": state}
