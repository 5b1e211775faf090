"""A deterministic embedding: the principal components of the TF-IDF matrix of WL labels."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, eigsh

from xar_ros.aliases import Floats, Progress

DIMENSIONS = 64
"""At least; there are 3 for the square root of the number of worlds, up to `_MOST_DIMENSIONS`.
Each value of a feature needs a direction, and two features of n values make n * n worlds."""
_MOST_DIMENSIONS = 256
DEPTH = 1
_DENSE_UP_TO = 1_000
"""Up to this many worlds, their whole matrix of inner products is the faster way."""


def fit(bags: csr_array, seed: int, progress: Progress) -> Floats:
    """Return one vector per row of `bags`, whatever the seed."""
    count = bags.shape[0]
    dimensions = int(np.clip(3 * np.sqrt(count), DIMENSIONS, _MOST_DIMENSIONS))
    progress("embedding", 0.0)
    weighted = bags.copy()
    weighted.data = (np.log((1 + count) / (1 + bags.sum(axis=0))) + 1)[bags.indices]
    if count <= _DENSE_UP_TO:
        products = (weighted @ weighted.T).toarray()
        products -= products.mean(axis=0)
        values, axes = np.linalg.eigh(products - products.mean(axis=1, keepdims=True))
    else:

        def centred_products(vector: Floats) -> Floats:
            product = weighted @ (weighted.T @ (vector - vector.mean()))
            return np.asarray(product - product.mean())

        operator = LinearOperator((count, count), centred_products, dtype=float)
        first = np.random.default_rng(0).normal(size=count)
        values, axes = eigsh(operator, dimensions, v0=first, tol=1e-6)
    leading = np.argsort(-values)[:dimensions]
    vectors = np.zeros((count, dimensions))
    vectors[:, : len(leading)] = axes[:, leading] * np.sqrt(np.maximum(values[leading], 0))
    progress("embedding", 1.0)
    largest = vectors[np.abs(vectors).argmax(axis=0), np.arange(dimensions)]
    return np.asarray(vectors * np.where(largest < 0, -1, 1))
