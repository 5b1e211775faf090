"""A lane graph as a world model.

Example:
    model = Lanes.read("hotel.building.yaml", fleet="tinyRobot_config.yaml")
    dialogue = Dialogue(Atlas.learn(model), start={"at": "lobby"}, goal="L3_room1")
"""

from __future__ import annotations

import copy
import gc
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from typing_extensions import override

from xar_ros import checks
from xar_ros.aliases import Arrays, Floats, Goal, Ints, Row, Step, Value
from xar_ros.errors import XarError
from xar_ros.io.document import beside, naming
from xar_ros.worlds.lanes.graph import LaneGraph
from xar_ros.worlds.lanes.layout import Layout
from xar_ros.worlds.lanes.moves import LaneTables, Moves
from xar_ros.worlds.lanes.places import Places
from xar_ros.worlds.lanes.reading import read_graph
from xar_ros.worlds.lanes.restrictions import Kind, RestrictionValues
from xar_ros.worlds.lanes.site_file import SiteFile, with_names
from xar_ros.worlds.lanes.text import sketch
from xar_ros.worlds.lanes.wording import LanesWording
from xar_ros.worlds.model import WorldModel
from xar_ros.worlds.space import Space

if TYPE_CHECKING:
    from xar_ros.worlds.building.occupancy import OccupancyMap

FilePath = str | os.PathLike[str]

MOST_CANDIDATE_ENTRIES = 20_000_000
"""Candidates times lanes, for the methods that list worlds."""

