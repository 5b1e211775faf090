"""The cooperation phase as Nguyen, Hieida and Nagai planned it: both agents keep learning.

Many pairs learn side by side, each on several boards. Arrays are by agent (0 or 1), pair and board.
"""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from xar_ros.aliases import Arrays, Bools, Floats, Ints
from xar_ros.cooperation.population import Population
from xar_ros.policies.dqn.double_dqn import huber
from xar_ros.policies.dqn.network import REWARD_SCALE
from xar_ros.policies.networks import isolated_training, training_device
from xar_ros.worlds.blocks import rules
from xar_ros.worlds.blocks.personality import Personality

BOARDS = 16
"""How many episodes a pair plays at once. Each round on them all is followed by one update."""
BATCH = 32
"""The size of a batch. Half of it is the agent's own moves, and half its partner's."""
REPLAY_TURNS = 400
"""How many turns are replayed. They are few, since the partner keeps changing as it learns."""
LEARNING_RATE = 1e-3
EXPLORATION = 0.3
"""The first exploration rate. Like the learning rate, it then falls."""
ROUNDS_PER_TARGET = 25
STAGES = 5
"""How often the policies are kept, to show how they improve."""

Pair = tuple[Personality, Personality]


@dataclass(frozen=True)
class Turn:
    """One move on every board, as each agent knows it: nothing here tells it the other's goal."""

    goals: Ints
    boards: Ints
    actions: Ints
    """The other's change of goal reads as keeping one's own, which is a pass."""
    rewards: Floats
    over: Bools


@dataclass(frozen=True)
class Stage:
    """What the pairs have learned after some rounds."""

    rounds: int
    episodes: Ints
    """How many each pair has played."""
    choices: Ints
    """The greedy actions, by pair, agent, goal and board."""


class Boards:
    """The episodes of all pairs. One that ends is replaced, and the other agent begins the next."""

    def __init__(self, pairs: Sequence[Pair], rng: np.random.Generator) -> None:
        self._alphas = np.array([[one.alpha for one in pair] for pair in pairs]).T[..., None]
        self._penalties = np.array([[one.penalty for one in pair] for pair in pairs]).T[..., None]
        self._rng = rng
        self.episodes = np.zeros(len(pairs), int)
        self.goals = np.zeros((2, len(pairs), BOARDS), int)
        self.boards, self._steps = np.zeros_like(self.goals)
        self._renew(self.boards == 0)

    def step(self, mover: int, actions: Ints) -> Turn:
        """Take the actions (pairs, boards) of agent `mover`, and return the turn as both saw it."""
        goals, boards, other = self.goals.copy(), self.boards, 1 - mover
        self.goals[mover], self.boards, own, built = rules.move(
            goals[mover], boards, actions, self._penalties[mover]
        )
        others, also_built = rules.judge(goals[other], boards, actions)
        raw = np.stack([others, own] if mover else [own, others])
        self._steps += 1
        done = built | also_built
        late = (self._steps >= rules.STEP_LIMIT) & ~done
        rewards = np.where(late, rules.TIME_OUT, rules.mixed_reward(self._alphas, raw, raw[::-1]))
        seen = np.stack([actions, actions])
        seen[other] = np.where(
            actions < rules.FIRST_CHANGE, actions, rules.FIRST_CHANGE + goals[other]
        )
        self.episodes += (done | late).sum(axis=1)
        self._renew(done | late)
        return Turn(goals, boards, seen, rewards, done | late)

    def _renew(self, over: Bools) -> None:
        count, shapes = int(over.sum()), len(rules.SHAPES)
        first = self._rng.integers(shapes, size=count)
        self.goals[:, over] = first, (first + self._rng.integers(1, shapes, count)) % shapes
        self.boards[over], self._steps[over] = self._rng.choice(rules.STARTS, count), 0


