"""The node that explains the robots of Open-RMF's fleets. It only listens to RMF."""

from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy
from typing_extensions import override

from xar_ros.errors import XarError
from xar_ros.observation.fleet import RmfFeed
from xar_ros.ros import qos
from xar_ros.ros.observing_lanes import LanesObservingNode
from xar_ros.ros.runner import run

try:
    from rmf_building_map_msgs.msg import Graph
    from rmf_door_msgs.msg import DoorRequest, DoorState
    from rmf_fleet_msgs.msg import FleetState, LaneStates, MutexGroupRequest, MutexGroupStates
    from rmf_lift_msgs.msg import LiftRequest, LiftState
    from rmf_task_msgs.msg import ApiRequest, BidNotice
    from rmf_traffic_msgs.msg import ItineraryClear, ItineraryReached, ItinerarySet, Participants
except ImportError as error:
    raise XarError(
        f"following a fleet needs Open-RMF's message packages ({error}); source RMF's workspace"
    ) from error

_READ_SECONDS = 0.1
_EVERY_ONE = QoSProfile(depth=200)
_REPEATED = QoSProfile(depth=1000, reliability=ReliabilityPolicy.BEST_EFFORT)
"""It suits any publisher, and brings no stale request from before this node started."""
TOPICS = {
    "nav_graphs": (Graph, qos.BATCHES),
    "lane_states": (LaneStates, qos.BATCHES),
    "task_api_requests": (ApiRequest, qos.BATCHES),
    "rmf_task/bid_notice": (BidNotice, _EVERY_ONE),
    "door_states": (DoorState, _REPEATED),
    "lift_states": (LiftState, _REPEATED),
    "adapter_door_requests": (DoorRequest, _REPEATED),
    "adapter_lift_requests": (LiftRequest, _REPEATED),
    "mutex_group_request": (MutexGroupRequest, _REPEATED),
    "mutex_group_states": (MutexGroupStates, qos.LATCHED),
    "rmf_traffic/participants": (Participants, qos.LATCHED),
    "rmf_traffic/itinerary_clear": (ItineraryClear, _EVERY_ONE),
    "rmf_traffic/itinerary_set": (ItinerarySet, _EVERY_ONE),
    "rmf_traffic/itinerary_reached": (ItineraryReached, _EVERY_ONE),
    "/fleet_states": (FleetState, _REPEATED),
}
"""In the order in which they are read. RMF puts the last outside any namespace."""


class RmfObserverNode(LanesObservingNode):
    """Follows every fleet whose adapter publishes its graph."""

    frame = "map"

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        feed = RmfFeed(self.observer, self.from_file)
        for topic, (kind, profile) in TOPICS.items():
            self.follow(kind, topic, feed.handlers[topic.lstrip("/")], profile)
        self.every(_READ_SECONDS, self.advance)
        self.serve_page()

    @override
    def waiting_for(self) -> str:
        if not self.observer.site.fleets:
            return f"a fleet's graph on {self.resolve_topic_name('nav_graphs')}"
        return "" if self.observer.placed() else "a robot on /fleet_states"


def main() -> int:
    """Run the node."""
    return run(RmfObserverNode)
