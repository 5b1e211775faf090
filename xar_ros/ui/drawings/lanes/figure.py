"""The picture of a lane graph: each level's lanes, doors, lifts and places, and a route."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from xar_ros.aliases import Bools, Ints, Row
from xar_ros.policies import Way
from xar_ros.ui.plotting import (
    CLOSED_COLOUR,
    OPEN_COLOUR,
    PLAN_COLOUR,
    paint_goal,
    paint_map,
    paint_name,
    paint_start,
    plain_text,
    way_label,
)
from xar_ros.worlds.lanes import Lanes

_LIFT_COLOUR = "#7a3fa0"
_LOOKS: dict[str, dict[str, Any]] = {
    "another fleet's": {"color": "0.75", "linestyle": ":"},
    "lane": {"color": "0.5"},
    "speed limit": {"color": "#b8860b", "linewidth": 2.5},
    "closed": {"color": CLOSED_COLOUR, "linewidth": 2.5, "linestyle": "--"},
}
_ARROW: dict[str, Any] = {
    "units": "inches",
    "scale": 9,
    "width": 0.02,
    "headwidth": 5,
    "pivot": "middle",
}
_MOST_NAMED = 60
"""A level with more places, or more lanes to name, shows no names for them."""
_COLUMNS, _INCHES = 2, 8.0


def lanes_figure(lanes: Lanes, world: Row, start: int, way: Way) -> Figure:
    """Return a figure of a whole world, with a way from a numbered vertex."""
    with plain_text():
        figure = Figure(layout="compressed")
        plots = _paint_levels(figure, lanes, world, start, way)
        if lanes.map is not None:
            paint_map(plots[0], lanes.map, {}, {}, {})
        pairs = (zip(*axes.get_legend_handles_labels(), strict=True) for axes in plots)
        keys = {label: handle for each in pairs for handle, label in each}
        figure.suptitle(lanes.name)
        figure.legend(keys.values(), keys, loc="outside lower center", ncols=5, frameon=False)
    return figure


def _paint_levels(figure: Figure, lanes: Lanes, world: Row, start: int, way: Way) -> list[Axes]:
    """Give a figure one plot for each level that has lanes, and return the plots."""
    graph, codes = lanes.layout.supposed, lanes.features.encode(world)[None]
    real = np.arange(len(graph.lanes)) < len(lanes.graph.lanes)
    own = real & [lane.other_graph is None for lane in graph.lanes]
    slowed = lanes.network.unbarred_costs(codes)[0] > lanes.network.free_costs
    kinds = [real & ~own, own, own & slowed, own & lanes.network.barred(codes)[0]]
    one_way = np.isin(np.arange(len(graph.lanes)), lanes.layout.one_way)
    route = lanes.moves.arc_at[way.route.states, way.route.actions]
    levels = np.unique(lanes.graph.vertex_levels).tolist()
    columns = min(len(levels), _COLUMNS)
    grid = figure.subplots(
        -(-len(levels) // columns), columns, squeeze=False, sharex=True, sharey=True
    )
    for spare in grid.flat[len(levels) :]:
        spare.remove()
    plots = list(grid.flat[: len(levels)])
    for axes, level in zip(plots, levels, strict=True):
        here = graph.vertex_levels == level
        flat = here[graph.ends].all(axis=1)
        for (label, look), marked in zip(_LOOKS.items(), kinds, strict=True):
            if (marked & flat).any():
                axes.add_collection(
                    LineCollection(graph.points[graph.ends[marked & flat]], label=label, **look)
                )
        _paint_arrows(axes, lanes, one_way & flat)
        _paint_fittings(axes, lanes, graph.level_names[level], world)
        _paint_names(axes, lanes, here, real & flat)
        _paint_route(axes, lanes, route[flat[route]], way)
        for vertex, paint in ((start, paint_start), (lanes.goal_state, paint_goal)):
            if here[vertex]:
                paint(axes, graph.points[vertex])
        axes.set(title=graph.level_names[level], aspect="equal", xlabel="x (m)", ylabel="y (m)")
        axes.autoscale()
    width, height = np.ptp(graph.points, axis=0) + 4
    inches = _INCHES * (1.5 if columns == 1 else 1) * np.array([width, height]) / max(width, height)
    figure.set_size_inches(max(inches[0] * columns, 8), (inches[1] + 0.8) * len(grid) + 0.8)
    return plots


def _paint_arrows(axes: Axes, lanes: Lanes, one_way: Bools) -> None:
    arcs = np.flatnonzero(one_way & (lanes.layout.supposed.lengths > 0))
    if len(arcs):
        start, end = lanes.points[lanes.layout.supposed.ends[arcs].T]
        heading = (end - start) / lanes.layout.supposed.lengths[arcs, None]
        axes.quiver(*((start + end) / 2).T, *heading.T, color="0.3", zorder=3, **_ARROW)
        axes.plot([], [], ">", color="0.3", label="one-way")


def _paint_fittings(axes: Axes, lanes: Lanes, level: str, world: Row) -> None:
    """Paint a level's walls and doors, and the lifts that stop there."""
    graph = lanes.graph
    walls = [wall for each in graph.levels if each.name == level for wall in each.walls]
    axes.add_collection(
        LineCollection([(wall[:2], wall[2:]) for wall in walls], color="0.1", linewidth=0.6)
    )
    for door in (door for door in graph.doors if door.level == level):
        colour, label = (
            (OPEN_COLOUR, "door") if world[door.name] == "open" else (CLOSED_COLOUR, "closed door")
        )
        axes.plot(door.ends[::2], door.ends[1::2], color=colour, linewidth=3, label=label)
    stopping = {vertex.lift for vertex in graph.vertices if vertex.level == level}
    for name, lift in lanes.layout.lifts.items():
        if name in stopping:
            colour = _LIFT_COLOUR if world[name] == "open" else CLOSED_COLOUR
            axes.add_patch(Polygon(lift.corners(), edgecolor=colour, facecolor=f"{colour}30"))
            paint_name(axes, name, (lift.x, lift.y), colour)


def _paint_names(axes: Axes, lanes: Lanes, vertices: Bools, arcs: Bools) -> None:
    """Name the places, or number the nodes where none has a name; and name the named lanes."""
    graph, named = lanes.graph, lanes.places.named
    shown = named[vertices[named]] if len(named) else np.flatnonzero(vertices & lanes.layout.is_own)
    if len(shown) <= _MOST_NAMED * (1 if len(named) else 2):
        axes.plot(*lanes.points[shown].T, ".", color="black", zorder=3)
        for vertex in shown.tolist():
            text = graph.vertices[vertex].name or str(graph.vertex_id(vertex))
            paint_name(axes, text, graph.vertices[vertex][:2], "black")
    middles = {
        graph.lanes[arc].name: arc for arc in np.flatnonzero(arcs).tolist() if graph.lanes[arc].name
    }
    for name, arc in middles.items() if len(middles) <= _MOST_NAMED else ():
        x, y = lanes.points[graph.ends[arc]].mean(axis=0)
        paint_name(axes, name, (x, y), "0.35")


def _paint_route(axes: Axes, lanes: Lanes, arcs: Ints, way: Way) -> None:
    label = way_label(lanes, way)
    segments = lanes.points[lanes.layout.supposed.ends[arcs]].tolist()
    axes.add_collection(
        LineCollection(segments, color=PLAN_COLOUR, linewidth=3, label=label, zorder=2.5)
    )
