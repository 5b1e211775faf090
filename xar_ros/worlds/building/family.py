"""The worlds of a building as transition tables."""

from __future__ import annotations

import copy
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse.csgraph import breadth_first_order

from xar_ros import checks
from xar_ros.aliases import Arrays, Bools, Floats, Goal, Index, Ints, Row, Value
from xar_ros.errors import XarError
from xar_ros.io.document import naming
from xar_ros.worlds.building.description import CLOSED, OPEN, Description
from xar_ros.worlds.building.floor import COMPASS, STANDING, Floor
from xar_ros.worlds.building.occupancy import OccupancyMap
from xar_ros.worlds.building.site import Site
from xar_ros.worlds.building.text import sketch
from xar_ros.worlds.building.wording import BuildingWording
from xar_ros.worlds.family import UNAVAILABLE, Family
from xar_ros.worlds.space import Space
from xar_ros.worlds.steps import step_graph

__all__ = ["CLOSED", "OPEN", "Building"]

MOST_CANDIDATES = 25_000
MOST_ENTRIES = 250_000_000
"""Candidates times cells."""

_BARRED = np.where(
    np.arange(2 * STANDING)[:, None] >> np.arange(len(COMPASS)) & 1, UNAVAILABLE, 0
).astype(np.int32)
"""For each set of lost bits, what to OR onto a cell's neighbours: UNAVAILABLE has all bits set."""
_INITIALS = {re.sub("orth|outh|ast|est", "", name): name for name in COMPASS}


