"""The slow part of modelling a scene, kept from one question to the next while it still holds."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

import numpy as np

from xar_ros.aliases import Floats
from xar_ros.caching import cached_method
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
_ZONES_KEPT = 64


class Sites:
    """Makes the sites of one map under one costmap's settings. They share their floor."""

    def __init__(self, grid: OccupancyMap, nav2: Nav2Parameters, mask: OccupancyMap | None) -> None:
        self._layers = Layers(grid, nav2, mask)
        area = np.count_nonzero(grid.grid == FREE) * grid.resolution**2
        quick = np.clip(np.sqrt(area / _QUICK_CELLS), NAV2_CELL, _COARSE_CELL)
        cell = round(float(max(quick, np.sqrt(area / _MOST_CELLS))), 2)
        self._fields = {"map": "map", "cell_size": cell, "robot_radius": nav2.robot_radius}
        self._bare: Site | None = None

    @cached_method(1)
    def open_passages(self, names: Names) -> Mapping[str, Passage]:
        """Return the named passages that lie on the floor, all of them open."""
        return {
            name: passage.model_copy(update={"open": True, "reason": ""})
            for name, passage in names.passages.items()
            if self._layers.map.has_floor(passage.area)
        }

    def outlines(self, zone: Floats) -> list[Area]:
        """Return polygons that cover the pixels with some centres (pixels, 2)."""
        return self._outlines(zone.tobytes())

    def site(
        self, here: tuple[float, float], names: Names, passages: Mapping[str, Passage]
    ) -> Site:
        """Return the floor that the robot can reach from `here`, with some places and passages."""
        return self._site(self._bare_site(here), names, tuple(passages.items()))

    def _bare_site(self, here: tuple[float, float]) -> Site:
        """Return a site without names: the same one for as long as the robot is on its floor."""
        with suppress(XarError):
            if self._bare:
                self._bare.floor.snap(here)
                return self._bare
        description = Description.checked(self._fields | {"start": here, "goal": here})
        self._bare = Site(description, self._layers)
        return self._bare

    @cached_method(1)
    def _site(self, bare: Site, names: Names, passages: tuple[tuple[str, Passage], ...]) -> Site:
        places = {name: at for name, at in names.places.items() if bare.floor.map.at(at) == FREE}
        ends = dict.fromkeys(("start", "goal"), bare.description.start)
        content = self._fields | ends | {"places": places, "passages": dict(passages)}
        return Site(Description.checked(content), self._layers, bare)

    @cached_method(_ZONES_KEPT)
    def _outlines(self, zone: bytes) -> list[Area]:
        grid = self._layers.map
        pixels = np.zeros(grid.grid.shape, bool)
        pixels[*grid.to_pixels(np.frombuffer(zone).reshape(-1, 2)).astype(int).T[::-1]] = True
        return outlines(grid, pixels)


sites_of = lru_cache(1)(Sites)
"""Gives the same `Sites` for as long as the map, the settings and the mask stay the same."""
