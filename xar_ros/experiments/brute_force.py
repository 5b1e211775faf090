"""Checking an explanation by trying every set of corrections.

It reads only the family's true transition tables. On purpose it shares nothing with the planner or
the explainer, whose work it checks.
"""

from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations

from xar_ros.aliases import Row, Value
from xar_ros.dialogue.trials import Trial
from xar_ros.worlds import Family


@dataclass(frozen=True)
class Findings:
    """What holds of an explanation's corrections."""

    true: bool
    """Each names a real mistake, with the user's value and the robot's."""
    sufficient: bool
    """Once they are made, the robot's plan is optimal in the user's world."""
    minimal: bool
    """No fewer corrections would do."""
    needed: int
    """The fewest that would."""


def is_shortest(family: Family, world: Row, start: Row, actions: Sequence[str]) -> bool:
    """Say whether the world exists, and the actions reach its goal in the fewest steps."""
    if world not in family.worlds:
        return False
    number, state = family.worlds.find(world), family.states.find(start)
    table = family.successors(number, family.all_states).tolist()
    goals = family.is_goal(number, family.all_states).tolist()
    distances, queue = {state: 0}, deque([state])
    while queue and not goals[queue[0]]:
        here = queue.popleft()
        for there in table[here]:
            if there >= 0 and there not in distances:
                distances[there] = distances[here] + 1
                queue.append(there)
    for action in actions:
        state = table[state][family.actions.index(action)]
        if state < 0:
            return False
    return bool(goals[state]) and distances[queue[0]] == len(actions)


def examine(
    family: Family,
    trial: Trial,
    actions: Sequence[str],
    differences: Sequence[tuple[str, Value, Value]],
) -> Findings:
    """Judge the corrections that an explanation made.

    Args:
        family: the worlds.
        trial: the robot's world, the user's, and the start.
        actions: the robot's plan, which is a shortest one in its world.
        differences: each corrected feature, with the user's value and the robot's.
    """
    family = family.with_experience(None)
    user, robot = trial.user, trial.robot
    mistakes = [name for name in robot if user[name] != robot[name]]

    def suffices(features: Collection[str]) -> bool:
        corrected = {**user, **{name: robot[name] for name in features}}
        return is_shortest(family, corrected, trial.start, actions)

    sets = (some for size in range(len(mistakes) + 1) for some in combinations(mistakes, size))
    needed = len(next(filter(suffices, sets)))
    return Findings(
        true=set(differences) <= {(name, user[name], robot[name]) for name in mistakes},
        sufficient=suffices([name for name, _, _ in differences]),
        minimal=len(differences) <= needed,
        needed=needed,
    )
