"""Pictures of a world with its plan, so that people can check their files."""

import io
import textwrap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Polygon, Rectangle
from matplotlib.transforms import Affine2D

from xar_ros.aliases import Floats, Row
from xar_ros.atlas import Atlas
from xar_ros.checks import known_name
from xar_ros.errors import XarError
from xar_ros.io.files import write_atomically
from xar_ros.policies import Way
from xar_ros.ui.lane_drawing import paint_levels
from xar_ros.worlds import WorldModel
from xar_ros.worlds.building import Building
from xar_ros.worlds.building.area import Area, centre, corners
from xar_ros.worlds.building.description import CLOSED, OPEN, Description
from xar_ros.worlds.building.layers import Layers
from xar_ros.worlds.building.occupancy import FREE, UNKNOWN, OccupancyMap
from xar_ros.worlds.doorkey import DoorKey
from xar_ros.worlds.lanes import Lanes

_PLAIN_TEXT: dict[Any, Any] = {"text.parse_math": False}
"""A name with dollar signs is no formula."""
_FORMATS = ("png", "svg", "pdf")
_WALL, _UNKNOWN, _FLOOR = 0.2, 0.75, "#dcebf7"
_PLAN, _KEY = "#0b5cad", "#b8860b"
_PASSAGES: dict[str, dict[str, Any]] = {
    OPEN: {"edgecolor": "#00806a", "facecolor": "#00806a50"},
    CLOSED: {"edgecolor": "#c43d00", "facecolor": "#c43d0050", "hatch": "xxxx"},
}


def draw(model: WorldModel, world: Row | None = None, start: Row | None = None) -> Figure:
    """Draw a world, by default the model's own, with the shortest route from `start`."""
    if model.kind not in _PICTURES:
        raise XarError(f"{model.name} has no picture; only buildings, lanes and DoorKey have one")
    world = model.whole_world(world or {}, model.default_world)
    first = model.start_in(world, start)
    way = Atlas(model, None, {}, {}).path_planner.plan(world, first)
    return _PICTURES[model.kind](model, world, first, way)


def _draw_lanes(lanes: Lanes, world: Row, first: int, way: Way) -> Figure:
    with rc_context(_PLAIN_TEXT):
        figure = Figure(layout="compressed")
        plots = paint_levels(figure, lanes, world, first, way)
        if lanes.map is not None:
            paint_map(plots[0], lanes.map, {}, {}, {})
        pairs = (zip(*axes.get_legend_handles_labels(), strict=True) for axes in plots)
        keys = {label: handle for each in pairs for handle, label in each}
        figure.suptitle(lanes.name)
        figure.legend(keys.values(), keys, loc="outside lower center", ncols=5, frameon=False)
    return figure


def _draw_plane(model: WorldModel, world: Row, first: int, way: Way) -> Figure:
    """Draw a world whose states are points."""
    states = way.route.visited(model.world(world), first)
    path = np.stack([model.states.column(name)[states] for name in "xy"], axis=1)

    with sheet(model.name) as axes:
        _PAINTERS[model.kind](axes, model, world)
        label = "the goal cannot be reached"
        if way.exists:
            label = f"plan: {model.wording.extent(way.cost, way.length)}"
        axes.plot(*path.T, color=_PLAN, linewidth=2, label=label)
        axes.plot(*path[0], "o", color=_PLAN, markersize=10, label="start")
    return cast(Figure, axes.figure)


def draw_draft(path: Path) -> Figure:
    """Draw a building file as it is written, even if a place is in a wall or out of reach."""
    description = Description.read(path)
    with sheet(path.stem) as axes:
        grid = Layers.read(description, path).map
        paint_map(axes, grid, description.places, description.areas, description.world)
    return cast(Figure, axes.figure)


def save(figure: Figure, path: Path) -> None:
    """Write a picture as .png, .svg or .pdf. It never replaces a PNG that may be a map."""
    if _is_foreign_png(path):
        raise XarError(f"{path} is not a picture by xar, perhaps a map; choose another")
    kind, picture = known_name(path.suffix[1:], _FORMATS, "picture format"), io.BytesIO()
    figure.savefig(picture, format=kind, dpi=120, bbox_inches="tight")
    write_atomically(path, picture.getvalue())


