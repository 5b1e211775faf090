"""A sentence and its answer, among a few names and among thousands. Times are processor time."""

import difflib
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np

from benchmarks.speed._lane_sites import site_file
from benchmarks.table import Row
from benchmarks.timing import cpu_seconds, median_ms
from xar_ros import Atlas, Dialogue
from xar_ros.resources import resource_path
from xar_ros.worlds.lanes import Lane, LaneGraph, Lanes, Vertex

NAMES, QUESTIONS = 5_000, 9
BASELINE = "difflib's closest name, then the same question by a click"


def rows() -> Iterator[Row]:
    clinic = Atlas.learn(resource_path("clinic.yaml"))
    for site, atlas in {"the clinic": clinic, f"{NAMES:,} names": corridor()}.items():
        shared(atlas).ask("why not the flurbish way?")  # the libraries load, and names are indexed
        ours, theirs = np.transpose([*with_slips(atlas)])
        what = f"A sentence with a misspelt name, and its answer, {site}"
        yield Row(what, median_ms(ours), "ms", median_ms(theirs), BASELINE)
    with tempfile.TemporaryDirectory() as folder:
        large = Atlas.learn(site_file(folder, "100,000 lanes"))
    first, later = (cpu_seconds(partial(shared(large).ask, "why this way?")) for _ in range(2))
    closest = cpu_seconds(partial(difflib.get_close_matches, "lane", large.model.place_names))
    baseline = "difflib's closest name alone"
    yield Row("The very first sentence, 100,000 lanes", first, "s", closest, baseline)
    yield Row("A later visitor's first, 100,000 lanes", 1e3 * later, "ms", 1e3 * closest, baseline)


def shared(atlas: Atlas) -> Dialogue:
    dialogue = Dialogue(atlas)
    dialogue.share()
    return dialogue


def corridor() -> Atlas:
    """Return a row of rooms, each with a made-up word for its name."""
    rng, syllables = np.random.default_rng(7), [*map("".join, product("bdfgklmnprst", "aeiou"))]
    words = rng.choice([*map("".join, product(syllables, repeat=3))], NAMES, replace=False)
    vertices = [Vertex(2.0 * n, 0.0, name=f"{word}n room") for n, word in enumerate(words)]
    lanes = [Lane(*ends) for n in range(NAMES - 1) for ends in ((n, n + 1), (n + 1, n))]
    return Atlas.learn(Lanes(LaneGraph("corridor", vertices, lanes), goal=vertices[20].name))


def with_slips(atlas: Atlas) -> Iterator[tuple[float, float]]:
    """Yield the seconds for a sentence in which two letters are swapped, and for the baseline."""
    names = [name for name in atlas.model.place_names if not name[-1].isdigit()]
    for name in np.random.default_rng(7).choice(names, QUESTIONS, replace=False).tolist():
        typed, asked, clicked = name[0] + name[2:0:-1] + name[3:], shared(atlas), shared(atlas)
        sentence = f"um, why don't you just go by the {typed}?"
        find = partial(difflib.get_close_matches, typed, names, 1)
        ours = cpu_seconds(partial(asked.ask, sentence))
        yield ours, cpu_seconds(find, partial(clicked.query_via, name), clicked.explain)
