"""From the messages of Nav2's route server to a fleet observer's plain data.

Only the messages' fields are used, so those of rclpy and those read from a bag both serve.
"""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from xar_ros.errors import XarError
from xar_ros.observation.feed import LOG, PLAN, STATUSES, goal_states, is_own_log
from xar_ros.observation.fleet.facilities import Recent
from xar_ros.observation.fleet.graphs import is_same_graph, marker_graph
from xar_ros.observation.fleet.live_lanes import LiveLanes
from xar_ros.observation.fleet.observer import FleetObserver
from xar_ros.observation.names import Pose
from xar_ros.observation.observer import ABORTED, ACTIVE, CANCELED, SUCCEEDED
from xar_ros.worlds.lanes.graph import LaneGraph

GRAPH = "route_graph"
FEEDBACK = "compute_and_track_route/_action/feedback"
TRACKING = "compute_and_track_route/_action/status"

_BLIND_SPOTS = "It is not published which lanes are closed or blocked."
_WITHOUT_FILE = "It is not published which lanes are closed, blocked, slow or penalised."
_ENDINGS = {
    ABORTED: "I have given up, and I do not know why.",
    CANCELED: "I have stopped, because my goal was cancelled.",
}
_NO_ROUTE = re.compile(
    r"Route server failed on request: .* Goal: \[\((-?\d+\.\d+), (-?\d+\.\d+)\) / (\d+)\]: "
    '"Could not find a route'
)
"""The server's warning. Only its client gets the error code."""
_ON_NODE = 0.001
"""Metres. The route server's paths begin and end on nodes, and other planners' do not."""
_OWN_START = 10.0
"""Metres from the robot within which a route that nobody tracks must begin to be its own."""


class RouteFeed:
    """Hands the route server's messages to an observer, as those of one robot without a name.

    A trip is a goal that the server tracks. Where it only computes routes, a trip is a navigation
    goal, and its route is the last that the server published on `plan`.

    Args:
        observer: who takes them.
        from_file: the graph in the server's file, which alone has its names, limits and penalties.
        namespace: the robot's.

    Attributes:
        handlers: what takes the messages of each topic, by its name within the robot's namespace.
        frame: the graph's.
    """

    def __init__(
        self, observer: FleetObserver, from_file: LaneGraph | None = None, namespace: str = ""
    ) -> None:
        self._namespace = namespace
        self._no_route: Recent[str] = Recent()
        self._observer, self._from_file, self.frame = observer, from_file, "map"
        self._tracked: object = None
        self._active: dict[str, bytes] = {}
        self.handlers: dict[str, Callable[[Any], None]] = {
            GRAPH: self._graph,
            LOG: self._log,
            **{topic: self._status_handler(topic) for topic in (*STATUSES, TRACKING)},
            FEEDBACK: self._feedback,
            PLAN: self._plan,
        }

    def pose(self, x: float, y: float, yaw: float) -> None:
        """Take in where the robot is, in `frame`."""
        self._observer.see_position("", "", "", Pose(x, y, yaw))

    def drop_goals(self, is_served: Callable[[str], bool]) -> None:
        """End the goals whose action nobody serves any more."""
        for topic in [topic for topic in self._active if not is_served(topic)]:
            del self._active[topic]
            self._announce("My navigation has gone silent, and I do not know why.")

    def _graph(self, message: Any) -> None:
        graph, own = marker_graph(message), self._from_file
        self.frame = message.markers[0].header.frame_id.lstrip("/") or self.frame
        if own and is_same_graph(graph, own):
            self._observer.see_lanes("", LiveLanes(own, _BLIND_SPOTS, whole_routes=True))
            return
        self._observer.see_lanes("", LiveLanes(graph, _WITHOUT_FILE, whole_routes=True))
        if own:
            raise XarError(f"the route server's graph is not {own.name}, so that file is ignored")

    def _log(self, message: Any) -> None:
        """Note a warning that there is no route, to be the cause if a goal is then aborted.

        In it, a goal that is given as a node's id has the point (0, 0), and a point has the id 0.
        """
        lanes = self._observer.site.fleets.get("")
        found = is_own_log(message, self._namespace) and _NO_ROUTE.match(message.msg)
        if not (found and lanes):
            return
        x, y, node = map(float, found.groups())
        goals = lanes.tracer.with_ids([int(node)])
        there = lanes.spoken(goals[0]) if goals and node and not (x or y) else "my goal"
        text = f"I have given up, because the route server finds no route to {there}."
        self._no_route.put("", f"{text} {lanes.blind_spots}", self._observer.time)

    def _status_handler(self, topic: str) -> Callable[[Any], None]:
        def take(message: Any) -> None:
            goals = goal_states(message)
            active, before = [g for g in goals if goals[g] == ACTIVE], self._active.pop(topic, b"")
            if active:  # the goal that it pre-empts reads as aborted, which is no failure
                self._active[topic] = active[-1]
            state = ACTIVE if active else goals.get(before)
            if state == SUCCEEDED and (robot := self._observer.site.robots.get("")):
                self._observer.arrive(robot)
            cause = state == ABORTED and self._no_route.get("", self._observer.time)
            self._announce(cause or _ENDINGS.get(state or "", ""))

        return take

    def _announce(self, ending: str) -> None:
        """Tell the observer of the present task: any navigation goal, or else a tracked route."""
        goals = (self._active.get(topic) for topic in (*STATUSES, TRACKING))
        self._observer.see_task("", "", next(filter(None, goals), b"").hex(), ending)

    def _feedback(self, message: Any) -> None:
        """Take in the route of a feedback, if it is new. It keeps its stamp until it changes."""
        route, nodes = message.feedback.route, message.feedback.route.nodes
        which = route.header.stamp.sec, route.header.stamp.nanosec, len(nodes)
        if which == self._tracked:
            return
        self._tracked = which
        self._observer.see_nodes("", "", [node.nodeid for node in nodes])

    def _plan(self, message: Any) -> None:
        """Take a path for the robot's route, if none is tracked and it is the route server's."""
        site = self._observer.site
        lanes, robot = site.fleets.get(""), site.robots.get("")
        if TRACKING in self._active or not message.poses:
            return
        if not (lanes and robot and robot.motion.pose):
            return
        line = np.array([(each.pose.position.x, each.pose.position.y) for each in message.poses])
        if not np.isfinite(line).all() or np.hypot(*(line[0] - robot.point)) > _OWN_START:
            return
        if all(lanes.tracer.near("", end, _ON_NODE) for end in line[[0, -1]]):
            self._observer.see_path("", "", [("", line)])
