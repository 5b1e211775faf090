"""graph2vec (Narayanan et al.): doc2vec with a graph's WL labels as its words."""

from collections.abc import Iterator

import numpy as np
from gensim.models.doc2vec import Doc2Vec, TaggedDocument
from scipy.sparse import csr_array

from xar_ros.aliases import Floats, Progress

DIMENSIONS = 16  # Sakai and Nagai, Experiment 1
DEPTH = 3
SETTINGS = {
    "vector_size": DIMENSIONS,
    "dm": 0,  # a graph predicts its labels, whose order means nothing
    "negative": 1,  # as accurate as gensim's 5, in half the time
    "min_count": 1,
    "sample": 0,
    "workers": 1,  # only then does gensim repeat itself
}
_LEARNING_RATE = 0.025
_EPOCHS = (10, 100)
_UPDATES_PER_WORLD, _UPDATES_IN_ALL = 50_000, 100_000_000
"""Within `_EPOCHS`, training ends at either count: after about 60 epochs for DoorKey."""
_LONGEST = 10_000  # gensim ignores the rest of a longer document


def _documents(bags: csr_array) -> Iterator[TaggedDocument]:
    words = np.array([str(label) for label in range(bags.shape[1])], object)
    for world in range(bags.shape[0]):
        labels = words[bags.indices[bags.indptr[world] : bags.indptr[world + 1]]].tolist()
        for first in range(0, max(len(labels), 1), _LONGEST):
            yield TaggedDocument(labels[first : first + _LONGEST], [world])


def fit(bags: csr_array, seed: int, progress: Progress) -> Floats:
    """Return one vector per row of `bags`."""
    documents = list(_documents(bags))
    np.random.default_rng(seed).shuffle(documents)
    model = Doc2Vec(seed=seed % 2**31, **SETTINGS)
    model.build_vocab(documents)
    updates = min(_UPDATES_PER_WORLD * bags.shape[0], _UPDATES_IN_ALL)
    epochs = int(np.clip(updates // bags.nnz, *_EPOCHS))
    rates = np.linspace(_LEARNING_RATE, 1e-4, epochs + 1)
    for epoch in range(epochs):
        progress("embedding", epoch / epochs)
        model.alpha, model.min_alpha = rates[epoch], rates[epoch + 1]
        model.train(documents, total_examples=len(documents), epochs=1)
    progress("embedding", 1.0)
    return np.asarray(model.dv.vectors)
