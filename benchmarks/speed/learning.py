"""Learn the 300 DoorKey graphs and vectors, beside the plain way of doing so.

The baseline tries every action in every state on MiniGrid, keeps networkx graphs, takes networkx's
WL hashes and trains gensim with our settings, so that it is as accurate.
"""

import time
from itertools import chain

import networkx as nx
import numpy as np
from gensim.models.doc2vec import Doc2Vec, TaggedDocument
from minigrid.minigrid_env import MiniGridEnv
from tabulate import tabulate

from xar_ros import Atlas
from xar_ros.aliases import Floats, Row
from xar_ros.atlas import graph2vec
from xar_ros.atlas.embedding import balanced
from xar_ros.atlas.words import Words, neighbour_pairs
from xar_ros.worlds.doorkey import DoorKey
from xar_ros.worlds.doorkey.env import DoorKeyEnv

EPOCHS = 60


class StockEnv(DoorKeyEnv):
    gen_obs = MiniGridEnv.gen_obs


def explored(env: StockEnv, world: Row) -> nx.Graph:
    first = tuple(env.reset(options={"world": world})[1]["state"].values())
    graph, waiting, placed = nx.Graph(), [first], None
    graph.add_node(first, label=str((first, False)))
    while waiting:
        state = waiting.pop()
        for action in range(5):
            if placed != state[3:]:  # the grid changes only with the key and the door
                names = ("x", "y", "dir", "has_key", "door_open")
                env.reset(options={"world": world, "state": dict(zip(names, state, strict=True))})
            env.agent_pos, env.agent_dir = state[:2], state[2]
            _, _, done, _, info = env.step(action)
            reached = tuple(info["state"].values())
            placed = reached[3:]
            if reached not in graph:
                graph.add_node(reached, label=str((reached, done)))
                waiting += [] if done else [reached]
            if reached != state:
                graph.add_edge(state, reached)
    return graph


def baseline(family: DoorKey) -> Floats:
    env, documents = StockEnv(), []
    for number, world in enumerate(family.worlds):
        hashes = nx.weisfeiler_lehman_subgraph_hashes(
            explored(env, world),
            node_attr="label",
            iterations=graph2vec.DEPTH,
            include_initial_labels=True,
        )
        documents.append(TaggedDocument(list(chain(*hashes.values())), [number]))
    np.random.default_rng(0).shuffle(documents)
    return balanced(Doc2Vec(documents, epochs=EPOCHS, seed=0, **graph2vec.SETTINGS).dv.vectors)


def word_accuracy(family: DoorKey, vectors: Floats) -> float:
    pairs = np.random.default_rng(0).permutation(neighbour_pairs(family))
    words = Words.learn(family, vectors, pairs[:5000])
    believed, actual = pairs[5000:].T
    truth = dict(family.wording.words(family.worlds, believed, actual))
    differences = vectors[believed] - vectors[actual]
    return float(np.mean([truth[words.ranked(d)[0]][i] for i, d in enumerate(differences)]))


def main() -> None:
    family, rows = DoorKey(), []
    ways = {
        "MiniGrid, networkx, gensim": lambda: baseline(family),
        "`graph2vec`": lambda: Atlas.learn("doorkey").vectors,
        "`spectral`": lambda: Atlas.learn("doorkey", embedding="spectral").vectors,
    }
    for name, learn in ways.items():
        begun = time.perf_counter()
        vectors = learn()
        seconds = time.perf_counter() - begun
        slowest = rows[0][1] if rows else seconds
        rows.append([name, seconds, slowest / seconds, word_accuracy(family, vectors)])
    headers = ["Learning 300 worlds", "Seconds", "Times the baseline", "First word right"]
    print(tabulate(rows, headers, "github", floatfmt=("", ".2f", ".1f", ".2f")))


if __name__ == "__main__":
    main()
