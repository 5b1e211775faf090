"""Learn the 300 DoorKey graphs and vectors, beside the plain way of doing so.

The baseline tries every action in every state on MiniGrid, keeps networkx graphs, takes networkx's
WL hashes and trains gensim with our settings, so that it is as accurate.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

import networkx as nx
import numpy as np
from gensim.models.doc2vec import Doc2Vec, TaggedDocument
from minigrid.minigrid_env import MiniGridEnv

from benchmarks.table import Row
from xar_ros import Atlas
from xar_ros.aliases import Floats
from xar_ros.atlas import graph2vec
from xar_ros.atlas.embedding import EMBEDDINGS, balanced
from xar_ros.atlas.words import Words, neighbour_pairs
from xar_ros.worlds.doorkey import DoorKey
from xar_ros.worlds.doorkey.env import DoorKeyEnv

EPOCHS = 60


class StockEnv(DoorKeyEnv):
    gen_obs = MiniGridEnv.gen_obs


def explored(env: StockEnv, world: dict) -> nx.Graph:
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


def ours(embedding: str) -> Floats:
    return Atlas.learn("doorkey", embedding=embedding).vectors


def word_accuracy(family: DoorKey, vectors: Floats) -> float:
    pairs = np.random.default_rng(0).permutation(neighbour_pairs(family))
    words = Words.learn(family, vectors, pairs[:5000])
    believed, actual = pairs[5000:].T
    truth = dict(family.wording.words(family.worlds, believed, actual))
    differences = vectors[believed] - vectors[actual]
    return float(np.mean([truth[words.ranked(d)[0]][i] for i, d in enumerate(differences)]))


def timed(learn: Callable[[], Floats], family: DoorKey) -> tuple[float, str]:
    """Return the processor seconds of learning, and how good the vectors are, in words."""
    began = time.process_time()
    vectors = learn()
    return time.process_time() - began, f"{word_accuracy(family, vectors):.0%} of first words right"


def rows() -> Iterator[Row]:
    family = DoorKey()
    plain, as_good = timed(lambda: baseline(family), family)
    for name in EMBEDDINGS:
        seconds, good = timed(partial(ours, name), family)
        what = f"Vectors for 300 DoorKey worlds by `{name}` ({good})"
        yield Row(
            what, seconds, "s", plain, f"MiniGrid, networkx and gensim ({as_good})", plain / 2
        )
