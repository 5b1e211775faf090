"""The way that a person means when they ask "why not by there?" on a floor.

If opening some closed passages would make a way by that spot the best of all, they mean that way,
and the fewest such passages bar it. Otherwise they mean the shortest of the ways with the fewest
closed passages, which mostly is an open one.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from xar_ros.aliases import Bools, Floats, Goal, Ints
from xar_ros.policies.floor.door_routes import Detours, DoorRoutes
from xar_ros.policies.route import Route
from xar_ros.worlds.building.floor import Floor

_TOLLS = np.array([np.inf, 1e5, 12.0, 3.0, 1e-3])
"""Metres for each closed passage. They give ways past none, past the fewest, and ever shorter."""
_SLACK, _SLACK_SHARE = 1.5, 0.02
"""How far the door graph may misjudge one way against another: metres, plus a share of the cost."""
_STRIDE_SHARE = 0.06
"""A further share where routes take strides, which the door graph does not."""
_MOST_TRIED = 4
_MOSTLY = 0.5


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


class FloorWays:
    """The ways from one start by one subject. The door graph proposes, and the cells decide."""

    def __init__(self, doors: DoorRoutes, start: int, place: Goal) -> None:
        self._doors, self._start, self._place = doors, start, place
        self._site, self._graph = doors.site, doors.graph
        self._passage = doors.crossings(start, place).passage

    def asked_about(self, closed: Bools) -> FoundWay | None:
        """Return the way that is meant, or None if there is none even with all passages open."""
        site, doors = self._site, self._doors
        given = closed & site.closures.covering(np.array([self._start, doors.goal]))
        if self._place in site.passages:
            number = site.passages[str(self._place)]
            given[number] = closed[number]
        rest = closed & ~given
        ways = doors.detours(np.tile(rest, (len(_TOLLS), 1)), self._start, self._place, _TOLLS)
        if np.isinf(ways.cost[1]):
            return None
        needed, slack = ways.passed & rest, self._slack(ways.cost[-1])
        open_way = self._exact(closed, given) if self._may_be_best(ways) else None
        if open_way and open_way.is_best:
            return open_way
        if ways.cost[-1] < ways.best[0] + slack:
            for lifted in self._shortcuts(rest, needed[1:], ways.best[0]):
                found = self._exact(closed, given | lifted)
                if found and found.is_best and (found.lifted > given).any():
                    return found
        return open_way or self._exact(closed, given | needed[1])

    def _shortcuts(self, closed: Bools, proposed: Bools, planned: float) -> Iterator[Bools]:
        """Yield the sets of passages whose opening may make the way the best, smallest first."""
        doors, start = self._doors, self._start
        alone = np.diag(closed)[closed & (doors.least_through(start) < planned)]
        less_one = [wanted & ~np.diag(wanted)[wanted] for wanted in proposed]
        sets = np.unique(np.vstack([alone, proposed, *less_one]), axis=0)
        sets = sets[sets.any(axis=1)]
        if not len(sets):
            return
        ways = doors.detours(closed & ~sets, start, self._place)
        slack, used = self._slack(ways.best), (ways.passed >= sets).all(axis=1)
        likely = np.flatnonzero(used & (ways.cost <= np.minimum(ways.best, planned) + slack))
        behind = ways.cost[likely] - ways.best[likely]
        order = np.lexsort((ways.cost[likely], behind.round(1), sets[likely].sum(axis=1)))
        yield from sets[likely[order[:_MOST_TRIED]]]

    def _exact(self, closed: Bools, lifted: Bools) -> FoundWay | None:
        """Search the cells of the rooms that the door graph cannot rule out."""
        site, goal, world = self._site, self._doors.goal, closed & ~lifted
        passage = self._passage
        if passage is None:
            ends = site.region(self._place)
        else:
            doorway = site.closures.doorway(passage)
            ends, sides = doorway.cells[doorway.sides >= 0], doorway.sides[doorway.sides >= 0]
        ways = self._doors.detours(world[None], self._start, self._place)
        first, second = (
            site.closures.search(world, cells, passage)
            for cells in self._rooms_to_search(ways, world, ends)
        )
        back, onward = first.run(self._start), second.run(goal)
        direct = back[first.positions(goal)]
        there, on = back[first.positions(ends)], onward[second.positions(ends)]
        if passage is None:
            entry = leaving = int((costs := there + on).argmin())
            cost = costs[entry]
        else:
            within = site.closures.search(world, doorway.cells)
            across = within.run_each(ends)
            costs = there[:, None] + across[:, within.positions(ends)] + on
            costs[sides[:, None] == sides] = np.inf
            entry, leaving = divmod(int(costs.argmin()), len(ends))
            cost = costs[entry, leaving]
        if np.isinf(cost):
            return None
        middle = ends[[entry]] if passage is None else within.path(across[leaving], ends[entry])
        before, after = first.path(back, ends[entry])[::-1], second.path(onward, ends[leaving])
        cells = np.concatenate([before[:-1], middle, after[1:]])
        route = exact_route(site.floor, cells)
        is_best = bool(self._may_be_best(ways) and cost <= direct + site.floor.tie)
        used = site.closures.barring(route.states, route.actions) | site.closures.covering(cells)
        turns_back = passage is None and not is_best
        return FoundWay(cells, len(before) - 1, turns_back, closed & used, is_best)

    def _may_be_best(self, ways: Detours) -> bool:
        """Say whether the door graph leaves open that the way is the best of its first world."""
        cost = ways.cost[0]
        return bool(np.isfinite(cost) and cost <= ways.best[0] + self._slack(cost))

    def _slack(self, cost: Floats | float) -> Floats:
        share = _SLACK_SHARE + _STRIDE_SHARE * self._site.floor.rule.any_angle
        return np.asarray(_SLACK + share * cost)

    def _rooms_to_search(self, ways: Detours, closed: Bools, ends: Ints) -> tuple[Ints, Ints]:
        """Return the cells that the way may use before the subject, and those after it."""
        graph, goal = self._graph, self._doors.goal
        middle = self._site.region(self._place)
        near = graph.search(graph.tolls(closed[None]), int(middle[len(middle) // 2])).arrive[0, :-1]
        width = np.hypot(*np.ptp(self._site.floor.points[ends], axis=0))
        limit = ways.cost[0] + self._slack(ways.cost[0]) + width
        first, last = ways.from_start.arrive[0, :-1], ways.from_goal.arrive[0, :-1]
        before = first + near + ways.from_goal.to(ends)[0].min() <= limit
        after = last + near + ways.from_start.to(ends)[0].min() <= limit
        if self._may_be_best(ways):  # then the best route must be found too
            before |= first + last <= limit
        always = graph.rooms[np.append(ends, [self._start, goal])]
        return self._cells_at(before, always), self._cells_at(after, always)

    def _cells_at(self, gates: Bools, rooms: Ints) -> Ints:
        """Return the cells of some rooms, and of those at some gates.

        If that is most of the floor it is all of it, whose search is kept between questions.
        """
        graph = self._graph
        cells = graph.cells_of(np.append(graph.rooms[graph.cells[gates]], rooms))
        return np.arange(len(graph.rooms)) if len(cells) > _MOSTLY * len(graph.rooms) else cells
