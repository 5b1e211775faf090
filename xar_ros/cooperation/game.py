"""One episode of two agents on the PettingZoo environment."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations, product

import numpy as np

from xar_ros.cooperation.agents import Agent
from xar_ros.worlds.blocks import rules
from xar_ros.worlds.blocks.env import FAMILY
from xar_ros.worlds.blocks.pair_env import AGENTS, BlocksPairEnv


@dataclass(frozen=True)
class Start:
    """Both agents' goals, the first board, and which agent moves first."""

    goals: tuple[int, ...]
    board: int
    first: int


STARTS = [
    Start(*start)
    for start in product(permutations(range(len(rules.SHAPES)), 2), rules.STARTS.tolist(), (0, 1))
]
"""All 96 starts with different goals."""


@dataclass(frozen=True)
class Quirks:
    """How the second agent, the partner, departs from what it chooses."""

    slip: float = 0.0
    """The chance per turn that it stacks or takes out a random block instead."""
    switch_after: int | None = None
    """After this many turns of its own, it takes up another shape at random."""


@dataclass(frozen=True)
class Move:
    """An agent's action, and its goal and the board before it."""

    mover: int
    goal: int
    board: int
    action: int


@dataclass(frozen=True)
class Game:
    """An episode that was played: its start, its moves, the last board, and if a shape stands."""

    start: Start
    moves: list[Move]
    board: int
    finished: bool

    @property
    def wasted(self) -> int:
        """The moves beyond the fewest that lead to the last board; all, if no shape stands."""
        needed = np.abs(rules.HEIGHTS[self.board] - rules.HEIGHTS[self.start.board]).sum()
        return len(self.moves) - self.finished * int(needed)

    def gave_way(self, agent: int) -> bool:
        """Say whether the episode was finished with another shape than this agent began with."""
        return self.finished and bool(self.board != rules.FINISHED[self.start.goals[agent]])

    @property
    def changes(self) -> int:
        """How many moves were spent on a change of goal."""
        return sum(move.action >= rules.FIRST_CHANGE for move in self.moves)


def play(
    env: BlocksPairEnv,
    agents: Sequence[Agent],
    start: Start,
    rng: np.random.Generator,
    quirks: Quirks = Quirks(),
) -> Game:
    """Let two agents play an episode.

    Args:
        env: the environment, which is reset.
        agents: two that have not played before.
        start: the goals, the first board and the first mover.
        rng: makes the agents' random choices and the partner's quirks.
        quirks: how the second agent departs from what it chooses.
    """
    worlds = [FAMILY.worlds[goal] for goal in start.goals]
    state, first = FAMILY.states[start.board], AGENTS[start.first]
    env.reset(options={"worlds": worlds, "state": state, "first": first})
    moves: list[Move] = []
    while not (env.terminations[first] or env.truncations[first]):
        for name, agent in zip(AGENTS, agents, strict=True):
            agent.see(env.infos[name])
        mover = AGENTS.index(env.agent_selection)
        goal, action = agents[mover].goal, agents[mover].act(rng)
        if mover and len(moves) // 2 == quirks.switch_after:
            others = np.delete(FAMILY.all_worlds, goal)
            action = rules.FIRST_CHANGE + int(rng.choice(others))
        elif mover and rng.random() < quirks.slip:
            action = int(rng.choice(np.flatnonzero(rules.NEXT_BOARD[env.board] != env.board)))
        moves.append(Move(mover, goal, env.board, action))
        env.step(action)
    return Game(start, moves, env.board, env.terminations[first])
