"""A building as a world model."""

from __future__ import annotations

import copy
import math
import re
from contextlib import suppress
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from typing_extensions import override

from xar_ros import checks
from xar_ros.aliases import Arrays, Bools, Goal, Ints, Row, Value
from xar_ros.errors import XarError
from xar_ros.io.document import naming
from xar_ros.worlds.building.closures import FloorTables
from xar_ros.worlds.building.description import CLOSED, OPEN, Description
from xar_ros.worlds.building.lattice import COMPASS
from xar_ros.worlds.building.layers import Layers
from xar_ros.worlds.building.occupancy import point_text
from xar_ros.worlds.building.repairs import repaired_site
from xar_ros.worlds.building.sides import passages_beside
from xar_ros.worlds.building.site import Site
from xar_ros.worlds.building.text import sketch
from xar_ros.worlds.building.wording import BuildingWording
from xar_ros.worlds.model import WorldModel
from xar_ros.worlds.space import Variables

MOST_CANDIDATES = 25_000
MOST_ENTRIES = 250_000_000
"""Candidates times cells."""
_USUAL_MISTAKES = 2

_INITIALS = {re.sub("orth|outh|ast|est", "", name): name for name in COMPASS}


class Building(WorldModel):
    """A round robot drives over a map whose passages are each open or closed.

    Lengths are in metres, and points in the map frame. A passage's code is 1 if it is closed.

    Attributes:
        site: the floor's cells, and where the places and passages lie on them.
        map: the occupancy grid, with its resolution and origin.
        cell_size: the side of a cell.
        robot_radius: how far the robot's centre stays from walls and closed passages.
        places: each place's x and y.
        areas: each passage's lower left and upper right corner, or the corners of its polygon.
        points: each state's x and y, as an array.
        goal: a place's name or a point.
        goal_state: the number of the goal's cell.
    """

    kind = "building"
    actions = tuple(COMPASS)
    goal: Goal

    def __init__(self, name: str, site: Site) -> None:
        self.name, self.site, self.map, description = name, site, site.floor.map, site.description
        self.cell_size, self.robot_radius = description.cell_size, description.robot_radius
        self.places = description.places
        self.areas, self.points = self.site.areas, self.site.floor.points
        self.place_names = (*self.areas, *self.places)
        self.states = site.floor.states
        self.default_start = self.site.floor.snap(self.site.point(description.start))
        with naming("goal"):
            self._set_goal(description.goal)
        self._listed = self.features.encode(description.world)[None]

    @classmethod
    def read(cls, path: Path) -> Building:
        """Read a building file, and the map and other files that it names.

        Raises:
            XarError: A file cannot be read, or the robot cannot get from the start to the goal.
        """
        description = Description.read(path)
        layers = Layers.read(description, path)
        with naming(path):
            return cls.described(path.stem, description, layers)

    @classmethod
    def described(cls, name: str, description: Description, layers: Layers) -> Building:
        """Return the building of a description and its files, repaired and checked as a file is."""
        building = cls(name, repaired_site(layers.completed(description), layers))
        building._check_route()
        return building

    @cached_property
    @override
    def features(self) -> Variables:
        return Variables("world", {name: [OPEN, CLOSED] for name in self.areas})

    @property
    @override
    def default_world(self) -> dict[str, Value]:
        return self.features.decode(self._listed[0])

    @property
    @override
    def wording(self) -> BuildingWording:
        return BuildingWording(self, self.site)

    @property
    @override
    def aliases(self) -> dict[str, str]:
        passages = self.site.description.passages
        return {alias: name for name, each in passages.items() for alias in each.aliases}

    @override
    def whole_world(self, world: Row, base: Row | None = None) -> dict[str, Value]:
        """Complete a user's world from `base`, and from the building file's own."""
        return {**self.default_world, **(base or {}), **self.features.cleaned(world)}

    @override
    def tables_of(self, codes: Ints) -> tuple[FloorTables, Ints]:
        tables = FloorTables(self.site.closures, codes.astype(bool), self.goal_state)
        return tables, np.arange(len(codes))

    @override
    def candidates(self, robot: Row) -> Ints:
        """Return the worlds within `max_mistakes` of the robot's, the nearest first."""
        own = self.features.encode(robot)
        if len(self._listed) > 1 and np.array_equal(own, self._listed[0]):
            return self._listed
        sizes = range(self._most_mistakes() + 1)
        mistakes = [wrong for size in sizes for wrong in combinations(range(len(own)), size)]
        codes = np.tile(own, (len(mistakes), 1))
        for row, wrong in zip(codes, mistakes, strict=True):
            row[list(wrong)] ^= 1
        return codes

    @override
    def place(self, place: Goal) -> Goal:
        """Return the name of a passage or a place, or a point that lies in no passage."""
        return self.site.subject(checks.place(place))

    @override
    def region(self, place: Goal) -> Ints:
        """Return the cells of a passage, or those around a place or a point."""
        return self.site.region(self.place(place))

    @override
    def features_on(self, states: Ints, actions: Ints) -> list[str]:
        barring = self.site.closures.barring(states, actions)
        return [self.features.names[passage] for passage in np.flatnonzero(barring)]

    @override
    def landmark(self, taken: Ints, avoided: Ints) -> str | None:
        """Name the passage, or else the place, on `taken` that is farthest from `avoided`."""
        return self.site.landmark(taken, avoided)

    @override
    def passages_beside(self, route: Ints) -> dict[str, list[str]]:
        return passages_beside(self.points[route], self.areas, self.map)

    def closed_in(self, world: Row) -> list[str]:
        """Return the closed passages of a world, which may leave out those that are as usual."""
        return [name for name, value in self.whole_world(world).items() if value == CLOSED]

    def closed_marks(self, world: Row) -> Bools:
        """Mark the closed passages (passages,) of a world that gives the value of each."""
        return self.features.encode(world).astype(bool)

    def closed_mask(self, world: Row) -> Bools:
        """Mark the pixels of `map.grid` that a world's closed passages cover."""
        mask = np.zeros(self.map.grid.shape, bool)
        for name in self.closed_in(world):
            mask[self.map.under(self.areas[name])] = True
        return mask

    @override
    def with_goal(self, goal: Goal) -> Building:
        """Return the same worlds with another goal: a place or a point."""
        building = copy.copy(self)
        building._set_goal(checks.place(goal))
        return building

    @override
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
        return self.site.floor.snap(point)

    @override
    def action_number(self, action: str) -> int:
        """Return the number of a move, which may also be spelt as "north-east" or "NE"."""
        plain = re.sub(r"[\s_-]", "", action).lower() if isinstance(action, str) else ""
        plain = _INITIALS.get(plain, plain)
        return super().action_number(plain if plain in COMPASS else action)

    @override
    def render_text(self, world: Row, state: Row | None = None) -> str:
        """Draw walls (#), closed passages (X), open ones (/), the goal (G) and the robot (R)."""
        world = self.whole_world(world)
        areas = [("X" if world[name] == CLOSED else "/", area) for name, area in self.areas.items()]
        marks = [("G", self.points[self.goal_state])]
        if state:
            marks.append(("R", self.points[self.state_number(state)]))
        return f"{sketch(self.map, self.points, areas, marks)}\n{self.wording.row(world)}"

    @override
    def stored(self) -> tuple[dict[str, Any], Arrays]:
        """Return the building file's content, the grid, the goal and any fixed candidates."""
        description = self.site.description.model_dump(mode="json")
        spec, arrays = self.site.layers.stored()
        spec |= {
            "name": self.name,
            "description": description,
            "passages": list(self.areas),
            "goal": self.goal,
        }
        return spec, arrays | {"closed": self._listed.astype(bool)}

    @classmethod
    @override
    def restore(cls, spec: dict[str, Any], arrays: Arrays) -> Building:
        """Rebuild a building without its files."""
        content = {"clearance": 0} | spec["description"]  # version 1 counted length alone
        in_order = {name: content["passages"][name] for name in spec["passages"]}
        description = Description.checked(content | {"passages": in_order})
        building = cls(spec["name"], Site(description, Layers.restore(spec, arrays)))
        building._listed = arrays["closed"].astype(np.int32)
        return building.with_goal(spec["goal"])

    def _set_goal(self, goal: Goal) -> None:
        self.goal = self.site.spelt(goal)
        point = self.site.point(goal)
        self.map.check_free(point)
        try:
            self.goal_state = self.site.floor.snap(point)
        except XarError as error:
            if (narrow := self.site.narrow(self.goal)) is None:
                raise
            gap, passage = narrow
            name = self.wording.place(passage) if passage else f"the gap at {point_text(gap.point)}"
            raise XarError(
                f"{error}: {name} is {gap.width:g} m wide, and the robot needs {gap.needed:g} m"
            ) from error

    def _most_mistakes(self) -> int:
        """Return `max_mistakes` or, if the file gives none, the usual number where that fits."""
        passages, cells = len(self.areas), len(self.states)
        most, given = (
            min(MOST_CANDIDATES, MOST_ENTRIES // cells),
            self.site.description.max_mistakes,
        )
        for mistakes in [given] if given else range(_USUAL_MISTAKES, 0, -1):
            count = sum(math.comb(passages, size) for size in range(min(mistakes, passages) + 1))
            if count <= most:
                return min(mistakes, passages)
        raise XarError(
            f"max_mistakes: {mistakes} among {passages} passages make {count:,} candidates, and "
            f"the limit on {cells:,} cells is {most:,}; lower it, raise cell_size, or use the "
            "method bayes with no prior, which needs no candidates"
        )

    def _check_route(self) -> None:
        """Refuse a file in whose own world the robot cannot get from the start to the goal."""
        world, closed = self.world(self.default_world), self._listed[0].astype(bool)
        for field, cell in (("start", self.default_start), ("goal", self.goal_state)):
            if not world.has(cell):
                raise XarError(f"{field}: is in a closed passage, or within robot_radius of one")
        if np.isinf(self.site.closures.search(closed).run(self.default_start)[self.goal_state]):
            raise XarError(
                f"goal: cannot be reached from the start ({self.wording.row(self.default_world)})"
            )
