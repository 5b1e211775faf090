"""The fewest steps to the goal in every DoorKey world, without searching each one.

With the key in hand, only the door matters. Before that, the robot walks to one of the four sides
of the key, and only the key and the wall matter. So many worlds share each search.
"""

import numpy as np
from scipy.sparse.csgraph import dijkstra

from xar_ros.aliases import Bools, Floats, Index, Ints
from xar_ros.worlds.family import Family
from xar_ros.worlds.steps import step_graph
from xar_ros.worlds.tables import UNAVAILABLE


class Distances:
    """A function from world and state numbers to the fewest steps to the goal, or infinity.

    Args:
        family: the DoorKey worlds.
    """

    def __init__(self, family: Family) -> None:
        worlds, states = family.worlds, family.all_states
        # One world stands for all with the same door, and one for all with the same first room.
        doors, self._door = _representatives(worlds.codes[:, worlds.columns(["door_x", "door_y"])])
        rooms, self._room = _representatives(
            worlds.codes[:, worlds.columns(["key_x", "key_y", "door_x"])]
        )
        goals = family.is_goal(doors[:, None], states) & family.has(doors[:, None], states)
        self._with_key = _steps_to(family.successors(doors[:, None], states), goals)

        self._keyless = family.states.column("has_key") == 0
        self._keyless_number = np.cumsum(self._keyless) - 1
        """Each keyless state's number among the keyless states."""
        table = family.successors(rooms[:, None], states[self._keyless])
        takes_key = (table >= 0) & ~self._keyless[table]
        walks = np.where((table < 0) | takes_key, UNAVAILABLE, self._keyless_number[table])
        headings, holding = family.states.column("dir")[self._keyless], (table * takes_key).max(-1)
        self._sides: list[tuple[Floats, Floats]] = []
        """For each side of the key: the steps to it (rooms, keyless states), and on (worlds,)."""
        for heading in np.unique(headings):
            side = takes_key.any(axis=-1) & (headings == heading)
            onward = self._with_key[self._door, (holding * side).max(axis=1)[self._room]]
            self._sides.append((_steps_to(walks, side), 1 + onward))

    def __call__(self, worlds: Index, states: Index) -> Floats:
        """Return the steps to the goal from each state."""
        where = self._room[worlds] * self._sides[0][0].shape[1] + self._keyless_number[states]
        by_sides = [walk.take(where) + onward[worlds] for walk, onward in self._sides]
        with_key = self._with_key[self._door[worlds], states]
        steps = np.where(self._keyless[states], np.minimum.reduce(by_sides), with_key)
        return np.asarray(steps, float)


def _representatives(codes: Ints) -> tuple[Ints, Ints]:
    """Return one world for each distinct row of codes, and which of them stands for each."""
    _, first, place = np.unique(codes, axis=0, return_index=True, return_inverse=True)
    return first, place.ravel()


def _steps_to(successors: Ints, targets: Bools) -> Floats:
    """Return the fewest steps to a target (worlds, states), given each world's table."""
    backwards = step_graph(successors).T.tocsr()
    steps = dijkstra(backwards, indices=np.flatnonzero(targets), min_only=True)
    return np.asarray(steps.reshape(targets.shape), np.float32)
