"""The steps of several worlds as one sparse graph."""

import numpy as np
from scipy.sparse import csr_array

from xar_ros.aliases import Floats, Ints


def step_graph(successors: Ints, costs: Floats | float = 1.0) -> csr_array:
    """Join the tables of several worlds into one directed graph.

    Args:
        successors: where each action leads (worlds, states, actions); negative for nowhere.
        costs: the edges' weights, which broadcast against `successors`.

    Returns:
        A square matrix in which a node's number is `world * states + state`. Two actions with the
        same outcome stay two entries, so their costs are never added up.
    """
    worlds, states, actions = successors.shape
    possible = np.flatnonzero(successors >= 0)
    targets = successors + (np.arange(worlds, dtype=np.int32) * states)[:, None, None]
    weights = np.broadcast_to(np.asarray(costs, np.float64), successors.shape).ravel()[possible]
    ends = np.zeros(worlds * states + 1, np.int32)
    np.cumsum(np.bincount(possible // actions, minlength=worlds * states), out=ends[1:])
    columns = targets.ravel()[possible].astype(np.int32, copy=False)
    return csr_array((weights, columns, ends), shape=(worlds * states,) * 2)
