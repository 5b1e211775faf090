"""The block task for two agents: the paper's cooperation phase."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from pettingzoo import AECEnv

from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.worlds.blocks import rules
from xar_ros.worlds.blocks.env import FAMILY, Picture, View, checked_action, first_board, picture
from xar_ros.worlds.blocks.personality import Personality

AGENTS = ("agent_0", "agent_1")


class BlocksPairEnv(AECEnv):
    """Two agents with different goals take turns on one board; a PettingZoo AEC environment.

    Actions and observation: as in `BlocksEnv`. An agent sees its own goal, never the other's.
    Reward: each move is judged as in `BlocksEnv`, by either agent's goal, and each agent gets the
    mix that its personality says. A change of goal costs the mover its own penalty.
    Termination: either agent's shape stands. Episodes are cut off after 50 moves in all.

    An agent's info holds its own `world`, the `state`, and of the last move whether it was its own
    (`self`: the paper's self/other input) and its `action`, where the other's change of goal shows
    as "pass". `reset` takes the options `worlds` (one per agent), `state` and `first` (an agent).

    Args:
        personalities: those of "agent_0" and "agent_1".
        observation: "images" or "cells".
        render_mode: "rgb_array" to have `render` return a picture.
    """

    metadata = {  # noqa: RUF012
        "name": "xar_blocks_v0",
        "render_modes": ["rgb_array"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        personalities: Sequence[Personality] = (Personality(), Personality()),
        observation: str = "images",
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self.possible_agents = list(AGENTS)
        self.render_mode = render_mode
        self._personalities = _per_agent(personalities, "personalities")
        self._view = View(observation)
        self._action_spaces = {a: gymnasium.spaces.Discrete(len(rules.ACTIONS)) for a in AGENTS}
        self._rng = np.random.default_rng()

    def observation_space(self, agent: str) -> gymnasium.spaces.Box:
        """Return the space of an agent's observations."""
        return self._view.space

    def action_space(self, agent: str) -> gymnasium.spaces.Space[Any]:
        """Return the space of an agent's 20 actions."""
        return self._action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begin an episode. Unless the options give them, the goals and first block are random."""
        options = options or {}
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        drawn = (FAMILY.worlds[g] for g in self._rng.permutation(len(rules.SHAPES))[: len(AGENTS)])
        worlds = _per_agent(options.get("worlds") or list(drawn), "worlds")
        first = options.get("first", AGENTS[0])
        if first not in AGENTS:
            raise XarError(f"the first to move is one of {quoted(AGENTS)}; got {quoted(first)}")
        self.goals = {agent: FAMILY.worlds.find(world) for agent, world in worlds.items()}
        self.board, self.steps = first_board(options.get("state"), self._rng), 0
        self.agents, self.agent_selection = list(AGENTS), first
        self.rewards = dict.fromkeys(AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0.0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos = {agent: self._info(agent, None, own=False) for agent in AGENTS}

    def observe(self, agent: str) -> Picture:
        """Return the board and this agent's goal shape."""
        return self._view.of(self.goals[agent], self.board)

    def step(self, action: Any) -> None:
        """Take the action of the agent whose turn it is."""
        mover = self.agent_selection
        if self.terminations[mover] or self.truncations[mover]:
            self._was_dead_step(action)
            return
        action, other = checked_action(action), AGENTS[mover == AGENTS[0]]
        mine, theirs = self._personalities[mover], self._personalities[other]
        goal, board, own, built = rules.move(self.goals[mover], self.board, action, mine.penalty)
        others, also_built = rules.judge(self.goals[other], self.board, action)
        self.goals[mover], self.board, self.steps = int(goal), int(board), self.steps + 1
        done = bool(built or also_built)
        late = self.steps >= rules.STEP_LIMIT and not done
        self.rewards = {
            mover: float(rules.mixed_reward(mine.alpha, own, others)),
            other: float(rules.mixed_reward(theirs.alpha, others, own)),
        }
        if late:
            self.rewards = dict.fromkeys(AGENTS, rules.TIME_OUT)
        self._cumulative_rewards[mover] = 0.0
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(AGENTS, done)
        self.truncations = dict.fromkeys(AGENTS, late)
        name = rules.ACTIONS[action]
        self.infos = {
            mover: self._info(mover, name, own=True),
            other: self._info(other, name if action < rules.FIRST_CHANGE else "pass", own=False),
        }
        self.agent_selection = other

    def render(self) -> Picture | None:
        """Return the board beside both goal shapes."""
        return picture(self.board, *self.goals.values()) if self.render_mode else None

    def close(self) -> None:
        """Do nothing: no window is ever opened."""

    def _info(self, agent: str, action: str | None, *, own: bool) -> dict[str, Any]:
        world, state = FAMILY.worlds[self.goals[agent]], FAMILY.states[self.board]
        return {"world": world, "state": state, "action": action, "self": own}


def _per_agent(values: Sequence[Any], noun: str) -> dict[str, Any]:
    if len(values) != len(AGENTS):
        raise XarError(f"give two {noun}, one for each agent; got {quoted(values)}")
    return dict(zip(AGENTS, values, strict=True))
