"""The figures of the cooperation phase."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from xar_ros.experiments.blocks.matches import ESTIMATE, NEVER, PAPER
from xar_ros.experiments.plots import draw_intervals, panels
from xar_ros.experiments.results import Plot
from xar_ros.experiments.statistics import Interval, mean
from xar_ros.worlds.blocks.personality import Personality

_PAIR = ["alpha 0", "penalty 0", "alpha 1", "penalty 1"]
_MAPS = (
    ("finished", "share finished", "viridis", 1),
    ("wasted moves", "wasted moves", "viridis_r", 10),
    ("first gives way", "the row alone gives way", "cividis", 1),
)
"""Each heat map's column, title, colour map and highest value."""


def over_seeds(rows: pd.DataFrame, name: str, most: float = np.inf) -> Interval:
    """Return a column's mean, with an interval over the seeds' means, cut to 0 and `most`."""
    whole = mean(rows.groupby("seed")[name].mean())
    return replace(whole, low=max(whole.low, 0.0), high=min(whole.high, most))


def heat_maps(games: pd.DataFrame, personalities: Sequence[Personality]) -> Plot:
    """Draw how each two personalities fare together."""
    side = 1.6 + 0.42 * max(len(personalities), 5)
    figure = Figure((side * len(_MAPS), side * 2), layout="constrained")
    labels = [f"{one.alpha:g}, {one.penalty:g}" for one in personalities]
    for agents, row in zip((PAPER, ESTIMATE), figure.subplots(2, len(_MAPS)), strict=True):
        means = games[games["agents"] == agents].groupby(_PAIR).mean(numeric_only=True)
        for axes, (name, title, colours, top) in zip(row, _MAPS, strict=True):
            grid = np.zeros((len(personalities), len(personalities)))
            for key, cell in means.iterrows():
                i, j = (
                    personalities.index(Personality(*key[:2])),
                    personalities.index(Personality(*key[2:])),
                )
                grid[j, i], grid[i, j] = cell[name.replace("first", "second")], cell[name]
            image = axes.imshow(grid, cmap=colours, vmin=0, vmax=top)
            for (i, j), value in np.ndenumerate(grid):
                shade = "black" if sum(image.to_rgba(np.array([value]))[0, :3]) > 1.4 else "white"
                text = f"{value:.{2 if top == 1 else 1}f}"
                axes.text(j, i, text, ha="center", va="center", color=shade, fontsize=8)
            axes.set_xticks(range(len(personalities)), labels, rotation=45, ha="right")
            axes.set_yticks(range(len(personalities)), labels)
            axes.set_title(f"{agents}: {title}", fontsize=10)
            axes.set(xlabel="alpha, penalty")
    return Plot("Which personalities work together, from accommodating to selfish.", figure)


def practice(games: pd.DataFrame) -> Plot:
    """Draw how the paper's scheme improves, beside the agents that need no practice together."""
    games = games[games["willing"]] if games["willing"].any() else games
    stages = [stage for _, stage in games[games["agents"] == PAPER].groupby("rounds")]
    episodes = [stage["episodes"].mean() for stage in stages]
    figure, both = panels(2)
    for axes, (name, most) in zip(both, (("finished", 1), ("wasted moves", np.inf)), strict=True):
        draw_intervals(axes, episodes, [over_seeds(stage, name, most) for stage in stages], PAPER)
        for agents, colour in ((ESTIMATE, "C1"), (NEVER, "grey")):
            level = games.loc[games["agents"] == agents, name].mean()
            axes.axhline(level, color=colour, linestyle="--", label=agents)
        axes.set(xlabel="episodes of practice together", ylabel=name)
    both[0].legend()
    return Plot("The paper's scheme as it learns, with a steady partner.", figure)


def accuracy(turns: pd.DataFrame) -> Plot:
    """Draw how often the estimate is right after each of the partner's turns."""
    partners = turns.groupby("partner", sort=False)
    figure, row = panels(len(partners), (4.0, 3.4))
    for axes, (partner, part) in zip(row, partners, strict=True):
        for method, own in part.groupby("method", sort=False):
            points = {turn: over_seeds(rows, "goal", 1) for turn, rows in own.groupby("turn")}
            draw_intervals(axes, list(points), list(points.values()), method)
        axes.set(title=f"partner: {partner}", xlabel="partner's turns", ylim=(0, 1.02))
    row[0].set(ylabel="share of goals estimated rightly")
    row[0].legend()
    return Plot("Goal accuracy after each turn of the partner's.", figure)
