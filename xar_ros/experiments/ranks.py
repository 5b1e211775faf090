"""Experiments 2 and 5: where the optimal world ranks after one query."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from xar_ros.aliases import Bools, Ints, Row
from xar_ros.atlas import Atlas
from xar_ros.dialogue import Dialogue
from xar_ros.errors import XarError
from xar_ros.estimation import Answer, Estimator
from xar_ros.estimation.cav import Cav
from xar_ros.estimation.ranking import Ranking
from xar_ros.experiments import statistics
from xar_ros.experiments.comparisons import SIMILAR
from xar_ros.experiments.plots import draw_cumulative, draw_intervals, panels
from xar_ros.experiments.published import PAPER_FAMILY, TABLE_1, TABLE_1_MEANS, TABLE_4
from xar_ros.experiments.results import Plot, Record, Result, Table, as_text
from xar_ros.experiments.score_map import draw_scores
from xar_ros.experiments.trial_runner import Arms, TrialRunner, trial_rng
from xar_ros.experiments.updates import count_updates

if TYPE_CHECKING:
    from matplotlib.axes import Axes

ACTIONS = {"key": "pickup", "door": "open"}
"""What the paper's queries ask for."""

_ATTEMPTS = 1_000


@dataclass(frozen=True)
class QueryTrial:
    """One query, and the least change to the robot's world that satisfies it.

    Attributes:
        robot: the robot's world.
        state: where the query asks for the action.
        action: "pickup" or "open".
        optimal: the robot's world with the key or the door moved in front of that state.
    """

    robot: Row
    state: Row
    action: str
    optimal: Row

    def ranking(self, atlas: Atlas, seed: int, options: Mapping[str, Any]) -> Ranking:
        """Put the query to a new dialogue, and return its estimate."""
        dialogue = Dialogue(atlas, self.robot, seed=seed, **options)
        dialogue.query(self.state, self.action)
        return dialogue.estimate()


def draw_query(atlas: Atlas, rng: np.random.Generator, thing: str | None = None) -> QueryTrial:
    """Draw a trial that moves `thing`, "key" or "door"; by default either at random."""
    family = atlas.family
    for _ in range(_ATTEMPTS):
        moved = thing or str(rng.choice(list(ACTIONS)))
        robot = int(rng.integers(len(family.worlds)))
        alone = (family.differing(robot) == [name == moved for name in family.groups]).all(axis=1)
        if not alone.any():
            continue
        optimal = int(rng.choice(np.flatnonzero(alone)))
        best = atlas.planner.endorses(optimal, family.all_states)
        states = np.flatnonzero(best[:, family.action_number(ACTIONS[moved])])
        if len(states):
            state = family.states[int(rng.choice(states))]
            return QueryTrial(family.worlds[robot], state, ACTIONS[moved], family.worlds[optimal])
    raise XarError(f"{family.name} has no two worlds that differ in the key or the door alone")


def rank_optimal(
    runner: TrialRunner, arms: Arms, atlas: Atlas | None = None
) -> tuple[dict[str, Ints], list[Record]]:
    """Return each arm's rank of the optimal world in each trial, and a record of each trial."""
    trials, found = zip(*runner.run(partial(_trial, arms), atlas), strict=True)
    records = [
        {"trial": i, **as_text(trial), **ranks}
        for i, (trial, ranks) in enumerate(zip(trials, found, strict=True))
    ]
    return {label: np.array([ranks[label] for ranks in found]) for label in arms}, records


def optimal_world(runner: TrialRunner) -> Result:
    """Run Experiment 2: rank the optimal world after one query."""
    arms = runner.with_own_methods({"cav": {"method": "cav"}, "random": {"method": "and1"}})
    ranks, records = rank_optimal(runner, arms)
    rows = []
    for label, values in ranks.items():
        row = {"method": label, **_summary(values, TABLE_1.get(label))}
        if label in TABLE_1_MEANS:
            row["paper mean rank"] = TABLE_1_MEANS[label]
        if label != "cav":
            row["t"], row["p"] = statistics.paired(values, ranks["cav"])
        rows.append(row)
    asked = np.array([record["action"] for record in records])
    by_action = [
        {"query": action, "trials": int((asked == action).sum())}
        | {label: statistics.share(found[asked == action] == 1) for label, found in ranks.items()}
        for action in ACTIONS.values()
    ]
    figure, (axes,) = panels()
    draw_cumulative(axes, ranks, "rank of the optimal world")
    return Result(
        "A query asks to take a key or open a door where the robot's world has none. The optimal "
        "world moves that one thing there. `random` shuffles the worlds that satisfy the query.",
        {
            "ranks": Table("The optimal world's rank (Table 1)", rows),
            "queries": Table("How often it comes first, by the kind of query", by_action),
        },
        {"scores": _score_maps(runner), "ranks": Plot("How soon the optimal world comes.", figure)},
        records,
    )


