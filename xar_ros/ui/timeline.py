"""An observed robot's events as one HTML file, with a picture of each."""

import base64
import io
import math
from collections.abc import Sequence
from html import escape
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from xar_ros.io.files import write_atomically
from xar_ros.observation import Event
from xar_ros.observation.lines import NOWHERE
from xar_ros.ui.plotting import CLOSED_COLOUR, PLAN_COLOUR, new_figure, paint_goal, paint_map

_ROUTE, _OBSTACLE, _KEEPOUT = PLAN_COLOUR, CLOSED_COLOUR, "#c9a0dc"
_STYLE = "body{font-family:sans-serif;max-width:60em;margin:auto;padding:1em}img{max-width:100%}"


def draw_event(event: Event) -> Figure:
    """Draw the map at an event: the robot, its routes, the obstacles and zones, and the cause."""
    scene = event.scene
    obstacles = np.vstack([NOWHERE, *(each.points for each in scene.obstacles)])
    with new_figure("") as (figure, axes):
        paint_map(axes, scene.map, scene.names.labels, {}, {})
        if scene.keepout:
            axes.plot(*np.vstack(scene.keepout).T, "s", color=_KEEPOUT, ms=2, label="keepout zone")
        if event.before is not None:
            axes.plot(*event.before.T, "--", color="grey", linewidth=2, label="route given up")
        if scene.route is not None:
            axes.plot(*scene.route.T, color=_ROUTE, linewidth=2, label="last planned route")
            paint_goal(axes, scene.route[-1])
        if len(obstacles):
            axes.plot(*obstacles.T, "s", color=_OBSTACLE, ms=3, label="not on the map")
        if event.cause:
            axes.plot(*event.cause.point, "o", color=_OBSTACLE, ms=22, mfc="none", label="cause")
        if pose := scene.pose:
            axes.plot(pose.x, pose.y, "o", color=_ROUTE, ms=10, label="robot")
            axes.arrow(pose.x, pose.y, math.cos(pose.yaw) / 2, math.sin(pose.yaw) / 2, width=0.04)
    return figure


def write_timeline(path: Path, title: str, events: Sequence[Event]) -> None:
    """Write a page that needs no other file. All but a setting out or an arrival has a picture."""
    parts = [
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(title)}</title>',
        f"<style>{_STYLE}</style><h1>{escape(title)}</h1>",
    ]
    for event in events:
        text = escape(event.text)
        parts.append(f"<h2>{event.time:.1f} s: {event.kind.replace('_', ' ')}</h2><p>{text}</p>")
        if event.kind not in ("set_out", "arrived"):
            draw_event(event).savefig(picture := io.BytesIO(), format="png", dpi=90)
            data = base64.b64encode(picture.getvalue()).decode()
            parts.append(f'<img alt="The map at that moment" src="data:image/png;base64,{data}">')
    write_atomically(path, "\n".join(parts).encode())
