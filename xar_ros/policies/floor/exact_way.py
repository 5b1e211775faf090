"""The best way by a subject in one world, exact to the cell.

The door graph tells which rooms the way can pass, and only their cells are searched.
"""

from dataclasses import dataclass

import numpy as np

from xar_ros.aliases import Bools, Floats, Goal, Ints
from xar_ros.policies.floor.door_routes import Detours, DoorRoutes
from xar_ros.policies.route import Route
from xar_ros.worlds.building.floor import Floor
from xar_ros.worlds.building.search import CellSearch

_MOSTLY = 0.5
"""The share of a floor above which all of it is searched, since that search is kept for later."""


@dataclass(frozen=True, eq=False)
class FoundWay:
    """A way by a subject.

    Attributes:
        cells: from the start to the goal.
        turn: the position among them at which it reaches the subject.
        turns_back: whether it only touches the subject there, at a detour.
        lifted: the closed passages that it needs.
        is_best: whether no route is shorter once those are open.
    """

    cells: Ints
    turn: int
    turns_back: bool
    lifted: Bools
    is_best: bool


def exact_route(floor: Floor, cells: Ints) -> Route:
    """Return the steps that join neighbouring cells."""
    return Route(cells[:-1], (floor.neighbours[cells[:-1]] == cells[1:, None]).argmax(axis=1))


def exact_way(
    doors: DoorRoutes, start: int, place: Goal, closed: Bools, lifted: Bools
) -> FoundWay | None:
    """Return the best way by a subject, or None if there is none.

    Args:
        doors: the door graph's routes to the goal.
        start: the cell where the way begins.
        place: the subject.
        closed: marks the closed passages of the robot's world.
        lifted: marks those of them that the way may use all the same.
    """
    floor, closures, world = doors.site.floor, doors.site.closures, closed & ~lifted
    ways = doors.detours(world[None], start, place)
    subject = _Subject(doors, start, place, world)
    passage, may_be_best = subject.passage, doors.may_be_best(ways)
    before, after = _rooms_on_way(doors, ways, subject)
    always = doors.graph.rooms[np.append(subject.ends, [start, doors.goal])]

    def search(rooms: Ints) -> CellSearch:
        cells = doors.graph.cells_of(np.append(always, rooms))
        is_most = len(cells) > _MOSTLY * len(floor.points)
        return closures.search(world, None if is_most else cells, passage)

    first = search(before)
    # The robot's plan has searched its own world from the goal already. That serves for the second
    # leg, unless it leads back through the subject.
    legs = None if lifted.any() else subject.legs(first, closures.search(closed))
    if legs is None or (passage is not None and _passages_on(doors, legs.after)[passage]):
        legs = subject.legs(first, search(after))
    if legs is None:
        return None
    direct = first.run(start)[first.positions(doors.goal)]
    is_best = bool(may_be_best and legs.cost <= direct + floor.tie)
    cells = np.concatenate([legs.before[:-1], legs.through, legs.after[1:]])
    used = _passages_on(doors, cells) | closures.covering(cells)
    turns_back = passage is None and not is_best
    return FoundWay(cells, len(legs.before) - 1, turns_back, closed & used, is_best)


@dataclass(frozen=True, eq=False)
class _Legs:
    """A way's cost, and its cells before, through and after the subject, which share their ends."""

    cost: float
    before: Ints
    through: Ints
    after: Ints


class _Subject:
    """How a way passes its subject in one world.

    Attributes:
        passage: the subject's number, if the way drives through it. Otherwise it only touches it.
        ends: the cells at which the way can reach the subject and leave it.
    """

    def __init__(self, doors: DoorRoutes, start: int, place: Goal, closed: Bools) -> None:
        self._start, self._goal = start, doors.goal
        self.passage = doors.crossings(start, place).passage
        if self.passage is None:
            self.ends = doors.site.region(place)
            return
        doorway = doors.site.closures.doorway(self.passage)
        self.ends, sides = doorway.cells[doorway.sides >= 0], doorway.sides[doorway.sides >= 0]
        self._within = doors.site.closures.search(closed, doorway.cells)
        self._from_ends = self._within.run_each(self.ends)
        between = self._from_ends[:, self._within.positions(self.ends)]
        self._crossing = np.where(sides[:, None] == sides, np.inf, between)

    def passed(self, beyond: Floats) -> Floats:
        """Return the least cost from each end by way of the subject, given each end's `beyond`."""
        return beyond if self.passage is None else (self._crossing + beyond).min(axis=1)

    def legs(self, first: CellSearch, second: CellSearch) -> _Legs | None:
        """Return the best way whose legs lie within two searches, or None if there is none."""
        from_start, from_goal = first.run(self._start), second.run(self._goal)
        there, on = from_start[first.positions(self.ends)], from_goal[second.positions(self.ends)]
        if self.passage is None:
            costs = there + on
            entry = leaving = int(costs.argmin())
        else:
            costs = there[:, None] + self._crossing + on
            entry, leaving = divmod(int(costs.argmin()), len(self.ends))
        if np.isinf(cost := float(costs.min())):
            return None
        through = self.ends[[entry]]
        if self.passage is not None:
            through = self._within.path(self._from_ends[leaving], self.ends[entry])
        before = first.path(from_start, self.ends[entry])[::-1]
        return _Legs(cost, before, through, second.path(from_goal, self.ends[leaving]))


def _rooms_on_way(doors: DoorRoutes, ways: Detours, subject: _Subject) -> tuple[Ints, Ints]:
    """Return the rooms that the way may cross before its subject, and those after it.

    If the way may be the best route of all, the first also hold that route's, to compare it with.
    """
    graph, from_start, from_goal, ends = doors.graph, ways.from_start, ways.from_goal, subject.ends
    there, on = from_start.to(ends)[0][0], from_goal.to(ends)[0][0]
    onwards, backwards = subject.passed(on), subject.passed(there)
    cost = (there + onwards).min()
    limit = cost + doors.slack(cost) if np.isfinite(cost) else -np.inf
    first, last, tolls = from_start.arrive[0], from_goal.arrive[0], from_start.tolls[0]
    before = graph.rooms_between(tolls, first, graph.costs_from(tolls, ends, onwards), limit)
    after = graph.rooms_between(tolls, graph.costs_from(tolls, ends, backwards), last, limit)
    if doors.may_be_best(ways):
        before = np.append(before, graph.rooms_between(tolls, first, last, limit))
    return before, after


def _passages_on(doors: DoorRoutes, cells: Ints) -> Bools:
    route = exact_route(doors.site.floor, cells)
    return doors.site.closures.barring(route.states, route.actions)
