"""The simulated user's part where worlds are goals: they take turns instead of objecting."""

from typing import Any

import numpy as np
from typing_extensions import override

from xar_ros.action import Turn
from xar_ros.ros.conversions import row_from_ros, row_to_ros
from xar_ros.ros.sim import narration
from xar_ros.ros.sim.role import Cast, Move, Role
from xar_ros.worlds.blocks.rules import STEP_LIMIT


class SimPartner(Role):
    """Takes a best move towards their own goal or, by a slip, any move. They never give way."""

    def __init__(self, cast: Cast) -> None:
        super().__init__(cast)
        self._family, self._world = cast.atlas.family, cast.atlas.worlds.find(cast.world)
        self._rng = np.random.default_rng([cast.seed, 2])
        self._state: list[str] = []
        self._game: dict[str, Any] = {"robot_world": self._summarised()["robot_world"], "turns": 0}

    @override
    def next_move(self) -> Move | None:
        if not (state := self._state or self._latest["state"].state):
            return None
        number = self._family.state_number(row_from_ros(state))
        best = self._cast.atlas.planner.endorses(self._world, number)
        if not best.any():
            return Move("turn", {})
        moves = np.flatnonzero(best | (self._rng.random() < self._cast.slip))
        return Move("turn", {"action": self._family.actions[self._rng.choice(moves)]})

    @override
    def see_result(self, goal: Turn.Goal, outcome: Turn.Result) -> bool:
        family, say = self._family, self._cast.say
        self._state = outcome.state
        self._game["turns"] += 1
        say(narration.speech("User", goal.action or "Pass."))
        if answer := outcome.said or outcome.robot_action:
            say(narration.speech("Robot", answer))
        if outcome.said:
            self._game["explanation"] = outcome.said
        theirs = family.is_goal(self._world, family.state_number(row_from_ros(outcome.state)))
        finished, turns = bool(outcome.finished or theirs), self._game["turns"]
        if not finished and 2 * turns < STEP_LIMIT:
            return False
        self.summary = self._summarised() | self._game | {"finished": finished}
        title = f"\n{'Finished' if finished else 'Still unfinished'} after the user's move {turns}."
        world = row_to_ros(self._cast.world) if theirs else outcome.world
        say(narration.picture(family, title, world, outcome.state))
        return True
