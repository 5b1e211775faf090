import networkx as nx
import numpy as np
import pytest

from xar_ros.atlas.graphs import world_graph
from xar_ros.atlas.labels import label_bags, wl_labels
from xar_ros.worlds.doorkey import DoorKey


def nested_labels(graph, depth):
    """WL relabelling without any hashing: a label is the tuple of all that it stands for."""
    rounds = [{node: (node, data["is_goal"]) for node, data in graph.nodes(data=True)}]
    for _ in range(depth):
        last = rounds[-1]
        rounds.append({n: (last[n], tuple(sorted(last[m] for m in graph[n]))) for n in graph})
    return {label for labels in rounds for label in labels.values()}


@pytest.mark.parametrize("commonest", [1.0, 0.5])
def test_worlds_share_the_labels_that_unhashed_relabelling_gives(commonest):
    family = DoorKey(6)
    bags = [nested_labels(world_graph(family, world), 2) for world in family.worlds]
    most = min(len(bags) - 1, commonest * len(bags))
    telling = {label for label in set().union(*bags) if sum(label in b for b in bags) <= most}
    expected = [[len(a & b & telling) for a in bags] for b in bags]
    found = label_bags(family, 2, commonest)
    assert (found @ found.T).toarray().tolist() == expected


def test_the_hashes_never_change():
    labels = wl_labels(DoorKey(5), np.array([0]), 1)
    assert int(labels.sum()) == 6790514394644600628


def test_a_graph_is_the_papers_figure_6():
    family = DoorKey()
    graph = world_graph(family, family.worlds[family.worlds.numbers[1, 3, 4, 2]])
    phases = [{a[3:], b[3:]} for a, b in graph.edges]
    assert phases.count({(0, 0), (1, 0)}) == 3  # a key by the wall has three sides
    assert phases.count({(1, 0), (1, 1)}) == 1
    assert nx.is_connected(graph)
    assert set(graph.nodes[1, 1, 0, 0, 0]) == {*family.states.names, "is_goal"}