def _is_foreign_png(path: Path) -> bool:
    """Say whether a file is a PNG that Matplotlib did not sign, which it does at the start."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        head = file.read(256)
    return head.startswith(b"\x89PNG") and b"Matplotlib" not in head


@contextmanager
def sheet(title: str) -> Iterator[Axes]:
    """Yield the axes of a new figure, and give it its title and legend afterwards."""
    with rc_context(_PLAIN_TEXT):
        figure = Figure(layout="compressed")
        axes = figure.subplots()
        yield axes
        axes.set(title=title, aspect="equal")
        figure.legend(loc="outside lower center", ncols=7, frameon=False)


def _paint_building(axes: Axes, building: Building, world: Row) -> None:
    _paint_cells(axes, building.points, building.cell_size)
    paint_map(axes, building.map, building.places, building.areas, world)
    paint_goal(axes, building.points[building.goal_state])


def paint_map(
    axes: Axes,
    grid: OccupancyMap,
    places: dict[str, tuple[float, float]],
    areas: dict[str, Area],
    world: Row,
) -> None:
    """Paint a map with its places and passages, and size the figure to it."""
    shades = np.full(grid.grid.shape, _WALL, np.float32)
    shades[grid.grid == FREE], shades[grid.grid == UNKNOWN] = 1, _UNKNOWN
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
        _name(axes, kind if owner in places else name, centre(area), look["edgecolor"])
    for value, look in _PASSAGES.items() if areas else ():
        axes.fill([], [], **look, label=value)
    for name, point in places.items():
        axes.plot(*point, ".", color="black", zorder=3)
        _name(axes, name, point, "black")

    outline = grid.outline()
    shown = np.vstack([outline if len(outline) else grid.bounds, *places.values(), *areas.values()])
    low, high = shown.min(axis=0) - 1, shown.max(axis=0) + 1
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xlabel="x (m)", ylabel="y (m)")
    axes.set_facecolor(str(_UNKNOWN))
    axes.minorticks_on()
    longest = np.clip(max((high - low).max() / 3, 3 * np.sqrt(len(places) + len(areas))), 10, 24)
    inches = (high - low) * longest / (high - low).max()
    cast(Figure, axes.figure).set_size_inches(max(inches[0], 8), inches[1] + 1.2)


def _paint_cells(axes: Axes, points: Floats, size: float) -> None:
    low, high = points.min(axis=0) - size / 2, points.max(axis=0) + size / 2
    columns, rows = ((points - low) // size).astype(int).T
    image = np.zeros((rows.max() + 1, columns.max() + 1, 4), np.float32)
    image[rows, columns] = to_rgba(_FLOOR)
    axes.imshow(image, origin="lower", extent=(low[0], high[0], low[1], high[1]))
    axes.fill([], [], color=_FLOOR, label="where the robot fits")


def _paint_doorkey(axes: Axes, family: DoorKey, world: Row) -> None:
    key, door = ((int(world[f"{n}_x"]), int(world[f"{n}_y"])) for n in ("key", "door"))
    shades = np.pad(np.ones((family.size - 2,) * 2), 1, constant_values=_WALL)
    shades[:, door[0]] = _WALL
    axes.imshow(shades, cmap="gray", vmin=0, vmax=1)
    axes.add_patch(Rectangle((door[0] - 0.5, door[1] - 0.5), 1, 1, color=_KEY, label="door"))
    axes.plot(*key, "D", color=_KEY, markersize=12, label="key")
    paint_goal(axes, np.full(2, family.size - 2))
    axes.set(xticks=range(family.size), yticks=range(family.size), xlabel="x", ylabel="y")


def paint_goal(axes: Axes, point: Floats) -> None:
    """Mark the goal."""
    axes.plot(*point, "*", color=_PLAN, markersize=16, label="goal")


def _name(axes: Axes, name: str, point: tuple[float, float], colour: str) -> None:
    box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1}
    above: dict[str, Any] = {"xytext": (0, 11), "textcoords": "offset points", "ha": "center"}
    axes.annotate(textwrap.fill(name, 16), point, color=colour, fontsize=9, bbox=box, **above)


_PAINTERS: dict[str, Callable[[Axes, Any, Row], None]] = {
    Building.kind: _paint_building,
    DoorKey.kind: _paint_doorkey,
}
_PICTURES: dict[str, Callable[[Any, Row, int, Way], Figure]] = {
    **dict.fromkeys(_PAINTERS, _draw_plane),
    Lanes.kind: _draw_lanes,
}
