"""Word vectors (Sakai and Nagai, Eq. 7 and 8)."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xar_ros.aliases import Floats, Ints
from xar_ros.atlas.embedding import cosines
from xar_ros.worlds import Family

_PARTNERS = 32


def neighbour_pairs(family: Family) -> Ints:
    """Return ordered pairs (believed, actual) of worlds that differ in one group alone.

    A world with more than 32 such partners for a group is paired with an even spread of them.
    """
    worlds = family.worlds
    grouped = [name for names in family.groups.values() for name in names]
    mixers = np.random.default_rng(0).integers(2**63, size=len(grouped), dtype=np.uint64)
    mixed = (
        worlds.codes[:, [worlds.names.index(name) for name in grouped]].astype(np.uint64) * mixers
    )
    whole = mixed.sum(axis=1)
    pairs = [np.empty((0, 2), np.intp)]
    for names in family.groups.values():
        rest = whole - mixed[:, [grouped.index(name) for name in names]].sum(axis=1)
        order = np.argsort(rest, kind="stable")
        _, firsts, sizes = np.unique(rest[order], return_index=True, return_counts=True)
        for size in np.unique(sizes[sizes > 1]):
            alike = order[firsts[sizes == size, None] + np.arange(size)]
            shifts = np.linspace(1, size - 1, min(size - 1, _PARTNERS)).round().astype(int)
            partners = alike[:, (np.arange(size)[:, None] + shifts) % size]
            pairs.append(np.stack([alike.repeat(len(shifts)), partners.ravel()], axis=1))
    return np.concatenate(pairs)


@dataclass(frozen=True, eq=False)
class Words:
    """Phrases, and the direction that each stands for among the world vectors."""

    phrases: tuple[str, ...]
    vectors: Floats

    @classmethod
    def learn(cls, family: Family, vectors: Floats, pairs: Ints | None = None) -> Words:
        """Give each phrase the mean difference of the pairs of worlds that it is true of (Eq. 7).

        Args:
            family: The worlds, whose wording has the phrases.
            vectors: Their vectors (worlds, dimensions).
            pairs: The numbers of believed and actual worlds (pairs, 2); by default the
                `neighbour_pairs`.
        """
        believed, actual = (neighbour_pairs(family) if pairs is None else pairs).T
        means = {
            phrase: (vectors[believed[true]] - vectors[actual[true]]).mean(axis=0)
            for phrase, true in family.wording.words(family.worlds, believed, actual)
            if true.any()
        }
        return cls(tuple(means), np.reshape(list(means.values()), (-1, vectors.shape[1])))

    def ranked(self, difference: Floats) -> list[str]:
        """Order the phrases by their likeness to a believed vector less the actual one (Eq. 8)."""
        likeness = cosines(self.vectors, difference)
        return [self.phrases[i] for i in np.argsort(-likeness, kind="stable")]
