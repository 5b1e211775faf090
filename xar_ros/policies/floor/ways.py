"""The way that a person means when they ask "why not by there?" on a floor.

If opening some closed passages would make a way by that spot the best of all, they mean that way,
and the fewest such passages bar it. Otherwise they mean the shortest of the ways with the fewest
closed passages, which mostly is an open one. The door graph proposes, and the cells decide.
"""

import numpy as np

from xar_ros.aliases import Bools, Goal
from xar_ros.policies.floor.door_routes import Detours, DoorRoutes
from xar_ros.policies.floor.exact_way import FoundWay, exact_way

_TOLLS = np.array([np.inf, 1e5, 12.0, 3.0, 1e-3])
"""Metres for each closed passage. They give ways past none, past the fewest, and ever shorter."""
_MOST_TRIED = 4


def way_asked_about(doors: DoorRoutes, closed: Bools, start: int, place: Goal) -> FoundWay | None:
    """Return the way by a place that is meant, in a world with some `closed` passages.

    Returns None if there is none even with all passages open.
    """
    site = doors.site
    given = closed & site.closures.covering(np.array([start, doors.goal]))
    if place in site.passages:
        number = site.passages[str(place)]
        given[number] = closed[number]
    rest = closed & ~given
    ways = doors.detours(np.tile(rest, (len(_TOLLS), 1)), start, place, _TOLLS)
    if np.isinf(ways.cost[1]):
        return None
    open_way = exact_way(doors, start, place, closed, given) if doors.may_be_best(ways) else None
    if open_way and open_way.is_best:
        return open_way
    if ways.cost[-1] < ways.best[0] + doors.slack(ways.cost[-1]):
        for lifted in _shortcuts(doors, start, place, rest, ways):
            found = exact_way(doors, start, place, closed, given | lifted)
            if found and found.is_best and (found.lifted > given).any():
                return found
    return open_way or exact_way(doors, start, place, closed, given | ways.passed[1] & rest)


def _shortcuts(doors: DoorRoutes, start: int, place: Goal, closed: Bools, tolled: Detours) -> Bools:
    """Return sets of `closed` passages (sets, passages) whose opening may make the way the best.

    The smallest come first. `tolled` has the ways by the place at each of the tolls.
    """
    planned, proposed = tolled.best[0], tolled.passed[1:] & closed
    least = doors.least_with_each(tolled, start, place)
    enough = np.isfinite(least) & (least <= planned + doors.slack(planned))
    alone = _one_each(closed & enough & (doors.least_through(start) < planned))
    less_one = [wanted & ~_one_each(wanted) for wanted in proposed]
    distinct = {row.tobytes(): row for row in np.vstack([alone, proposed, *less_one]) if row.any()}
    if not distinct:
        return proposed[:0]
    sets = np.array([distinct[key] for key in sorted(distinct)])
    ways = doors.detours(closed & ~sets, start, place)
    slack, used = doors.slack(ways.best), (ways.passed >= sets).all(axis=1)
    likely = np.flatnonzero(used & (ways.cost <= np.minimum(ways.best, planned) + slack))
    behind = ways.cost[likely] - ways.best[likely]
    order = np.lexsort((ways.cost[likely], behind.round(1), sets[likely].sum(axis=1)))
    return sets[likely[order[:_MOST_TRIED]]]


def _one_each(marks: Bools) -> Bools:
    """Return one row for each mark, with that mark alone."""
    return np.asarray(np.flatnonzero(marks)[:, None] == np.arange(len(marks)))
