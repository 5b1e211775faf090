"""The block task for one agent: the paper's training phase."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from xar_ros.aliases import Row
from xar_ros.checks import known_name, quoted
from xar_ros.errors import XarError
from xar_ros.worlds.blocks import rules, views
from xar_ros.worlds.blocks.family import Blocks

Picture = NDArray[np.uint8]
FAMILY = Blocks()
_VIEWS = {"images": (views.images, 255), "cells": (views.cells, 1)}


class View:
    """One way to show an agent the board and its goal.

    Args:
        observation: "images" or "cells".

    Attributes:
        of: returns the observation of a goal and a board.
        space: the observation space.
    """

    def __init__(self, observation: str) -> None:
        self.of, brightest = _VIEWS[known_name(observation, _VIEWS, "observation")]
        self.space = gymnasium.spaces.Box(0, brightest, self.of(0, 0).shape, np.uint8)


def first_board(state: Row | None, rng: np.random.Generator) -> int:
    """Return the board that a user asks for, or else one with a random block at the bottom."""
    return FAMILY.states.find(state) if state else int(rng.choice(rules.STARTS))


def checked_action(action: Any) -> int:
    """Return the number of one of the 20 actions, given as a number or a name."""
    if isinstance(action, str):
        return rules.ACTIONS.index(known_name(action, rules.ACTIONS, "action"))
    if getattr(action, "ndim", 0) or action not in range(len(rules.ACTIONS)):
        raise XarError(f"actions run from 0 to {len(rules.ACTIONS) - 1}; got {quoted(action)}")
    return int(action)


def picture(board: int, *goals: int) -> Picture:
    """Draw the board, and the goal shapes to its right, in RGB."""
    boards = (board, *rules.FINISHED[list(goals)])
    panels = [np.pad(views.images(0, each)[..., 0], 2, constant_values=128) for each in boards]
    return np.hstack(panels)[..., None].repeat(3, axis=-1)


class BlocksEnv(gymnasium.Env[Picture, np.int64]):
    """Build a shape on a 4x4 board; registered as `xar_ros/Blocks-v0`.

    Actions: `4 * column + row`, with rows from the bottom, stacks a block there or takes it out;
    16 to 19 change the goal to the ell, the tower, the stairs or the wall.
    Observation: the board and the goal shape, as 84x84x2 "images" or as 4x4x2 "cells".
    Reward: for stacking, 2 inside the shape and -1 outside; for taking out, -4 inside and 1
    outside; -1 for a move that fails; -5 for a change of goal. The step that completes the shape
    earns 40 instead, and the 50th otherwise -10.
    Termination: the shape stands. Episodes are cut off after 50 steps.

    Each episode draws its shape and its first block. `reset` also takes the options `world` and
    `state`, and `info` holds both as mappings.

    Args:
        observation: "images" or "cells".
        render_mode: "rgb_array" to have `render` return a picture.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 4}  # noqa: RUF012

    def __init__(self, observation: str = "images", render_mode: str | None = None) -> None:
        self._view = View(observation)
        self.observation_space = self._view.space
        self.action_space = gymnasium.spaces.Discrete(len(rules.ACTIONS))
        self.render_mode = render_mode
        self.goal, self.board, self._steps = FAMILY.default_robot, FAMILY.default_start, 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Picture, dict[str, Any]]:
        """Begin an episode, in the options' `world` and `state` or else in random ones."""
        super().reset(seed=seed)
        world, rng = (options or {}).get("world"), self.np_random
        goal = FAMILY.worlds.find(world) if world else int(rng.integers(len(rules.SHAPES)))
        board = first_board((options or {}).get("state"), rng)
        self.goal, self.board, self._steps = goal, board, 0
        return self._report()

    def step(self, action: Any) -> tuple[Picture, float, bool, bool, dict[str, Any]]:
        """Take an action by its number or name, and return what Gymnasium's `step` returns."""
        goal, board, reward, done = rules.move(self.goal, self.board, checked_action(action))
        self.goal, self.board, self._steps = int(goal), int(board), self._steps + 1
        late = self._steps >= rules.STEP_LIMIT and not done
        observation, info = self._report()
        return observation, rules.TIME_OUT if late else float(reward), bool(done), late, info

    def render(self) -> Any:
        """Return an RGB picture of the board beside the goal shape; None without `render_mode`."""
        return picture(self.board, self.goal) if self.render_mode else None

    def _report(self) -> tuple[Picture, dict[str, Any]]:
        info = {"world": FAMILY.worlds[self.goal], "state": FAMILY.states[self.board]}
        return self._view.of(self.goal, self.board), info
