"""Experiment 6: user vectors."""

from collections.abc import Mapping

import numpy as np
from scipy.stats import binom

from xar_ros.aliases import Floats
from xar_ros.experiments.comparisons import AGENT_B
from xar_ros.experiments.plots import panels
from xar_ros.experiments.published import TABLE_5
from xar_ros.experiments.ranks import draw_query
from xar_ros.experiments.results import Plot, Result, Table
from xar_ros.experiments.score_map import draw_scores
from xar_ros.experiments.trial_runner import TrialRunner, trial_rng
from xar_ros.experiments.updates import Condition, count_updates

_QUERY_ONLY = {"method": "cav", "closeness": 0}


def row_priors(rows: int) -> dict[str, Floats]:
    """Return two priors on the door's row: one that halves from the top down, and a bell."""
    halving = 0.5 ** np.arange(rows)
    return {"prior 1": halving / halving.sum(), "prior 2": binom.pmf(range(rows), rows - 1, 0.5)}


def user_vectors(runner: TrialRunner) -> Result:
    """Run Experiment 6: count the updates with and without a vector of the prior on users."""
    _, row_of, sizes = np.unique(
        runner.atlas.worlds.column("door_y"), return_inverse=True, return_counts=True
    )
    by_row = row_priors(len(sizes))
    priors = {label: (chances / sizes)[row_of] for label, chances in by_row.items()}
    rows, records = [], []
    for label, prior in priors.items():
        arms = {"query + user": _QUERY_ONLY | {"prior": prior}, "query": _QUERY_ONLY}
        condition = Condition(label, prior=prior, user=AGENT_B)
        counts = count_updates(
            runner, runner.with_own_methods(arms, closeness=0, prior=prior), condition
        )
        rows += counts.rows(TABLE_5[label])
        records += counts.records()
    stated = [
        {"door_y": row + 1} | {label: float(chances[row]) for label, chances in by_row.items()}
        for row in range(len(sizes))
    ]
    return Result(
        "As Experiment 3 with lambda 0, but the user's door follows a prior on its row, and the "
        "user vector (Eq. 5) counts as one more query. The paper's text does not give the priors "
        "of its Fig. 9, so these are ours: the first halves with each row from the top, and the "
        "second is binomial.",
        {
            "updates": Table("Updates with and without the user vector (Table 5)", rows),
            "priors": Table("The priors on the door's row (Fig. 9)", stated),
        },
        {"scores": _score_maps(runner, priors)},
        records,
    )


def _score_maps(runner: TrialRunner, priors: Mapping[str, Floats]) -> Plot:
    atlas = runner.atlas
    trial = draw_query(atlas, trial_rng(runner.seed), "key")
    shown = {"query alone": None} | {f"with {label}": prior for label, prior in priors.items()}
    figure, axes = panels(len(shown), (4.2, 3.6))
    for panel, (title, prior) in zip(axes, shown.items(), strict=True):
        scores = trial.ranking(atlas, runner.seed, _QUERY_ONLY | {"prior": prior}).scores
        draw_scores(panel, atlas.family, scores, trial.robot, trial.state, "door")
        panel.set_title(title)
    return Plot(
        "Where the door is estimated to be after one query to take the key (Fig. 10). Each cell "
        "shows the best score of the worlds with the door there.",
        figure,
    )
