"""A lane graph with all that a person may wrongly suppose of it, as arcs and restrictions.

The arcs are the graph's lanes, in its order. Then come the reverse of each one-way lane, and the
ways into and between the stops that a lift does not make. Each of those is barred by a
restriction that is usually in force.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from xar_ros.aliases import Ints
from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.worlds.arcs import Arcs
from xar_ros.worlds.lanes.graph import Lane, LaneGraph, Lift, Vertex
from xar_ros.worlds.lanes.names import lane_names, vertex_names
from xar_ros.worlds.lanes.network import Network
from xar_ros.worlds.lanes.restrictions import CLOSURES, Kind, Restriction
from xar_ros.worlds.lanes.rmf_graph import waits

_Entries = list[tuple[int, int]]
"""Pairs of an arc and a feature that bears on it."""


class Layout:
    """What follows from a graph, whatever the world and the goal.

    Attributes:
        graph: as it was given.
        supposed: the same with the supposed vertices and lanes added. Its lanes are the arcs.
        network: the arcs, with their costs and what bars them.
        vertex_names, lane_names: of `supposed`. A supposed way into a lift has no name.
        restrictions: the features, in the order of the network's columns.
        is_closure: marks those that come and go, rather than being part of the site.
        costs_metres: whether every arc's cost is its length.
        things: the arcs by which one takes each lane, door or lift.
        one_way: the lanes that have no reverse.
        lifts: all lifts by name, also those that only vertices name.
        is_own: marks the vertices on this fleet's lanes.
    """

    def __init__(self, graph: LaneGraph) -> None:
        self.graph, self.lane_names = graph, lane_names(graph)
        self.restrictions: list[Restriction] = []
        self.things: dict[str, list[int]] = {}
        self.one_way: list[int] = []
        self._columns: dict[str, int] = {}
        self._guards: _Entries = []
        self._vertices, self._lanes = list(graph.vertices), list(graph.lanes)
        own = [lane for lane in graph.lanes if lane.other_graph is None]
        self._own = {vertex for lane in own for vertex in lane[:2]}
        self.lifts = {v.lift: Lift(v.lift, v.x, v.y) for v in graph.vertices if v.lift}
        self.lifts |= {lift.name: lift for lift in graph.lifts}
        self._reverse_one_way_lanes()
        stops = {name: self._add_stops(lift) for name, lift in self.lifts.items()}
        self.supposed = replace(graph, vertices=self._vertices, lanes=self._lanes)
        self.vertex_names = vertex_names(self.supposed)
        self.is_own = np.isin(np.arange(len(self._vertices)), list(self._own))
        self._guard_doors()
        for name, cabins in stops.items():
            self._guard_lift(name, cabins)
        self._guard_lanes()
        self.network = self._network()
        self.is_closure = np.array([each.kind in CLOSURES for each in self.restrictions])
        costs = np.array([self.network.free_costs, self.network.limited_costs])
        self.costs_metres = bool(np.allclose(costs, self.supposed.lengths, atol=1e-5))

    def restriction(self, feature: str) -> Restriction:
        """Return what a feature restricts. Each lane, door and lift is one, by its own name."""
        return self.restrictions[self._columns[feature]]

    def limits_on(self, arcs: Ints) -> dict[str, float]:
        """Return the speed limits that the site's file puts on some arcs, by their features."""
        limits = (self.restrictions[column] for column in self.network.slowing(arcs))
        return {each.name: each.limit for each in limits}

    def features_of(self, subject: str) -> list[int]:
        """Return the columns of the restrictions on a lane, a door or a lift: its own first."""
        if subject not in self.things:
            return []
        stops = (f"at {level}" for level in self.graph.level_names)
        names = [subject, *(f"{subject} {what}" for what in ("direction", "speed limit", *stops))]
        columns = (self._columns[name] for name in names if name in self._columns)
        return [column for column in columns if self.restrictions[column].subject == subject]

    def _reverse_one_way_lanes(self) -> None:
        """Add the missing direction of each one-way lane.

        Ends are compared by position, since RMF puts a second waypoint where a robot docks.
        """
        spots = [vertex[:3] for vertex in self._vertices]
        own = [(i, lane) for i, lane in enumerate(self._lanes) if lane.other_graph is None]
        joined = {(spots[lane.start], spots[lane.end]) for _, lane in own}
        for number, lane in own:
            if (spots[lane.end], spots[lane.start]) not in joined:
                self._lanes.append(lane._replace(start=lane.end, end=lane.start))
                self.lane_names.append(self.lane_names[number])
                self.one_way.append(number)

    def _add_stops(self, lift: Lift) -> dict[str, bool]:
        """Give a lift a stop on every level. Return whether this fleet has it, for each."""
        cabins = {
            vertex.level: number
            for number, vertex in reversed(list(enumerate(self.graph.vertices)))
            if vertex.lift == lift.name and number in self._own
        }
        real = dict.fromkeys(cabins, True)
        for level in self.graph.level_names:
            if level not in cabins and (landing := self._landing(lift, level)) is not None:
                cabins[level], real[level] = len(self._vertices), False
                name = f"{lift.name} on {level}"
                self._vertices.append(Vertex(lift.x, lift.y, level, name, lift.name))
                self._join(landing, cabins[level])
        in_order = [level for level in self.graph.level_names if level in cabins]
        for low, high in pairwise(in_order):
            if not (real[low] and real[high]):
                self._join(cabins[low], cabins[high])
        return real

    def _landing(self, lift: Lift, level: str) -> int | None:
        """Return the level's vertex nearest to a lift: one of this fleet's, if it has any there."""
        graph = self.graph
        there = np.flatnonzero(graph.vertex_levels == graph.level_names.index(level))
        nearest = there[np.hypot(*(graph.points[there] - (lift.x, lift.y)).T).argsort()].tolist()
        outside = [vertex for vertex in nearest if not graph.vertices[vertex].lift]
        return next((v for v in outside if v in self._own), outside[0] if outside else None)

    def _join(self, first: int, second: int) -> None:
        """Add a supposed lane each way between two vertices."""
        for start, end in ((first, second), (second, first)):
            delay = sum(waits(self._vertices[start], self._vertices[end]))
            self._lanes.append(Lane(start, end, delay=delay))
            self.lane_names.append("")

    def _feature(self, restriction: Restriction) -> int:
        """Return a restriction's column, which is new unless it has been met before."""
        column = self._columns.setdefault(restriction.name, len(self.restrictions))
        if column == len(self.restrictions):
            self.restrictions.append(restriction)
        elif self.restrictions[column].kind is not restriction.kind:
            raise XarError(f"{quoted(restriction.name)} names two things; rename one of them")
        return column

    def _thing(self, name: str, kind: Kind) -> int:
        """Return the column of the feature that closes a lane, a door or a lift."""
        self.things.setdefault(name, [])
        return self._feature(Restriction(name, kind, name))

    def _guard_doors(self) -> None:
        for door in self.graph.doors:
            self._thing(door.name, Kind.DOOR)
        for arc, lane in enumerate(self._lanes):
            if lane.door:
                self._guards.append((arc, self._thing(lane.door, Kind.DOOR)))
                self.things[lane.door].append(arc)

    def _guard_lift(self, name: str, real: dict[str, bool]) -> None:
        """Add the features of a lift and its stops. One that is out of service can be left."""
        in_use, served = any(real.values()), self.lifts[name].levels
        lift, stops = self._thing(name, Kind.LIFT if in_use else Kind.FLEET), {}
        for level, is_real in real.items():
            if in_use or (served and level not in served):
                kind = Kind.STOP if is_real else Kind.NO_STOP
                stops[level] = self._feature(Restriction(f"{name} at {level}", kind, name, level))
        inside = np.array([vertex.lift == name for vertex in self._vertices])[self.supposed.ends]
        for arc in np.flatnonzero(inside.any(axis=1)).tolist():
            start, end = (self._vertices[vertex] for vertex in self._lanes[arc][:2])
            if inside[arc, 1] or not in_use:
                self._guards.append((arc, lift))
            if start.level != end.level:
                self.things[name].append(arc)
            elif not inside[arc].all() and start.level in stops:
                self._guards.append((arc, stops[start.level]))

    def _guard_lanes(self) -> None:
        for arc, (name, lane) in enumerate(zip(self.lane_names, self._lanes, strict=True)):
            if name:
                kind = Kind.LANE if lane.other_graph is None else Kind.FLEET
                self._guards.append((arc, self._thing(name, kind)))
                self.things[name].append(arc)
                if arc >= len(self.graph.lanes):
                    direction = Restriction(f"{name} direction", Kind.DIRECTION, name)
                    self._guards.append((arc, self._feature(direction)))

    def _network(self) -> Network:
        """Add the speed limits that slow this fleet, a corridor's lowest, and join all up."""
        limited, free = self.supposed.costs(), self.supposed.costs(limited=False)
        limits: _Entries = []
        slowed = np.flatnonzero(limited > free).tolist()
        for arc in sorted(slowed, key=lambda arc: self._lanes[arc].speed_limit):
            name, limit = self.lane_names[arc], self._lanes[arc].speed_limit
            speed = Restriction(f"{name} speed limit", Kind.SPEED, name, limit=float(limit))
            limits.append((arc, self._feature(speed)))
        return Network(
            Arcs(len(self._vertices), *self.supposed.ends.T.copy()),
            np.minimum(free, limited),
            limited,
            self._matrix(self._guards),
            self._matrix(limits),
        )

    def _matrix(self, entries: _Entries) -> csr_array:
        arcs, features = np.array(entries, np.int32).reshape(-1, 2).T
        shape = len(self._lanes), len(self.restrictions)
        return csr_array((np.ones(len(arcs), np.int8), (arcs, features)), shape=shape)
