"""The board, the moves and the rewards of the block task, as tables over numbered boards."""

from itertools import product

import numpy as np

from xar_ros.aliases import Bools, Floats, Index, Ints

SIZE = 4
SHAPES = {"ell": (4, 1, 1, 0), "tower": (0, 3, 3, 0), "stairs": (1, 2, 3, 4), "wall": (2, 2, 2, 2)}
"""The goal shapes, as column heights."""

BOARD_ACTIONS = tuple(f"cell_{column}_{row}" for column, row in product(range(SIZE), repeat=2))
ACTIONS = (*BOARD_ACTIONS, *(f"goal_{name}" for name in SHAPES))
FIRST_CHANGE = len(BOARD_ACTIONS)
"""Action `FIRST_CHANGE + goal` takes up that goal."""

STEP_LIMIT = 50
COMPLETION = 40.0
TIME_OUT = -10.0
CHANGE_PENALTY = 5.0
DISCOUNT = 0.95
"""The paper gives none. At this one a change of goal never pays when alone, on any board."""

HEIGHTS = np.array(list(product(range(SIZE + 1), repeat=SIZE)))
"""The column heights of every board: (boards, columns)."""
_STRIDES = (SIZE + 1) ** np.arange(SIZE)[::-1]
FINISHED = np.array(list(SHAPES.values())) @ _STRIDES
"""The number of the board on which each shape stands."""
STARTS = _STRIDES
"""The boards with one block, by its column."""
DISTANCE = np.abs(HEIGHTS - HEIGHTS[FINISHED, None]).sum(axis=-1)
"""The fewest moves to each shape from each board: (goals, boards)."""


def _tables() -> tuple[Ints, Floats]:
    """Return the next board (boards, actions) and the reward (goals, boards, actions)."""
    column, row = np.divmod(np.arange(FIRST_CHANGE), SIZE)
    stacks, takes = HEIGHTS[:, column] == row, HEIGHTS[:, column] == row + 1
    belongs = (HEIGHTS[FINISHED][:, column] > row)[:, None]
    shifts = (stacks.astype(int) - takes) * _STRIDES[column]
    rewards = np.select(
        [stacks & belongs, takes & belongs, takes & ~belongs], [2.0, -4.0, 1.0], default=-1.0
    )
    changes = (0, len(SHAPES))  # these leave the board alone, and earn nothing
    boards = np.arange(len(HEIGHTS))[:, None]
    return boards + np.pad(shifts, ((0, 0), changes)), np.pad(rewards, ((0, 0), (0, 0), changes))


NEXT_BOARD, _REWARDS = _tables()
_COMPLETES = FINISHED[:, None, None] == NEXT_BOARD
_REWARDS[_COMPLETES] = COMPLETION
_CHANGES = (np.arange(len(ACTIONS)) >= FIRST_CHANGE).astype(float)
_NEXT_GOAL = np.array(
    [[goal] * FIRST_CHANGE + [*range(len(SHAPES))] for goal in range(len(SHAPES))]
)


def judge(goals: Index, boards: Index, actions: Index) -> tuple[Floats, Bools]:
    """Return what a move by anyone earns a builder of `goals`, and whether it ends their task."""
    return _REWARDS[goals, boards, actions], _COMPLETES[goals, boards, actions]


def move(
    goals: Index, boards: Index, actions: Index, penalty: float | Floats = CHANGE_PENALTY
) -> tuple[Ints, Ints, Floats, Bools]:
    """Make a move. All arguments broadcast against each other.

    Args:
        goals: the number of the mover's shape.
        boards: the board's number before the move.
        actions: the action's number in `ACTIONS`.
        penalty: what a change of goal costs the mover.

    Returns:
        The mover's next goal, the next board, the mover's reward, and whether their shape stands.
    """
    goals = _NEXT_GOAL[goals, actions]
    rewards, complete = judge(goals, boards, actions)
    return goals, NEXT_BOARD[boards, actions], rewards - _CHANGES[actions] * penalty, complete


def mixed_reward(alpha: float | Floats, own: Floats, others: Floats) -> Floats:
    """Return the cooperation phase's reward: `alpha` of one's own, and the rest of the other's."""
    return np.asarray(alpha * own + (1 - alpha) * others)
