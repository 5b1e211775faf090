"""Random trips through a doorway or an aisle, and what to put in their way.

This is the truth that `staged.py` judges by, so it uses none of the observer's code.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import shapely
from scipy import ndimage
from skimage.graph import MCP_Geometric

from xar_ros.worlds.building.occupancy import FREE, OCCUPIED, OccupancyMap

RADIUS, ROOMY = 0.25, 0.5
"""Metres of clearance that Nav2's robot needs, and that a trip's ends have."""
WIDTHS = 0.9, 3.2
LEAST_DETOUR = 1.5
TRIES = 3000


@dataclass(frozen=True)
class Stage:
    """A trip for which Nav2 plans through a gap, unless something is staged.

    Attributes:
        start: x, y and yaw.
        goal: x and y.
        gap: its two ends (2, 2), each at a wall.
        click: a point on the way through the gap.
        elsewhere: any other point that the robot could get to.
    """

    start: list[float]
    goal: list[float]
    gap: np.ndarray
    click: list[float]
    elsewhere: list[float]

    @property
    def line(self) -> shapely.LineString:
        return shapely.LineString(self.gap)

    def bar(self, depth: float) -> shapely.Polygon:
        """Return a shape that fills the gap."""
        return self.line.buffer(depth / 2, cap_style="flat")


class Stages:
    """Draws stages on a map. `plan` gives Nav2's path (points, 2) between two points."""

    def __init__(self, floor: OccupancyMap, plan: Callable, random: np.random.Generator) -> None:
        self._floor, self._plan, self._random = floor, plan, random
        self._room, self._walls = ndimage.distance_transform_edt(
            floor.grid == FREE, floor.resolution, return_indices=True
        )
        parts = ndimage.label(self._room > RADIUS)[0]
        self._inside = parts == np.bincount(parts[parts > 0]).argmax()
        rows, columns = np.indices(floor.grid.shape)
        self._centres = floor.to_points(np.stack([columns, rows], axis=-1) + 0.5)
        self._roomy = self._centres[self._inside & (self._room >= ROOMY)]
        self._near_walls = np.argwhere(self._inside & (self._room <= WIDTHS[1] / 2))

    def under(self, shape: shapely.Geometry) -> np.ndarray:
        """Return which of the map's pixels a shape covers."""
        low, high = np.reshape(shape.bounds, (2, 2))
        pixels = ((self._centres >= low) & (self._centres <= high)).all(axis=-1)
        pixels[pixels] = shapely.intersects_xy(shape, self._centres[pixels])
        return pixels

    def draw(self, *, way_round: bool) -> Stage | None:
        """Return a stage with or without a way round its gap; None if the map has no such."""
        for _ in range(TRIES):
            if (stage := self._any()) is None:
                continue
            ends = self._pixel(stage.start[:2]), self._pixel(stage.goal)
            rest = self._inside & ~self.under(stage.line.buffer(RADIUS + 0.1))
            parts = ndimage.label(rest)[0]
            if (parts[ends[0]] == parts[ends[1]]) != way_round:
                continue
            path = shapely.LineString(self._plan(stage.start[:2], stage.goal))
            if path.length > 9 or not path.intersects(stage.line):
                continue
            if not way_round or self._metres(rest, *ends) >= path.length + LEAST_DETOUR:
                return stage
        return None

    def _any(self) -> Stage | None:
        """Look for a gap at a random spot, and for a start and a goal on either side of it."""
        random, pixel = self._random, tuple(self._random.choice(self._near_walls))
        wall = self._centres[tuple(self._walls[:, *pixel])]
        across = (self._centres[pixel] - wall) / self._room[pixel]
        ray = wall + np.arange(self._room[pixel], WIDTHS[1], 0.02)[:, None] * across
        hits = ray[self._floor.at(ray) == OCCUPIED]
        if not len(hits) or (width := np.hypot(*(hits[0] - wall))) < WIDTHS[0]:
            return None
        middle, along = (wall + hits[0]) / 2, random.choice([-1, 1]) * across @ [[0, 1], [-1, 0]]
        if self._room[self._pixel(middle)] < 0.45 * width:
            return None
        offsets = self._roomy - middle
        apart, beyond = np.hypot(*offsets.T), offsets @ along
        starts = self._roomy[(beyond < -1.2) & (apart > 3.2) & (apart < 4.2)]
        goals = self._roomy[(beyond > 1.2) & (apart < 3.5)]
        if not (len(starts) and len(goals)):
            return None
        start, goal = random.choice(starts), random.choice(goals)
        yaw = np.arctan2(*(middle - start)[::-1]) + random.uniform(-0.5, 0.5)
        click = middle + random.uniform(-0.7, 0.7) * along
        if not self._inside[self._pixel(click)]:
            return None
        elsewhere = random.choice(self._roomy[apart < 10])
        gap = np.array([wall, hits[0]])
        return Stage([*start.tolist(), yaw], goal.tolist(), gap, click.tolist(), elsewhere.tolist())

    def _pixel(self, point: object) -> tuple[int, int]:
        column, row = self._floor.to_pixels(point).astype(int).tolist()
        return row, column

    def _metres(self, passable: np.ndarray, start: tuple, goal: tuple) -> float:
        costs, _ = MCP_Geometric(np.where(passable, 1.0, np.inf)).find_costs([start], [goal])
        return float(costs[goal] * self._floor.resolution)
