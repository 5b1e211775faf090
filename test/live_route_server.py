"""Nav2's route server on a made-up graph, with a simulated robot that slides along its routes."""

import json
import math
import time
from pathlib import Path

import nav2_setup
from geometry_msgs.msg import TransformStamped
from nav2_msgs.action import ComputeAndTrackRoute, ComputeRoute
from nav2_msgs.srv import DynamicEdges
from rclpy.action import ActionClient
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage

from ros_fixtures import eventually

YARD = Path(__file__).parent / "observation/fleet/yard.geojson"
TICK = 0.1


class RouteServer:
    """Runs in the namespace of `ros`. The robot starts at a point, and drives while `speed` > 0."""

    def __init__(self, ros, node, point, graph=YARD):
        self._ros, self._node, self._ahead = ros, node, []
        self.point, self.speed, self.route = point, 0.0, None
        self._tf = node.create_publisher(TFMessage, "tf", 10)
        self._track = ActionClient(node, ComputeAndTrackRoute, "compute_and_track_route")
        self._compute = ActionClient(node, ComputeRoute, "compute_route")
        self._edges = node.create_client(
            DynamicEdges, "route_server/DynamicEdgesScorer/adjust_edges"
        )
        self._reroute = node.create_client(Trigger, "route_server/ReroutingService/reroute")
        self._ticked = time.monotonic()
        node.create_timer(TICK, self._tick)
        node.executor.wake()
        scorers = ["DistanceScorer", "PenaltyScorer", "DynamicEdgesScorer"]
        settings = {f"{name}.plugin": f"nav2_route::{name}" for name in scorers}
        settings |= {"edge_cost_functions": scorers, "graph_filepath": str(graph)}
        settings |= {"smooth_corners": True, "boundary_radius_to_achieve_node": 0.5}
        self._run("nav2_route", "route_server", settings)
        managing = {"autostart": True, "node_names": ["route_server"], "bond_timeout": 0.0}
        self._run("nav2_lifecycle_manager", "lifecycle_manager", managing)
        eventually(lambda: "Managed nodes are active" in ros.output("lifecycle_manager"))

    def track(self, start, goal):
        """Have the server track a route between two nodes, and return the goal's handle."""
        assert self._track.wait_for_server(60)
        self.route, goal = None, ComputeAndTrackRoute.Goal(start_id=start, goal_id=goal)
        return self._call(self._track.send_goal_async, goal, self._hear)

    def compute(self, start, goal):
        """Return the server's route between two nodes, which nobody tracks."""
        assert self._compute.wait_for_server(60)
        goal = ComputeRoute.Goal(start_id=start, goal_id=goal)
        return self.outcome(self._call(self._compute.send_goal_async, goal)).result

    def outcome(self, handle):
        """Wait for a goal to end, and return its status and its result."""
        return self._call(handle.get_result_async)

    def close(self, *edges, reopen=()):
        """Close and open edges by their ids."""
        assert self._edges.wait_for_service(60)
        request = DynamicEdges.Request(closed_edges=edges, opened_edges=reopen)
        assert self._call(self._edges.call_async, request).success

    def reroute(self):
        assert self._reroute.wait_for_service(60)
        self._call(self._reroute.call_async, Trigger.Request())

    def _call(self, send, *arguments):
        """Send from the executor's thread: from another, rclpy can miss a quick reply."""
        return _result(_result(self._node.executor.create_task(send, *arguments)))

    def _run(self, package, name, settings):
        command = [nav2_setup.executable(package, name), "--ros-args"]
        for rule in (f"__ns:={self._node.get_namespace()}", "/tf:=tf", "/tf_static:=tf_static"):
            command += ["-r", rule]
        for key, value in settings.items():
            command += ["-p", f"{key}:={json.dumps(value)}"]
        self._ros.spawn(name, command)

    def _hear(self, message):
        if message.feedback.route != self.route:
            self.route = message.feedback.route
            self._ahead = [(each.position.x, each.position.y) for each in self.route.nodes]

    def _tick(self):
        step, self._ticked = self.speed * (time.monotonic() - self._ticked), time.monotonic()
        if self._ahead and step:
            (x, y), (to_x, to_y) = self.point, self._ahead[0]
            share = step / max(step, math.hypot(to_x - x, to_y - y))
            self.point = x + share * (to_x - x), y + share * (to_y - y)
            self._ahead = self._ahead[share == 1 :]
        link = TransformStamped(child_frame_id="base_link")
        link.header.frame_id, link.header.stamp = "map", self._node.get_clock().now().to_msg()
        link.transform.translation.x, link.transform.translation.y = map(float, self.point)
        self._tf.publish(TFMessage(transforms=[link]))


def _result(future):
    eventually(future.done)
    return future.result()
