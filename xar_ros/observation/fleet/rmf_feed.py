"""From Open-RMF's messages to a fleet observer's plain data.

Only the messages' fields are used, so those of rclpy and those read from a bag both serve.
"""

import json
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

import numpy as np

from xar_ros.observation.fleet.facilities import LiftCall, LiftState
from xar_ros.observation.fleet.graphs import rmf_graph, with_drawings
from xar_ros.observation.fleet.live_lanes import LiveLanes
from xar_ros.observation.fleet.observer import FleetObserver
from xar_ros.observation.fleet.traffic import Dependency
from xar_ros.observation.names import Pose
from xar_ros.worlds.lanes.graph import LaneGraph

_BLIND_SPOTS = "My planner also counts turning and the routes of other robots."
_DOOR_MODES = {0: "closed", 1: "moving", 2: "open", 3: "offline"}
_LIFT_TROUBLES = {3: "in fire mode", 4: "offline", 5: "in emergency mode"}
_OPEN, _UP, _DOWN, _END_SESSION, _LOCK, _UNCLAIMED = 2, 1, 2, 0, 1, 2**64 - 1
"""Constants of RMF's messages."""
_PLACE_KEYS = ("place", "places", "waypoint", "one_of", "zone")
"""Where RMF's own task descriptions name places."""