def samples(runner: TrialRunner) -> Result:
    """Run Experiment 5: make the query vector from fewer and fewer worlds."""
    worlds = len(runner.atlas.worlds)
    counts = list(dict.fromkeys(max(1, worlds * part // max(TABLE_4)) for part in TABLE_4))
    arms = {str(n): {"method": _cav_from_sample(n)} for n in counts}
    ranks, records = rank_optimal(runner, arms)
    counted = count_updates(runner, arms, SIMILAR)
    updates = counted.updates
    for record, other in zip(records, counted.records(), strict=True):
        del other["trial"], other["condition"]
        record |= {f"experiment 4 {name}": value for name, value in other.items()}
    rows = [{"samples": n, **_summary(ranks[str(n)], TABLE_4.get(n))} for n in counts]
    by_updates = [
        {"samples": n, **_summary(updates[str(n)], TABLE_4.get(n), "updates")} for n in counts
    ]
    figure, both = panels(2)
    for axes, table, procedure in zip(both, (rows, by_updates), (2, 4), strict=True):
        _draw_shares(axes, counts, table, with_paper=runner.atlas.family.name == PAPER_FAMILY)
        axes.set_title(f"by the procedure of Experiment {procedure}")
    return Result(
        "The query vector is made from a random sample of the worlds, and all worlds are still "
        "ranked. The paper's text prescribes the procedure of Experiment 4, but its Table 4 counts "
        "the optimal world's order of appearance, as Experiment 2 does. So both are run. By "
        "Experiment 4's, the order is the number of the check plan that shows the user's world.",
        {
            "ranks": Table(
                "By Experiment 2's procedure: the optimal world's rank after one query (Table 4)",
                rows,
            ),
            "updates": Table(
                "By Experiment 4's procedure: when the user's world is shown (Table 4)", by_updates
            ),
        },
        {"ranks": Plot("How often the world comes first, or in the top three.", figure)},
        records,
    )


def _draw_shares(axes: Axes, counts: list[int], rows: list[Record], *, with_paper: bool) -> None:
    for column, place in (("first", 0), ("top 3", 2)):
        draw_intervals(axes, counts, [row[column] for row in rows], column)
        if with_paper:
            paper = [shares[place] for shares in TABLE_4.values()]
            axes.plot(counts, paper, "--", color=f"C{place // 2}", label=f"{column}, paper")
    axes.set(xlabel="worlds that make the query vector", ylabel="share of trials", ylim=(0, 1.02))
    axes.legend(loc="lower right", ncols=2)


def _cav_from_sample(count: int) -> type[Estimator]:
    """Return a `cav` whose query vector is made from a random sample of so many worlds."""

    class SampledCav(Cav):
        def sample(self, answer: Answer) -> Bools:
            rng = np.random.default_rng([self.setting.seed, 3])
            places = rng.permutation(len(self.atlas.worlds))
            return np.asarray(super().sample(answer) & (places < count))

    return SampledCav


def _trial(arms: Arms, atlas: Atlas, seed: int) -> tuple[QueryTrial, dict[str, int | None]]:
    trial = draw_query(atlas, trial_rng(seed))
    return trial, {
        label: trial.ranking(atlas, seed, options).rank(trial.optimal)
        for label, options in arms.items()
    }


def _summary(ranks: Ints, paper: tuple[float, float, float] | None, noun: str = "rank") -> Record:
    row: Record = {
        "first": statistics.share(ranks == 1),
        "top 2": statistics.share(ranks <= 2),
        "top 3": statistics.share(ranks <= 3),
        f"mean {noun}": statistics.mean(ranks),
    }
    if paper is not None:
        row |= dict(zip(("paper first", "paper top 2", "paper top 3"), paper, strict=True))
        row["first against paper"] = statistics.against_share(ranks == 1, paper[0])
    return row


def _score_maps(runner: TrialRunner) -> Plot:
    atlas, rng = runner.atlas, trial_rng(runner.seed)
    figure, axes = panels(len(ACTIONS), (4.6, 3.9))
    for panel, thing in zip(axes, ACTIONS, strict=True):
        trial = draw_query(atlas, rng, thing)
        scores = trial.ranking(atlas, runner.seed, {"method": "cav"}).scores
        draw_scores(panel, atlas.family, scores, trial.robot, trial.state, thing)
        panel.set_title(f"query: {trial.action}")
    return Plot(
        "Eq. 3 after one query at the red triangle (Fig. 5). Each cell shows the best score of the "
        "worlds with the key, or the door, there. K, D and the grey wall are the robot's world.",
        figure,
    )
