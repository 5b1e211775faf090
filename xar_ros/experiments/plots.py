"""Figures that several experiments draw."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from xar_ros.aliases import Ints
from xar_ros.experiments.statistics import Interval

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def panels(count: int = 1, size: tuple[float, float] = (5.2, 3.6)) -> tuple[Figure, list[Axes]]:
    """Return a figure with a row of panels, each of this size in inches."""
    from matplotlib.figure import Figure

    figure = Figure((size[0] * count, size[1]), layout="constrained")
    return figure, list(figure.subplots(1, count, squeeze=False)[0])


def draw_intervals(axes: Axes, x: Sequence[float], y: Sequence[Interval], label: str) -> None:
    """Draw a line with error bars."""
    value, low, high = np.array([(point.value, point.low, point.high) for point in y]).T
    errors = np.abs([value - low, high - value])
    axes.errorbar(x, value, errors, marker="o", markersize=4, capsize=2, label=label)
    axes.grid(visible=True, alpha=0.3)


def draw_cumulative(axes: Axes, counts: Mapping[str, Ints], unit: str, most: int = 15) -> None:
    """Draw a line for each label: the share of its counts that are at most 1, 2, ..., `most`."""
    limits = np.arange(1, most + 1)
    for label, values in counts.items():
        axes.plot(limits, (values[:, None] <= limits).mean(axis=0), marker=".", label=label)
    axes.set(xlabel=unit, ylabel="share of trials, cumulative", ylim=(0, 1.02), xticks=limits[::2])
    axes.grid(visible=True, alpha=0.3)
    axes.legend(loc="lower right").set_in_layout(False)
