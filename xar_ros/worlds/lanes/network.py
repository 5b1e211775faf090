"""The arcs that a robot could take, or that a person might think it can, and what bars each."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.worlds.arcs import Arcs, row_entries


@dataclass(frozen=True, eq=False)
class Network:
    """Arcs whose costs depend on a world's codes, in which 1 means a restriction in force.

    Attributes:
        arcs: which vertices each arc joins.
        free_costs, limited_costs: each arc's cost without its speed limit, and with it.
        guards: the restrictions that bar each arc (arcs, features).
        limits: the speed limit that slows it, if any (arcs, features).
    """

    arcs: Arcs
    free_costs: Floats
    limited_costs: Floats
    guards: csr_array
    limits: csr_array

    def unbarred_costs(self, codes: Ints) -> Floats:
        """Return the costs (worlds, arcs) in some worlds (worlds, features), were none barred."""
        if not self.limits.nnz:
            return np.broadcast_to(self.free_costs, (len(codes), len(self.arcs)))
        return np.where((self.limits @ codes.T).T > 0, self.limited_costs, self.free_costs)

    def barred(self, codes: Ints) -> Bools:
        """Mark the arcs (worlds, arcs) that some worlds (worlds, features) bar."""
        return np.asarray((self.guards @ codes.T).T > 0)

    def costs(self, codes: Ints) -> Floats:
        """Return the costs (worlds, arcs) in some worlds; infinite where an arc is barred."""
        return np.where(self.barred(codes), np.inf, self.unbarred_costs(codes))

    def costs_of(self, arcs: Ints, codes: Ints) -> Floats:
        """Return what `costs` does, for a few arcs only."""
        limited = _any_in_force(self.limits, arcs, codes)
        costs = np.where(limited, self.limited_costs[arcs], self.free_costs[arcs])
        return np.where(_any_in_force(self.guards, arcs, codes), np.inf, costs)

    def barring(self, arcs: Ints) -> Ints:
        """Return the features that can bar some arcs, in the order in which they are met."""
        return _features(self.guards, arcs)

    def slowing(self, arcs: Ints) -> Ints:
        """Return the speed limits on some arcs, in the order in which they are met."""
        return _features(self.limits, arcs)

    def bearing_on(self, arcs: Bools) -> Bools:
        """From marked arcs (worlds, arcs), mark the features (worlds, features) that alter them."""
        return np.asarray((self._alters @ arcs.T).T)

    def part(self, arcs: Ints, vertices: Ints) -> tuple[Network, Ints, Ints]:
        """Return the part of the network that has some sorted `arcs`, and at least some `vertices`.

        Returns:
            That part, and the numbers that its vertices and its features have here.
        """
        ends = np.array([self.arcs.tails[arcs], self.arcs.heads[arcs]])
        vertices = np.union1d(ends, vertices)
        guards, limits = self.guards[arcs], self.limits[arcs]
        features = np.union1d(guards.indices, limits.indices)
        network = Network(
            Arcs(len(vertices), *np.searchsorted(vertices, ends)),
            self.free_costs[arcs],
            self.limited_costs[arcs],
            guards[:, features],
            limits[:, features],
        )
        return network, vertices, features

    @cached_property
    def on_several_arcs(self) -> Bools:
        """Marks the features that alter several arcs. A limit on one lane's two ways does not."""
        limits, arcs = self.limits.tocoo(), self.arcs
        lanes = np.sort([arcs.tails[limits.row], arcs.heads[limits.row]], axis=0)
        limited = np.unique(np.vstack([limits.col, lanes]), axis=1)[0]
        features = np.append(self.guards.indices, limited)
        return np.bincount(features, minlength=self.guards.shape[1]) > 1

    @cached_property
    def _alters(self) -> csr_array:
        return (self.guards + self.limits).T.astype(bool).tocsr()


def _features(matrix: csr_array, arcs: Ints) -> Ints:
    """Return the columns that have an entry in the rows of some arcs, each once."""
    features = matrix.indices[row_entries(matrix.indptr, arcs)]
    return np.array(list(dict.fromkeys(features.tolist())), np.intp)


def _any_in_force(matrix: csr_array, arcs: Ints, codes: Ints) -> Bools:
    """Say for some worlds and arcs (worlds, arcs) whether a feature of the arc is in force."""
    counts = matrix.indptr[arcs + 1] - matrix.indptr[arcs]
    worlds, entries = np.nonzero(codes[:, matrix.indices[row_entries(matrix.indptr, arcs)]])
    marks = np.zeros((len(codes), len(arcs)), bool)
    marks[worlds, np.repeat(np.arange(len(arcs)), counts)[entries]] = True
    return marks
