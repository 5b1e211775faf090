"""Which mistakes about barriers leave each other alone, so that their worlds need no search.

Far from a barrier, flipping it shifts all costs to go by the same amount, and the best actions
stay as they were. If each of some barriers does no more than that wherever another one has an
effect, the shifts add up to a solution of Bellman's equation. That solution is the only one, so the
best actions are those of the single mistakes, each where it has its effect.
"""

from collections.abc import Iterator

import numpy as np

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.worlds import Family
from xar_ros.worlds.barriers import Barriers


class Effects:
    """The worlds of a family of barriers, as combinations of single mistakes about its first.

    Attributes:
        singles: the worlds that differ from the first in one barrier.
    """

    def __init__(self, family: Family) -> None:
        assert isinstance(family, Barriers)
        self._family, self._exposed = family, family.exposed_to
        wrong = family.differing(0)
        counts = wrong.sum(axis=1)
        self.singles = np.flatnonzero(counts == 1)
        self._barriers = np.nonzero(wrong[self.singles])[1]
        self._parts = wrong[:, self._barriers]
        self._combined = (counts > 1) & (self._parts.sum(axis=1) == counts)

    def combined(self, worlds: Ints) -> Ints:
        """Return those of the worlds that have several mistakes, each of them among `singles`."""
        return np.asarray(worlds[self._combined[worlds]])

    def patches(
        self, worlds: Ints, remaining: Floats, tie: float
    ) -> Iterator[tuple[int, list[tuple[int, Ints]]]]:
        """Yield each world whose mistakes leave each other alone, with their singles and states.

        `remaining` holds the costs to go in the first world, and then in the `singles`.
        """
        tolerance = tie * remaining.max(initial=0, where=np.isfinite(remaining))
        with np.errstate(invalid="ignore"):  # NaN marks a state cut off from the goal either way
            shifts = remaining[1:] - remaining[0]
            affected = np.array([self._affected(i, s, tolerance) for i, s in enumerate(shifts)])
            states = [np.flatnonzero(marks) for marks in affected]
            clash = np.empty((len(states), len(states)), bool)
            for i, own in enumerate(states):
                reached = self._family.successors(self.singles[i], own)
                near = shifts[:, np.union1d(own, reached[reached >= 0])]
                spread = np.fmax.reduce(near, axis=1) - np.fmin.reduce(near, axis=1)
                clash[i] = (spread > tolerance) | np.isinf(near).any(axis=1)
                clash[i] |= affected[:, own].any(axis=1)
        np.fill_diagonal(clash, False)
        for world in worlds.tolist():
            parts = np.flatnonzero(self._parts[world])
            if not clash[parts][:, parts].any():
                yield world, [(int(self.singles[i]), states[i]) for i in parts]

    def _affected(self, single: int, shift: Floats, tolerance: float) -> Bools:
        """Mark the states where a mistake changes the steps, or does more than shift all costs."""
        family = self._family
        table = family.successors(self.singles[single], family.all_states)
        uneven = (np.abs(shift[table] - shift[:, None]) > tolerance) & (table >= 0)
        affected: Bools = uneven.any(axis=1) | np.isinf(shift)
        affected[self._exposed(family.worlds.names[self._barriers[single]])] = True
        return affected
