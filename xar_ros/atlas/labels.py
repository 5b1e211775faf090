"""Weisfeiler-Lehman labels, hashed in the same way in every process and release."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack, vstack

from xar_ros.aliases import Bools, Ints, Progress, silent
from xar_ros.atlas.graphs import adjacency
from xar_ros.worlds import Family

Labels = NDArray[np.uint64]

ABSENT = 0
"""The label of a state that a world lacks."""


def _scrambled(labels: Labels) -> Labels:
    """Hash 64-bit numbers with two rounds of shift and multiply (SplitMix64's constants)."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        labels = (labels ^ (labels >> np.uint64(shift))) * np.uint64(factor)
    return labels ^ (labels >> np.uint64(31))


def wl_labels(family: Family, worlds: Ints, depth: int) -> Labels:
    """Return each state's label after 0 to `depth` rounds: an array of worlds, rounds, states.

    The first label is the state's variables and whether it is a goal. Each round hashes a label
    with the sum of its neighbours' hashes, which does not depend on their order.
    """
    column, states = worlds[:, None], family.all_states
    neighbours = adjacency(family, worlds, family.all_states)
    rounds = [_scrambled(family.states.hashes + family.is_goal(column, states))]
    for _ in range(depth):
        around = neighbours @ _scrambled(rounds[-1]).ravel()
        rounds.append(_scrambled(rounds[-1] + around.reshape(len(worlds), -1)))
    return np.stack(rounds, axis=1) * family.has(column, states)[:, None, :]


def label_bags(
    family: Family, depth: int, commonest: float = 1.0, progress: Progress = silent
) -> csr_array:
    """Say which labels each world has: a matrix of ones, worlds by labels.

    Labels that all worlds have tell none apart and are left out, as are those of more than the
    share `commonest` of the worlds. A label names its state, so no world has one twice. Only each
    world's changes from the robot's are gathered, which on a large map are few.
    """
    count = len(family.worlds)
    usual = wl_labels(family, np.array([family.default_robot]), depth).ravel()
    changes = []
    for batch in family.batches():
        progress("labelling", batch[0] / count)
        found = wl_labels(family, batch, depth).reshape(len(batch), -1)
        where = tuple(axis.astype(np.int32) for axis in np.nonzero(found != usual))
        changes.append(csr_array((found[where], where), shape=found.shape))

    most = min(count - 1, int(commonest * count))
    tallies = [np.unique(part.data, return_counts=True) for part in changes]
    labels, counts = map(np.concatenate, zip(*tallies, strict=True))
    novel, position = np.unique(labels, return_inverse=True)
    telling = (novel != ABSENT) & (np.bincount(position, counts) <= most)
    keeping = np.full(len(usual), count)
    for part in changes:
        np.subtract.at(keeping, part.indices, 1)
    kept = np.flatnonzero((usual != ABSENT) & (keeping <= most))
    bags = vstack([_bags(part, novel, telling, kept) for part in changes], format="csr")
    bags.sort_indices()
    progress("labelling", 1.0)
    return csr_array(bags, dtype=float)


def _bags(changes: csr_array, novel: Labels, telling: Bools, kept: Ints) -> csr_array:
    """Mark the `telling` ones of some worlds' novel labels, then the usual ones that they keep."""
    count, marks = changes.shape[0], np.ones(changes.nnz, bool)
    columns = np.searchsorted(novel, changes.data).astype(np.int32)
    gained = csr_array((marks, columns, changes.indptr), shape=(count, len(novel)))
    lost = csr_array((marks, changes.indices, changes.indptr), shape=changes.shape)
    parts = gained[:, np.flatnonzero(telling)], csr_array(~lost[:, kept].toarray())
    return hstack(parts, format="csr")
