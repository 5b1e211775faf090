"""Following the trips of robots on lanes, and noting each event with its cause."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from xar_ros import checks
from xar_ros.errors import XarError
from xar_ros.observation.fleet.live_lanes import LiveLanes
from xar_ros.observation.fleet.robot import Robot, Trip
from xar_ros.observation.fleet.site import Site
from xar_ros.observation.fleet.tracing import AT_VERTEX, Stretch
from xar_ros.observation.fleet.waiting import waiting_for
from xar_ros.observation.names import Pose
from xar_ros.worlds.wording import metres

_STANDING_SECONDS = 1.5
"""For so long a robot must stay where it is to count as standing."""
_UNEXPLAINED_SECONDS = 8.0
"""A stop that has no known cause is noted once it has lasted so long."""
_EARLY_SECONDS = 5.0
"""By how much a path may outrun the news of its task."""
_TASKS_KEPT = 1000
UNKNOWN_STOP = "I have stopped, and I do not know why."


@dataclass(frozen=True)
class FleetEvent:
    """One entry of the timeline.

    Attributes:
        time: seconds on the observer's clock.
        robot: its name; empty for the route server's robot.
        kind: "set_out", "rerouted", "waiting", "stopped", "failed" or "arrived".
        said: what the robot would say.
        worth_saying: whether a bystander should hear it unasked.
    """

    time: float
    robot: str
    kind: str
    said: str
    worth_saying: bool = False

    @property
    def text(self) -> str:
        """What was said, after the name of the robot that said it."""
        return f"{self.robot}: {self.said}" if self.robot else self.said

    def as_json(self) -> dict[str, Any]:
        """Return the `time`, `robot`, `kind` and `text`."""
        fields = {"robot": self.robot, "kind": self.kind, "text": self.text}
        return {"time": round(self.time, 2), **fields}


class FleetObserver:
    """Is told what a planner on lanes publishes, and keeps what is needed to explain its robots.

    Call `advance` with the time before each piece of data.

    Args:
        only: the name of the one robot to speak for; by default all. The others are still followed.

    Attributes:
        site: the fleets, robots, doors, lifts and traffic. The feeds write to its parts.
        events: in the order in which they became known. A reader may empty the list.
    """

    def __init__(self, only: str = "") -> None:
        self.site, self._only = Site(), only
        self.events: list[FleetEvent] = []
        self._tasks: dict[str, frozenset[str]] = {}

    @property
    def time(self) -> float:
        """Seconds, on any clock that does not run backwards."""
        return self.site.time

    def advance(self, time: float) -> None:
        """Set the clock to a time in seconds, unless it is already later."""
        self.site.time = max(self.site.time, time)

    def placed(self) -> dict[str, Robot]:
        """Return the robots whose position and lanes are known, by name or else "fleet/name"."""
        spoken_for = filter(self._speaks_for, self.site.robots.values())
        robots = [r for r in spoken_for if r.motion.pose and r.fleet in self.site.fleets]
        bearers = Counter(robot.name for robot in robots)
        return {r.name if bearers[r.name] == 1 else r.full_name: r for r in robots}

    def robot(self, name: str = "") -> Robot:
        """Return the robot of a name, or of "fleet/name". If there is only one, it needs no name.

        Raises:
            XarError: No such robot has been heard of, or there are several and no name is given.
        """
        robots = self.placed()
        if not name and len(robots) == 1:
            return next(iter(robots.values()))
        if not name:
            names = ", ".join(sorted(robots))
            raise XarError(f"name a robot: {names or 'none has been heard of yet'}")
        by_full_name = {robot.full_name: robot for robot in robots.values()}
        return by_full_name.get(name) or robots[checks.known_name(name, robots, "robot")]

    def see_lanes(self, fleet: str, lanes: LiveLanes) -> None:
        """Take in a fleet's graph. Routes on an earlier one are forgotten."""
        self.site.fleets[fleet] = lanes
        for robot in self.site.robots.values():
            if robot.fleet == fleet and robot.trip:
                robot.trip.route, robot.trip.visited = [], None

    def see_request(self, task: str, names: Iterable[str]) -> None:
        """Take in the texts in a task's request, among which are the names of its places."""
        self._tasks[task] = frozenset(names)
        if len(self._tasks) > _TASKS_KEPT:
            del self._tasks[next(iter(self._tasks))]

    def see_task(self, fleet: str, name: str, task: str, ending: str = "") -> None:
        """Take in the id of a robot's present task, which is empty if it has none.

        `ending` says why its last task ended, in case it had not arrived.
        """
        robot = self._robot(fleet, name)
        if robot.trip and robot.trip.task != task:
            if ending:
                self._end(robot, "failed", ending, worth_saying=True)
            elif robot.trip.route or robot.trip.visited is None:
                self._end(robot, "stopped", "My task has ended, and I do not know why.")
            robot.trip = None
        if task:
            robot.trip = robot.trip or Trip(task, self.time)
            robot.trip.places = self._tasks.get(task, robot.trip.places)

    def see_path(self, fleet: str, name: str, path: list[Stretch]) -> None:
        """Take in a robot's new path. It counts from the robot's next position on."""
        if path and all(len(line) and np.isfinite(line).all() for _, line in path):
            self._robot(fleet, name).path = self.time, lambda tracer: tracer.vertices(path)

    def see_nodes(self, fleet: str, name: str, ids: list[int]) -> None:
        """Take in a robot's new route as the ids of its nodes, which may share a position."""
        self._robot(fleet, name).path = self.time, lambda tracer: tracer.with_ids(ids)

    def see_position(
        self, fleet: str, name: str, level: str, pose: Pose, task: str | None = None
    ) -> None:
        """Take in where a robot is, with any news of its `task`, and note what has happened."""
        if not math.isfinite(sum(pose)):
            return
        robot, lanes = self._robot(fleet, name), self.site.fleets.get(fleet)
        robot.level, robot.heard = level, self.time
        robot.motion.see(self.time, pose)
        if lanes and (trip := robot.trip) and trip.route:
            trip.route = lanes.tracer.ahead(trip.route, level, robot.point)
            there = lanes.tracer.near(level, robot.point, AT_VERTEX)
            if len(trip.route) == 1 and trip.route[0] in there:
                self.arrive(robot)
        if task is not None:  # one message may tell both of an arrival and of the task's end
            self.see_task(fleet, name, task)
        if lanes and (trip := robot.trip):
            path, robot.path = robot.path, None
            route = path[1](lanes.tracer) if path and self.time - path[0] <= _EARLY_SECONDS else []
            if len(route) > 1:
                self._take_route(robot, trip, lanes.tracer.ahead(route, level, robot.point))
            self._watch(robot, trip)

    def arrive(self, robot: Robot) -> None:
        """Note that a robot has come to the end of its route, if that is its goal."""
        trip, lanes = robot.trip, self.site.fleets.get(robot.fleet)
        if trip and lanes and trip.route and (goal := robot.goal(lanes)) == trip.route[-1]:
            trip.route, trip.visited = [], goal
            self._end(robot, "arrived", f"I have arrived at {lanes.spoken(goal)}.")

    def _robot(self, fleet: str, name: str) -> Robot:
        """Return a robot, which is new unless it has been heard of."""
        robot = Robot(fleet, name)
        return self.site.robots.setdefault(robot.full_name, robot)

    def _note(self, robot: Robot, kind: str, text: str, *, worth_saying: bool = False) -> None:
        if self._speaks_for(robot):
            self.events.append(FleetEvent(self.time, robot.name, kind, text, worth_saying))

    def _speaks_for(self, robot: Robot) -> bool:
        return self._only in ("", robot.name, robot.full_name)

    def _end(self, robot: Robot, kind: str, text: str, *, worth_saying: bool = False) -> None:
        robot.ending = self.time, text
        self._note(robot, kind, text, worth_saying=worth_saying)

    def _take_route(self, robot: Robot, trip: Trip, route: list[int]) -> None:
        """Give a trip a new route, and note whether the robot sets out or changes its way."""
        lanes = self.site.fleets[robot.fleet]
        before, old_goal = trip.route, robot.goal(lanes)
        trip.route = route
        goal = robot.goal(lanes)
        if not before or (None not in (goal, old_goal) and goal != old_goal):
            trip.began, trip.change = self.time, None
            self._note(robot, "set_out", _setting_out(lanes, route, goal))
        elif _are_different_ways(before, route):
            closed = lanes.closed_on(before)
            cause = f"because {lanes.model.wording.statements(closed)}."
            text = f"I changed my route, {cause if closed else 'and I do not know why.'}"
            trip.change = self.time, text if closed else f"{text} {lanes.blind_spots}"
            self._note(robot, "rerouted", text, worth_saying=bool(closed))

    def _watch(self, robot: Robot, trip: Trip) -> None:
        """Note each thing that a standing robot waits for, once."""
        still = self.time - max(robot.motion.still_since, trip.began)
        unexplained = min(still, self.time - trip.waited)
        if still < _STANDING_SECONDS:
            trip.waiting = None
        elif wait := waiting_for(self.site, robot):
            trip.waited = self.time
            if (cause := f"{wait.blockers} {wait.unusual}") != trip.waiting:
                trip.waiting = cause
                self._note(robot, "waiting", wait.text, worth_saying=wait.unusual)
        elif unexplained >= _UNEXPLAINED_SECONDS and trip.waiting != UNKNOWN_STOP and trip.route:
            trip.waiting = UNKNOWN_STOP
            self._note(robot, "stopped", UNKNOWN_STOP)


def _setting_out(lanes: LiveLanes, route: list[int], goal: int | None) -> str:
    if goal is None:
        return "I have set out."
    text = f"I have set out for {lanes.spoken(goal)}."
    if goal != route[-1]:
        return text
    length = float(lanes.graph.lengths[lanes.lanes_along(route)].sum())
    return f"{text} My route is {metres(length)} long."


def _are_different_ways(before: list[int], after: list[int]) -> bool:
    """Say whether two routes from about one place are different ways. Either may be cut short."""
    if after[0] in before:
        before = before[before.index(after[0]) :]
    elif before[0] in after:
        after = after[after.index(before[0]) :]
    return any(old != new for old, new in zip(before, after, strict=False))
