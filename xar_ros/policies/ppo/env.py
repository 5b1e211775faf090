"""Many episodes of any family at once, as arrays."""

from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.policies.ppo.encoding import Encoding
from xar_ros.worlds import Family
from xar_ros.worlds.experience import Experience


def live_pairs(family: Family) -> Ints:
    """List where an action can be taken, each place as `world * len(states) + state`."""
    count = len(family.states)
    return np.concatenate(
        [
            np.flatnonzero((family.successors(batch[:, None], family.all_states) >= 0).any(axis=-1))
            + batch[0] * count
            for batch in family.batches()
        ]
    )


class FamilyEnv(VecEnv):
    """Episodes that begin at `starts` and record their steps in `experience`.

    Actions: the family's. One that is unavailable leaves the state as it is.
    Observation: the `Encoding` of the world and the state.
    Reward: minus the step's cost, scaled so that an average step loses `reward`.
    Termination: the goal is reached. There is no time limit; `reset` cuts all episodes off.
    """

    def __init__(self, experience: Experience, starts: Ints, count: int, reward: float) -> None:
        self.experience, self.family = experience, experience.family
        family = self.family
        self.tried = np.zeros((len(family.worlds), len(family.states), len(family.actions)), bool)
        self._starts = starts
        costs = family.costs(*np.divmod(starts[:: 1 + len(starts) // 4096], len(family.states)))
        self._cost_scale = reward / costs.mean()
        self._encode = Encoding(self.family)
        self._rng = np.random.default_rng()
        self._worlds, self._states, self._actions = np.zeros((3, count), np.intp)
        self._infos: list[dict[str, Any]] = [{}] * count
        inputs = spaces.Box(0, 1, (self._encode.size,), np.float32)
        super().__init__(count, inputs, spaces.Discrete(len(self.family.actions)))

    def seed(self, seed: int | None = None) -> list[int | None]:
        """Seed the one generator that draws all starts."""
        self._rng = np.random.default_rng(seed)
        return [seed]

    def reset(self) -> Floats:
        """Begin every episode anew."""
        return self._restart(np.arange(self.num_envs))

    def step_async(self, actions: Ints) -> None:
        self._actions[:] = actions

    def step_wait(self) -> VecEnvStepReturn:
        family, worlds, states, actions = self.family, self._worlds, self._states, self._actions
        outcomes, chosen = family.successors(worlds, states), (np.arange(self.num_envs), actions)
        reached = outcomes[chosen]
        costs = np.broadcast_to(family.costs(worlds, states), outcomes.shape)[chosen]
        self.experience.record(worlds, states, actions, reached)
        self.tried[worlds, states, actions] = True
        self._states = np.where(reached >= 0, reached, states)
        done = family.is_goal(worlds, self._states)
        return self._restart(np.flatnonzero(done)), -costs * self._cost_scale, done, self._infos

    def recall(self, tried: Bools) -> None:
        """Record the steps that an earlier environment had `tried`."""
        self.tried |= tried
        for batch in self.family.batches():
            rows, states, actions = steps = np.nonzero(tried[batch])
            outcomes = self.family.successors(batch[:, None], self.family.all_states)
            self.experience.record(batch[rows], states, actions, outcomes[steps])

    def _restart(self, episodes: Ints) -> Floats:
        starts = self._rng.choice(self._starts, len(episodes))
        self._worlds[episodes], self._states[episodes] = np.divmod(starts, len(self.family.states))
        return self._encode(self._worlds, self._states)

    def close(self) -> None:
        """Do nothing: arrays need no closing."""

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """Answer the one thing that `VecEnv` asks of the episodes: they have no `render_mode`."""
        return [{"render_mode": None}[attr_name] for _ in self._get_indices(indices)]

    def set_attr(self, *args: Any, **kwargs: Any) -> Any:
        """Refuse: there are no single environments to reach into."""
        raise NotImplementedError("the episodes are rows of arrays, not environments")

    env_method = env_is_wrapped = set_attr
