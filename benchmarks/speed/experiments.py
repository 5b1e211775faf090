"""`xar reproduce` and `xar fit`, each beside the dialogues that it cannot do without."""

import contextlib
import io
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.table import Row
from benchmarks.timing import cpu_seconds
from xar_ros import Atlas, Dialogue, SimulatedUser
from xar_ros.cli.main import main
from xar_ros.dialogue.trials import draw_trial


def xar(*arguments: object) -> None:
    with contextlib.redirect_stdout(io.StringIO()):
        if main(list(map(str, arguments))):
            raise RuntimeError(f"xar {arguments} failed")


def bare_trials(atlas: Atlas, count: int) -> None:
    """Hold dialogues like those of Experiment 3, with no statistics, figures or files."""
    for seed in range(count):
        trial = draw_trial(atlas, np.random.default_rng(seed))
        for method in ("cav", "and1", "and2"):
            dialogue = Dialogue(atlas, trial.robot, trial.start, method=method, seed=seed)
            SimulatedUser(atlas, trial.user, seed, follow_policy=True).updates_to_find(dialogue)


def write_logs(atlas: Atlas, folder: Path, count: int) -> None:
    """Log simulated people who sometimes slip. Half of the logs name the person's world."""
    for seed in range(count):
        path = folder / f"{seed}.jsonl"
        trial = draw_trial(atlas, np.random.default_rng(seed))
        about = {"user_world": trial.user} if seed % 2 else {}
        dialogue = Dialogue(atlas, trial.robot, trial.start, seed=seed, log=path, about=about)
        SimulatedUser(atlas, trial.user, seed, slip=0.1).converse(dialogue)
        dialogue.close()


def rows() -> Iterator[Row]:
    atlas = Atlas.learn("doorkey", embedding="spectral")
    atlas.learn_vectors()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        atlas.save(folder / "atlas")
        reproduce = partial(xar, "reproduce", 3, "--atlas", folder / "atlas", "-o", folder / "out")
        reproduce("--trials", 2)  # imports all that it needs
        for count in (100, 1_000):
            ours = cpu_seconds(partial(reproduce, "--trials", count))
            bare = cpu_seconds(partial(bare_trials, atlas, count))
            what = f"`xar reproduce 3`: {count:,} trials"
            yield Row(what, ours, "s", bare, "such dialogues in a bare loop")
        for count in (20, 200):
            logs = folder / f"logs{count}"
            holding = cpu_seconds(partial(write_logs, atlas, logs, count))
            ours = cpu_seconds(partial(xar, "fit", logs))
            yield Row(f"`xar fit`: {count} logs", ours, "s", holding, "holding those dialogues")
