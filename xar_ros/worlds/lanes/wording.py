"""How to speak of lanes, doors, lifts, seconds and metres."""

import re
from collections.abc import Collection

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Goal, Ints, Row, Value
from xar_ros.worlds.lanes.layout import Layout
from xar_ros.worlds.lanes.moves import Moves
from xar_ros.worlds.lanes.names import spoken_level
from xar_ros.worlds.lanes.places import Places
from xar_ros.worlds.lanes.restrictions import ONE_WAY, Kind, Restriction
from xar_ros.worlds.lanes.text import LEGEND
from xar_ros.worlds.wording import (
    Described,
    MapWording,
    Refusal,
    Steps,
    capitalised,
    joined,
    metres,
    with_article,
)

_CONDITIONS = {
    Kind.LANE: ("open", "closed"),
    Kind.DOOR: ("open to me", "closed to me"),
    Kind.LIFT: ("in service", "out of service"),
    Kind.STOP: ("able to stop on {level}", "unable to stop on {level}"),
    Kind.NO_STOP: ("able to stop on {level}", "unable to stop on {level}"),
    Kind.DIRECTION: ("two-way", "one-way"),
    Kind.FLEET: ("open to me", "kept for other fleets"),
    Kind.SPEED: ("free of a speed limit", "limited to {limit}"),
}
"""After "is", while a restriction is lifted and while it is in force."""
_NOTICED = 0.5
"""Metres. A smaller difference in length is not mentioned beside one in cost."""
_NEAR = 10.0
"""Metres within which a lane is near a place."""
_ROUNDING = 1e-4
_MOST_DESCRIBED = 2
"""So many numbered lanes in one clause are each given a place that they are near."""
_MOST_LISTED = 3
"""More of a fleet's numbered lanes than this in one clause become "lanes 1, 2, 3 and 4"."""


