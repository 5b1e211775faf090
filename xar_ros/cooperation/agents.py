"""The three kinds of agent that the cooperation phase compares."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Ints
from xar_ros.atlas import Atlas
from xar_ros.cooperation.giving_way import GivingWay
from xar_ros.cooperation.model_of_others import ModelOfOthers
from xar_ros.worlds.blocks import rules
from xar_ros.worlds.blocks.env import FAMILY
from xar_ros.worlds.blocks.personality import Personality


class Agent(ABC):
    """Plays one episode, and knows of it only what the environment's info tells it.

    Attributes:
        goal: the number of the shape that it is building.
        board: the number of the board as it last saw it.
    """

    goal: int
    board: int

    def see(self, info: Mapping[str, Any]) -> None:
        """Read this agent's info from `BlocksPairEnv`, at the start and after every move."""
        if info["action"] is not None and not info["self"]:
            self.watch(None if info["action"] == "pass" else rules.ACTIONS.index(info["action"]))
        self.goal, self.board = FAMILY.worlds.find(info["world"]), FAMILY.states.find(info["state"])

    def watch(self, action: int | None) -> None:  # noqa: B027
        """Note the partner's action on `board`, or None if the partner passed."""

    @abstractmethod
    def act(self, rng: np.random.Generator) -> int:
        """Return the number of one of the 20 actions."""


class Unyielding(Agent):
    """Never adapts: takes one of its policy's best moves at random."""

    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas

    @override
    def act(self, rng: np.random.Generator) -> int:
        best = self._best_moves()
        return int(best[rng.integers(len(best))])

    def _best_moves(self) -> Ints:
        return np.flatnonzero(self._atlas.policy.endorses(self.goal, self.board))


class Estimating(Unyielding):
    """Estimates the partner's goal and may give way; of its best moves, takes their likeliest."""

    def __init__(self, atlas: Atlas, personality: Personality) -> None:
        super().__init__(atlas)
        self.model = ModelOfOthers(atlas)
        self._giving_way = GivingWay(atlas, personality)

    @override
    def watch(self, action: int | None) -> None:
        self._giving_way.see(self.goal, self.board, action)
        if action is not None:
            self.model.see(self.board, action)

    @override
    def act(self, rng: np.random.Generator) -> int:
        believed = int(self.model.goals().argmax())
        if self._giving_way.decide(self.goal, believed):
            return rules.FIRST_CHANGE + believed
        best = self._best_moves()
        return int(best[self.model.next_move(self.board)[best].argmax()])


class Learned(Agent):
    """The paper's agent after the cooperation phase: takes its network's greedy action.

    Args:
        choices: those actions: (goals, boards).
    """

    def __init__(self, choices: Ints) -> None:
        self._choices = choices

    @override
    def act(self, rng: np.random.Generator) -> int:
        return int(self._choices[self.goal, self.board])
