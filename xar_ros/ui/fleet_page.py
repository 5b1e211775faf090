"""What the observer's page shows of a fleet's robots on their lanes."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from xar_ros.errors import XarError
from xar_ros.explanation import Explanation
from xar_ros.observation.fleet import FleetConversation, FleetEvent, FleetObserver, why, why_not
from xar_ros.observation.fleet.live_lanes import LiveLanes
from xar_ros.observation.fleet.robot import Robot
from xar_ros.observation.fleet.site import Site
from xar_ros.ui.drawings.lanes.scene import lanes_scene
from xar_ros.ui.map_picture import map_picture
from xar_ros.ui.observer_server import MOST_VISITORS, Reply, Request
from xar_ros.worlds.building.occupancy import OccupancyMap
from xar_ros.worlds.lanes.restrictions import CLOSED


class FleetPage:
    """Describes one robot and its fleet's lanes as JSON data.

    Args:
        grid: an occupancy grid to draw the lanes over.
    """

    def __init__(self, grid: OccupancyMap | None = None) -> None:
        self._picture = grid and map_picture(grid, grid.bounds)
        self._floors: dict[str, tuple[LiveLanes, Reply]] = {}
        self._made = 0
        self._conversation_of = lru_cache(MOST_VISITORS)(lambda _visitor: FleetConversation())

    def reply(
        self, observer: FleetObserver, events: Iterable[FleetEvent], request: Request
    ) -> Reply:
        """Return the `view` and the `events`, any new `floor`, and any question's `answer`."""
        robots = observer.placed()
        if not robots:
            raise XarError("no robot has been heard of yet")
        name = request.robot if request.robot in robots else next(iter(robots))
        site, robot = observer.site, robots[name]
        lanes = site.fleets[robot.fleet]
        others = (each for each in site.robots.values() if each is not robot)
        view = {
            "time": site.time,
            "robot": name,
            "names": [*robots],
            "picture": {
                "world": _world(site, lanes),
                "plan": _plan(lanes, robot),
                "pose": _pose(lanes, robot),
                "robots": [_pose(lanes, each) for each in others if each.is_heard(site.time)],
            },
        }
        reply: Reply = {"view": view, "events": [event.as_json() for event in events]}
        if request.floor != (floor := self._floor(robot.fleet, lanes))["number"]:
            reply["floor"] = floor
        if said := self._answer(observer, name, request):
            # A sentence may name another robot, whose way would not be on these lanes.
            way = [] if request.text else [lanes.model.states[vertex] for vertex in said.way]
            reply["answer"] = said.as_json() | {"way": way}
        return reply

    def _answer(self, observer: FleetObserver, robot: str, request: Request) -> Explanation | None:
        if request.text:
            return self._conversation_of(request.visitor).ask(observer, request.text, robot)
        if request.not_by is not None:
            return why_not(observer, request.not_by, robot)
        return why(observer, request.why, robot) if request.why else None

    def _floor(self, fleet: str, lanes: LiveLanes) -> Reply:
        """Return the scene of a fleet's lanes, with a number that changes whenever they do."""
        if fleet not in self._floors or self._floors[fleet][0] is not lanes:
            self._made += 1
            scene = lanes_scene(lanes.model) | {"picture": self._picture}
            self._floors[fleet] = lanes, {"number": self._made, "scene": scene}
        return self._floors[fleet][1]


def _world(site: Site, lanes: LiveLanes) -> dict[str, Any]:
    """Return what is closed: the lanes that the planner avoids, and broken doors and lifts."""
    things = lanes.model.places.landmarks
    return lanes.world | {name: CLOSED for name in things if site.trouble(name)}


def _plan(lanes: LiveLanes, robot: Robot) -> Reply:
    route, goal = robot.trip.route if robot.trip else [], robot.goal(lanes)
    return {
        "kind": "robot",
        "states": [lanes.model.states[vertex] for vertex in route],
        "goal": None if goal is None else lanes.name(goal),
    }


def _pose(lanes: LiveLanes, robot: Robot) -> Reply:
    """Return where a robot is. On a level that these lanes lack, it has the level -1."""
    levels, pose = lanes.graph.level_names, robot.motion.pose
    return {
        "name": robot.name,
        "level": levels.index(robot.level) if robot.level in levels else -1,
        "at": robot.point,
        "heading": pose and pose.yaw,
    }
