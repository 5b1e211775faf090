"""The smallest change to a person's world that makes the robot's plan optimal in it."""

from collections.abc import Sequence

import numpy as np

from xar_ros.aliases import Bools, Difference, Ints
from xar_ros.atlas import Atlas
from xar_ros.policies import Route


class Corrector:
    """Finds corrections for one plan of the robot's. Worlds and states are numbers here.

    Args:
        atlas: Lists the worlds.
        robot: The robot's world.
        start: The plan's first state.
        route: Its steps.
    """

    def __init__(self, atlas: Atlas, robot: int, start: int, route: Route) -> None:
        self._atlas, self._robot, self._start, self._route = atlas, robot, start, route
        worlds = atlas.worlds
        self._features = [name for names in atlas.family.groups.values() for name in names]
        self._codes = worlds.codes[:, worlds.columns(self._features)]
        self._unlike = self._codes != self._codes[robot]
        self._mistake_counts = self._unlike.sum(axis=1)
        self._convinced = np.zeros(len(worlds), bool)
        self._judged = np.zeros(len(worlds), bool)
        self._found: dict[int, list[str]] = {}

    def corrections(self, believed: int) -> list[Difference]:
        """Return the fewest features to set right, so that the plan is optimal in the result."""
        if not (needed := self._needed(believed)):
            return []
        held, actual = self._atlas.worlds[believed], self._atlas.worlds[self._robot]
        return [(name, held[name], actual[name]) for name in needed]

    def need_the_same(self, worlds: Ints, believed: int, most: int) -> Bools:
        """Say which worlds need just the `corrections` of one, trying at `most` so many of them."""
        if not (needed := self._needed(believed)):
            return self.convinces(worlds)
        same = np.zeros(len(worlds), bool)
        tried = np.flatnonzero(self.shares(worlds, self.corrections(believed)))[:most]
        same[tried] = [self._needed(world) == needed for world in worlds[tried].tolist()]
        return same

    def shares(self, worlds: Ints, differences: Sequence[Difference]) -> Bools:
        """Say which worlds hold all these mistaken values."""
        held = np.ones(len(worlds), bool)
        for name, value, _ in differences:
            held &= self._atlas.worlds.column(name)[worlds] == value
        return held

    def convinces(self, worlds: Ints) -> Bools:
        """Say in which worlds the plan runs the same way to a goal, and no step can be bettered.

        A learned policy's step that is not optimal even in the robot's world is not held against
        any other.
        """
        new = worlds[~self._judged[worlds]]
        if len(new):
            family, route = self._atlas.family, self._route
            judged = np.append(new, self._robot)[:, None]
            reached = family.reached(judged, route.states, route.actions)
            optimal = route.pick(self._atlas.planner.endorses(judged, route.states))
            end = int(reached[-1, -1]) if len(route) else self._start
            same = ((reached == reached[-1]) & (optimal >= optimal[-1]))[:-1].all(axis=1)
            arrives = (
                family.is_goal(new, end) == family.is_goal(self._robot, end) if end >= 0 else True
            )
            self._convinced[new], self._judged[new] = same & arrives, True
        return self._convinced[worlds]

    def _needed(self, believed: int) -> list[str]:
        if believed not in self._found:
            wrong = self._unlike[believed].nonzero()[0]
            kept = self._codes[:, wrong] == self._codes[believed, wrong]
            # Correcting leads to the worlds whose every mistake is one of the believed world's.
            reachable = (kept.sum(axis=1) == self._mistake_counts).nonzero()[0]
            enough = reachable[self.convinces(reachable)]
            least = enough[self._mistake_counts[enough].argmax()]
            corrected = wrong[~self._unlike[least, wrong]]
            self._found[believed] = [self._features[column] for column in corrected.tolist()]
        return self._found[believed]
