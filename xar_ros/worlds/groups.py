"""Connected components of a graph that is given as a list of edges."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from xar_ros.aliases import Ints


def linked_groups(count: int, first: Ints, second: Ints) -> tuple[int, Ints]:
    """Group `count` things, where each of `first` is linked with its partner in `second`.

    Returns:
        The number of groups, and the group of each thing.
    """
    ends = first.astype(np.int32), second.astype(np.int32)  # SciPy 1.11 goes wrong on 64 bits
    links = coo_array((np.ones(len(first)), ends), shape=(count, count))
    found, groups = connected_components(links, directed=False)
    return int(found), groups
