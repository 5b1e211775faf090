"""Pictures of a world with its plan, so that people can check their files."""

import io
from pathlib import Path

from matplotlib.figure import Figure

from xar_ros.aliases import Row
from xar_ros.atlas import Atlas
from xar_ros.checks import known_name
from xar_ros.errors import XarError
from xar_ros.io.files import write_atomically
from xar_ros.ui.drawings import drawing_of
from xar_ros.ui.plotting import new_figure, paint_map
from xar_ros.worlds import WorldModel
from xar_ros.worlds.building.description import Description
from xar_ros.worlds.building.layers import Layers

_FORMATS = ("png", "svg", "pdf")


def draw(model: WorldModel, world: Row | None = None, start: Row | None = None) -> Figure:
    """Draw a world with the robot's plan in it.

    Args:
        model: a building, lanes or DoorKey.
        world: the features that differ from the model's usual world.
        start: the robot's state; by default the usual one.

    Raises:
        XarError: if there is no such world or state, or this kind of world has no figure.
    """
    world = model.whole_world(world or {}, model.default_world)
    first = model.start_in(world, start)
    way = Atlas(model, None, {}, {}).path_planner.plan(world, first)
    return drawing_of(model).figure(world, first, way)


def draw_draft(path: Path) -> Figure:
    """Draw a building file as it is written, even if a place is in a wall or out of reach."""
    description = Description.read(path)
    with new_figure(path.stem) as (figure, axes):
        grid = Layers.read(description, path).map
        paint_map(axes, grid, description.places, description.areas, description.world)
    return figure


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
