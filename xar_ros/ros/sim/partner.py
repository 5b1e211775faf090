"""The simulated user's part where worlds are goals: they take turns instead of objecting."""

from collections.abc import Callable
from typing import Any

import numpy as np

from xar_ros.action import Turn
from xar_ros.aliases import Row
from xar_ros.atlas import Atlas
from xar_ros.ros.conversions import row_from_ros, row_to_ros
from xar_ros.ros.sim import narration
from xar_ros.worlds.blocks.rules import STEP_LIMIT


class SimPartner:
    """Takes a best move towards their own goal or, by a slip, any move. They never give way.

    Attributes:
        state: where the last turn ended; empty before the first.
        summary: what the game adds to the dialogue's summary.
    """

    def __init__(
        self,
        atlas: Atlas,
        world: Row,
        robot: Row,
        seed: int,
        slip: float,
        say: Callable[[str], None],
    ) -> None:
        self._atlas, self._world, self._slip, self._say = atlas, atlas.worlds.find(world), slip, say
        self._rng = np.random.default_rng([seed, 2])
        self.state: list[str] = []
        self.summary: dict[str, Any] = {"robot_world": robot, "turns": 0}

    def choose(self, state: Row) -> Turn.Goal:
        """Return their move."""
        family = self._atlas.family
        best = self._atlas.planner.endorses(self._world, family.state_number(state))
        if not best.any():
            return Turn.Goal()
        moves = np.flatnonzero(best | (self._rng.random() < self._slip))
        return Turn.Goal(action=family.actions[self._rng.choice(moves)])

    def hear(self, move: Turn.Goal, outcome: Turn.Result) -> bool:
        """Tell of a turn, and say whether the game is over."""
        family = self._atlas.family
        self.state = outcome.state
        self.summary["turns"] += 1
        self._say(narration.speech("User", move.action or "Pass."))
        if answer := outcome.said or outcome.robot_action:
            self._say(narration.speech("Robot", answer))
        if outcome.said:
            self.summary["explanation"] = outcome.said
        theirs = family.is_goal(self._world, family.state_number(row_from_ros(outcome.state)))
        finished, turns = bool(outcome.finished or theirs), self.summary["turns"]
        if not finished and 2 * turns < STEP_LIMIT:
            return False
        self.summary["finished"] = finished
        title = f"\n{'Finished' if finished else 'Still unfinished'} after the user's move {turns}."
        world = row_to_ros(family.worlds[self._world]) if theirs else outcome.world
        self._say(narration.picture(family, title, world, outcome.state))
        return True
