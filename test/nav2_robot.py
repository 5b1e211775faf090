"""The nodes on a building, with `robot_bridge` driving real Nav2."""

import contextlib
import math

from nav2_setup import Setup

from ros_fixtures import eventually
from xar_ros import XarError
from xar_ros.ros.conversions import row_from_ros

PATIENT = {"pose_timeout": 2.0, "executor_timeout": 2.0, "bridge_timeout": 2.0}
"""A busy machine must not pass for a lost pose, executor or bridge."""
HELD = 0.5
"""A state may lag this far behind the robot."""


def point(state):
    return tuple(row_from_ros(state).values())


def route(plan):
    return [point(plan.start), *(point(step.next_state) for step in plan.steps)]


class Robot:
    """The nodes, Nav2 and a client. Nav2 has the keepout filter."""

    def __init__(self, ros, building, map_file, at, controller="rpp"):
        from live_nav2 import LiveNav2

        self.ros, self.client, ros.real_time = ros, ros.client(), True
        self._says = ros.diagnostics(self.client)
        nodes = "world_model", "policy_executor", "user_model", "explainer", "bridge_watchdog"
        ros.start_all(nodes, world=str(building), embedding="spectral")
        setup = Setup(controller, filters={"keepout": "xar/keepout_info"})
        self.nav2 = LiveNav2(ros, self.client, map_file, at, setup)

    def use_bridge(self, **parameters):
        """Start a bridge unless one runs, and wait until it is ready and the executor knows it."""
        if "robot_bridge" not in self.ros.processes:
            episode, plan = self.client.latest["state"].episode, self.client.latest["plan"]
            self.ros.start("robot_bridge", **PATIENT | parameters)
            self.client.wait("state", lambda state: state.episode != episode and state.state)
            self.client.wait("plan", lambda again: again.header != plan.header)
        self.says("ready")

    def put(self, start, goal):
        """Put the robot at an x, y and yaw, and return its plan from there to a goal."""
        self.nav2.place(*start)
        self.nav2.clear_costmaps()
        self.client.wait("state", lambda s: s.state and math.dist(point(s.state), start[:2]) < HELD)

        def planned():  # the executor may hear of the new place later than the client
            with contextlib.suppress(XarError):
                plan = self.client.set_goal(goal)
                return math.dist(point(plan.start), start[:2]) < HELD and plan

        return eventually(planned)

    def set_out(self):
        """Call `execute`, and return the call once the robot is under way."""
        call = self.client.send("execute")
        eventually(lambda: self.nav2.speed > 0.2 or call.outcome)
        assert call.outcome is None
        return call

    def says(self, words):
        """Wait for the bridge's next diagnostics with some words."""
        self._says("robot_bridge", words)
