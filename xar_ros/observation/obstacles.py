"""Following what the costmap shows and the map does not, from one costmap to the next."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

import numpy as np
from scipy.spatial import KDTree

from xar_ros.aliases import Bools, Floats
from xar_ros.observation.lines import NOWHERE, distances
from xar_ros.worlds.groups import linked_groups

REMEMBERED_SECONDS = 30.0
"""What comes back to the same spot within this time is the same obstacle."""
_JOINED = 0.5
"""Metres. Marks this close belong to one thing, since a scan shows only parts of its face."""
_COARSE = 0.1
_STAYING_SECONDS = 2.0


@dataclass(frozen=True, eq=False)
class Obstacle:
    """One thing that is not on the map.

    Attributes:
        number: its identity.
        first_seen: in seconds, on the observer's clock.
        points: the centres (cells, 2) of its cells in the latest costmap; none if it is gone.
        marks: rows of x, y, first time and last time, for each spot where it was lately seen.
    """

    number: int
    first_seen: float
    points: Floats
    marks: Floats

    @property
    def stays(self) -> bool:
        """Whether it has kept to one spot for a while, as no passer-by does."""
        return bool((self.marks[:, 3] - self.marks[:, 2] >= _STAYING_SECONDS).any())

    def seen_since(self, time: float) -> Floats:
        """Return the spots (marks, 2) where it was seen at or after a time."""
        return self.marks[self.marks[:, 3] >= time, :2]

    def new_since(self, time: float) -> Floats:
        """Return the spots (marks, 2) where it was first seen at or after a time."""
        return self.marks[self.marks[:, 2] >= time, :2]


class ObstacleTracker:
    """Gives each obstacle an identity that lasts while it stays, or soon comes back.

    Attributes:
        known: those that are there or were lately, the oldest first.
    """

    def __init__(self) -> None:
        self.known: list[Obstacle] = []
        self._numbers = count(1)

    def see(self, time: float, points: Floats) -> None:
        """Take in all the cells (cells, 2) of one costmap that the map does not account for."""
        known = [_faded(each, time) for each in self.known]
        known = [each for each in known if len(each.marks)]
        for cluster in _clusters(points):
            same = [each for each in known if _touches(each, cluster)]
            number = same[0].number if same else next(self._numbers)
            marks = np.column_stack([cluster, np.full((len(cluster), 2), time)])
            joined = Obstacle(
                number,
                same[0].first_seen if same else time,
                np.vstack([cluster, *(each.points for each in same)]),
                _merged(np.vstack([marks, *(each.marks for each in same)])),
            )
            known = [*(each for each in known if each not in same), joined]
            known.sort(key=lambda each: each.number)
        self.known = known

    def keep(self, unexplained: Callable[[Floats], Bools]) -> None:
        """Forget the spots that a new map or mask accounts for, given a test of the others."""
        kept = (
            replace(
                each,
                points=each.points[unexplained(each.points)],
                marks=each.marks[unexplained(each.marks[:, :2])],
            )
            for each in self.known
        )
        self.known = [each for each in kept if len(each.marks)]


def _faded(obstacle: Obstacle, time: float) -> Obstacle:
    """Return an obstacle as it is remembered, before a new costmap is looked at."""
    recent = obstacle.marks[:, 3] >= time - REMEMBERED_SECONDS
    recent |= distances(obstacle.marks[:, :2], obstacle.points) == 0  # costmaps may be far apart
    return replace(obstacle, points=NOWHERE, marks=obstacle.marks[recent])


def _touches(obstacle: Obstacle, cluster: Floats) -> bool:
    spots = obstacle.marks[:, :2]
    gap = np.maximum(spots.min(0) - cluster.max(0), cluster.min(0) - spots.max(0)).max()
    return bool(gap <= _JOINED and distances(cluster, spots).min() <= _JOINED)


def _merged(marks: Floats) -> Floats:
    """Make one mark of all those on a spot, with the first and the last of their times."""
    spots, which = np.unique(marks[:, :2], axis=0, return_inverse=True)
    first, last = np.full(len(spots), np.inf), np.full(len(spots), -np.inf)
    np.minimum.at(first, which.ravel(), marks[:, 2])
    np.maximum.at(last, which.ravel(), marks[:, 3])
    return np.column_stack([spots, first, last])


def _clusters(points: Floats) -> list[Floats]:
    if not len(points):
        return []
    spots, which = np.unique(np.round(points / _COARSE), axis=0, return_inverse=True)
    pairs = KDTree(spots).query_pairs(_JOINED / _COARSE, output_type="ndarray")
    found, labels = linked_groups(len(spots), *pairs.T)
    labels = labels[which.ravel()]
    return [points[labels == label] for label in range(found)]
