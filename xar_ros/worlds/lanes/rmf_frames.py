"""From the coordinates of an Open-RMF `.building.yaml` to metres. A point is x + iy."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xar_ros.checks import known_name, quoted
from xar_ros.errors import XarError
from xar_ros.io.document import naming
from xar_ros.worlds.lanes import fields
from xar_ros.worlds.lanes.rmf_levels import DrawnLevel, parameter

Points = NDArray[np.complex128]
Frame = Callable[[Points], Points]

_SYSTEMS = ("reference_image", "cartesian_meters", "wgs84", "web_mercator")
_HALF_EQUATOR = 6378137 * math.pi
_HALF_TILE = 128
"""The editor's Web Mercator coordinates are pixels of the one tile that shows the whole world."""


def level_frames(
    content: dict[str, Any], levels: dict[str, DrawnLevel], reference: str
) -> dict[str, Frame]:
    """Return what turns each level's points into metres.

    Args:
        content: the parsed file.
        levels: its levels, by name.
        reference: the level to which the others are fitted, if they are drawn on images.
    """
    given = fields.text(content.get("coordinate_system"), "coordinate_system")
    system = known_name(given or _SYSTEMS[0], _SYSTEMS, "coordinate_system")
    if system == "reference_image":
        with naming(f"level {reference}"):
            scale = _scale(levels[reference])
        frames: dict[str, Frame] = {}
        for name, level in levels.items():
            with naming(f"level {name}"):
                fit = (1, 0) if name == reference else _fit(level, levels[reference])
            frames[name] = partial(_from_image, scale * fit[0], scale * fit[1])
        return frames
    if system == "cartesian_meters":
        return dict.fromkeys(levels, np.asarray)
    parameters = fields.mapping(content.get("parameters"), "parameters")
    if not (crs := fields.text(parameter(parameters, "generate_crs"), "generate_crs")):
        raise XarError(f"parameters: generate_crs is missing, which {system} needs")
    if system == "wgs84":
        return dict.fromkeys(levels, _projection("EPSG:4326", crs))
    origin = fields.text(parameter(parameters, "generate_origin_vertex", "origin"), "the origin")
    return dict.fromkeys(levels, _from_tile(_projection("EPSG:3857", crs), levels, origin))


def _from_image(factor: complex, shift: complex, points: Points) -> Points:
    """Scale, turn and shift an image's pixels into metres. An image's y runs downwards."""
    return np.asarray((factor * points + shift).conjugate())


def _scale(level: DrawnLevel) -> float:
    """Return the metres of a pixel: the mean over the level's measurements."""
    if not level.measurements:
        raise XarError("it has no measurement, so its scale is unknown; add one in the editor")
    scales = []
    for number, (start, end, metres) in enumerate(level.measurements):
        if not (pixels := abs(level.points[end] - level.points[start])) or metres <= 0:
            raise XarError(f"measurement {number}: its length and its distance must be above 0")
        scales.append(metres / pixels)
    return float(np.mean(scales))


def _fit(level: DrawnLevel, reference: DrawnLevel) -> tuple[complex, complex]:
    """Return the factor and the shift that lay a level's fiducials on the reference level's."""
    pairs = [(a, b) for name, a in reference.fiducials for n, b in level.fiducials if n == name]
    if len(pairs) < 2:
        if not level.lanes:
            return 1, 0
        raise XarError(
            f"it shares {len(pairs)} named fiducials with level {reference.name}, and needs two "
            "for its scale and place"
        )
    points, (first, second) = np.array(pairs), np.triu_indices(len(pairs), 1)
    there, here = (points[second] - points[first]).T
    if not (there.all() and here.all()):
        raise XarError(f"two fiducials here or on level {reference.name} share a name or a point")
    ratios = here / there
    factor = np.exp(-1j * np.angle((ratios / abs(ratios)).sum())) / abs(ratios).mean()
    return factor, (points[:, 0] - factor * points[:, 1]).mean()


def _projection(source: str, target: str) -> Frame:
    """Return what projects points from one reference system into another, as RMF does.

    RMF takes the target's first axis for y and its second for x, whichever way they point.
    """
    from pyproj import Transformer
    from pyproj.exceptions import ProjError

    try:
        transformer = Transformer.from_crs(source, target)
    except ProjError as error:
        raise XarError(f"generate_crs: {quoted(target)} is no known projection") from error

    def project(points: Points) -> Points:
        given = (points.imag, points.real) if source == "EPSG:4326" else (points.real, points.imag)
        y, x = np.array(transformer.transform(*(axis.tolist() for axis in given)))
        if not np.isfinite([x, y]).all():
            raise XarError(f"some of its points lie outside the projection {quoted(target)}")
        return np.asarray(x + 1j * y)

    return project


def _from_tile(project: Frame, levels: dict[str, DrawnLevel], origin: str) -> Frame:
    """Return the frame of Web Mercator pixels, in which the vertex named `origin` is at (0, 0)."""

    def metres(points: Points) -> Points:
        return project((points + _HALF_TILE * (-1 + 1j)) * _HALF_EQUATOR / _HALF_TILE)

    shift = 0j
    for level in levels.values():
        if origin in level.names:  # RMF negates the y of this vertex, and of no other
            shift = metres(level.points[[level.names.index(origin)]].conjugate())[0]
            break
    return lambda points: metres(points) - shift
