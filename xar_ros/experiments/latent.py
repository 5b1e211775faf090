"""Experiment 1: a world's graph, and what the world vectors keep of the features."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xar_ros.aliases import Floats
from xar_ros.atlas import Atlas
from xar_ros.experiments import statistics
from xar_ros.experiments.plots import panels
from xar_ros.experiments.results import Plot, Result, Table
from xar_ros.experiments.statistics import Interval
from xar_ros.experiments.trial_runner import TrialRunner
from xar_ros.extras import needing

COMPONENTS = 8  # Sakai and Nagai, Fig. 7

_PHASES = ("before the key", "with the key", "door open")
_FOLDS = 5


def latent_space(runner: TrialRunner) -> Result:
    """Run Experiment 1: draw a world's graph, and read the features back from the vectors."""
    atlas, seed = runner.atlas, runner.seed % 2**32
    worlds, vectors = atlas.worlds, atlas.vectors
    components = _independent_components(vectors, seed)
    features = {n: worlds.column(n) for n, values in worlds.values.items() if len(values) > 1}
    rows = [
        {
            "feature": name,
            "from the vectors": readability(vectors, values, seed),
            "after ICA": readability(components, values, seed),
            "by chance": float(np.bincount(values).max() / len(values)),
        }
        for name, values in features.items()
    ]
    return Result(
        f"The {len(worlds):,} worlds have vectors of {vectors.shape[1]} dimensions, which ICA "
        f"reduces to {components.shape[1]}. No graph holds its world's features. The table gives "
        "the share of worlds whose exact coordinate a logistic regression reads from the vector, "
        f"in {_FOLDS}-fold cross-validation. Chance is always guessing the commonest value. The "
        "paper gives no number, and finds the door's clusters clearer than the key's.",
        {"readability": Table("How well positions can be read from the latent space", rows)},
        {"graph": _graph(atlas), "latent": _scatter(components, features)},
    )


def readability(points: Floats, values: NDArray[Any], seed: int) -> Interval:
    """Return how often a linear classifier names the value of a point that it has not seen.

    Args:
        points: the inputs (worlds, dimensions).
        values: the value to name for each.
        seed: decides the folds of the cross-validation.
    """
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import KFold, cross_val_predict

    folds = KFold(_FOLDS, shuffle=True, random_state=seed)
    guesses = cross_val_predict(
        LogisticRegression(max_iter=1000), points, values, cv=folds, n_jobs=1
    )
    return statistics.share(guesses == values)


def _independent_components(vectors: Floats, seed: int) -> Floats:
    with needing("experiments", "Experiment 1"):
        from sklearn.decomposition import FastICA
        from sklearn.exceptions import ConvergenceWarning

    count = min(COMPONENTS, int(np.linalg.matrix_rank(vectors, tol=1e-4)))
    # Whitening also divides by the zero variances of the components that it then drops.
    with warnings.catch_warnings(), np.errstate(divide="ignore", invalid="ignore"):
        # An unfinished rotation spans the same space, so the table does not depend on it.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return np.asarray(FastICA(count, random_state=seed, max_iter=1000).fit_transform(vectors))


def _graph(atlas: Atlas) -> Plot:
    import networkx as nx

    world = atlas.worlds[atlas.family.default_robot]
    graph = atlas.graph(world)
    phase = {node: state["has_key"] + state["door_open"] for node, state in graph.nodes.items()}
    bridges = [(a, b) for a, b in graph.edges if phase[a] != phase[b]]
    places = nx.kamada_kawai_layout(graph)
    figure, (axes,) = panels(size=(7.5, 5.5))
    nx.draw_networkx_edges(graph, places, ax=axes, edge_color="lightgrey")
    nx.draw_networkx_edges(graph, places, bridges, ax=axes, edge_color="red", width=2)
    for number, label in enumerate(_PHASES):
        points = np.array([places[node] for node in graph if phase[node] == number])
        axes.scatter(points[:, 0], points[:, 1], s=14, label=label, zorder=3)
    axes.set_title(atlas.family.wording.row(world))
    axes.set_axis_off()
    figure.legend(loc="outside lower center", ncols=len(_PHASES))
    taking = sum(phase[a] + phase[b] == 1 for a, b in bridges)
    return Plot(
        f"One world's graph, coloured by phase (Fig. 6). Of the red edges, {taking} take the key "
        f"and {len(bridges) - taking} opens the door.",
        figure,
    )


def _scatter(components: Floats, features: dict[str, NDArray[Any]]) -> Plot:
    figure, axes = panels(len(features), (3.6, 3.7))
    for panel, (name, values) in zip(axes, features.items(), strict=True):
        levels = np.unique(values)
        between = sum(
            (values == level).sum() * components[values == level].mean(axis=0) ** 2
            for level in levels
        )
        x, y = np.argsort(between)[::-1][:2]
        for level in levels:
            points = components[values == level]
            panel.scatter(points[:, x], points[:, y], s=10, label=str(level))
        panel.set(xlabel=f"component {x + 1}", ylabel=f"component {y + 1}")
        panel.legend(
            title=name,
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
            ncols=6,
            frameon=False,
            handletextpad=0,
            columnspacing=0.3,
        )
    return Plot(
        "The worlds after ICA (Fig. 7). Each panel shows the two components that vary most with "
        "its feature.",
        figure,
    )
