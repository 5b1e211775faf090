"""Explaining robots that follow lanes for Open-RMF or for Nav2's route server.

Nothing here needs ROS. A `FleetObserver` is handed messages by an `RmfFeed` or a `RouteFeed`:

    observer = FleetObserver()
    feed = RmfFeed(observer)
    for time, topic, message in heard:
        observer.advance(time)
        feed.handlers[topic](message)
    print(why(observer, "stopped", "cart1"), why_not(observer, "lift A", "cart1"))
"""

from xar_ros.observation.fleet.conversation import FleetConversation
from xar_ros.observation.fleet.observer import FleetEvent, FleetObserver
from xar_ros.observation.fleet.questions import why, why_not
from xar_ros.observation.fleet.rmf_feed import RmfFeed
from xar_ros.observation.fleet.route_feed import RouteFeed

__all__ = [
    "FleetConversation",
    "FleetEvent",
    "FleetObserver",
    "RmfFeed",
    "RouteFeed",
    "why",
    "why_not",
]
