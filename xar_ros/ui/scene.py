"""What the page draws that is the same in all worlds of a world model. It tells no world apart."""

import base64
import io
import math
from typing import Any

import numpy as np
from PIL import Image

from xar_ros.ui.lanes_scene import lanes_scene
from xar_ros.worlds import Family, WorldModel
from xar_ros.worlds.blocks import Blocks, rules
from xar_ros.worlds.building import Building
from xar_ros.worlds.building.area import Area, bounds, centre, is_box
from xar_ros.worlds.building.occupancy import FREE, UNKNOWN, OccupancyMap
from xar_ros.worlds.doorkey import DoorKey
from xar_ros.worlds.lanes import Lanes

_MARGIN_METRES = 0.75
_MOST_PIXELS_A_SIDE = 2048
_FLOOR, _WALL, _UNKNOWN = (255, 255, 255, 255), (132, 143, 165, 255), (236, 239, 245, 255)


def scene(model: WorldModel) -> dict[str, Any]:
    """Describe a world model as JSON data. One that the page cannot draw is shown as lists."""
    drawn: dict[str, Any] = {"kind": "list"}
    if isinstance(model, DoorKey):
        drawn = {"kind": "doorkey", "size": model.size}
    elif isinstance(model, Blocks):
        drawn = {"kind": "blocks", "size": rules.SIZE, "shapes": rules.SHAPES}
    elif isinstance(model, Building):
        drawn = _building(model)
    elif isinstance(model, Lanes):
        drawn = lanes_scene(model)
        drawn["picture"] = model.map and map_picture(model.map, model.map.bounds)
    elif isinstance(model, Family) and model.picture(model.default_world, model.default_start):
        drawn = {"kind": "frames", "random": model.is_random}
    return drawn | {
        "name": model.name,
        "actions": model.actions,
        "groups": list(model.groups.items()),
        "features": [_feature(model, name) for names in model.groups.values() for name in names],
    }


def has_board(model: WorldModel) -> bool:
    """Say whether the page draws a board, on which the person and the robot take turns."""
    return isinstance(model, Blocks)


def _feature(model: WorldModel, name: str) -> dict[str, Any]:
    """Give a feature's values, and the words for it and for each of them."""
    # Sorted, because the first value to appear is that of the robot's default world.
    values = sorted(model.features.values[name], key=lambda value: (isinstance(value, str), value))
    conditions = [model.wording.condition(name, value) for value in values]
    return {
        "name": name,
        "values": values,
        "thing": model.wording.thing(name),
        "conditions": conditions,
    }


def _building(building: Building) -> dict[str, Any]:
    margin = _MARGIN_METRES + building.robot_radius
    named = np.reshape([*building.places.values()], (-1, 2))
    corners = np.reshape([bounds(area) for area in building.areas.values()], (-1, 2))
    points = np.concatenate([building.points, named, corners])
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    spoken = building.wording.place
    return {
        "kind": "building",
        "bounds": [low.tolist(), high.tolist()],
        "picture": map_picture(building.map, [low, high, (low[0], high[1]), (high[0], low[1])]),
        "radius": building.robot_radius,
        "cell": building.cell_size,
        "places": [{"name": n, "spoken": spoken(n), "at": at} for n, at in building.places.items()],
        "passages": [
            {"name": n, "spoken": spoken(n)} | _area(area) for n, area in building.areas.items()
        ],
    }


def _area(area: Area) -> dict[str, Any]:
    """Give the box around an area, its centre and, for a polygon, its outline."""
    outline = None if is_box(area) else area
    return {"area": bounds(area).tolist(), "centre": centre(area), "outline": outline}


def map_picture(occupancy: OccupancyMap, corners: Any) -> dict[str, Any]:
    """Return the part of the map around `corners` as a PNG, with its place in the map frame."""
    pixels, size = occupancy.to_pixels(corners), occupancy.grid.shape[::-1]
    first = np.floor(pixels.min(axis=0)).clip(0, size).astype(int)
    last = np.ceil(pixels.max(axis=0)).clip(0, size).astype(int)
    grid = occupancy.grid[first[1] : last[1], first[0] : last[0]][::-1]
    colours = np.full((256, 4), _WALL, np.uint8)
    colours[[FREE, UNKNOWN]] = _FLOOR, _UNKNOWN
    image = Image.fromarray(colours[grid])
    image.thumbnail((_MOST_PIXELS_A_SIDE, _MOST_PIXELS_A_SIDE), Image.Resampling.BOX)
    file = io.BytesIO()
    image.save(file, "PNG")
    return {
        "url": f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}",
        "corner": occupancy.to_points(first).tolist(),
        "size": ((last - first) * occupancy.resolution).tolist(),
        "degrees": math.degrees(occupancy.origin[2]),
        "resolution": occupancy.resolution,
    }
