"""More candidates, for answers that fit none of a map's first ones."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from xar_ros.aliases import Row
from xar_ros.dialogue.search import Search
from xar_ros.estimation import Answer, Setting
from xar_ros.worlds.barriers import Barriers

MOST_ADDED = 200
"""The most worlds that one dialogue adds to the candidates."""
_RECENT = 24
"""A search heeds at most this many answers, the latest."""


class Widener:
    """Finds a few worlds with more mistakes, and remembers which answers none would explain.

    Those count as slips from then on, so that one slip does not set off a search at every answer.
    """

    def __init__(self) -> None:
        self._slips: set[Answer] = set()
        self._added: set[frozenset[tuple[str, object]]] = set()

    def further_worlds(self, setting: Setting, answers: Sequence[Answer]) -> list[Row]:
        """Return new worlds that fit the answers, if no candidate does."""
        atlas, family = setting.atlas, setting.atlas.family
        self._slips.intersection_update(answers)
        heeded = [a for a in answers if a.weight and a not in self._slips][-_RECENT:]
        if not (heeded and isinstance(family, Barriers)) or len(self._added) >= MOST_ADDED:
            return []
        fits = np.array([answer.fits(atlas) for answer in heeded])
        if fits.all(axis=0).any():
            return []
        robot = atlas.worlds[setting.robot]
        # The last answer goes first and alone: it may be a slip, or an earlier one may be.
        found = [] if fits[-1].any() else Search(family, robot, heeded[-1:]).worlds()
        if not (found or fits[-1].any()):
            self._slips.add(heeded[-1])
        elif len(heeded) > 1:
            found = Search(family, robot, heeded).worlds() or found
            if not found:
                mistakes = family.differing(setting.robot).sum(axis=1)
                best = np.lexsort((mistakes, -fits.sum(axis=0)))[0]
                self._slips.update(compress(heeded, ~fits[:, best]))
        found = [world for world in found if world not in atlas.worlds]
        found = found[: MOST_ADDED - len(self._added)]
        self._added.update(frozenset(world.items()) for world in found)
        return found
