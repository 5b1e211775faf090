"""Occupancy grids, read from map_server files by the rules of Nav2's `map_io.cpp`."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BeforeValidator, Field

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.errors import XarError
from xar_ros.io.document import Document, Metres, beside, naming, numbers
from xar_ros.io.tabular import parse_number
from xar_ros.worlds.building.area import bounds, corners, distances, is_box
from xar_ros.worlds.building.map_image import read_image, unknown_in_jpeg

FREE, OCCUPIED, UNKNOWN = 0, 100, -1
MOST_BORDER_PIXELS = 2_000_000

_SAVED_UNKNOWN = (204, 205)
"""The grey that map savers write for unknown space, and `free_thresh: 0.25` would read as free.
Conversion from another depth can make it one darker."""


def point_text(point: ArrayLike) -> str:
    """Write a point to the millimetre."""
    x, y = np.round(np.asarray(point, float), 3) + 0.0
    return f"({x:.10g}, {y:.10g})"


def _nonzero(value: object) -> object:
    """Read any number but 0 as true, as Nav2 does. Words are left to pydantic."""
    number = parse_number(str(value))
    return value if number is None else number != 0


class MapFile(Document):
    """The YAML half of a map."""

    foreign_keys = True

    image: str
    resolution: float = Field(ge=0.001, le=10)
    origin: Annotated[tuple[Metres, Metres, Metres], numbers("x", "y", "yaw")]
    occupied_thresh: float = Field(ge=0, le=1)
    free_thresh: float = Field(ge=0, le=1)
    negate: Annotated[bool, BeforeValidator(_nonzero)] = False
    mode: Annotated[
        Literal["trinary", "scale", "raw"],
        BeforeValidator(lambda mode: mode.lower() if isinstance(mode, str) else mode),
    ] = "trinary"

    def occupancies(self) -> NDArray[np.int8]:
        """Return the occupancy of each of the 256 greys."""
        grey = np.arange(256)
        if self.mode == "raw":
            return np.where(grey <= OCCUPIED, grey, UNKNOWN).astype(np.int8)
        if self.free_thresh > self.occupied_thresh:
            raise XarError("free_thresh: is above occupied_thresh, so walls would count as free")
        shade = 255 - grey if self.negate else grey
        level = (255 - shade) / 255
        table = np.full(256, UNKNOWN, np.int8)
        if self.mode == "scale":
            limits = self.free_thresh, self.occupied_thresh
            table[:] = np.interp(level, limits, (FREE, OCCUPIED)).round()
        table[level >= self.occupied_thresh] = OCCUPIED
        table[level <= self.free_thresh] = FREE
        table[np.isin(shade, _SAVED_UNKNOWN) & (table == FREE)] = UNKNOWN
        return table


@dataclass(frozen=True, eq=False)
class OccupancyMap:
    """A map as in `nav_msgs/OccupancyGrid`.

    Points are arrays (..., 2) of x and y in the map frame, in metres. Pixels are arrays (..., 2) of
    a column and a row.

    Attributes:
        grid: The occupancies (rows, columns), with the bottom row first: 0 is free, 100 occupied
            and -1 unknown.
        resolution: The side of a pixel, in metres.
        origin: The x, y and yaw of the grid's lower left corner in the map frame.
    """

    grid: NDArray[np.int8]
    resolution: float
    origin: tuple[float, float, float]

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> OccupancyMap:
        """Read a map as Nav2's map_server does.

        Args:
            path: The map's YAML file, which names its image.

        Raises:
            XarError: The file or the image cannot be read, or is past a limit.
        """
        path = Path(path)
        file = MapFile.read(path)
        with naming(path):
            occupancies = file.occupancies()
            with naming("image"):
                grey, opaque, lossy = read_image(beside(path, file.image))
        grid = occupancies[grey]
        if file.mode != "raw":
            grid[~opaque] = UNKNOWN
            if lossy:
                blurred = unknown_in_jpeg(255 - grey if file.negate else grey)
                grid[(grid == FREE) & blurred] = UNKNOWN
        return cls(grid[::-1].copy(), file.resolution, file.origin)

    def to_pixels(self, points: ArrayLike) -> Floats:
        """Return the column and row of points; a pixel spans from its number to the next."""
        return np.asarray((np.asarray(points) - self.origin[:2]) @ self._axes.T / self.resolution)

    def to_points(self, pixels: ArrayLike) -> Floats:
        """Return the x and y of pixels. A whole column and row is a pixel's lower left corner."""
        return np.asarray(np.asarray(pixels) * self.resolution @ self._axes + self.origin[:2])

    def contains(self, points: ArrayLike) -> Bools:
        """Say which points lie on the map."""
        pixels = self.to_pixels(points)
        return np.asarray(((pixels >= 0) & (pixels < self.grid.shape[::-1])).all(axis=-1))

    def at(self, points: ArrayLike) -> Ints:
        """Return the occupancy at points; it is unknown off the map."""
        pixels = self.to_pixels(points).clip(0, np.subtract(self.grid.shape[::-1], 1)).astype(int)
        return np.where(self.contains(points), self.grid[pixels[..., 1], pixels[..., 0]], UNKNOWN)

    def on_pixels_of(self, other: OccupancyMap) -> Ints:
        """Return the occupancy at the centre of each of another map's pixels (rows, columns)."""
        if (self.grid.shape, self.resolution, self.origin) == (
            other.grid.shape,
            other.resolution,
            other.origin,
        ):
            return np.asarray(self.grid)
        return self.at(other.to_points(np.indices(other.grid.shape[::-1]).T + 0.5))

    def check_free(self, point: ArrayLike) -> None:
        """Raise an XarError that says where a point is, unless it is in free space."""
        if not self.contains(point):
            low, high = map(point_text, self.bounds)
            raise XarError(f"{point_text(point)} is off the map, which spans {low} to {high}")
        if (occupancy := self.at(point)) != FREE:
            where = "in unknown space" if occupancy == UNKNOWN else "inside a wall or an obstacle"
            raise XarError(f"{point_text(point)} is {where}")

    def sees(self, point: ArrayLike, others: Floats) -> Bools:
        """Say which of the others a straight line from `point` reaches over free pixels alone."""
        origin = np.asarray(point, float)
        ways = others - origin
        samples = 2 + int(4 * np.abs(ways).max(initial=0) / self.resolution)
        line = np.linspace(0, 1, samples)[:, None, None] * ways + origin
        return np.asarray((self.at(line) == FREE).all(axis=0))

    def under(self, area: ArrayLike) -> tuple[Ints, Ints]:
        """Return the rows and columns of the pixels under a passage's area."""
        low, high = bounds(area)
        around = self.to_pixels(corners(area))
        first = (around.min(axis=0) - 1).clip(0, self.grid.shape[::-1]).astype(int)
        last = (around.max(axis=0) + 1).clip(0, self.grid.shape[::-1]).astype(int)
        pixels = np.mgrid[first[0] : last[0], first[1] : last[1]].reshape(2, -1).T
        points, half = self.to_points(pixels + 0.5), self.half_pixel - 1e-6
        if is_box(area):
            reach = np.maximum((high - low) / 2, 2e-6) + half
            inside = (np.abs(points - (low + high) / 2) < reach).all(axis=1)
        else:
            inside = distances(area, points - half, points + half) == 0
        return pixels[inside, 1], pixels[inside, 0]

    def has_floor(self, area: ArrayLike) -> bool:
        """Say whether any free pixel lies under an area."""
        return bool((self.grid[self.under(area)] == FREE).any())

    def outline(self) -> Floats:
        """Return the centres of the pixels, on the map or around it, where free space ends."""
        free = np.pad(self.grid == FREE, 2)
        borders = free[:-2, 1:-1] | free[2:, 1:-1] | free[1:-1, :-2] | free[1:-1, 2:]
        borders &= ~free[1:-1, 1:-1]
        if np.count_nonzero(borders) > MOST_BORDER_PIXELS:
            raise XarError(
                f"map: more than the limit of {MOST_BORDER_PIXELS:,} pixels border on free space; "
                "remove its speckles, or lower its resolution"
            )
        return self.to_points(np.argwhere(borders)[:, ::-1] - 0.5)

    @property
    def bounds(self) -> Floats:
        """The lower left and upper right corner of the map's bounding box in the map frame."""
        height, width = self.grid.shape
        corners = self.to_points([(0, 0), (width, 0), (0, height), (width, height)])
        return np.array([corners.min(axis=0), corners.max(axis=0)])

    @property
    def is_turned(self) -> bool:
        """Whether the origin's yaw moves any corner of the map by half a pixel or more."""
        reach = math.hypot(*self.grid.shape)
        return abs(math.remainder(self.origin[2], math.tau)) * reach >= 0.5

    @property
    def half_pixel(self) -> float:
        """How far a pixel reaches from its centre along the axes of the map frame."""
        return float(np.abs(self._axes[0]).sum() * self.resolution / 2)

    @cached_property
    def _axes(self) -> Floats:
        cos, sin = math.cos(self.origin[2]), math.sin(self.origin[2])
        return np.array([(cos, sin), (-sin, cos)])
