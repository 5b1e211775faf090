"""World graphs: states are adjacent if a transition joins them (Sakai and Nagai, section 2.1)."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from xar_ros.aliases import Ints
from xar_ros.worlds import UNAVAILABLE, Family
from xar_ros.worlds.steps import step_graph

if TYPE_CHECKING:
    import networkx as nx


def adjacency(family: Family, worlds: Ints) -> csr_array:
    """Return the undirected graphs of these worlds, without loops, as one matrix of ones."""
    table = family.successors(worlds[:, None], family.all_states)
    steps = step_graph(np.where(table == family.all_states[:, None], UNAVAILABLE, table))
    joined = steps + steps.T
    joined.data = np.ones(joined.nnz, np.uint64)
    return joined


def world_graph(family: Family, world: int) -> nx.Graph[tuple[object, ...]]:
    """Return one world's graph.

    A node is the tuple of a state's values. Its attributes are the state's variables, and
    `is_goal`. The world's features appear nowhere.
    """
    import networkx as nx

    graph: nx.Graph[tuple[object, ...]] = nx.Graph()
    states, goals = family.states, family.is_goal(world, family.all_states)
    graph.add_nodes_from(
        (states.rows[state], {**states[state], "is_goal": bool(goals[state])})
        for state in np.flatnonzero(family.has(world, family.all_states)).tolist()
    )
    sources, targets = adjacency(family, np.array([world])).nonzero()
    graph.add_edges_from(
        (states.rows[a], states.rows[b]) for a, b in zip(sources, targets, strict=True) if a < b
    )
    return graph
