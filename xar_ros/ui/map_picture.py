"""An occupancy map as a picture for the web page."""

import base64
import io
import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from xar_ros.worlds.building.occupancy import FREE, UNKNOWN, OccupancyMap

_MOST_PIXELS_A_SIDE = 2048
_FLOOR_COLOUR, _WALL_COLOUR = (255, 255, 255), (132, 143, 165)
_UNKNOWN_SHADE = 38
"""On a scale from 0 for the floor to 255 for a wall."""


def map_picture(occupancy: OccupancyMap, corners: ArrayLike) -> dict[str, Any]:
    """Return the part of a map around some points (points, 2), as JSON data.

    Returns:
        The `url` of a PNG; its lower left `corner` and its `size` in metres; the `degrees` by
        which it is turned; and the map's `resolution`.
    """
    pixels, size = occupancy.to_pixels(np.asarray(corners)), occupancy.grid.shape[::-1]
    first = np.floor(pixels.min(axis=0)).clip(0, size).astype(int)
    last = np.ceil(pixels.max(axis=0)).clip(0, size).astype(int)
    grid = occupancy.grid[first[1] : last[1], first[0] : last[0]][::-1]
    shades = np.full(grid.shape, 255, np.uint8)
    shades[grid == FREE], shades[grid == UNKNOWN] = 0, _UNKNOWN_SHADE
    image = Image.fromarray(shades)
    image.thumbnail((_MOST_PIXELS_A_SIDE, _MOST_PIXELS_A_SIDE), Image.Resampling.BOX)
    image.putpalette(np.linspace(_FLOOR_COLOUR, _WALL_COLOUR, 256).astype(np.uint8).tobytes())
    image.save(file := io.BytesIO(), "PNG")
    return {
        "url": f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}",
        "corner": occupancy.to_points(first).tolist(),
        "size": ((last - first) * occupancy.resolution).tolist(),
        "degrees": math.degrees(occupancy.origin[2]),
        "resolution": occupancy.resolution,
    }
