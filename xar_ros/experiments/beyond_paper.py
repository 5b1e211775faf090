"""Experiments 8 to 10: `bayes` beside the paper's methods, with harder users and larger worlds."""

import time
from functools import partial
from typing import Any

import numpy as np

from xar_ros.atlas import Atlas
from xar_ros.dialogue import Dialogue, SimulatedUser
from xar_ros.dialogue.trials import draw_trial
from xar_ros.experiments import statistics
from xar_ros.experiments.plots import draw_intervals, panels
from xar_ros.experiments.published import TABLE_1, TABLE_2, TABLE_3, TABLE_6
from xar_ros.experiments.ranks import rank_optimal
from xar_ros.experiments.results import Plot, Record, Result, Table
from xar_ros.experiments.trial_runner import Arms, TrialRunner, trial_rng
from xar_ros.experiments.updates import Condition, Counts, count_updates, plot_updates
from xar_ros.experiments.words import judge_words

ARMS: Arms = {
    "bayes": {"method": "bayes"},
    "bayes, probe": {"method": "bayes", "probe": True},
    "cav": {"method": "cav"},
    "and2": {"method": "and2"},
}
USERS: dict[str, dict[str, Any]] = {
    "never errs": {},
    "slips in 10% of objections": {"slip": 0.1},
    "slips in 30% of objections": {"slip": 0.3},
    "overlooks 20% of bad steps": {"overlook": 0.2},
    "objects to 5% of good steps": {"fuss": 0.05},
    "breaks ties their own way": {"own_ties": True},
    "10%, 20%, 5% and own ties": {"slip": 0.1, "overlook": 0.2, "fuss": 0.05, "own_ties": True},
}
PATIENCE = 30
"""The updates after which a trial with an unusual user ends."""
SIZES = range(6, 13)

_EMBEDDINGS = ("graph2vec", "spectral")


def beyond_the_paper(runner: TrialRunner) -> Result:
    """Run Experiment 8: compare `bayes` with the paper's methods, in updates and in time."""
    arms = runner.with_own_methods(ARMS)
    conditions = (
        Condition("any two worlds"),
        Condition("similar worlds", similar=True),
        Condition("any two, 10% slips", user={"slip": 0.1}),
    )
    counts = [count_updates(runner, arms, condition) for condition in conditions]
    means = [found.means() for found in counts]
    means[0]["paper"], means[1]["paper"] = TABLE_2["cav"].mean, TABLE_3["cav"].mean
    seconds = np.array(runner.run(partial(_time_updates, arms)))
    times = [
        {"method": label, "ms": statistics.mean(1e3 * column)}
        for label, column in zip(arms, seconds.T, strict=True)
    ]
    return Result(
        "The trials of Experiments 3 and 4, with users who judge by what is optimal. One who slips "
        "names a wrong action in an objection. Every method has its default settings.",
        {
            "updates": Table("Updates until the user's world is shown", means),
            "tests": _tests(counts),
            "embeddings": Table(
                "How often the optimal world comes first (Experiment 2), and the first word is "
                "true (Experiment 7, n = 5000)",
                _by_embedding(runner),
            ),
            "times": Table(
                "The time of a dialogue's first update: hearing the query, ranking the worlds and "
                "making the check plan. Only this table depends on the machine",
                times,
            ),
        },
        {"updates": plot_updates(counts)},
        _records(counts),
    )


def other_users(runner: TrialRunner) -> Result:
    """Run Experiment 9: count the updates with users who err in other ways than assumed."""
    # One more is allowed, to tell a world found at the last update from one never found.
    arms = {
        n: {**arm, "max_updates": PATIENCE + 1} for n, arm in runner.with_own_methods(ARMS).items()
    }
    counts = [count_updates(runner, arms, Condition(n, user=user)) for n, user in USERS.items()]
    found = [
        {"condition": c.condition.label}
        | {label: statistics.share(values <= PATIENCE) for label, values in c.updates.items()}
        for c in counts
    ]
    return Result(
        "Any two worlds, with users who err at other rates and in other ways than `bayes` assumes. "
        f"A trial that has not shown the user's world in {PATIENCE} updates counts as "
        f"{PATIENCE + 1}, so a method that often fails looks better here than it is.",
        {
            "updates": Table(
                "Updates until the user's world is shown", [c.means() for c in counts]
            ),
            "found": Table(f"The share of trials that show it within {PATIENCE} updates", found),
            "tests": _tests(counts),
        },
        trials=_records(counts),
    )


def sizes(runner: TrialRunner) -> Result:
    """Run Experiment 10: count the updates on each size of DoorKey."""
    arms, counts = runner.with_own_methods(ARMS), []
    rows: list[Record] = []
    for size in SIZES:
        atlas = Atlas.learn(f"doorkey-{size}", "planner", "spectral", runner.seed, runner.progress)
        atlas.learn_vectors(runner.progress)
        label = f"size {size}"
        counts.append(count_updates(runner, arms, Condition(label), atlas))
        rows.append({"condition": label, "worlds": len(atlas.worlds)} | counts[-1].means())
    figure, (axes,) = panels()
    for label in arms:
        draw_intervals(axes, SIZES, [row[label] for row in rows], label)
    axes.set(xlabel="DoorKey size", ylabel="updates", yscale="log", ylim=(1, None))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.legend()
    return Result(
        "Any two worlds, and users who never err. Whatever the atlas above, each size has one of "
        "its own, with the planner and `spectral`.",
        {
            "updates": Table("Updates until the user's world is shown", rows),
            "tests": _tests(counts),
        },
        {"updates": Plot("Mean updates by the size of the grid.", figure)},
        _records(counts),
    )


def _tests(counts: list[Counts]) -> Table:
    return Table("Paired tests against `bayes`", [row for found in counts for row in found.rows()])


def _records(counts: list[Counts]) -> list[Record]:
    return [record for found in counts for record in found.records()]


def _by_embedding(runner: TrialRunner) -> list[Record]:
    arms = runner.with_own_methods({name: {"method": name} for name in ("cav", "bayes", "and2")})
    rows = []
    for embedding in _EMBEDDINGS:
        atlas = runner.atlas.with_embedding(embedding, runner.progress)
        ranks, _ = rank_optimal(runner, arms, atlas)
        (verdicts,) = judge_words(runner, [max(TABLE_6)], atlas).values()
        row: Record = {"embedding": embedding}
        row |= {f"first by {name}": statistics.share(found == 1) for name, found in ranks.items()}
        row["first word"] = statistics.share([verdict.first for verdict in verdicts])
        row |= {"paper first": TABLE_1["cav"][0], "paper first word": TABLE_6[max(TABLE_6)][0]}
        rows.append(row)
    return rows


def _time_updates(arms: Arms, atlas: Atlas, seed: int) -> list[float]:
    """Return the processor time that each arm takes from the first answer to the next plan."""
    trial = draw_trial(atlas, trial_rng(seed))
    atlas.planner.costs_to_go(atlas.family.all_worlds, 0)  # solves every world beforehand
    seconds = []
    for options in arms.values():
        dialogue = Dialogue(atlas, trial.robot, trial.start, seed=seed, **options)
        objection = SimulatedUser(atlas, trial.user, seed).objection(dialogue.share().route)
        began = time.thread_time()
        if objection is None:
            dialogue.accept()
        else:
            dialogue.query(objection.step, objection.action)
        dialogue.share()
        seconds.append(time.thread_time() - began)
    return seconds
