"""Generated lane graphs for the speed benchmarks, and networkx on the same graphs."""

from pathlib import Path

import networkx as nx
from generated_lanes import nav_graph

from xar_ros.worlds.lanes import Lanes

SIDES = {"10,000 lanes": 27, "100,000 lanes": 85}
"""The vertices along each side of a level, of which there are four."""


def site_file(folder: str, size: str) -> Path:
    """Write an RMF nav graph of about that size, with doors, lifts, limits and one-way lanes."""
    return nav_graph(Path(folder, f"{SIDES[size]}.yaml"), SIDES[size], levels=4, lifts=6, seed=7)


def as_networkx(model: Lanes) -> nx.DiGraph:
    """Return the lanes with their costs as weights."""
    graph = nx.DiGraph()
    graph.add_weighted_edges_from(
        zip(*model.graph.ends.T.tolist(), model.graph.costs().tolist(), strict=True)
    )
    return graph
