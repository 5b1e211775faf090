"""Drawing a score for each position of the key or of the door."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from xar_ros.aliases import Floats, Row
from xar_ros.worlds import Family

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ARROWS = ">v<^"
"""Matplotlib's marker for each `dir`."""


def draw_scores(
    axes: Axes, family: Family, scores: Floats, robot: Row, state: Row, thing: str
) -> None:
    """Draw a DoorKey grid, with each cell coloured by the best world that has `thing` there.

    Args:
        axes: where to draw.
        family: the DoorKey worlds.
        scores: the score of each.
        robot: the world whose key, door and wall are marked.
        state: where the robot is marked.
        thing: "key" or "door".
    """
    size = int(family.states.column("x").max()) + 2
    best = np.full((size, size), np.nan)
    x, y = (family.worlds.column(name) for name in family.groups[thing])
    np.fmax.at(best, (y, x), scores)
    image = axes.imshow(best, cmap="viridis")
    axes.figure.colorbar(image, ax=axes, shrink=0.8, label="score")
    axes.axvline(float(robot["door_x"]), color="grey", linewidth=2)
    box = {"boxstyle": "circle", "facecolor": "white"}
    cells = {name[0].upper(): (robot[a], robot[b]) for name, (a, b) in family.groups.items()}
    for letter, (column, row) in (cells | {"G": (size - 2, size - 2)}).items():
        axes.text(float(column), float(row), letter, ha="center", va="center", bbox=box)
    marker = _ARROWS[int(state["dir"])]
    axes.scatter(state["x"], state["y"], 220, "red", marker=marker, edgecolors="white", zorder=4)
    ticks, edge = range(1, size - 1), size - 1.5
    axes.set(xticks=ticks, yticks=ticks, xlim=(0.5, edge), ylim=(edge, 0.5))
    axes.set(xlabel=f"{thing}_x", ylabel=f"{thing}_y")