class LanesWording(MapWording):
    """The phrases for lanes. Ways are compared by cost, in RMF seconds, with metres beside it."""

    tells_mishaps = False
    goes_by_length = False
    legend = LEGEND
    uses = "takes"

    def __init__(self, model: Described, layout: Layout, places: Places, moves: Moves) -> None:
        super().__init__(model)
        self._layout, self._places, self._moves = layout, places, moves

    @override
    def row(self, row: Row) -> str:
        """Give a state by its name, a world by what is unusual in it, and part of one in full."""
        if set(row) == {"at"}:
            return str(row["at"])
        if len(row) == len(self._layout.restrictions):
            usual = self.model.features.decode(~self._layout.is_closure)
            row = {name: value for name, value in row.items() if value != usual[name]}
        return ", ".join(f"{name} {value}" for name, value in row.items()) or "nothing is closed"

    @override
    def where(self, state: int) -> str:
        return f"at {self._spoken(self._layout.vertex_names[state])}"

    @override
    def place(self, place: Goal) -> str:
        """Name a place, a door, a lift or a lane. A number comes with where that is."""
        name = self._places.subject(place)
        if name in self._layout.things:
            return self._thing(name) + self._whereabouts(name)
        number = self._places.vertices[name]
        if (vertex := self._layout.supposed.vertices[number]).name:
            return self._spoken(name)
        return name + (f" (in {self._thing(vertex.lift)})" if vertex.lift else self._near(number))

    @override
    def destination(self) -> str:
        return self._spoken(str(self.model.goal))

    @override
    def cost(self, cost: float) -> str:
        if self._layout.graph.in_seconds:
            return f"{cost:.0f} s" if cost >= 10 else f"{cost:.2g} s"
        return metres(cost) if self._layout.costs_metres else f"a cost of {_figure(cost)}"

    @override
    def extent(self, cost: float, length: float) -> str:
        if self._layout.graph.in_seconds:
            return f"{self.cost(cost)} ({metres(length)})"
        return metres(length)

    @override
    def margin(self, longer: float, farther: float | None, than: str) -> str:
        """Give both, as in "12 s slower than my route, though 3 m shorter"."""
        timed = self._layout.graph.in_seconds
        same = farther is not None and abs(longer - farther) < _ROUNDING
        if not timed and longer and (same or self._layout.costs_metres):
            return f"{metres(abs(longer))} {'longer' if longer > 0 else 'shorter'} than {than}"
        if longer == 0:
            cost = f"just as {'fast' if timed else 'good'} as {than}"
        elif timed:
            cost = f"{self.cost(abs(longer))} {'slower' if longer > 0 else 'faster'}"
        else:
            cost = f"{_figure(abs(longer))} {'higher' if longer > 0 else 'lower'} in cost"
        if farther is None or abs(farther) < _NOTICED:
            return f"{cost} than {than}" if longer else cost
        length = f"{metres(abs(farther))} {'longer' if farther > 0 else 'shorter'}"
        if longer * farther > 0:
            return f"{cost} and {length} than {than}"
        return f"{cost} than {than}, though {length}" if longer else f"{cost}, though {length}"

    @override
    def step(self, action: int) -> str:
        heading, _, later = self.model.actions[action].partition(" ")
        return f"taking way {later} {heading}" if later else f"going {heading}"

    @override
    def thing(self, feature: str) -> str:
        return self.place(self._layout.restriction(feature).subject)

    @override
    def condition(self, feature: str, value: Value) -> str:
        restriction = self._layout.restriction(feature)
        condition = _CONDITIONS[restriction.kind][restriction.values.index(value)]
        return condition.format(
            level=spoken_level(restriction.level), limit=self._limit(restriction)
        )

    @override
    def barriers(self, features: Row) -> str:
        return self.statements(features, one_way="one-way, against me")

    @override
    def statements(self, features: Row, one_way: str = ONE_WAY) -> str:
        """Say how some things are, as in "lane 12 and lane 31 are closed"."""
        subjects: dict[tuple[str, str], list[str]] = {}
        for name, value in features.items():
            predicate = self._predicate(name, value)
            if value == ONE_WAY:
                predicate = f"is {one_way}", f"are {one_way}"
            subjects.setdefault(predicate, []).append(self._layout.restriction(name).subject)
        described = len(features) <= _MOST_DESCRIBED
        return ", and ".join(
            f"{self._things(names, described)} {several if len(names) > 1 else one}"
            for (one, several), names in subjects.items()
        )

    @override
    def supposition(self, changes: Row, *, just_named: bool = False) -> str:
        subjects: dict[str, list[str]] = {}
        for name, value in changes.items():
            restriction, state = (
                self._layout.restriction(name),
                f"were {self.condition(name, value)}",
            )
            if restriction.level and value == restriction.values[0]:
                there = just_named and len(changes) == 1
                state = f"stopped {'there' if there else f'on {spoken_level(restriction.level)}'}"
            subjects.setdefault(state, []).append(restriction.subject)
        things = {subject for names in subjects.values() for subject in names}
        if just_named and (len(subjects) == 1 or len(things) == 1):
            return f"{'it' if len(things) == 1 else 'they'} {joined(list(subjects))}"
        described = not just_named and len(changes) <= _MOST_DESCRIBED
        return ", and ".join(
            f"{self._things(n, described)} {state}" for state, n in subjects.items()
        )

    @override
    def refusal(self, world: Row, state: int, action: int) -> Refusal:
        return Refusal(f"There is no lane for {self.step(action)} there")

    @override
    def dead_end(self, amount: str, *, supposed: bool) -> str:
        mean, add = ("mean", "add") if supposed else ("means", "adds")
        return f"{mean} turning back, and {add} {amount} to my route"

    @override
    def out_of_reach(self, subject: str | None, name: str) -> str:
        if subject in self._layout.lifts and not self._layout.things[subject]:
            return f"{capitalised(name)} leads to no other level that has lanes."
        if subject in self._layout.things and not self._layout.things[subject]:
            return f"No lane goes through {name}, so I never use it."
        if subject in self._layout.things and self._layout.restriction(subject).kind is Kind.FLEET:
            name = self._thing(subject)  # the sentence before has said where it is
        return f"No lanes lead from here by {name} to {self.destination()}."

    @override
    def remarks(self, world: Row, way: Steps, plan: Steps) -> tuple[str, list[str]]:
        """Name the speed limits and the waits that the way has and the plan has not."""
        layout, (arcs, own) = self._layout, (self._moves.arc_at[steps] for steps in (way, plan))
        apart = arcs[~np.isin(arcs, own)]
        slow = {name: v for name, v in layout.limits_on(apart).items() if world[name] == v}
        sentences = [f"On that way, {self.statements(slow)}."] if slow else []
        theirs, mine = self._set_costs(arcs), self._set_costs(own)
        lengths = layout.supposed.lengths
        longer = (lengths[arcs].sum() - lengths[own].sum()) / layout.graph.speed
        if theirs - mine > max(longer, _ROUNDING) and layout.graph.scoring == "rmf":
            mine_text = self.cost(mine) if mine > 0 else "none"
            sentences.append(
                f"It has {self.cost(theirs)} of waiting, and my route has {mine_text}."
            )
        elif theirs > mine + _ROUNDING and layout.graph.scoring != "rmf":
            marked = [arc for arc in apart.tolist() if self._set_costs(np.array([arc])) > 0]
            names = list(dict.fromkeys(layout.lane_names[arc] for arc in marked))
            has = "has a penalty" if len(names) == 1 else "have penalties"
            sentences.append(f"{capitalised(self._things(names, described=False))} {has}.")
        return " ".join(sentences), list(slow)

    def _set_costs(self, arcs: Ints) -> float:
        """Return what some arcs cost besides their driving: waits, penalties and fixed costs."""
        graph, total = self._layout.supposed, 0.0
        for arc in arcs.tolist():
            lane = graph.lanes[arc]
            total += lane.delay + max(0.0, lane.fixed_cost - graph.lengths[arc] / graph.speed)
        return total

    def _predicate(self, feature: str, value: Value) -> tuple[str, str]:
        """Say how a feature really is, after one subject and after several."""
        restriction, truth = self._layout.restriction(feature), self.condition(feature, value)
        in_force, level = value == restriction.values[1], spoken_level(restriction.level)
        if restriction.level and not in_force:
            return f"stops on {level}", f"stop on {level}"
        if restriction.level:
            has_doors = restriction.level in self._layout.lifts[restriction.subject].levels
            for_me = "for me " if restriction.kind is Kind.NO_STOP and has_doors else ""
            return f"does not stop {for_me}on {level}", f"do not stop {for_me}on {level}"
        return f"is {truth}", f"are {truth}"

    def _limit(self, restriction: Restriction) -> str:
        if self._layout.graph.scoring == "distance":
            return f"{restriction.limit * 100:.3g}% of full speed"
        return f"{restriction.limit:g} m/s"

    def _things(self, names: Collection[str], described: bool) -> str:
        """List some lanes, doors or lifts; if `described`, with where the numbered lanes are.

        Several lanes of another graph are one entry, as in "lanes 2 and 34 of graph 1".
        """
        graphs: dict[str, dict[int, str]] = {}
        for name in names:
            if match := re.fullmatch(r"lane (\d+)( of graph \d+)?", name):
                graphs.setdefault(match[2] or "", {})[int(match[1])] = name
        together, single = [], dict.fromkeys(names)
        for graph, lanes in graphs.items():
            if len(lanes) > (1 if graph else _MOST_LISTED):
                where = self._whereabouts(next(iter(lanes.values()))) if described else ""
                if not where or all(self._whereabouts(name) == where for name in lanes.values()):
                    together.append(f"lanes {joined([*map(str, sorted(lanes))])}{graph}{where}")
                    single = {name: None for name in single if name not in lanes.values()}
        return joined([*map(self.place if described else self._thing, single), *together])

    def _thing(self, name: str) -> str:
        """Name a lane, a door or a lift, and say what it is if its name does not."""
        fuller = self._places.with_kind.get(name, name)
        if fuller != name and name in self._layout.lifts:
            return fuller.replace("_", " ")
        return self._spoken(fuller)

    def _spoken(self, name: str) -> str:
        spaced = name.replace("_", " ")
        return spaced if spaced[-1:].isdigit() else with_article(spaced)

    def _whereabouts(self, name: str) -> str:
        """Say in brackets where a lane is, if it goes by its number and any name is near it."""
        if not self._places.is_numbered(name):
            return ""
        graph, names = self._layout.supposed, self._layout.vertex_names
        lane = graph.lanes[self._layout.things[name][0]]
        start, end = graph.vertices[lane.start], graph.vertices[lane.end]
        if lift := start.lift or end.lift:
            way = "in" if start.lift and end.lift else "out of" if start.lift else "into"
            return f" ({way} {self._thing(lift)})"
        if lane.door:
            return f" (through {self._thing(lane.door)})"
        ends = [("from", lane.start, start), ("to", lane.end, end)]
        if named := [f"{word} {self._spoken(names[v])}" for word, v, it in ends if it.name]:
            return f" ({' '.join(named)})"
        return self._near(lane.start)

    def _near(self, vertex: int) -> str:
        """Say in brackets which named place a vertex is near or, failing that, on which level."""
        graph = self._layout.supposed
        if near := self._places.place_near(vertex):
            distance = "near" if near[1] <= _NEAR else f"{metres(near[1])} from"
            return f" ({distance} {self._spoken(near[0])})"
        level = graph.vertices[vertex].level
        return f" (on {spoken_level(level)})" if len(graph.level_names) > 1 else ""


def _figure(number: float) -> str:
    return f"{number:.0f}" if number >= 10 else f"{number:.2g}"
