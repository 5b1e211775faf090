"""A building's places and passages, found on its floor. All its worlds and goals share this."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from xar_ros.aliases import Bools, Goal, Ints
from xar_ros.checks import known_name
from xar_ros.errors import XarError
from xar_ros.io.document import naming
from xar_ros.worlds.building.description import Area, Description
from xar_ros.worlds.building.floor import STANDING, Floor
from xar_ros.worlds.building.occupancy import FREE, OccupancyMap, point_text
from xar_ros.worlds.family import UNAVAILABLE
from xar_ros.worlds.steps import step_graph

PASSING = (1.0, 2.0)
"""A route passes a point if it comes as near as the nearest wall, held within these metres."""


class Site:
    """Where the names of a building file lie, and what closing each passage takes away.

    Attributes:
        zones: each cell's zone. The cells of a zone lose the same moves to the same passages.
    """

    def __init__(self, description: Description, grid: OccupancyMap) -> None:
        self.description = description
        with naming("start"):
            start = self.point(description.start)
        label = f"places: {description.start}" if description.start in description.places else None
        with naming(label or "start"):
            grid.check_free(start)
        self.floor = Floor(grid, description.cell_size, description.robot_radius, start)
        for name, point in description.places.items():
            with naming(f"places: {name}"):
                grid.check_free(point)
        self._doorways = {}
        for name, passage in description.passages.items():
            with naming(f"passages: {name}: area"):
                self._doorways[name] = self._doorway(passage.area)

        losses = [self.floor.blocked_by(p.area) for p in description.passages.values()]
        zones = np.zeros(len(self.floor.points), np.int64)
        for cells, bits in losses:
            _, split = np.unique(zones[cells] * 2 * STANDING + bits, return_inverse=True)
            zones[cells] = zones.max() + 1 + split
        self.zones: Ints = np.unique(zones, return_inverse=True)[1]
        self._losses = np.zeros((len(losses), self.zones.max() + 1), np.uint16)
        for lost, (cells, bits) in zip(self._losses, losses, strict=True):
            lost[self.zones[cells]] = bits

    def lost_bits(self, closed: Bools) -> NDArray[np.uint16]:
        """From which passages each world has closed, return the bits that each zone loses there."""
        lost = np.zeros((self._losses.shape[1], len(closed)), np.uint16)
        for passage in np.flatnonzero(closed.any(axis=0)):
            zones = np.flatnonzero(self._losses[passage])
            lost[zones] |= self._losses[passage, zones, None] * closed[:, passage]
        return lost.T.copy()

    def barring(self, states: Ints, actions: Ints) -> list[str]:
        """Return the passages whose closing stops any of these steps, in the order of the steps."""
        _, passages = np.nonzero((self._losses[:, self.zones[states]] >> actions & 1).T)
        names = list(self._doorways)
        return [names[passage] for passage in dict.fromkeys(passages.tolist())]

    def exposed_to(self, passage: str) -> Ints:
        """Return the cells that lose any bit when a passage is closed."""
        return np.flatnonzero(self._losses[list(self._doorways).index(passage), self.zones])

    def spelt(self, place: Goal) -> Goal:
        """Return a place's name as the file spells it, and a point as it is."""
        if isinstance(place, str):
            return known_name(place, self.description.places, "place")
        return place

    def point(self, place: Goal) -> tuple[float, float]:
        """Return where a place is."""
        place = self.spelt(place)
        return self.description.places[place] if isinstance(place, str) else place

    def region(self, place: Goal) -> Ints:
        """Return the cells of a passage, or those around a place or a point."""
        if not isinstance(place, str):
            return self._around(place)
        name = known_name(place, [*self._doorways, *self.description.places], "passage or place")
        if name in self._doorways:
            return self._doorways[name]
        with naming(name):
            return self._around(self.point(name))

    def landmark(self, taken: Ints, avoided: Ints) -> str | None:
        """Name the passage, or else the place, on one route that is farthest from the other."""
        if not len(avoided):
            return None
        on_taken, on_avoided = np.zeros((2, len(self.zones)), bool)
        on_taken[taken] = on_avoided[avoided] = True
        other = KDTree(self.floor.points[avoided])
        for regions in (self._doorways.items(), self._places_near(taken)):
            distances = {
                name: other.query(self.floor.points[cells[on_taken[cells]]])[0].min()
                for name, cells in regions
                if on_taken[cells].any() and not on_avoided[cells].any()
            }
            if distances:
                return max(distances, key=distances.__getitem__)
        return None

    def _doorway(self, area: Area) -> Ints:
        grid, cells = self.floor.map, self.floor.inside(area)
        covered = grid.grid[grid.under(area)]
        if not len(covered):
            low, high = map(point_text, grid.bounds)
            raise XarError(f"is off the map, which spans {low} to {high}")
        if not (covered == FREE).any():
            raise XarError("blocks nothing: it has no free space, and the map must show it open")
        if not len(cells):
            raise XarError(
                "blocks nothing: the robot cannot get there, or does not fit "
                "(see robot_radius and cell_size)"
            )
        return cells

    def _around(self, point: tuple[float, float]) -> Ints:
        floor = self.floor
        reach = np.clip(floor.clearance(point), *PASSING)
        walked = dijkstra(self._indoors, indices=floor.snap(point), limit=reach)
        return np.flatnonzero(np.isfinite(walked))

    @cached_property
    def _indoors(self) -> csr_array:
        """The moves that do not leave a passage, so that no place reaches through a door."""
        table = self.floor.neighbours.copy()
        for cells in self._doorways.values():
            table[cells] = np.where(np.isin(table[cells], cells), table[cells], UNAVAILABLE)
        return step_graph(table[None], self.floor.lengths)

    def _places_near(self, route: Ints) -> Iterator[tuple[str, Ints]]:
        """Yield the places that a route may pass, with their regions."""
        reach = PASSING[1] + self.floor.radius + 2 * self.floor.cell
        for name, point in self.description.places.items():
            if (np.abs(self.floor.points[route] - point).max(axis=1) <= reach).any():
                with suppress(XarError):  # no route passes a place that cannot be reached
                    yield name, self._around(point)
