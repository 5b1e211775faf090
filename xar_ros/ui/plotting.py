"""What the Matplotlib figures of worlds and events are painted with."""

import textwrap
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, cast

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from matplotlib.transforms import Affine2D

from xar_ros.aliases import Floats, Row
from xar_ros.policies import Way
from xar_ros.worlds import WorldModel
from xar_ros.worlds.building.area import Area, centre, corners
from xar_ros.worlds.building.description import CLOSED, OPEN
from xar_ros.worlds.building.occupancy import FREE, UNKNOWN, OccupancyMap

PLAN_COLOUR, OPEN_COLOUR, CLOSED_COLOUR = "#0b5cad", "#00806a", "#c43d00"
WALL_SHADE = 0.2
_UNKNOWN_SHADE = 0.75
_FLOOR_COLOUR = "#dcebf7"
_PASSAGES: dict[str, dict[str, Any]] = {
    OPEN: {"edgecolor": OPEN_COLOUR, "facecolor": f"{OPEN_COLOUR}50"},
    CLOSED: {"edgecolor": CLOSED_COLOUR, "facecolor": f"{CLOSED_COLOUR}50", "hatch": "xxxx"},
}


def plain_text() -> AbstractContextManager[None]:
    """Return a context in which a name with dollar signs is not drawn as a formula."""
    return rc_context({"text.parse_math": False})


@contextmanager
def new_figure(title: str) -> Iterator[tuple[Figure, Axes]]:
    """Yield a new figure and its axes to paint on, and then add the title and the legend."""
    with plain_text():
        figure = Figure(layout="compressed")
        axes = figure.subplots()
        yield figure, axes
        axes.set(title=title, aspect="equal")
        figure.legend(loc="outside lower center", ncols=7, frameon=False)


def paint_map(
    axes: Axes,
    grid: OccupancyMap,
    places: dict[str, tuple[float, float]],
    areas: dict[str, Area],
    world: Row,
) -> None:
    """Paint a map with its places and passages, and size the figure to it."""
    shades = np.full(grid.grid.shape, WALL_SHADE, np.float32)
    shades[grid.grid == FREE], shades[grid.grid == UNKNOWN] = 1, _UNKNOWN_SHADE
    (x, y, yaw), (height, width) = grid.origin, grid.grid.shape
    frame = Affine2D().scale(grid.resolution).rotate(yaw).translate(x, y)
    axes.imshow(
        shades,
        cmap="gray",
        vmin=0,
        vmax=1,
        origin="lower",
        extent=(0, width, 0, height),
        transform=frame + axes.transData,
        zorder=-1,
    )
    for name, area in areas.items():
        look = _PASSAGES[str(world[name])]
        axes.add_patch(Polygon(corners(area), **look))
        kind, _, owner = name.partition(" of the ")  # the room beside it has the rest
        paint_name(axes, kind if owner in places else name, centre(area), look["edgecolor"])
    for value, look in _PASSAGES.items() if areas else ():
        axes.fill([], [], **look, label=value)
    for name, point in places.items():
        axes.plot(*point, ".", color="black", zorder=3)
        paint_name(axes, name, point, "black")

    outline = grid.outline()
    shown = np.vstack([outline if len(outline) else grid.bounds, *places.values(), *areas.values()])
    low, high = shown.min(axis=0) - 1, shown.max(axis=0) + 1
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xlabel="x (m)", ylabel="y (m)")
    axes.set_facecolor(str(_UNKNOWN_SHADE))
    axes.minorticks_on()
    longest = np.clip(max((high - low).max() / 3, 3 * np.sqrt(len(places) + len(areas))), 10, 24)
    inches = (high - low) * longest / (high - low).max()
    cast(Figure, axes.figure).set_size_inches(max(inches[0], 8), inches[1] + 1.2)


def paint_cells(axes: Axes, points: Floats, size: float) -> None:
    """Shade the square cells in which the robot fits, given their centres (cells, 2) and size."""
    low, high = points.min(axis=0) - size / 2, points.max(axis=0) + size / 2
    columns, rows = ((points - low) // size).astype(int).T
    image = np.zeros((rows.max() + 1, columns.max() + 1, 4), np.float32)
    image[rows, columns] = to_rgba(_FLOOR_COLOUR)
    axes.imshow(image, origin="lower", extent=(low[0], high[0], low[1], high[1]))
    axes.fill([], [], color=_FLOOR_COLOUR, label="where the robot fits")


def paint_way(axes: Axes, model: WorldModel, world: Row, start: int, way: Way) -> None:
    """Paint a way from a numbered state, in a model whose states have an `x` and a `y`."""
    states = way.route.visited(model.world(world), start)
    path = np.stack([model.states.column(name)[states] for name in "xy"], axis=1)
    axes.plot(*path.T, color=PLAN_COLOUR, linewidth=2, label=way_label(model, way))
    paint_start(axes, path[0])


def way_label(model: WorldModel, way: Way) -> str:
    """Return the legend's words for a way, as in "plan: 4 m"."""
    if not way.exists:
        return "the goal cannot be reached"
    return f"plan: {model.wording.extent(way.cost, way.length)}"


def paint_start(axes: Axes, point: Floats) -> None:
    """Mark the start at a point (2,)."""
    axes.plot(*point, "o", color=PLAN_COLOUR, markersize=10, label="start")


def paint_goal(axes: Axes, point: Floats) -> None:
    """Mark the goal at a point (2,)."""
    axes.plot(*point, "*", color=PLAN_COLOUR, markersize=16, label="goal")


def paint_name(axes: Axes, name: str, point: tuple[float, float], colour: str) -> None:
    """Write a name above a point."""
    box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1}
    above: dict[str, Any] = {"xytext": (0, 9), "textcoords": "offset points", "ha": "center"}
    axes.annotate(textwrap.fill(name, 16), point, color=colour, fontsize=8.5, bbox=box, **above)
