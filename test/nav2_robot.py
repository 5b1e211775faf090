"""The nodes on the example building, with `robot_bridge` driving the stand-in for Nav2."""

import contextlib
import math

from action_msgs.msg import GoalStatus
from nav2_stand_in import RECEPTION, StandIn

from ros_fixtures import eventually
from xar_ros import XarError
from xar_ros.resources import resource_path
from xar_ros.ros.conversions import row_from_ros

NEARBY = (5.5, 3.0)
HELD = 0.5
"""A state may lag this far behind the robot: the tolerance, and the noise of the pose."""


def point(state):
    return tuple(row_from_ros(state).values())


class Robot:
    """The nodes, the stand-in and a client. `parameters` are the bridge's."""

    def __init__(self, ros, **parameters):
        self.ros, self.client, self._parameters = ros, ros.client(), parameters
        self.nav2 = StandIn(ros, self.client)
        self._says = ros.diagnostics(self.client)
        nodes = "world_model", "policy_executor", "user_model", "explainer"
        ros.start_all(nodes, world=str(resource_path("clinic.yaml")), embedding="spectral")

    def use_bridge(self, **parameters):
        """Start a bridge unless one runs, and wait until it is ready and the executor knows it."""
        if "robot_bridge" not in self.ros.processes:
            episode, plan = self.client.latest["state"].episode, self.client.latest["plan"]
            self.ros.start("robot_bridge", **self._parameters | parameters)
            self.client.wait("state", lambda state: state.episode != episode and state.state)
            self.client.wait("plan", lambda again: again.header != plan.header)
            self.says("ready")

    def reset(self, place=RECEPTION, goal=NEARBY):
        self.nav2.order(reset=True, place=place)
        self.client.wait("state", lambda s: s.state and math.dist(point(s.state), place) < HELD)

        def replanned():  # the executor may hear of the new place later than the client
            with contextlib.suppress(XarError):
                return math.dist(point(self.client.set_goal(goal).start), place) < HELD

        eventually(replanned)
        self.nav2.trail.clear()

    def set_out(self, **habits):
        """Call `execute`, and return once Nav2 is at work on a goal that it will never reach."""
        self.nav2.order(**{"speed": 0, **habits})
        call = self.client.send("execute")
        eventually(lambda: self.nav2["active"] or call.outcome)
        assert call.outcome is None
        return call

    def says(self, words, node="robot_bridge"):
        """Wait for a node's next diagnostics with some words."""
        self._says(node, words)

    def was_stopped(self):
        """Wait until the bridge has canceled its goal, and no other."""
        eventually(lambda: self.nav2["goals"] and not self.nav2["active"])
        assert self.nav2["goals"][-1]["status"] == GoalStatus.STATUS_CANCELED
        assert {cancel["by"] for cancel in self.nav2["cancels"]} == {"bridge"}

    def left_alone(self):
        """Check, a second or more from now, that the other client's goal still runs."""
        self.says("ready")
        self.says("ready")
        assert self.nav2["active"] == ["other"]
        assert "other" not in {cancel["by"] for cancel in self.nav2["cancels"]}

    def arrives(self, goal=NEARBY):
        self.client.execute(60)
        self.nav2.order()
        assert math.dist(self.nav2["position"], goal) < 0.5
