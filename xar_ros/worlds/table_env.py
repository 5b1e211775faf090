"""A Gymnasium environment that plays any family's tables."""

from typing import Any

import gymnasium

from xar_ros.aliases import Row
from xar_ros.worlds.family import Family
from xar_ros.worlds.placement import placement, start_in


class TableEnv(gymnasium.Env[int, int]):
    """One world of a family.

    Actions: the family's, by number. One that is not available leaves the state as it is.
    Observation: the state's number; `info["state"]` is the state itself.
    Reward: minus the step's cost.
    Termination: a goal is reached.
    """

    def __init__(self, family: Family, world: Row) -> None:
        self.action_space = gymnasium.spaces.Discrete(len(family.actions))  # type: ignore[assignment]
        self.observation_space = gymnasium.spaces.Discrete(len(family.states))  # type: ignore[assignment]
        self._family, self._world = placement(family, world)
        self._state = family.default_start

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        """Begin again, in the options' `world` and `state` if they are given."""
        super().reset(seed=seed)
        options = options or {}
        current = self._family.worlds[self._world]
        family, world = placement(self._family, options.get("world") or current, current)
        state = start_in(family, world, options.get("state"))
        self._family, self._world, self._state = family, world, state
        return state, {"state": family.states[state]}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        """Take one action."""
        family, world = self._family, self._world
        cost = float(family.costs(world, self._state)[action])
        reached = int(family.successors(world, self._state)[action])
        if reached >= 0:
            self._state = reached
        done = bool(family.is_goal(world, self._state))
        return self._state, -cost, done, False, {"state": family.states[self._state]}
