import os
import subprocess
import sys

import numpy as np
import pytest
from small_worlds import NONE, Tables, doorkey
from threadpoolctl import threadpool_limits

from xar_ros import Atlas
from xar_ros.atlas.embedding import EMBEDDINGS, RADIUS

DIRECT, ROUNDABOUT = [[2, 1], [2, -1], NONE], [[1, 1], [2, -1], NONE]


@pytest.mark.parametrize("embedding", EMBEDDINGS)
def test_another_process_learns_the_same_atlas(embedding):
    script = (
        f"import xar_ros; print(xar_ros.Atlas.learn('doorkey-6', 'planner', {embedding!r}).hash)"
    )
    environment = os.environ | {"PYTHONHASHSEED": "12345"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed.strip() == doorkey("doorkey-6", embedding).hash


def test_the_vectors_do_not_depend_on_the_number_of_threads():
    def learned(threads):
        with threadpool_limits(threads):
            return Atlas.learn("doorkey", embedding="spectral").hash

    assert learned(1) == learned(2)


@pytest.mark.parametrize("embedding", EMBEDDINGS)
def test_worlds_that_cannot_be_told_apart_get_equal_finite_vectors(embedding):
    vectors = Atlas.learn(Tables([DIRECT, ROUNDABOUT, DIRECT]), embedding=embedding).vectors
    assert np.isfinite(vectors).all()
    assert (vectors[0] == vectors[2]).all()
    assert np.linalg.norm(vectors[0] - vectors[1]) > 1
    assert not Atlas.learn(Tables([DIRECT, DIRECT]), embedding=embedding).vectors.any()


def test_graph2vec_has_16_dimensions_at_a_fixed_scale_and_follows_its_seed():
    vectors = doorkey("doorkey-6").vectors
    assert vectors.shape == (36, 16)
    assert np.sqrt((vectors**2).sum(axis=1).mean()) == pytest.approx(RADIUS)
    assert not np.allclose(vectors, Atlas.learn("doorkey-6", seed=1).vectors)


def test_spectral_ignores_the_seed_and_both_solvers_agree(monkeypatch):
    dense = doorkey("doorkey-7", "spectral").vectors
    assert (Atlas.learn("doorkey-7", embedding="spectral", seed=1).vectors == dense).all()
    monkeypatch.setattr("xar_ros.atlas.spectral._DENSE_UP_TO", 100)
    sparse = Atlas.learn("doorkey-7", embedding="spectral").vectors
    assert sparse @ sparse.T == pytest.approx(dense @ dense.T, abs=1e-3)
