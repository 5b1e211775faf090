"""Saying where something is: by the name of a place or passage, or else as seen from the robot."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from xar_ros.aliases import Floats
from xar_ros.errors import XarError
from xar_ros.observation.lines import distances, middle
from xar_ros.worlds.building import area
from xar_ros.worlds.building.description import Description, Passage
from xar_ros.worlds.building.occupancy import FREE, OccupancyMap
from xar_ros.worlds.wording import metres, with_article

_AT_PASSAGE, _AT_PLACE, _NEAR = 0.6, 1.5, 3.0
"""Metres within which something is in a passage, at a place, and near either."""
_THROUGH = 0.1
"""Metres within which a route goes through a passage."""
_KEPT_SECONDS, _ALIKE = 30.0, 0.9
_MOST_WORDS = 7
_SIDES = ("ahead of me", "to my left", "behind me", "to my right")


class Pose(NamedTuple):
    """Where the robot is in the map frame, in metres and radians."""

    x: float
    y: float
    yaw: float

    @property
    def point(self) -> Floats:
        """The x and y, as an array."""
        return np.array([self.x, self.y])


@dataclass(frozen=True, eq=False)
class Names:
    """The places and passages of a building. Whether a passage is called open is ignored."""

    places: dict[str, tuple[float, float]] = field(default_factory=dict)
    passages: dict[str, Passage] = field(default_factory=dict)

    @classmethod
    def read(cls, path: str | os.PathLike[str] | None) -> Names | None:
        """Return the names in a building file, or None if the path is None or empty."""
        if not path:
            return None
        description = Description.read(Path(path))
        return cls(description.places, description.passages)

    @classmethod
    def find(cls, grid: OccupancyMap, radius: float) -> Names:
        """Find and name a map's doorways, corridors and rooms, for a robot of some radius."""
        from xar_ros.worlds.building.annotation import annotate  # it loads scikit-image

        try:
            description = annotate(grid, radius)
        except XarError:
            return cls()
        return cls(description.places, description.passages)

    @property
    def labels(self) -> dict[str, tuple[float, float]]:
        """Where each name goes on a picture."""
        return self.places | {name: area.centre(each.area) for name, each in self.passages.items()}

    def passage_at(self, points: Floats, reach: float = _AT_PASSAGE) -> str | None:
        """Return the passage that is nearest to some points (points, 2), if any is within reach."""
        apart = {name: area.distances(p.area, points).min() for name, p in self.passages.items()}
        return _nearest(apart, reach)

    def destination(self, goal: Floats | None) -> str:
        """Name a goal, as in "the pharmacy" or "my goal"."""
        name = None if goal is None else self._place_at(goal[None], _AT_PLACE)
        return with_article(name) if name else "my goal"

    def way(self, points: Floats, pose: Pose | None) -> str:
        """Name where some points lie, as in "the north door" or "the path 3 m ahead of me"."""
        centre = np.array([middle(points)])
        short = self._short
        if name := short.passage_at(centre):
            return with_article(name)
        if name := short._place_at(centre, _NEAR) or short.passage_at(centre, _NEAR):
            return f"the path near {with_article(name)}"
        if pose is None:
            return "the path"
        east, north = centre[0] - pose.point
        side = round((math.atan2(north, east) - pose.yaw) / (math.pi / 2)) % len(_SIDES)
        far = round(math.hypot(east, north))
        return f"the path {metres(far) if far else 'just'} {_SIDES[side]}"

    def by(self, route: Floats, other: Floats | None = None) -> str:
        """Return " by the fire door" for the passage on a route that is farthest from another."""
        apart = {}
        for name, passage in self._short.passages.items():
            if len(inside := route[area.distances(passage.area, route) <= _THROUGH]):
                apart[name] = -distances(inside, route[[0, -1]] if other is None else other).min()
        farthest = _nearest(apart, -_AT_PLACE)
        return f" by {with_article(farthest)}" if farthest else ""

    @cached_property
    def _short(self) -> Names:
        """The names that are short enough to take in, in the middle of a sentence."""
        places = {name: at for name, at in self.places.items() if _is_short(name)}
        return Names(places, {name: p for name, p in self.passages.items() if _is_short(name)})

    def _place_at(self, points: Floats, reach: float) -> str | None:
        apart = distances(np.reshape(list(self.places.values()), (-1, 2)), points)
        return _nearest(dict(zip(self.places, apart.tolist(), strict=True)), reach)


class NameFinder:
    """Finds the names of one map after another. SLAM's come every few seconds, much alike."""

    def __init__(self) -> None:
        self._last: tuple[float, OccupancyMap, Names] | None = None

    def names(self, time: float, grid: OccupancyMap, radius: float) -> Names:
        """Return the names of a map that came at a time: those of a recent one, if it is alike."""
        if self._last:
            then, other, names = self._last
            if (
                time - then < _KEPT_SECONDS
                and min(_shared(grid, other), _shared(other, grid)) >= _ALIKE
            ):
                return names
        self._last = time, grid, Names.find(grid, radius)
        return self._last[2]


def _is_short(name: str) -> bool:
    return len(name.split()) <= _MOST_WORDS


def _shared(grid: OccupancyMap, other: OccupancyMap) -> float:
    """Return how much of one map's free space the other has."""
    pixels = np.argwhere(grid.grid[::5, ::5] == FREE)[:, ::-1] * 5 + 0.5
    return float(np.mean(other.at(grid.to_points(pixels)) == FREE)) if len(pixels) else 0.0


def _nearest(apart: dict[str, float], reach: float) -> str | None:
    name = min(apart, key=apart.__getitem__, default=None)
    return name if name is not None and apart[name] <= reach else None
