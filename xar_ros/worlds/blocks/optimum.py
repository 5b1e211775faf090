"""The exact optimum of the task for one agent, to compare learners with."""

from collections.abc import Callable

import numpy as np

from xar_ros.aliases import Floats, Ints
from xar_ros.checks import number
from xar_ros.worlds.blocks import rules

_GOALS = np.arange(len(rules.SHAPES))


def optimal_values(discount: float = rules.DISCOUNT) -> Floats:
    """Return the exact action values of the block task for one agent, by value iteration.

    The step limit is ignored.

    Args:
        discount: the factor by which each step lessens all later rewards; at most 0.999.

    Returns:
        Q as an array (4 goals, 625 boards, 20 actions).
    """
    discount = number(discount, "the discount", high=0.999)
    boards, actions = np.arange(len(rules.HEIGHTS))[:, None], np.arange(len(rules.ACTIONS))
    goals, reached, rewards, done = rules.move(_GOALS[:, None, None], boards, actions)
    best = np.zeros(rewards.shape[:2])
    while True:
        values = rewards + discount * ~done * best[goals, reached]
        before, best = best, values.max(axis=-1)
        if np.abs(best - before).max() < 1e-9:
            return np.asarray(values)


def starts() -> tuple[Ints, Ints]:
    """Return the goals and boards of all 16 starts: each shape with each first block."""
    return _GOALS.repeat(len(rules.STARTS)), np.tile(rules.STARTS, len(_GOALS))


def best_totals() -> tuple[float, float]:
    """Return the optimum's mean steps and mean sum of rewards per episode."""
    choices, (goals, boards) = optimal_values().argmax(axis=-1), starts()
    going, steps, total = np.ones(len(goals), bool), 0, 0.0
    while going.any():
        goals, boards, rewards, done = rules.move(goals, boards, choices[goals, boards])
        steps, total = steps + int(going.sum()), total + float(rewards[going].sum())
        going &= ~done
    return steps / len(goals), total / len(goals)


def fewest_steps_share(choose: Callable[[Ints, Ints], Ints]) -> float:
    """Return the share of the 16 starts from which a policy builds its shape in the fewest steps.

    Args:
        choose: given arrays of goals and boards, returns the policy's actions. A change of goal
            counts as a failure.
    """
    goals, boards = starts()
    left = rules.DISTANCE[goals, boards]
    for step in range(left.max()):
        boards = np.where(step < left, rules.NEXT_BOARD[boards, choose(goals, boards)], boards)
    return float(np.mean(boards == rules.FINISHED[goals]))
