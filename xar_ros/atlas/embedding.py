"""From world graphs to one vector per world."""

from collections.abc import Callable
from importlib import import_module
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from xar_ros.aliases import Floats, Progress, silent
from xar_ros.atlas.graphs import world_graph
from xar_ros.atlas.labels import label_bags
from xar_ros.checks import known_name, quoted
from xar_ros.errors import XarError
from xar_ros.plugins import imported, name_of, names_code
from xar_ros.worlds import Family

EMBEDDINGS = ("graph2vec", "spectral")
"""Each is a module of this package, with a WL `DEPTH`, its `DIMENSIONS` and a function `fit`."""

Embedding = str | Callable[[list[Any], int], Any]
"""One of `EMBEDDINGS`, or a function from the worlds' graphs and a seed to a vector for each."""

RADIUS = 4.0
"""The root mean square distance of the vectors from their mean: unit variance in 16 dimensions.
Lambda multiplies a distance, so it means the same for every atlas only at a fixed scale."""

_COMMONEST_ON_MAPS = 0.75
"""Nearly all candidates on a map agree on each passage. What most of them share is left out, so
that a world's labels grow with its mistakes and not with the number of passages."""


def checked_embedding(embedding: Embedding) -> tuple[Embedding, str]:
    """Return a user's embedding, imported if it is `module:function`, and its name for a recipe."""
    found = imported(embedding, "embedding") if names_code(embedding) else embedding
    if callable(found):
        return found, name_of(found)
    name = known_name(found, EMBEDDINGS, "embedding")
    return name, name


def embed(family: Family, embedding: Embedding, seed: int, progress: Progress = silent) -> Floats:
    """Return the centred vectors of all worlds. A name never makes this import a user's code."""
    if callable(embedding):
        vectors = _own_vectors(family, embedding, seed)
    else:
        vectors = _fitted(family, known_name(embedding, EMBEDDINGS, "embedding"), seed, progress)
    vectors -= vectors.mean(axis=0)
    return np.asarray(vectors * (RADIUS / (np.sqrt((vectors**2).sum(axis=1).mean()) or 1)))


def _own_vectors(family: Family, embedding: Callable[[list[Any], int], Any], seed: int) -> Floats:
    given = embedding([world_graph(family, world) for world in family.worlds], seed)
    try:
        vectors = np.array(given, float)
    except (TypeError, ValueError):
        vectors = np.empty(0)
    if vectors.ndim != 2 or len(vectors) != len(family.worlds) or not np.isfinite(vectors).all():
        raise XarError(
            f"the embedding {name_of(embedding)} must return {len(family.worlds)} vectors of "
            f"finite numbers, all of one length; got {quoted(given)}"
        )
    return vectors


def _fitted(family: Family, name: str, seed: int, progress: Progress) -> Floats:
    """Apply one of `EMBEDDINGS`. Worlds with the same graph get the same vector."""
    method = import_module(f"xar_ros.atlas.{name}")
    bags = label_bags(
        family, method.DEPTH, _COMMONEST_ON_MAPS if family.is_factored else 1.0, progress
    )
    first: dict[bytes, int] = {}
    twins = [
        first.setdefault(bags.indices[begin:end].tobytes(), world)
        for world, (begin, end) in enumerate(pairwise(bags.indptr))
    ]
    distinct, position = np.unique(twins, return_inverse=True)
    if len(distinct) == 1:
        return np.zeros((len(family.worlds), method.DIMENSIONS))
    fit: Callable[[csr_array, int, Progress], Floats] = method.fit
    with threadpool_limits(1):  # sums then round alike, whatever the number of cores
        return balanced(fit(bags[distinct], seed, progress).astype(np.float64))[position]


def balanced(vectors: Floats) -> Floats:
    """Shrink the spread along each principal axis to its square root.

    Otherwise one feature that changes many labels, such as DoorKey's wall, decides every cosine.
    """
    left, spreads, right = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    return np.asarray(left * np.sqrt(spreads * (spreads > 1e-6 * spreads[0])) @ right)


def carried_vectors(old: Family, vectors: Floats, new: Family) -> Floats:
    """Give vectors to the candidates of a related family, without embedding them again.

    A world that `old` has keeps its vector. Another gets the sum of its features' effects, which
    are fitted to the old vectors by least squares.
    """
    before = np.array([old.worlds.numbers.get(row, -1) for row in new.worlds.rows])
    carried: Floats = vectors[before]
    if (before < 0).any():
        levels = [(name, value) for name, values in old.worlds.values.items() for value in values]
        known, wanted = (
            np.stack([family.worlds.column(name) == value for name, value in levels], axis=1)
            for family in (old, new)
        )
        effects = np.linalg.lstsq(known.astype(float), vectors, rcond=None)[0]
        carried[before < 0] = wanted[before < 0] @ effects
    return carried


def cosines(vectors: Floats, direction: Floats) -> Floats:
    """Return each row's cosine similarity to `direction`; 0 where either has no length."""
    lengths = np.linalg.norm(vectors, axis=-1) * np.linalg.norm(direction)
    return np.asarray(vectors @ direction / np.where(lengths > 1e-9, lengths, np.inf))