_MISTAKE_WEIGHTS = {
    Kind.LANE: 0.3,
    Kind.DOOR: 0.3,
    Kind.LIFT: 0.3,
    Kind.STOP: 0.05,
    Kind.NO_STOP: 1.0,
    Kind.DIRECTION: 1.0,
    Kind.SPEED: 1.0,
    Kind.FLEET: 0.3,
}
"""The odds of a mistake about what is as usual, beside those of not knowing of a closure.

These are assumptions, not measurements.
"""
_NUMBERED_LANE_WEIGHT = 0.05
"""For thinking that an open lane without a name is closed."""


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Pause the garbage collector, whose passes would double the time to build a large site."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Lanes(WorldModel):
    """The world model of a robot that follows directed lanes, through doors and by lifts.

    Pass it to `Atlas.learn`. A state is `{"at": name}`, and its number is the position of that
    vertex in the graph. After the graph's own vertices come the cabins at stops that a lift does
    not make.

    Args:
        graph: The vertices and lanes.
        start: The robot's usual place, as a name or a point; by default the first that has a name.
        goal: Its usual goal; by default the named place that is farthest from the start.
        world: The features that are not as usual, as in `{"lane 12": "closed"}`.
        grid: An occupancy grid to draw the lanes over.

    Attributes:
        graph: The graph as it was given.
        map: The occupancy grid, or None.
        layout: The graph's restrictions, and the arcs of each lane, door and lift.
        network: The arcs, with their costs in any world.
        moves: The action that takes each arc.
        places: Finds what a name or a point means.
        points: Each state's x and y (states, 2).

    Raises:
        XarError: The start, the goal or a feature is unknown, or one name stands for two things.
    """

    kind = "lanes"
    goal: str

    @_collector_paused()
    def __init__(
        self,
        graph: LaneGraph,
        start: Goal | None = None,
        goal: Goal | None = None,
        world: Row | None = None,
        grid: OccupancyMap | None = None,
    ) -> None:
        self.name, self.graph, self.map, self.layout = graph.name, graph, grid, Layout(graph)
        self.network, self.points = self.layout.network, self.layout.supposed.points
        self.moves, self.places = Moves(self.layout), Places(self.layout)
        self.actions, self.place_names = self.moves.names, tuple(self.places.names)
        self.states = Space("state", ("at",), ((name,) for name in self.layout.vertex_names))
        self._features = RestrictionValues(self.layout.restrictions)
        with naming("world"):
            self._unusual = self._features.cleaned(world or {})
        self._usual = self._features.decode(~self.layout.is_closure) | self._unusual
        self._weights = self._usual_weights()
        self.groups = self.groups  # made now, so that every goal shares them
        with naming("start"):
            self.default_start = self.places.usual_start() if start is None else self._vertex(start)
        with naming("goal"):
            farthest = self.places.farthest_from
            self._set_goal(farthest(self.default_start) if goal is None else self._vertex(goal))

    @classmethod
    @_collector_paused()
    def read(
        cls,
        path: FilePath,
        *,
        graph: int | None = None,
        fleet: FilePath | None = None,
        nav2: FilePath | None = None,
        map: FilePath | None = None,  # noqa: A002  # as a site file and Nav2 call it
    ) -> Lanes:
        """Read an Open-RMF building or nav graph, a Nav2 route graph, or a site file.

        Args:
            path: A `.building.yaml`, a nav graph's `.yaml`, a `.geojson` or a site file. The other
                arguments take the place of a site file's.
            graph: Which of a building's graphs is this fleet's; by default 0.
            fleet: The RMF fleet adapter's configuration, which gives the speed.
            nav2: The Nav2 parameter file, which gives the route server's scorers.
            map: A map_server file to draw the lanes over.

        Returns:
            The world model, for `Atlas.learn`.

        Raises:
            XarError: A file is missing or broken. The message names the file and the place in it.
        """
        path = Path(path)
        site = SiteFile.of(path)

        def chosen(given: FilePath | None, in_file: str | None) -> Path | None:
            return Path(given) if given else beside(path, in_file) if in_file else None

        found = read_graph(
            beside(path, site.lanes),
            site.graph if graph is None else checks.whole_number(graph, "graph"),
            chosen(fleet, site.fleet),
            chosen(nav2, site.nav2),
        )
        grid = None
        if map_path := chosen(map, site.map):
            from xar_ros.worlds.building.occupancy import OccupancyMap  # slow to import

            grid = OccupancyMap.read(map_path)
        with naming(path):
            return cls(with_names(found, site.names), site.start, site.goal, site.world, grid)

    @property
    @override
    def features(self) -> RestrictionValues:
        return self._features

    @property
    @override
    def default_world(self) -> dict[str, Value]:
        return self._usual.copy()

    @property
    @override
    def wording(self) -> LanesWording:
        return LanesWording(self, self.layout, self.places, self.moves)

    @property
    @override
    def aliases(self) -> dict[str, str]:
        return {fuller: name for name, fuller in self.places.with_kind.items()}

    @property
    @override
    def extent(self) -> str:
        return f"{sum(lane.other_graph is None for lane in self.graph.lanes)} lanes"

    @override
    def whole_world(self, world: Row, base: Row | None = None) -> dict[str, Value]:
        base = base or {}  # on a large site, a copy is much quicker than a merge
        whole = dict(base) if len(base) == len(self._usual) else self._usual | dict(base)
        whole.update(self.features.cleaned(world))
        return whole

    @override
    def tables_of(self, codes: Ints) -> tuple[LaneTables, Ints]:
        return LaneTables(self.layout, self.moves, codes, self.goal_state), np.arange(len(codes))

    @override
    def candidates(self, robot: Row) -> Ints:
        """Return the robot's world, and each that differs from it in one feature."""
        own = self.features.encode(robot)
        if len(own) * len(self.network.arcs) > MOST_CANDIDATE_ENTRIES:
            raise XarError(
                f"{self.extent} are too many to list a candidate for each; use the method bayes "
                "with no prior, which needs no candidates"
            )
        return own ^ np.eye(len(own) + 1, len(own), -1, dtype=np.int32)

    @override
    def mistake_weights(self, robot: Ints) -> Floats:
        # a closure that is in force is as easily missed as a closed door on a floor
        return np.where(self.layout.is_closure & (robot > 0), 1.0, self._weights)

    @override
    def subject_of(self, feature: str) -> str:
        return self.layout.restriction(feature).subject

    @override
    def place(self, place: Goal) -> str:
        """Return the name of a lane, a door, a lift or a place. A point means the nearest place."""
        return self.places.subject(checks.place(place))

    @override
    def region(self, place: Goal) -> Ints:
        """Return a place's vertex, or those to which a lane, a door or a lift leads."""
        if (name := self.place(place)) in self.layout.things:
            return np.unique(self.network.arcs.heads[self.layout.things[name]])
        return np.array([self.places.vertices[name]])

    @override
    def passes(self, place: Goal, visited: Ints, actions: Ints) -> bool:
        """Say whether a route passes a place, or takes a lane, a door or a lift from end to end."""
        if (name := self.place(place)) not in self.layout.things:
            return super().passes(name, visited, actions)
        arcs = self.moves.arc_at[visited[: len(actions)], actions]
        return not set(self.layout.things[name]).isdisjoint(arcs.tolist())

    @override
    def features_on(self, states: Ints, actions: Ints) -> list[str]:
        barring = self.network.barring(self.moves.arcs_taken(states, actions))
        return [self.features.names[column] for column in barring]

    @override
    def landmarks_on(self, states: Ints, actions: Ints) -> list[str]:
        """Return the doors, lifts and named lanes that some steps take."""
        things = self.places.things_on(self.moves.arcs_taken(states, actions))
        return [name for name in things if not self.places.is_numbered(name)]

    @override
    def landmark(self, taken: Ints, avoided: Ints) -> str | None:
        return self.places.landmark(taken, avoided)

    @override
    def passages_beside(self, route: Ints) -> dict[str, list[str]]:
        from xar_ros.worlds.lanes.sides import doors_beside  # it loads Shapely

        return doors_beside(self.layout.supposed, route)

    def steps_through(self, vertices: Ints | list[int]) -> list[Step]:
        """Return the steps along a row of vertices, for `Dialogue.adopt`.

        Args:
            vertices: Their positions in `graph.vertices`.

        Raises:
            XarError: No lane leads from one of them to the next.
        """
        arcs = self.places.arcs_between(np.asarray(vertices))
        if len(arcs) < len(vertices) - 1:
            raise XarError(f"no lanes join the vertices {checks.quoted(list(vertices))}")
        tails, actions = self.network.arcs.tails[arcs].tolist(), self.moves.action_of[arcs].tolist()
        return [(self.states[v], self.actions[a]) for v, a in zip(tails, actions, strict=True)]

    @override
    def with_goal(self, goal: Goal) -> Lanes:
        """Return the same worlds with another goal: a place, or the nearest to a point."""
        lanes = copy.copy(self)
        lanes._set_goal(self._vertex(goal))
        return lanes

    @override
    def state_number(self, state: Row) -> int:
        # a room's name may have been read as a number
        if not isinstance(name := self.states.named(state).get("at"), str | int):
            raise XarError(f'a state is {{"at": name}}; got {checks.quoted(state)}')
        return self.places.vertex(str(name))

    @override
    def render_text(self, world: Row, state: Row | None = None) -> str:
        """Draw each level, as the wording's `legend` says, and list what is unusual."""
        world, graph = self.whole_world(world), self.layout.supposed
        barred = self.network.barred(self.features.encode(world)[None])[0]
        marks = {"G": self.goal_state} | ({"R": self.state_number(state)} if state else {})
        return f"{sketch(graph, len(self.graph.lanes), barred, marks)}\n{self.wording.row(world)}"

    @override
    def stored(self) -> tuple[dict[str, Any], Arrays]:
        """Return the graph, the usual start, goal and world, and any map."""
        start = self.layout.vertex_names[self.default_start]
        spec: dict[str, Any] = {"start": start, "goal": self.goal, "world": self._unusual}
        arrays: Arrays = {"graph": self._packed_graph}
        if self.map is not None:
            spec["map"] = {"resolution": self.map.resolution, "origin": self.map.origin}
            arrays["grid"] = self.map.grid
        return spec, arrays

    @classmethod
    @override
    @_collector_paused()
    def restore(cls, spec: dict[str, Any], arrays: Arrays) -> Lanes:
        """Rebuild the lanes without their files."""
        grid = None
        if "map" in spec:
            from xar_ros.worlds.building.occupancy import OccupancyMap

            resolution, origin = spec["map"]["resolution"], tuple(spec["map"]["origin"])
            grid = OccupancyMap(arrays["grid"], resolution, origin)
        graph = LaneGraph.from_json(json.loads(arrays["graph"].tobytes()))
        return cls(graph, spec["start"], spec["goal"], spec["world"], grid)

    @cached_property
    def _packed_graph(self) -> Ints:
        text = json.dumps(self.graph.as_json(), default=lambda number: number.item())
        return np.frombuffer(text.encode(), np.uint8)

    def _vertex(self, place: Goal) -> int:
        return self.places.vertex(checks.place(place))

    def _set_goal(self, vertex: int) -> None:
        self.goal, self.goal_state = self.layout.vertex_names[vertex], vertex

    def _usual_weights(self) -> Floats:
        """Return each feature's `mistake_weights` while it is as usual (features,).

        A ride has a lane's number, for RMF to close it by. People think of the lift instead.
        """
        weights = np.array(
            [
                _NUMBERED_LANE_WEIGHT
                if each.kind is Kind.LANE and self.places.is_numbered(each.name)
                else _MISTAKE_WEIGHTS[each.kind]
                for each in self.layout.restrictions
            ]
        )
        rides = (arc for lift in self.layout.lifts for arc in self.layout.things[lift])
        numbers = filter(None, (self.layout.lane_names[arc] for arc in rides))
        weights[self.features.columns(numbers)] = _NUMBERED_LANE_WEIGHT**2
        return weights
