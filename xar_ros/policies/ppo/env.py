"""Many episodes of any family at once, as arrays."""

from typing import Any

import numpy as np
from gymnasium import spaces
from scipy.sparse.csgraph import dijkstra
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn
from typing_extensions import override

from xar_ros.aliases import Arrays, Floats, Ints
from xar_ros.policies.ppo.encoding import Encoding
from xar_ros.policies.ppo.recipe import Recipe
from xar_ros.worlds import Family
from xar_ros.worlds.experience import Experience
from xar_ros.worlds.steps import step_graph

_COST_SAMPLES = 4096


def starting_places(family: Family) -> Ints:
    """Return the states from which a goal can be reached, each as `world * len(states) + state`.

    Episodes that are shut off from the goal would teach nothing, and never make room for others.
    """
    places = []
    for batch in family.batches():
        worlds = batch[:, None]
        goals = family.is_goal(worlds, family.all_states).ravel()
        backwards = step_graph(family.successors(worlds, family.all_states)).T
        linked = np.isfinite(dijkstra(backwards, indices=np.flatnonzero(goals), min_only=True))
        places.append(np.flatnonzero(linked & ~goals) + batch[0] * len(family.states))
    return np.concatenate(places)


class FamilyEnv(VecEnv):
    """Episodes that begin at `starts` and record their steps in `experience`.

    Actions: the family's. One that is unavailable leaves the state as it is.
    Observation: the `Encoding` of the world and the state.
    Reward: minus the step's cost, scaled so that an average step loses `recipe.reward`.
    Termination: the goal is reached. There is no time limit, but `reset` cuts episodes off.
    """

    def __init__(self, experience: Experience, starts: Ints, recipe: Recipe) -> None:
        self.experience, self.family = experience, experience.family
        family, count = self.family, recipe.episodes
        self._tried = np.zeros(family.table_shape, bool)
        self._starts, self._carried = starts, int(recipe.carried * count)
        sample = starts[:: 1 + len(starts) // _COST_SAMPLES]
        costs = family.costs(*np.divmod(sample, len(family.states)))
        self._cost_scale = recipe.reward / costs.mean()
        self._encode = Encoding(self.family)
        self._rng = np.random.default_rng()
        self._worlds, self._states = np.divmod(
            starts[np.arange(count) * len(starts) // count], len(family.states)
        )
        self._actions = np.zeros(count, np.intp)
        self._infos: list[dict[str, Any]] = [{}] * count
        inputs = spaces.Box(0, 1, (self._encode.size,), np.float32)
        super().__init__(count, inputs, spaces.Discrete(len(self.family.actions)))

    def seed(self, seed: int | None = None) -> list[int | None]:
        """Seed the one generator that draws all starts."""
        self._rng = np.random.default_rng(seed)
        return [seed]

    def reset(self) -> Floats:
        """Begin episodes anew, but for the share `recipe.carried`, which go on where they are."""
        episodes = np.arange(self.num_envs)
        if self._carried:
            episodes = self._rng.permutation(episodes)[self._carried :]
        return self._restart(episodes)

    @override
    def step_async(self, actions: Ints) -> None:
        self._actions[:] = actions

    @override
    def step_wait(self) -> VecEnvStepReturn:
        family, worlds, states, actions = self.family, self._worlds, self._states, self._actions
        outcomes, chosen = family.successors(worlds, states), (np.arange(self.num_envs), actions)
        reached = outcomes[chosen]
        costs = np.broadcast_to(family.costs(worlds, states), outcomes.shape)[chosen]
        self.experience.record(worlds, states, actions, reached)
        self._tried[worlds, states, actions] = True
        self._states = np.where(reached >= 0, reached, states)
        done = family.is_goal(worlds, self._states)
        return self._restart(np.flatnonzero(done)), -costs * self._cost_scale, done, self._infos

    def state(self) -> Arrays:
        """Return where the episodes are, and which steps have been tried."""
        return {"at": np.stack([self._worlds, self._states]), "tried": np.packbits(self._tried)}

    def resume(self, state: Arrays) -> None:
        """Go on from a `state`, and record the steps taken before it."""
        self._worlds, self._states = state["at"].copy()
        tried = self._tried
        tried |= np.unpackbits(state["tried"], count=tried.size).reshape(tried.shape) > 0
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
