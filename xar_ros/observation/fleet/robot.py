"""One robot on lanes: where it is, what is left of its route, and where that ends."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from xar_ros.observation.fleet.live_lanes import LiveLanes
from xar_ros.observation.fleet.tracing import Tracer
from xar_ros.observation.motion import Motion

_SILENT_SECONDS = 5.0
_OFF_GRAPH = 5.0
"""Metres from the nearest vertex, beyond which a robot that has no route cannot be placed."""


@dataclass(eq=False)
class Trip:
    """One task of a robot's, which may take it to several places.

    Attributes:
        task: the planner's id for it.
        began: when it was given, or the robot last set out, on the observer's clock.
        places: the names in the task's request, if that was heard.
        visited: the vertex at which the robot last arrived during this task.
        route: the vertices that are left of the last published route.
        change: the time and the text of the last change of route.
        waiting: what the robot has last been said to wait for, while it still stands.
        waited: when it was last known to wait for something.
    """

    task: str
    began: float
    places: frozenset[str] = frozenset()
    visited: int | None = None
    route: list[int] = field(default_factory=list)
    change: tuple[float, str] | None = None
    waiting: str | None = None
    waited: float = -math.inf


@dataclass(eq=False)
class Robot:
    """A robot of a fleet. The route server's one robot has neither a name nor a fleet's.

    Attributes:
        level: where it last was.
        heard: when its position last came.
        motion: its latest poses.
        trip: its present task, if it has one.
        path: a new path that waits for its next position: when it came, and a function that finds
            its vertices.
        ending: the time and the text of the end of its last trip.
    """

    fleet: str
    name: str
    level: str = ""
    heard: float = 0.0
    motion: Motion = field(default_factory=Motion)
    trip: Trip | None = None
    path: tuple[float, Callable[[Tracer], list[int]]] | None = None
    ending: tuple[float, str] | None = None

    @property
    def full_name(self) -> str:
        """Its fleet's name and its own, as in "fleet/name", which is how RMF writes it."""
        return f"{self.fleet}/{self.name}" if self.fleet else self.name

    @property
    def point(self) -> tuple[float, float]:
        """The x and y of its last position."""
        assert self.motion.pose is not None
        return self.motion.pose.x, self.motion.pose.y

    def is_heard(self, time: float) -> bool:
        """Say whether its position is fresh at a time."""
        return self.motion.pose is not None and time - self.heard <= _SILENT_SECONDS

    def vertex(self, lanes: LiveLanes) -> int | None:
        """Return the vertex that it is at or comes to next, or else the nearest one."""
        if self.trip and self.trip.route:
            return self.trip.route[0]
        return next(iter(lanes.tracer.near(self.level, self.point, _OFF_GRAPH)), None)

    def goal(self, lanes: LiveLanes) -> int | None:
        """Return the vertex that it is going to, if that is known.

        RMF publishes a route only as far as the next lift or mutex group. Then the task tells, if
        it has just one place that the robot has not just come from.
        """
        if (trip := self.trip) is None:
            return None
        vertices = lanes.graph.vertices
        named = lanes.model.places.vertices
        places = {named[name] for name in trip.places if name in named}
        if trip.route:
            end = trip.route[-1]
            whole = lanes.whole_routes or (vertices[end].name and not places)
            if whole or end in places - {trip.visited}:
                return end
        places.discard(trip.visited)
        return places.pop() if len(places) == 1 else None
