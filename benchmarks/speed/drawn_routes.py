"""A drawn route and its answer, beside one search of the same world by SciPy.

Times are processor time, for the shaky lines of `benchmarks.quality.drawn_routes`.
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from generated_floors import office_floor
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from benchmarks.quality.drawn_routes import trials
from benchmarks.speed._lane_sites import SIDES, site_file
from benchmarks.table import Row
from benchmarks.timing import cpu_seconds, median_ms
from xar_ros import Atlas
from xar_ros.resources import resource_path

LINES = 9


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        sources = {
            "the clinic": resource_path("clinic.yaml"),
            "a floor of 200 doors": office_floor(Path(folder), 200),
            **{size: site_file(folder, size) for size in SIDES},
        }
        for name, source in sources.items():
            atlas = Atlas.learn(source)
            ours = median_ms(trial.seconds for trial in trials(atlas, LINES, seed=7))
            what = f"A drawn route and its answer, {name}"
            yield Row(what, ours, "ms", one_search(atlas), "one SciPy Dijkstra pass")


def one_search(atlas: Atlas) -> float:
    """Return the milliseconds to find the costs from the start to every state."""
    model = atlas.model
    world, states = model.world(model.default_world), np.arange(len(model.states))
    reached = world.successors(states)
    tails, actions = np.nonzero(reached >= 0)
    ends = tails.astype(np.int32), reached[tails, actions].astype(np.int32)
    graph = coo_array((world.costs(states)[tails, actions], ends), (len(states),) * 2).tocsr()
    search = partial(dijkstra, graph, indices=model.default_start)
    return median_ms(cpu_seconds(search) for _ in range(LINES))
