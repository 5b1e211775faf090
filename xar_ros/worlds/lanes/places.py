"""Finding what a name or a point means on a lane graph, and naming what lies on a route."""

import re
from functools import cached_property

import numpy as np

from xar_ros.aliases import Floats, Goal, Ints
from xar_ros.checks import folded, known_name
from xar_ros.errors import XarError
from xar_ros.worlds.lanes.layout import Layout
from xar_ros.worlds.lanes.names import numbered_lane, numbered_vertex, spoken_level
from xar_ros.worlds.lanes.restrictions import Kind

_FARTHEST = 10.0
"""Metres from a point to the vertex that it stands for."""


class Places:
    """The vertices, lanes, doors and lifts of a layout, by name.

    Attributes:
        vertices: each vertex's number.
        named: the vertices to which the file gives a name.
        landmarks: the doors, lifts, lanes and places to which the file gives a name.
        with_kind: "lift A" for a lift "A", and "lab door" for a door "lab": the fuller name of each
            door and lift whose own does not say what it is.
        names: all that one can ask about: doors, lifts, places and lanes, the named ones first.
    """

    def __init__(self, layout: Layout) -> None:
        self._layout, graph = layout, layout.graph
        self.vertices = {name: number for number, name in enumerate(layout.vertex_names)}
        self.named = np.flatnonzero([bool(vertex.name) for vertex in graph.vertices])
        self._numbered = {
            name
            for name, lane in zip(layout.lane_names, graph.lanes, strict=False)
            if name != lane.name
        }
        self.landmarks = [name for name in layout.things if name not in self._numbered]
        self.landmarks += [layout.vertex_names[vertex] for vertex in self.named]
        self.with_kind = {
            name: f"lift {name}"
            for name in layout.lifts
            if not re.search("lift|elevator", name, re.IGNORECASE)
        } | {
            each.name: f"{each.name} door"
            for each in layout.restrictions
            if each.kind is Kind.DOOR and not re.search("door|gate", each.name, re.IGNORECASE)
        }
        every = [*self.landmarks, *layout.things, *layout.vertex_names[: len(graph.vertices)]]
        self.names = dict.fromkeys(every)

    def subject(self, place: Goal) -> str:
        """Return our spelling of what a person asks about. A point means the nearest vertex."""
        if not isinstance(place, str):
            return self._layout.vertex_names[self.vertex(place)]
        if place in self.names:
            return place
        found = self._spellings.get(_squeezed(place)) or self._lane_between(place)
        return found or known_name(place, self.names, "place, lane, door or lift")

    def vertex(self, place: Goal) -> int:
        """Return the vertex of a name, or the nearest to a point."""
        if not isinstance(place, str):
            return self.nearest(place)
        if place not in self.vertices:
            spelt = self._spellings.get(_squeezed(place), place)
            place = spelt if spelt in self.vertices else known_name(place, self._listed, "place")
        return self.vertices[place]

    def is_numbered(self, name: str) -> bool:
        """Say whether a lane goes by its number alone."""
        return name in self._numbered

    def nearest(
        self, point: tuple[float, float], level: str | None = None, within: float = _FARTHEST
    ) -> int:
        """Return the vertex on this fleet's lanes that is nearest to a point.

        Raises:
            XarError: None is `within` so many metres or, with no `level`, several levels have one.
        """
        graph, usable = self._layout.supposed, self._layout.is_own
        if level is not None:
            usable = usable & (np.array(graph.level_names) == level)[graph.vertex_levels]
        apart = np.where(usable, np.hypot(*(graph.points - point).T), np.inf)
        where = f"({point[0]:g}, {point[1]:g})"
        if apart.min() > within:
            there = f" on {spoken_level(level)}" if level else ""
            raise XarError(f"{where} is more than {within:g} m from the nearest node{there}")
        if level is None and np.ptp(graph.vertex_levels[apart <= within]):
            raise XarError(f"{where} could be on several levels; name a place or a node instead")
        return int(apart.argmin())

    def place_near(self, vertex: int) -> tuple[str, float] | None:
        """Return the nearest named place on a vertex's level, if any, and the metres to it."""
        graph = self._layout.supposed
        named = self.named[graph.vertex_levels[self.named] == graph.vertex_levels[vertex]]
        if not len(named):
            return None
        apart = np.hypot(*(graph.points[named] - graph.points[vertex]).T)
        return self._layout.vertex_names[named[apart.argmin()]], float(apart.min())

    def usual_start(self) -> int:
        """Return the first named place of the largest part in which all places reach each other."""
        layout = self._layout
        _, parts = layout.network.arcs.components(np.isfinite(self._usual_costs()[0]))
        sizes = np.bincount(parts)[parts].astype(float)
        sizes[self.named] += 0.5  # a name decides only among parts of one size
        return int((sizes * layout.is_own).argmax())

    def farthest_from(self, start: int) -> int:
        """Return the farthest place that can be reached: a named one, if any can."""
        reached = self._layout.network.arcs.search(self._usual_costs(), start).reached[0]
        reached[np.isinf(reached)] = -1
        named = self.named[reached[self.named] > 0]
        return int(named[reached[named].argmax()] if len(named) else reached.argmax())

    def landmark(self, taken: Ints, avoided: Ints) -> str | None:
        """Name what the vertices `taken` pass and the vertices `avoided` do not.

        A lift is best, then a door or a named lane, then a place, and last a lane's number.
        """
        layout = self._layout
        mine, others = self._things_on(taken), self._things_on(avoided)
        things = [name for name in mine if name not in others]
        elsewhere = taken[~np.isin(taken, avoided)].tolist()
        for names in (
            [name for name in things if name in layout.lifts],
            [name for name in things if name not in self._numbered],
            [layout.vertex_names[vertex] for vertex in elsewhere if self._is_place(vertex)],
            things,
        ):
            if names:
                return names[len(names) // 2]
        return None

    def things_on(self, arcs: Ints) -> list[str]:
        """Return the lanes, doors and lifts that some arcs take, in their order."""
        layout, graph = self._layout, self._layout.supposed
        names = []
        for arc in arcs.tolist():
            start, end = (graph.vertices[vertex] for vertex in graph.lanes[arc][:2])
            ride = start.lift if start.level != end.level else ""
            names += [ride or layout.lane_names[arc], graph.lanes[arc].door]
        return list(dict.fromkeys(filter(None, names)))

    def arcs_between(self, vertices: Ints) -> Ints:
        """Return the first arc from each of some vertices to the next, where there is one."""
        arcs, found = self._layout.network.arcs, []
        for start, end in zip(vertices[:-1].tolist(), vertices[1:].tolist(), strict=True):
            found += [arc for arc in arcs.leaving(start).tolist() if arcs.heads[arc] == end][:1]
        return np.array(found, np.intp)

    def _usual_costs(self) -> Floats:
        return self._layout.network.costs((~self._layout.is_closure[None]).view(np.int8))

    def _things_on(self, vertices: Ints) -> dict[str, None]:
        return dict.fromkeys(self.things_on(self.arcs_between(vertices)))

    def _is_place(self, vertex: int) -> bool:
        """Say whether a vertex has a name of its own, which no door or lane shares."""
        vertices = self._layout.graph.vertices
        name = vertices[vertex].name if vertex < len(vertices) else ""
        return bool(name) and name not in self._layout.things

    def _lane_between(self, text: str) -> str | None:
        """Read "lobby to shop", or "the lane from the lobby to the shop"."""
        match = re.fullmatch(r"(?:(?:the )?lane )?(?:from )?(.+?) to (.+)", folded(text[:200]))
        ends = [self._spellings.get(_squeezed(end)) for end in match.groups()] if match else []
        vertices = [self.vertices[end] for end in ends if end in self.vertices]
        arcs = self.arcs_between(np.array(vertices, np.intp))
        return self._layout.lane_names[arcs[0]] or None if len(arcs) else None

    @cached_property
    def _listed(self) -> list[str]:
        return [name for name in self.names if name in self.vertices]

    @cached_property
    def _spellings(self) -> dict[str, str | None]:
        """What each `_squeezed` name, fuller name or number stands for; None where two clash."""
        layout, graph = self._layout, self._layout.graph
        spellings: dict[str, str | None] = {}
        for name in self.names:
            key = _squeezed(name)
            spellings[key] = None if key in spellings else name
        for name, fuller in self.with_kind.items():
            spellings.setdefault(_squeezed(fuller), name)
        for vertex in self.named.tolist():
            key = _squeezed(numbered_vertex(graph, vertex))
            spellings.setdefault(key, layout.vertex_names[vertex])
        for number, lane in enumerate(graph.lanes):
            if lane.name:
                key = _squeezed(numbered_lane(graph, number))
                spellings.setdefault(key, layout.lane_names[number])
        return spellings


def _squeezed(name: str) -> str:
    """Give "the Lift 1", "lift_1" and "Lift1" one form."""
    return folded(name).removeprefix("the ").replace(" ", "")
