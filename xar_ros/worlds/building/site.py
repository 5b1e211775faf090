"""Where a building's places and passages lie on its floor. All its worlds and goals share this."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from xar_ros.aliases import Bools, Floats, Goal, Ints
from xar_ros.caching import cached_method
from xar_ros.checks import known_name
from xar_ros.errors import XarError
from xar_ros.io.document import naming
from xar_ros.worlds.building.area import Area, bounds, centre, distances, is_box
from xar_ros.worlds.building.closures import Closures
from xar_ros.worlds.building.description import Description
from xar_ros.worlds.building.door_graph import DoorGraph
from xar_ros.worlds.building.floor import Floor
from xar_ros.worlds.building.gaps import Gap, Gaps
from xar_ros.worlds.building.layers import Layers
from xar_ros.worlds.building.occupancy import FREE, point_text
from xar_ros.worlds.building.search import CellSearch
from xar_ros.worlds.tables import UNAVAILABLE

PASSING = (1.0, 2.0)
"""A route passes a point if it comes as near as the nearest wall, held within these metres."""
_REGIONS_KEPT = 1024


class Site:
    """The names of a building file, found on its floor.

    Args:
        description: the building file's content, as `Layers.completed` returns it.
        layers: the map and Nav2's files.
        same_floor: a site with the same map, cells and robot. Its floor is then not made again.

    Attributes:
        passages: each passage's number, in the file's order.
        areas: each passage's box or polygon.
        closures: what closing each passage takes away.
        gaps: measures the places that are too narrow for the robot.
    """

    def __init__(
        self, description: Description, layers: Layers, same_floor: Site | None = None
    ) -> None:
        self.description, self.areas = description, description.areas
        self.layers, grid = layers, layers.map
        self.passages = {name: number for number, name in enumerate(description.passages)}
        self._names = {name: name for name in [*description.passages, *description.places]}
        for name, passage in description.passages.items():
            self._names |= dict.fromkeys(passage.aliases, name)
        with naming("start"):
            start = self.point(description.start)
        label = f"places: {description.start}" if description.start in description.places else None
        with naming(label or "start"):
            grid.check_free(start)
        if same_floor:
            self.floor: Floor = same_floor.floor
            self.gaps: Gaps = same_floor.gaps
        else:
            rule = layers.costs(description)
            self.floor = Floor(grid, description.cell_size, rule, start, layers.fit_gaps)
            self.gaps = Gaps(self.floor)
        for name, point in description.places.items():
            with naming(f"places: {name}"):
                grid.check_free(point)
        self._doorways = []
        for name, area in self.areas.items():
            with naming(f"passages: {name}: area"):
                self._doorways.append(self._doorway(area))
        self.closures = Closures(self.floor, list(description.passages.values()))

    @cached_property
    def door_graph(self) -> DoorGraph:
        """The distances between the doors."""
        return DoorGraph(self.floor, self.closures)

    @cached_property
    def spots(self) -> dict[str, tuple[float, float]]:
        """The x and y of each place, and of the middle of each passage."""
        return self.description.places | {name: centre(area) for name, area in self.areas.items()}

    def spelt(self, place: Goal) -> Goal:
        """Return a place's name as the file spells it, and a point as it is."""
        if isinstance(place, str):
            return known_name(place, self.description.places, "place")
        return place

    def subject(self, place: Goal) -> Goal:
        """Return what a question is about: a passage, a place, or a point that is in no passage."""
        if isinstance(place, str):
            return self._names[known_name(place, self._names, "passage or place")]
        self.floor.map.check_free(place)
        return self._passage_at(place, 0.0) or place

    def point(self, place: Goal) -> tuple[float, float]:
        """Return where a place is."""
        place = self.spelt(place)
        return self.description.places[place] if isinstance(place, str) else place

    def landmark(self, taken: Ints, avoided: Ints) -> str | None:
        """Name the passage, or else the place, on one route that is farthest from the other."""
        if not len(avoided) or not len(taken):
            return None
        points = self.floor.points
        on_taken, on_avoided = np.zeros((2, len(points)), bool)
        on_taken[taken] = on_avoided[avoided] = True
        other = KDTree(points[avoided])
        for names_near in (self._passages_on, self._places_near):
            regions = {name: self.region(name) for name in names_near(taken)}
            distances = {
                name: other.query(points[cells[on_taken[cells]]])[0].min()
                for name, cells in regions.items()
                if on_taken[cells].any() and not on_avoided[cells].any()
            }
            if distances:
                return max(distances, key=distances.__getitem__)
        return None

    def surcharges(self, closed: Bools, cells: Ints, moves: Ints) -> Floats:
        """Return what some steps cost beyond their length: by obstacles, and by a keepout mask.

        Args:
            closed: marks the closed passages.
            cells: where each step begins.
            moves: each step's move.
        """
        floor = self.floor
        lengths = np.hypot(*(floor.points[floor.neighbours[cells, moves]] - floor.points[cells]).T)
        beyond = self.closures.costs(closed, cells)[np.arange(len(cells)), moves] - lengths
        masked = self.layers.discourages(floor.points[cells])
        return np.array([beyond[~masked].sum(), beyond[masked].sum()])

    @cached_method(_REGIONS_KEPT)
    def region(self, subject: Goal) -> Ints:
        """Return the cells of a passage, or around a place or a point; none if out of reach."""
        if subject in self.passages:
            return self._doorways[self.passages[str(subject)]]
        point = self.point(subject)
        with suppress(XarError):
            if isinstance(subject, str) or self.gaps.at(point) is None:
                return self._around(point)
        return np.empty(0, np.intp)

    @cached_method(_REGIONS_KEPT)
    def narrow(self, subject: Goal) -> tuple[Gap, str | None] | None:
        """Return the gap that keeps the robot from a subject, and the passage there if any.

        It is None where the robot fits, and where walls leave no gap at all.
        """
        reached = len(self.region(subject)) > 0
        if subject in self.passages:
            if reached and self.closures.doorway(self.passages[str(subject)]).has_two_sides:
                return None
            point = self.gaps.middle(self.areas[str(subject)])
        elif reached:
            return None
        else:
            point = self.point(subject)
        gap = self.gaps.at(point) or (None if reached else self.gaps.on_way_to(point))
        return None if gap is None else (gap, self._passage_at(gap.point, 2 * self.floor.cell))

    def _passage_at(self, point: tuple[float, float], margin: float) -> str | None:
        boxes, areas = self._boxes, list(self.areas.values())
        outside = np.maximum(boxes[:, 0] - point, point - boxes[:, 1]).max(axis=1)
        for number in np.flatnonzero(outside <= margin):
            if not is_box(areas[number]):
                outside[number] = distances(areas[number], point)
        if not (outside <= margin).any():
            return None
        return list(self.areas)[int(outside.argmin())]

    @cached_property
    def _boxes(self) -> Floats:
        """The box around each passage (passages, 2, 2)."""
        return np.reshape([bounds(area) for area in self.areas.values()], (-1, 2, 2))

    def _doorway(self, area: Area) -> Ints:
        grid = self.floor.map
        covered = grid.grid[grid.under(area)]
        if not len(covered):
            low, high = map(point_text, grid.bounds)
            raise XarError(f"is off the map, which spans {low} to {high}")
        if not (covered == FREE).any():
            raise XarError("blocks nothing: it has no free space, and the map must show it open")
        return self.floor.inside(area)

    def _around(self, point: tuple[float, float]) -> Ints:
        """Return the cells within a short walk of a point. That walk ends at a passage."""
        floor, home = self.floor, self.floor.snap(point, slack=PASSING[0])
        if self.layers.discourages(point):  # a way that only came near would miss what is meant
            return np.array([home])
        reach = float(np.clip(floor.clearance(point), *PASSING))
        cells = floor.near(floor.points[home], reach)
        moves, doorway = floor.neighbours[cells], self._doorway_of
        leaves = (doorway[cells, None] >= 0) & (doorway[moves] != doorway[cells, None])
        lengths = floor.move_costs(cells, np.ones(len(floor.points)))
        walked = CellSearch(floor, cells, np.where(leaves, UNAVAILABLE, moves), lengths).run(home)
        return np.asarray(cells[walked <= reach + 1e-9])

    @cached_property
    def _doorway_of(self) -> Ints:
        """The passage that each cell lies in, or -1."""
        numbers = np.full(len(self.floor.points), -1, np.int32)
        for number, cells in enumerate(self._doorways):
            numbers[cells] = number
        return numbers

    def _passages_on(self, route: Ints) -> list[str]:
        names, numbers = list(self.passages), np.unique(self._doorway_of[route])
        return [names[number] for number in numbers[numbers >= 0]]

    def _places_near(self, route: Ints) -> list[str]:
        places = self.description.places
        reach = PASSING[1] + self.floor.radius + 2 * self.floor.cell
        apart, _ = KDTree(self.floor.points[route]).query(np.reshape([*places.values()], (-1, 2)))
        return [name for name, distance in zip(places, apart, strict=True) if distance <= reach]
