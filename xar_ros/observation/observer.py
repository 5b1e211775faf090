"""Following a robot's trips, and noting each event with its cause."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from xar_ros.aliases import Floats
from xar_ros.caching import cached_method
from xar_ros.errors import XarError
from xar_ros.observation.behaviour import Behaviour
from xar_ros.observation.causes import Cause
from xar_ros.observation.events import Event
from xar_ros.observation.lines import ahead
from xar_ros.observation.motion import Motion
from xar_ros.observation.names import NameFinder, Names, Pose
from xar_ros.observation.route_changes import COSTMAP_LAG, RouteChanges
from xar_ros.observation.scene import Scene
from xar_ros.observation.speed_limits import SpeedLimits
from xar_ros.observation.standstill import hindrance
from xar_ros.observation.surroundings import Surroundings
from xar_ros.worlds.building.occupancy import OccupancyMap
from xar_ros.worlds.building.polylines import length, resampled
from xar_ros.worlds.wording import metres

ACTIVE, SUCCEEDED, CANCELED, ABORTED = "active", "succeeded", "canceled", "aborted"
_LOST = "lost"
_STOP_SECONDS = COSTMAP_LAG
_EARLY_SECONDS = 0.3
"""By how much a goal's first plan may outrun its status."""
_SILENT_SECONDS = 15.0
"""Without a goal's status, a trip is over once Nav2 has been silent for this long."""
_HEADWAY = 0.6
"""Metres that end a stop. A recovery backs up by less."""
_SAME_PLACE = 1.0
"""Metres by which a path's ends may miss the robot and its goal."""
_AT_GOAL = 0.5
_SPACING = 0.05


@dataclass(eq=False)
class Trip:
    """One goal, from when it is given until it is reached or given up.

    Attributes:
        goal_id: as the action's status has it, or None if that is not heard.
        began: seconds on the observer's clock.
        heard: when Nav2 last published a plan or its tree's log.
        route: the latest path (points, 2), if there has been one.
        unreached: the x and y that Nav2 has last failed to plan to, if any.
        troubled: when and where the tree's trouble began, while the robot gets no further.
        stop: the event of the stop that the robot is in, if any.
    """

    goal_id: Hashable
    began: float
    heard: float
    route: Floats | None = None
    unreached: Floats | None = None
    troubled: tuple[float, Pose] | None = None
    stop: Event | None = None
    behaviour: Behaviour = field(default_factory=Behaviour)
    changes: RouteChanges = field(default_factory=RouteChanges)


