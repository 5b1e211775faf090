"""The slow part of modelling a scene, kept from one question to the next while it still holds."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

import numpy as np

from xar_ros.aliases import Floats
from xar_ros.errors import XarError
from xar_ros.observation.names import Names
from xar_ros.worlds.building.area import Area
from xar_ros.worlds.building.description import Description, Passage
from xar_ros.worlds.building.keepout import outlines
from xar_ros.worlds.building.layers import NAV2_CELL, Layers
from xar_ros.worlds.building.nav2_parameters import Nav2Parameters
from xar_ros.worlds.building.occupancy import FREE, OccupancyMap
from xar_ros.worlds.building.site import Site

_QUICK_CELLS, _COARSE_CELL, _MOST_CELLS = 16_000, 0.3, 150_000
"""Cells grow up to the coarse size, in metres, for a quick answer; beyond it only if they must."""


class Sites:
    """Makes the sites of one map under one costmap's settings. They share their floor."""

    def __init__(self, grid: OccupancyMap, nav2: Nav2Parameters, mask: OccupancyMap | None) -> None:
        self._layers, self._radius = Layers(grid, nav2, mask), nav2.robot_radius
        area = np.count_nonzero(grid.grid == FREE) * grid.resolution**2
        quick = np.clip(np.sqrt(area / _QUICK_CELLS), NAV2_CELL, _COARSE_CELL)
        self._cell = round(float(max(quick, np.sqrt(area / _MOST_CELLS))), 2)
        self._last: Site | None = None
        self._open: tuple[Names, dict[str, Passage]] | None = None
        self._outlines: list[tuple[Floats, list[Area]]] = []

    def open_passages(self, names: Names) -> Mapping[str, Passage]:
        """Return the named passages that lie on the floor, all of them open."""
        if self._open is None or self._open[0] is not names:
            passages = {
                name: passage.model_copy(update={"open": True, "reason": ""})
                for name, passage in names.passages.items()
                if self._layers.map.has_floor(passage.area)
            }
            self._open = names, passages
        return self._open[1]

    def outlines(self, zone: Floats) -> list[Area]:
        """Return polygons that cover the pixels with some centres (pixels, 2)."""
        for known, areas in self._outlines:
            if known is zone:
                return areas
        grid = self._layers.map
        pixels = np.zeros(grid.grid.shape, bool)
        pixels[*grid.to_pixels(zone).astype(int).T[::-1]] = True
        self._outlines = [*self._outlines[-63:], (zone, outlines(grid, pixels))]
        return self._outlines[-1][1]

    def site(
        self,
        here: tuple[float, float],
        places: Mapping[str, tuple[float, float]],
        passages: Mapping[str, Passage],
    ) -> Site:
        """Return the site with these names, on the floor that the robot can reach from `here`."""
        last, grid = self._last_around(here), self._layers.map
        places = {name: at for name, at in places.items() if grid.at(at) == FREE}
        if last and (last.description.places, last.description.passages) == (places, passages):
            return last
        content = {"map": "map", "cell_size": self._cell, "robot_radius": self._radius}
        content |= {"places": places, "start": here, "goal": here, "passages": passages}
        self._last = Site(Description.checked(content), self._layers, last.floor if last else None)
        return self._last

    def _last_around(self, point: tuple[float, float]) -> Site | None:
        with suppress(XarError):
            if self._last:
                self._last.floor.snap(point)
                return self._last
        return None


sites_of = lru_cache(1)(Sites)
"""Gives the same `Sites` for as long as the map, the settings and the mask stay the same."""
