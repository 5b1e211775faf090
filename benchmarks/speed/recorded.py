"""From a CSV file of transitions to an atlas's first plan, beside the csv module and networkx."""

import csv
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import networkx as nx
import numpy as np

from benchmarks._transitions import episodes, every_step
from benchmarks.table import Row
from benchmarks.timing import cpu_seconds
from xar_ros import Atlas, Dialogue


def plain_graphs(path: Path) -> dict[str, nx.DiGraph]:
    """The baseline: the csv module into a networkx graph per label, with no checks or merging."""
    graphs: dict[str, nx.DiGraph] = defaultdict(nx.DiGraph)
    with path.open(newline="") as file:
        rows = csv.DictReader(file)
        after = [name for name in rows.fieldnames or () if name.startswith("next_")]
        before = [name.removeprefix("next_") for name in after]
        for row in rows:
            ends = (tuple(row[name] for name in names) for names in (before, after))
            graphs[row.get("world") or row["episode"]].add_edge(*ends, action=row["action"])
    return graphs


def rows() -> Iterator[Row]:
    files = {
        "doorkey-7": every_step("doorkey-7"),
        "doorkey-9": every_step("doorkey-9"),
        "1,500 episodes to merge": episodes(np.random.default_rng(0), 1_500, 1_000)[0],
    }
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "steps.csv")
        for name, frame in files.items():
            frame.to_csv(path, index=False)
            baseline = cpu_seconds(lambda: plain_graphs(path))
            ours = cpu_seconds(lambda: Dialogue(Atlas.learn(path)).share())
            what = f"Recorded transitions to a first plan: {name}, {len(frame):,} rows"
            yield Row(what, ours, "s", baseline, "csv into networkx", target=baseline / 2)