class Observer:
    """Follows a robot that Nav2 drives, and notes each event with its cause.

    Call `advance` with the time before each piece of data, and now and then without any. Grids go
    to `surroundings` and `speed_limits`.

    Args:
        names: from a building file, if there is one. If not, they are found on the map.
        hears_goals: whether `see_goals` will be called. If not, trips are told from plans alone.

    Attributes:
        time: seconds, on any clock that does not run backwards.
        events: in the order in which their causes became known. A reader may empty the list.
        trip: the present one, if the robot has a goal.
        last_trip: the present one, or else the one before.
        ending: the event that ended the last trip, if it has ended.
    """

    def __init__(self, names: Names | None = None, *, hears_goals: bool = True) -> None:
        self._names, self._hears_goals = names, hears_goals
        self._finder = NameFinder()
        self.time = 0.0
        self.surroundings, self.speed_limits = Surroundings(), SpeedLimits()
        self.motion = Motion()
        self.events: list[Event] = []
        self.trip: Trip | None = None
        self.last_trip: Trip | None = None
        self.ending: Event | None = None
        self._goals: dict[str, set[Hashable]] = {}
        self._early_plan: tuple[float, ArrayLike] | None = None

    def scene(self) -> Scene:
        """Return the map, the obstacles, the robot's pose and its route, as they are now.

        Raises:
            XarError: No map has come yet.
        """
        around, pose = self.surroundings, self.motion.pose
        if around.map is None:
            raise XarError("no map has come yet")
        route = self.trip.route if self.trip else None
        if route is not None and pose is not None:
            route = ahead(route, pose.point)
        return Scene(
            time=self.time,
            map=around.map,
            naming=self._naming(around.map),
            nav2=around.nav2,
            preferences=around.preferences,
            obstacles=tuple(around.obstacles.known),
            keepout=tuple(around.keepout),
            pose=pose,
            route=route,
            unreached=self.trip.unreached if self.trip else None,
            new_walls=around.new_walls,
        )

    def advance(self, time: float) -> None:
        """Move the clock on to a time in seconds, and add the events that are clear by then."""
        self.time, trip = max(self.time, time), self.trip
        if trip is None or self.surroundings.map is None:
            return
        if trip.changes.waiting:
            self.events += trip.changes.report(self.scene())
        silence = 0.0 if self._hears_goals else self.time - trip.heard
        if silence > _STOP_SECONDS and self._is_at_goal(trip):
            self._end(SUCCEEDED, trip.heard)
        elif silence > _SILENT_SECONDS:
            self._end(_LOST, trip.heard)
        else:
            self._watch_for_stop(trip)

    def see_pose(self, x: float, y: float, yaw: float) -> None:
        """Take in the robot's pose in the map frame, in metres and radians."""
        if math.isfinite(x + y + yaw):
            self.motion.see(self.time, Pose(x, y, yaw))

    def see_plan(self, points: ArrayLike) -> None:
        """Take in the x and y (points, 2) of a path. One that begins elsewhere is ignored."""
        route = np.asarray(points, float).reshape(-1, 2)
        if not len(route) or self.surroundings.map is None or not np.isfinite(route).all():
            return
        if self._is_elsewhere(route[0]):
            return
        trip = self.trip
        if trip is None and self._hears_goals:
            self._early_plan = self.time, route
            return
        if trip is None or (
            trip.route is not None and math.dist(trip.route[-1], route[-1]) > _SAME_PLACE
        ):
            trip = self._begin(trip.goal_id if trip else None)
        first, trip.route = trip.route is None, resampled(route, _SPACING)
        trip.heard, trip.behaviour.no_path = self.time, False
        scene = self.scene()
        if first:
            way = f"My route{scene.names.by(trip.route)} is {metres(length(route))} long."
            text = f"I have set out for {scene.destination}. {way}"
            self.events.append(Event(self.time, "set_out", text, scene))
        trip.changes.see_plan(scene)

    def see_no_plan(self, start: Floats, goal: Floats) -> None:
        """Take in the x and y of both ends of a path that Nav2 has failed to find."""
        if self.trip and not self._is_elsewhere(start):
            self.trip.unreached = goal

    def see_tree(self, changes: Iterable[tuple[str, str]]) -> None:
        """Take in the behaviour tree's log, as each node's name and new status."""
        if self.trip:
            self.trip.heard = self.time
            self.trip.behaviour.see(changes)

    def see_goals(self, goals: Mapping[Any, str], action: str = "") -> None:
        """Take in the status of a navigation action.

        Args:
            goals: Each goal's id, oldest first, with "active", "succeeded", "canceled" or
                "aborted".
            action: The action's name, if there are several.
        """
        known, self._goals[action] = self._goals.get(action, set()), set(goals)
        new = [goal for goal, status in goals.items() if status == ACTIVE and goal not in known]
        if new:  # the goal that it pre-empts will read as aborted, which is no failure
            self._begin(new[-1])
            early, self._early_plan = self._early_plan, None
            if early and self.time - early[0] < _EARLY_SECONDS:
                self.see_plan(early[1])
        elif self.trip and self.trip.goal_id in known:
            status = goals.get(self.trip.goal_id, _LOST)
            if status != ACTIVE:
                self._end(status, self.time)

    def lose_navigation(self) -> None:
        """Note that Nav2 has gone, and with it any goal."""
        self._end(_LOST, self.time)

    def finish(self) -> None:
        """Add the events that still wait for their cause, once the data has ended."""
        if (trip := self.trip) is None or self.surroundings.map is None:
            return
        self.events += trip.changes.report(self.scene(), final=True)
        if not self._hears_goals and self._is_at_goal(trip):
            self._end(SUCCEEDED, trip.heard)

    @cached_method(1)
    def _naming(self, grid: OccupancyMap) -> Callable[[], Names]:
        """Return what gives the names. It searches a map once, and only if a name is needed."""
        given, around, time, find = self._names, self.surroundings, self.time, self._finder.names
        return cache(lambda: given or find(time, grid, around.radius))

    def _begin(self, goal_id: Hashable) -> Trip:
        if self.trip and self.trip.changes.waiting:
            self.events += self.trip.changes.report(self.scene(), final=True)
        self.trip = self.last_trip = Trip(goal_id, self.time, self.time)
        self.ending = None
        return self.trip

    def _end(self, status: str, time: float) -> None:
        if (trip := self.trip) and self.surroundings.map is not None:
            scene = self.scene()
            causes: list[Cause] = []
            self.events += trip.changes.report(scene, final=True)
            if status == SUCCEEDED:
                kind, text = "arrived", f"I have arrived at {scene.destination}."
            elif status == CANCELED:
                kind, text = "stopped", "I have stopped, because my goal was cancelled."
            else:
                clause, causes = hindrance(scene, trip.behaviour)
                kind, text = "failed", _failure(status, clause)
            self.ending = Event(time, kind, text, scene, causes[0] if causes else None)
            self.events.append(self.ending)
        self.trip = None

    def _is_elsewhere(self, point: Floats) -> bool:
        """Say whether the robot is known not to be at a point."""
        pose, known = self.motion.pose, self.motion.is_known(self.time)
        return pose is not None and known and math.dist(point, pose[:2]) > _SAME_PLACE

    def _is_at_goal(self, trip: Trip) -> bool:
        pose = self.motion.pose
        if pose is None or trip.route is None:
            return False
        return math.dist(pose[:2], trip.route[-1]) < _AT_GOAL

    def _watch_for_stop(self, trip: Trip) -> None:
        """Note a standstill once, however many recoveries it takes."""
        motion, behaviour = self.motion, trip.behaviour
        if motion.pose is None or not motion.is_known(self.time):
            return
        if not behaviour.in_trouble:
            trip.troubled = None
        elif not trip.troubled or math.dist(trip.troubled[1][:2], motion.pose[:2]) > _HEADWAY:
            trip.troubled = self.time, motion.pose
        if trip.stop:
            was = trip.stop.scene.pose
            if was and math.dist(was[:2], motion.pose[:2]) > _HEADWAY:
                trip.stop, behaviour.cannot_follow = None, False
            return
        since = max(motion.still_since, trip.began)
        if trip.troubled:  # recoveries shift the robot, and AMCL's pose wanders as it spins
            since = min(since, trip.troubled[0])
        if self.time - since < _STOP_SECONDS:
            return
        if not behaviour.in_trouble and (motion.turning or self._is_at_goal(trip)):
            return
        scene = self.scene()
        clause, causes = hindrance(scene, behaviour)
        trip.stop = Event(since, "stopped", stop_text(clause), scene, causes[0] if causes else None)
        self.events.append(trip.stop)


def stop_text(clause: str) -> str:
    """Say that the robot has stopped, given the clause from `hindrance`."""
    return (
        f"I have stopped, because {clause}." if clause else "I have stopped, and I do not know why."
    )


def _failure(status: str, clause: str) -> str:
    if status == _LOST:
        last = f" As far as I know, {clause}." if clause else ""
        return f"My navigation has gone silent, and I do not know why.{last}"
    return (
        f"I have given up, because {clause}."
        if clause
        else "I have given up, and I do not know why."
    )
