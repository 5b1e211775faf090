"""A Gymnasium environment for any world of any world model."""

from typing import Any

import gymnasium

from xar_ros.aliases import Row
from xar_ros.worlds.model import WorldModel


def make_env(model: WorldModel, world: Row) -> gymnasium.Env[Any, Any]:
    """Return a simulator of one world: the model's own, or else one that plays its tables.

    Its `reset` takes the options `world` and `state`, its actions are numbered as in the model's
    `actions`, and `info["state"]` is the state reached.
    """
    return model.own_env(world) or TableEnv(model.with_experience(None), world)


class TableEnv(gymnasium.Env[int, int]):
    """One world of a model.

    Actions: the model's, by number. One that is not available leaves the state as it is, and a
    random one has each outcome as often as it was seen.
    Observation: the state's number; `info["state"]` is the state itself.
    Reward: minus the step's cost.
    Termination: a goal is reached.
    """

    def __init__(self, model: WorldModel, world: Row) -> None:
        self.action_space = gymnasium.spaces.Discrete(len(model.actions))  # type: ignore[assignment]
        self.observation_space = gymnasium.spaces.Discrete(len(model.states))  # type: ignore[assignment]
        self._model, self._world = model, model.whole_world(world)
        self._steps, self._state = model.world(self._world), model.default_start

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        """Begin again, in the options' `world` and `state` if they are given."""
        super().reset(seed=seed)
        model, options = self._model, options or {}
        world = model.whole_world(options.get("world") or {}, self._world)
        state = model.start_in(world, options.get("state"))
        self._world, self._steps, self._state = world, model.world(world), state
        return state, {"state": model.states[state]}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        """Take one action."""
        cost = float(self._steps.costs(self._state)[action])
        reached = self._steps.tables.draw(self._steps.number, self._state, action, self.np_random)
        if reached >= 0:
            self._state = reached
        done = bool(self._steps.is_goal(self._state))
        return self._state, -cost, done, False, {"state": self._model.states[self._state]}