class RmfFeed:
    """Hands RMF's messages to an observer.

    Args:
        observer: who takes them.
        building: the graph in the building's file, for its walls, doorposts and cabins.

    Attributes:
        handlers: what takes the messages of each topic.
    """

    def __init__(self, observer: FleetObserver, building: LaneGraph | None = None) -> None:
        self._observer, self._site, self._building = observer, observer.site, building
        self._lane_states: dict[str, Any] = {}
        self.handlers: dict[str, Callable[[Any], None]] = {
            "nav_graphs": self._graph,
            "lane_states": self._lanes,
            "task_api_requests": lambda message: self._task(message.request_id, message.json_msg),
            "rmf_task/bid_notice": lambda message: self._task(message.task_id, message.request),
            "door_states": self._door,
            "lift_states": self._lift,
            "adapter_door_requests": self._door_request,
            "adapter_lift_requests": self._lift_request,
            "mutex_group_request": self._mutex_request,
            "mutex_group_states": self._mutex_states,
            "rmf_traffic/participants": self._participants,
            "rmf_traffic/itinerary_clear": lambda m: self._site.traffic.clear(m.participant),
            "rmf_traffic/itinerary_set": self._itinerary,
            "rmf_traffic/itinerary_reached": self._reached,
            "fleet_states": self._fleet,
        }

    def _graph(self, message: Any) -> None:
        graph = rmf_graph(message)
        try:
            graph = with_drawings(graph, self._building) if self._building else graph
        finally:  # if it is the wrong file, the fleet is still followed
            lanes = LiveLanes(graph, _BLIND_SPOTS, self._site.trouble)
            self._observer.see_lanes(message.name, lanes)
            if states := self._lane_states.get(message.name):
                self._lanes(states)

    def _lanes(self, message: Any) -> None:
        self._lane_states[message.fleet_name] = message
        if lanes := self._site.fleets.get(message.fleet_name):
            limits = {each.lane_index: each.speed_limit for each in message.speed_limits}
            lanes.see_states(map(int, message.closed_lanes), limits)

    def _task(self, task: str, request: str) -> None:
        try:
            self._observer.see_request(task, _place_names(json.loads(request)))
        except (ValueError, RecursionError):
            return  # RMF refuses it too

    def _fleet(self, message: Any) -> None:
        for robot in message.robots:
            at, names = robot.location, (message.name, robot.name)
            levels = groupby([at, *robot.path], key=lambda each: each.level_name or at.level_name)
            if robot.path:  # only a robot's own driver fills it in; a fleet adapter never does
                path = [(level, np.array([(p.x, p.y) for p in part])) for level, part in levels]
                self._observer.see_path(*names, path)
            pose = Pose(at.x, at.y, at.yaw)
            self._observer.see_position(*names, at.level_name, pose, robot.task_id)

    def _door(self, message: Any) -> None:
        mode = _DOOR_MODES.get(message.current_mode.value, "unknown")
        self._site.facilities.doors.put(message.door_name, mode, self._site.time)

    def _lift(self, message: Any) -> None:
        state = LiftState(
            message.current_floor,
            message.motion_state in (_UP, _DOWN),
            message.door_state == _OPEN,
            _LIFT_TROUBLES.get(message.current_mode, ""),
            message.session_id,
        )
        self._site.facilities.lifts.put(message.lift_name, state, self._site.time)

    def _door_request(self, message: Any) -> None:
        calls, robot, time = self._site.facilities.door_calls, message.requester_id, self._site.time
        if message.requested_mode.value == _OPEN:
            calls.put(robot, message.door_name, time)
        elif calls.get(robot, time) == message.door_name:
            calls.drop(robot)

    def _lift_request(self, message: Any) -> None:
        calls, robot, time = self._site.facilities.lift_calls, message.session_id, self._site.time
        if message.request_type != _END_SESSION:
            calls.put(robot, LiftCall(message.lift_name, message.destination_floor), time)
        elif (call := calls.get(robot, time)) and call.lift == message.lift_name:
            calls.drop(robot)

    def _mutex_request(self, message: Any) -> None:
        claim = f"{message.claimant}/{message.group}"
        self._site.traffic.claims.put(claim, message.mode == _LOCK, self._site.time)

    def _mutex_states(self, message: Any) -> None:
        held = {a.group: a.claimant for a in message.assignments if a.claimant != _UNCLAIMED}
        self._site.traffic.holders = held

    def _participants(self, message: Any) -> None:
        names = {p.id: f"{p.description.owner}/{p.description.name}" for p in message.participants}
        self._site.traffic.robots = names

    def _itinerary(self, message: Any) -> None:
        routes = [route for route in message.itinerary if route.trajectory.waypoints]
        dependencies = [each for route in routes for each in _dependencies(route)]
        self._site.traffic.see_plan(message.participant, message.plan, dependencies)
        robot = self._site.robots.get(self._site.traffic.robots.get(message.participant, ""))
        if robot is None:
            return
        path = [
            (route.map, np.array([each.position[:2] for each in route.trajectory.waypoints]))
            for route in routes
        ]
        self._observer.see_path(robot.fleet, robot.name, path)
        if lanes := self._site.fleets.get(robot.fleet):
            speeds = (np.hypot(*p.velocity[:2]) for r in routes for p in r.trajectory.waypoints)
            lanes.see_speed(float(max(speeds, default=0.0)))

    def _reached(self, message: Any) -> None:
        reached = list(message.reached_checkpoints)
        self._site.traffic.see_progress(message.participant, message.plan, reached)


def _dependencies(route: Any) -> Iterator[Dependency]:
    """Yield those that lie on a route. One that was cut short keeps those of what was cut off.

    RMF writes the waiting robot's checkpoint as `on_checkpoint`, and the other robot's as
    `dependent_checkpoint`: its converter has the two the wrong way round.
    """
    waypoints = route.trajectory.waypoints
    for each in route.dependencies:
        if each.on_checkpoint < len(waypoints):
            x, y, _ = waypoints[each.on_checkpoint].position
            other = each.on_participant, each.on_plan, each.on_route, each.dependent_checkpoint
            yield Dependency(route.map, (x, y), *other)


def _place_names(data: Any, is_place: bool = False) -> Iterator[str]:
    """Yield the names of the places in a task's request. A waypoint may be given by its number."""
    if isinstance(data, dict):
        goes = data.get("category") == "go_to_place"
        for key, value in data.items():
            yield from _place_names(value, key in _PLACE_KEYS or (goes and key == "description"))
    elif isinstance(data, list):
        for value in data:
            yield from _place_names(value, is_place)
    elif is_place and isinstance(data, str | int):
        yield data if isinstance(data, str) else f"node {data}"