class _ReplayBuffer:
    """The last turns, from which each agent replays its own side."""

    def __init__(self, pairs: int, rng: np.random.Generator) -> None:
        self._turns = np.zeros((REPLAY_TURNS, 2 * pairs, BOARDS, 5), np.float32)
        self._rng, self._count = rng, 0
        self._agents = np.arange(2 * pairs)[:, None]
        self.other = np.arange(BATCH) >= BATCH // 2
        """Which rows of a batch are the partner's moves."""
        self._movers = (self._agents // pairs) ^ self.other

    def add(self, turn: Turn) -> None:
        fields = np.broadcast_arrays(turn.goals, turn.boards, turn.actions, turn.over, turn.rewards)
        self._turns[self._count % REPLAY_TURNS] = np.stack(fields, axis=-1).reshape(-1, BOARDS, 5)
        self._count += 1

    def sample(self) -> tuple[Ints, Floats, Ints]:
        """Draw a batch for each agent. Each array ends in (agents, batch).

        Returns:
            The turns' goals, boards, actions and whether they ended an episode; their rewards; and
            the goals, boards and actions of the turns that followed.
        """
        oldest, shape = max(0, self._count - REPLAY_TURNS), self._movers.shape
        times = 2 * self._rng.integers(oldest // 2, self._count // 2 - 1, shape) + self._movers
        boards = self._rng.integers(BOARDS, size=shape)
        now, after = (
            np.moveaxis(self._turns[t % REPLAY_TURNS, self._agents, boards], -1, 0)
            for t in (times, times + 1)
        )
        return now[:4].astype(int), now[4], after[:3].astype(int)


def learn_together(
    networks: Sequence[Arrays], pairs: Sequence[Pair], rounds: int, seed: int
) -> list[Stage]:
    """Let copies of two trained networks learn together, once for each pair of personalities.

    Args:
        networks: the weights of the first and the second agent's dense network.
        pairs: the personalities of both agents.
        rounds: in each, both agents move on every board, and then learn from one batch.
        seed: decides the episodes, the exploration and the batches.

    Returns:
        What the pairs had learned at `STAGES` evenly spaced moments; the last is the end.
    """
    rng = np.random.default_rng(seed)
    stages: list[Stage] = []
    games, replay = Boards(pairs, rng), _ReplayBuffer(len(pairs), rng)
    with isolated_training():
        device = training_device(convolutional=False)
        online = Population([n for n in networks for _ in pairs]).to(device)
        optimizer = torch.optim.Adam(online.parameters(), fused=True)
        for done in range(rounds):
            left = 1 - done / rounds
            for mover in (0, 1):
                side = slice(mover * len(pairs), (mover + 1) * len(pairs))
                greedy = online.greedy(games.goals[mover], games.boards, side)
                explores = rng.random(greedy.shape) < EXPLORATION * left
                random = rng.integers(len(rules.ACTIONS), size=greedy.shape)
                replay.add(games.step(mover, np.where(explores, random, greedy)))
            if done % ROUNDS_PER_TARGET == 0:
                target = copy.deepcopy(online)
            if done:
                optimizer.param_groups[0]["lr"] = LEARNING_RATE * min(1.0, 2 * left)
                optimizer.zero_grad()
                torch.autograd.backward(_loss(online, target, replay))
                optimizer.step()
            if (done + 1) * STAGES // rounds > len(stages):
                stages.append(Stage(done + 1, games.episodes.copy(), _choices(online, len(pairs))))
    return stages


def _choices(online: Population, pairs: int) -> Ints:
    """Return the greedy actions: (pairs, agents, goals, boards)."""
    boards = np.arange(len(rules.HEIGHTS))
    choices = [online.greedy(np.full((2 * pairs, 1), g), boards) for g in range(len(rules.SHAPES))]
    return np.stack(choices, axis=1).reshape(2, pairs, -1, len(boards)).swapaxes(0, 1)


def _loss(online: Population, target: Population, replay: _ReplayBuffer) -> torch.Tensor:
    """Double Q-learning over both agents' moves.

    An agent cannot choose its partner's move. So its own move is worth what followed from the
    partner's actual answer, and the partner's move what follows from its own best answer.
    """
    (goals, boards, actions, over), rewards, (next_goals, next_boards, answers) = replay.sample()
    other = replay.other
    answers[:, other] = online.greedy(next_goals[:, other], next_boards[:, other])
    with torch.no_grad():
        ahead = _taken(target(next_goals, next_boards, ~other), answers)
        wanted = (
            ahead.new_tensor(rewards / REWARD_SCALE)
            + rules.DISCOUNT * ahead.new_tensor(1 - over) * ahead
        )
    return len(goals) * huber(_taken(online(goals, boards, other), actions), wanted)


def _taken(values: torch.Tensor, actions: Ints) -> torch.Tensor:
    return values.gather(-1, torch.as_tensor(actions[..., None], device=values.device))[..., 0]
