"""Weisfeiler-Lehman labels, hashed in the same way in every process and release."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from xar_ros.aliases import Ints, Progress, silent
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
    neighbours = adjacency(family, worlds)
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
    owners, places, labels = [], [], []
    for batch in family.batches():
        progress("labelling", batch[0] / count)
        found = wl_labels(family, batch, depth).reshape(len(batch), -1)
        rows, changed = np.nonzero(found != usual)
        owners.append(batch[rows].astype(np.int32))
        places.append(changed.astype(np.int32))
        labels.append(found[rows, changed])
    owner, place, label = np.concatenate(owners), np.concatenate(places), np.concatenate(labels)

    present = label != ABSENT
    novel, column = np.unique(label[present], return_inverse=True)
    most = min(count - 1, int(commonest * count))
    keeping = count - np.bincount(place, minlength=len(usual))
    kept = np.flatnonzero((usual != ABSENT) & (keeping <= most))
    lost = csr_array((np.ones(len(owner), bool), (owner, place)), shape=(count, len(usual)))
    rows, columns = np.nonzero(~lost[:, kept].toarray())

    where = np.concatenate([owner[present], rows]), np.concatenate([column, columns + len(novel)])
    bags = csr_array((np.ones(len(where[0])), where), shape=(count, len(novel) + len(kept)))
    bags = bags[:, np.flatnonzero(bags.sum(axis=0) <= most)]
    bags.sort_indices()
    progress("labelling", 1.0)
    return bags