class Building(Family):
    """A round robot drives over a map whose passages are each open or closed.

    Lengths are in metres, and points in the map frame.

    Attributes:
        map: the occupancy grid, with its resolution and origin.
        cell_size: the side of a cell.
        robot_radius: how far the robot's centre stays from walls and closed passages.
        places: each place's x and y.
        areas: each passage's lower left and upper right corner.
        points: each state's x and y, as an array.
        goal: a place's name or a point.
        goal_state: the number of the goal's cell.
    """

    kind = "building"
    derived = True
    has_places = True
    actions = tuple(COMPASS)
    default_robot = 0
    goal: Goal

    def __init__(self, name: str, description: Description, grid: OccupancyMap) -> None:
        self.name, self.map = name, grid
        self.cell_size, self.robot_radius = description.cell_size, description.robot_radius
        self.places = description.places
        self.areas = description.areas
        self._site = Site(description, grid)
        self._floor: Floor = self._site.floor
        self.points = self._floor.points
        self.states = Space("state", ("x", "y"), map(tuple, self.points.tolist()))
        self.default_start = self._floor.snap(self._site.point(description.start))
        with naming("goal"):
            self._set_goal(description.goal)
        self._own = description.world
        self._set_worlds(self._closed_in([self._own]))

    @classmethod
    def read(cls, path: Path) -> Building:
        """Read a building file and its map."""
        description = Description.read(path)
        grid = description.read_map(path)
        with naming(path):
            building = cls(path.stem, description, grid)
            building._check_route()
            building._set_worlds(building._near(building._own))
        return building

    @property
    def wording(self) -> BuildingWording:
        """How to speak of doors, places and metres."""
        return BuildingWording(self)

    def _successors(self, worlds: Index, states: Index) -> Ints:
        lost = self._lost_bits(worlds, states)
        table = _BARRED.take(lost, axis=0)
        table |= self._neighbours.take(states, axis=0)
        return np.asarray(table)

    def _has(self, worlds: Index, states: Index) -> Bools:
        return np.asarray(self._lost_bits(worlds, states) < STANDING)

    def is_goal(self, worlds: Index, states: Index) -> Bools:
        """Say whether each state is the goal's cell."""
        return np.asarray((np.asarray(states) == self.goal_state) & np.ones(np.shape(worlds), bool))

    def costs(self, worlds: Index, states: Index) -> Floats:
        """Return each move's length."""
        return self._floor.lengths

    def region(self, place: Goal) -> Ints:
        """Return the cells of a passage, or those around a place or a point."""
        return self._site.region(checks.place(place))

    def landmark(self, taken: Ints, avoided: Ints) -> str | None:
        """Name the passage, or else the place, on `taken` that is farthest from `avoided`."""
        return self._site.landmark(taken, avoided)

    def differing(self, world: int) -> Bools:
        """Say in which passages each world differs from `world`."""
        return np.asarray(self.worlds.codes != self.worlds.codes[world])

    def world_with(self, raised: frozenset[str]) -> Row:
        """Return the world in which just these passages are closed."""
        return {name: CLOSED if name in raised else OPEN for name in self.areas}

    def raised_in(self, world: Row) -> frozenset[str]:
        """Return the closed passages of a world."""
        return frozenset(name for name, value in self.whole_world(world).items() if value == CLOSED)

    def barring(self, states: Ints, actions: Ints) -> list[str]:
        """Return the passages whose closing stops any of these steps, in the order of the steps."""
        return self._site.barring(states, actions)

    def exposed_to(self, barrier: str) -> Ints:
        """Return the cells that closing a passage takes away, or takes a move from."""
        return self._site.exposed_to(barrier)

    def closed_mask(self, world: Row) -> Bools:
        """Mark the pixels of `map.grid` that a world's closed passages cover."""
        mask = np.zeros(self.map.grid.shape, bool)
        for name in self.raised_in(world):
            mask[self.map.under(self.areas[name])] = True
        return mask

    def with_goal(self, goal: Goal) -> Building:
        """Return the same worlds with another goal: a place or a point."""
        building = copy.copy(self)
        building._set_goal(checks.place(goal))
        return building

    def with_worlds(self, worlds: Sequence[Row]) -> Building:
        """Return the building with just these whole worlds, the first being the robot's."""
        building = copy.copy(self)
        building._set_worlds(self._closed_in(worlds))
        return building

    def candidates(self, robot: Row) -> Space:
        """Return the worlds within `max_mistakes` of the robot's, the nearest first."""
        return self._space(self._near(self.whole_world(robot)))

    def whole_world(self, world: Row, base: Row | None = None) -> dict[str, Value]:
        """Complete a user's world from `base`, and from the building file's own."""
        return {**self._own, **(base or {}), **self.worlds.cleaned(world)}

    def state_number(self, state: Row) -> int:
        """Return the cell of a point: the nearest one that no wall parts from it."""
        with suppress(KeyError, TypeError, IndexError):
            if len(state) == 2:
                return self.states.numbers[state["x"], state["y"]]
        named = self.states.named(state)
        try:
            point = checks.place([float(named[name]) for name in "xy"])
        except (KeyError, TypeError, ValueError, OverflowError):
            raise XarError(f"a state is x and y in metres; got {checks.quoted(state)}") from None
        return self._floor.snap(point)

    def action_number(self, action: str) -> int:
        """Return the number of a move, which may also be spelt as "north-east" or "NE"."""
        plain = re.sub(r"[\s_-]", "", action).lower() if isinstance(action, str) else ""
        plain = _INITIALS.get(plain, plain)
        return super().action_number(plain if plain in COMPASS else action)

    def render_text(self, world: Row, state: Row | None = None) -> str:
        """Draw walls (#), closed passages (X), open ones (/), the goal (G) and the robot (R)."""
        world = self.whole_world(world)
        areas = [("X" if world[name] == CLOSED else "/", area) for name, area in self.areas.items()]
        marks = [("G", self.points[self.goal_state])]
        if state:
            marks.append(("R", self.points[self.state_number(state)]))
        return f"{sketch(self.map, self.points, areas, marks)}\n{self.wording.row(world)}"

    def stored(self) -> tuple[dict[str, Any], Arrays]:
        """Return the building file's content, the grid, the goal and the candidates."""
        description = self._site.description.model_dump(mode="json")
        spec = {
            "name": self.name,
            "description": description,
            "passages": list(self.areas),
            "goal": self.goal,
            "resolution": self.map.resolution,
            "origin": self.map.origin,
        }
        return spec, {"grid": self.map.grid, "closed": self.worlds.codes.astype(bool)}

    @classmethod
    def restore(cls, spec: dict[str, Any], arrays: Arrays) -> Building:
        """Rebuild a building without its files."""
        content = spec["description"]
        in_order = {name: content["passages"][name] for name in spec["passages"]}
        grid = OccupancyMap(arrays["grid"], spec["resolution"], tuple(spec["origin"]))
        building = cls(spec["name"], Description.checked(content | {"passages": in_order}), grid)
        building._set_worlds(arrays["closed"])
        return building.with_goal(spec["goal"])

    def _lost_bits(self, worlds: Index, states: Index) -> Ints:
        return self._lost.take(np.multiply(worlds, self._lost.shape[1]) + self._site.zones[states])

    def _set_goal(self, goal: Goal) -> None:
        self.goal = self._site.spelt(goal)
        self.goal_state = self._floor.snap(self._site.point(goal))
        self._neighbours = self._floor.neighbours.copy()
        self._neighbours[self.goal_state] = UNAVAILABLE

    def _set_worlds(self, closed: Bools) -> None:
        self.worlds = self._space(closed)
        self._lost = self._site.lost_bits(closed)

    def _space(self, closed: Bools) -> Space:
        rows = np.array([OPEN, CLOSED], object)[closed.astype(int)].tolist()
        space = Space("world", self.areas, map(tuple, rows))
        space.values = {name: [OPEN, CLOSED] for name in self.areas}
        space.codes = closed.astype(np.int32)
        return space

    def _closed_in(self, worlds: Sequence[Row]) -> Bools:
        if isinstance(worlds, Space):
            return worlds.codes.astype(bool)
        return np.array([[world[name] == CLOSED for name in self.areas] for world in worlds], bool)

    def _near(self, robot: Row) -> Bools:
        """Return the closed passages of the worlds within `max_mistakes` of the robot's."""
        passages, cells = len(self.areas), len(self.states)
        sizes = range(min(self._site.description.max_mistakes, passages) + 1)
        count = sum(math.comb(passages, size) for size in sizes)
        most = min(MOST_CANDIDATES, MOST_ENTRIES // cells)
        if count > most:
            raise XarError(
                f"max_mistakes: {sizes[-1]} among {passages} passages make {count:,} candidates, "
                f"and the limit on {cells:,} cells is {most:,}; lower it, or raise cell_size"
            )
        closed = self._closed_in([robot]).repeat(count, axis=0)
        mistakes = (wrong for size in sizes for wrong in combinations(range(passages), size))
        for row, wrong in zip(closed, mistakes, strict=True):
            row[list(wrong)] ^= True
        return closed

    def _check_route(self) -> None:
        """Refuse a file in whose own world the robot cannot get from the start to the goal."""
        for field, cell in (("start", self.default_start), ("goal", self.goal_state)):
            if not self.has(0, cell):
                raise XarError(f"{field}: is in a closed passage, or within robot_radius of one")
        steps = step_graph(self.successors(0, self.all_states)[None])
        if self.goal_state not in breadth_first_order(steps, self.default_start)[0]:
            closed = self.wording.row(self._own)
            raise XarError(f"goal: cannot be reached from the start ({closed})")
