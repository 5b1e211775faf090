"""World graphs: states are adjacent if a transition joins them (Sakai and Nagai, section 2.1)."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from xar_ros.aliases import Ints, Row
from xar_ros.worlds import WorldModel
from xar_ros.worlds.tables import Tables

if TYPE_CHECKING:
    import networkx as nx


def adjacency(tables: Tables, worlds: Ints, states: Ints) -> csr_array:
    """Return the undirected graphs of these worlds, without loops, as one matrix of ones."""
    steps = tables.links(worlds, states)
    joined = steps + steps.T
    joined.data = np.ones(joined.nnz, np.uint64)
    return joined


def world_graph(model: WorldModel, world: Row) -> nx.Graph[tuple[object, ...]]:
    """Return one world's graph.

    A node is the tuple of a state's values. Its attributes are the state's variables, and
    `is_goal`. The world's features appear nowhere.
    """
    import networkx as nx

    graph: nx.Graph[tuple[object, ...]] = nx.Graph()
    states, steps, numbers = model.states, model.world(world), np.arange(len(model.states))
    goals = steps.is_goal(numbers)
    graph.add_nodes_from(
        (states.rows[state], {**states[state], "is_goal": bool(goals[state])})
        for state in np.flatnonzero(steps.has(numbers)).tolist()
    )
    sources, targets = adjacency(steps.tables, np.array([steps.number]), numbers).nonzero()
    graph.add_edges_from(
        (states.rows[a], states.rows[b]) for a, b in zip(sources, targets, strict=True) if a < b
    )
    return graph
