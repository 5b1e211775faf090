"""Noticing that Nav2 has chosen another way, and finding out why."""

from dataclasses import dataclass, replace

from xar_ros.aliases import Floats
from xar_ros.observation.causes import SOMETHING, Cause, blocking, cleared, crowding
from xar_ros.observation.events import Event
from xar_ros.observation.lines import NOTICEABLE, ahead, distances, is_other_way
from xar_ros.observation.scene import Scene
from xar_ros.worlds.building.polylines import length
from xar_ros.worlds.wording import metres

COSTMAP_LAG = 4.0
"""Seconds for which a cause is awaited: Nav2 plans on a costmap before it publishes it."""
_DITHER_SECONDS = 30.0
_MUCH_LONGER = 3.0
_SHARED = 0.3
"""Metres within which two routes are on the same stretch."""


@dataclass(eq=False)
class Change:
    """One plan that went another way than the plan before it.

    Attributes:
        earlier: the scene when the plan before it was made.
        scene: the scene with the new plan.
        before: what was left of the old route (points, 2).
        after: the new route.
        flips: how often in a row the plan has gone back to the way that it had just left.
        cause: what the data has shown so far.
    """

    earlier: Scene
    scene: Scene
    before: Floats
    after: Floats
    flips: int = 0
    cause: Cause | None = None

    @property
    def longer(self) -> float:
        """The metres that the change adds."""
        return length(self.after) - length(self.before)

    def text(self, scene: Scene) -> str:
        """Say what changed and why, as seen from where the robot is in a scene."""
        if self.flips > 1:
            return f"I keep changing my mind between two routes{self._forgetting(scene)}"
        because = f", because {self.cause.clause(scene)}" if self.cause else _NO_CAUSE
        margin = "about as long"
        if abs(self.longer) >= NOTICEABLE / 2:
            margin = f"{metres(abs(self.longer))} {'longer' if self.longer > 0 else 'shorter'}"
        by = scene.names.by(self.after, self.before)
        return f"I changed my route{because}. The new way{by} is {margin}."

    def _forgetting(self, scene: Scene) -> str:
        if self.cause is None:
            return f"{_NO_CAUSE}."
        if self.cause.obstacle is None:
            return f". The last time, it was because {self.cause.clause(scene)}."
        way = scene.way(self.cause.points)
        return f": I see {SOMETHING} blocking {way}, then lose sight of it and try that way again."


_NO_CAUSE = ", and I do not know why"


class RouteChanges:
    """The changes of route on one trip.

    Attributes:
        last: the latest change, whose cause may not be known yet.
    """

    def __init__(self) -> None:
        self.last: Change | None = None
        self._planned: Scene | None = None
        self._unreported: list[Change] = []

    def see_plan(self, scene: Scene) -> None:
        """Take in a scene whose route has just been planned."""
        earlier, self._planned, after = self._planned, scene, scene.route
        if earlier is None or earlier.route is None or after is None:
            return
        before = ahead(earlier.route, after[0])
        if not is_other_way(before, after, scene.map):
            return
        change, last = Change(earlier, scene, before, after), self.last
        recent = last and scene.time - last.scene.time < _DITHER_SECONDS
        if last and recent and not is_other_way(ahead(last.before, after[0]), after, scene.map):
            change.flips = last.flips + 1
        self.last = change
        self._unreported.append(change)

    def report(self, scene: Scene, *, final: bool = False) -> list[Event]:
        """Return the changes whose cause is now known, or overdue, or all if this is `final`.

        A plan that keeps flipping is reported once.
        """
        events = []
        while self._unreported:
            change = self._unreported[0]
            overdue = final or scene.time - change.scene.time >= COSTMAP_LAG
            change.cause = _cause(change, scene, overdue)
            if change.cause is None and not overdue:
                break
            del self._unreported[0]
            if change.flips <= 2:
                events.append(_event(change, scene))
        return events

    @property
    def waiting(self) -> bool:
        """Whether a change still awaits its cause."""
        return bool(self._unreported)


def _cause(change: Change, scene: Scene, overdue: bool) -> Cause | None:
    """Look for what blocks the old way or has left the new; at last, for what only came close."""
    given_up = change.before[distances(change.before, change.after) > _SHARED]
    taken = change.after[distances(change.after, change.before) > _SHARED]
    since = change.earlier.time
    blocked = blocking(scene, given_up, since)
    if blocked and change.longer > 0:
        return blocked
    found = cleared(scene, taken, _with_memory(change.earlier)) or blocked
    return found or (crowding(scene, given_up, since) if overdue else None)


def _with_memory(scene: Scene) -> Scene:
    """Return a scene with its obstacles as large as they just were, for they fade bit by bit."""
    since = scene.time - COSTMAP_LAG
    whole = (
        replace(each, points=points) if len(points := each.seen_since(since)) else each
        for each in scene.obstacles
    )
    return replace(scene, obstacles=tuple(whole))


def _event(change: Change, scene: Scene) -> Event:
    dithers = change.flips > 1
    return Event(
        change.scene.time,
        "dithering" if dithers else "rerouted",
        change.text(scene),
        replace(scene, route=change.after),
        change.cause,
        change.before,
        worth_saying=dithers or change.longer >= _MUCH_LONGER,
    )
