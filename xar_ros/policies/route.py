"""A sequence of numbered steps."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xar_ros.aliases import Bools, Floats, Ints, Step
from xar_ros.worlds import World, WorldModel


@dataclass(frozen=True, eq=False)
class Route:
    """Numbered steps: `actions[i]` is taken in `states[i]`."""

    states: Ints
    actions: Ints

    @classmethod
    def of(cls, model: WorldModel, steps: list[Step]) -> Route:
        """Return the route of a user's (state, action) pairs; raise `XarError` for unknown ones."""
        states = [model.state_number(state) for state, _ in steps]
        actions = [model.action_number(action) for _, action in steps]
        return cls(np.array(states, np.intp), np.array(actions, np.intp))

    def __len__(self) -> int:
        return len(self.states)

    def __getitem__(self, part: slice) -> Route:
        return Route(self.states[part], self.actions[part])

    def steps(self, model: WorldModel) -> list[Step]:
        """Return the steps as (state, action) pairs of mappings and names."""
        pairs = zip(self.states.tolist(), self.actions.tolist(), strict=True)
        return [(model.states[state], model.actions[action]) for state, action in pairs]

    def pick(self, table: Floats | Ints | Bools) -> Floats:
        """Take each step's own action from an array (..., steps, actions), giving (..., steps)."""
        return np.asarray(table[..., np.arange(len(self)), self.actions])

    def reached(self, world: World) -> Ints:
        """Return the state that each step leads to in a world; negative where it fails."""
        return world.tables.reached(world.number, self.states, self.actions).astype(np.intp)

    def visited(self, world: World, start: int) -> Ints:
        """Return all states from `start` to where the last step leads."""
        last = self[-1:].reached(world) if len(self) else np.array([start])
        return np.append(self.states, last[last >= 0])

    def cost(self, world: World) -> float:
        """Return the sum of the steps' costs in a world."""
        return float(self.pick(world.costs(self.states)).sum())


NO_STEPS = Route(np.empty(0, np.intp), np.empty(0, np.intp))
