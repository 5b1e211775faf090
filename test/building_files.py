"""Small buildings, written from pictures in text."""

import numpy as np
from PIL import Image
from ruamel.yaml import YAML

PIXELS = 10
"""A character is a square metre of this many pixels a side."""
GREYS = {"#": 0, "?": 205}


def write_map(folder, greys, **fields):
    """Write an image, top row first, and its YAML file. A field of None is left out."""
    fields = {
        "image": "map.pgm",
        "resolution": 1 / PIXELS,
        "origin": [0, 0, 0],
        "negate": 0,
        "occupied_thresh": 0.65,
        "free_thresh": 0.25,
    } | fields
    if greys is not None:
        Image.fromarray(np.asarray(greys, np.uint8)).save(folder / fields["image"])
    return _dump(fields, folder / "map.yaml")


def write_description(folder, **fields):
    usual = {"map": "map.yaml", "cell_size": 0.5, "robot_radius": 0.2}
    return _dump(usual | fields, folder / "building.yaml")


def write_building(folder, picture, **fields):
    """Write a building from walls (#), unknown space (?), start (<), goal (>) and doors.

    A door is a letter: small if it is open, and a capital if it is closed.
    """
    rows = picture.split()
    greys = [[GREYS.get(character, 254) for character in row] for row in rows]
    write_map(folder, np.kron(greys, np.ones((PIXELS, PIXELS))))
    corners = {c: (x, y) for y, row in enumerate(rows[::-1]) for x, c in enumerate(row)}
    places = {"dock": corners["<"], "desk": corners[">"]}
    described = {
        "places": {name: [x + 0.25, y + 0.25] for name, (x, y) in places.items()},
        "start": "dock",
        "goal": "desk",
        "passages": {
            f"door {c.upper()}": {"area": [[x, y], [x + 1, y + 1]], "open": c.islower()}
            for c, (x, y) in sorted(corners.items())
            if c.isalpha()
        },
    }
    return write_description(folder, **(described | fields))


def _dump(fields, path):
    YAML().dump({key: value for key, value in fields.items() if value is not None}, path)
    return path
