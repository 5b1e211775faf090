"""Explaining a robot that something else plans for and drives, from what Nav2 publishes.

Nothing here needs ROS. An `Observer` is fed plain data, by a node or from a bag:

    from xar_ros.observation import Bag, why_stopped

    observer = Bag("last_night").replay(until=20.0)
    print([event.text for event in observer.events], why_stopped(observer))
"""

from xar_ros.observation.bag import Bag
from xar_ros.observation.events import Event
from xar_ros.observation.names import Names
from xar_ros.observation.observer import Observer
from xar_ros.observation.questions import why, why_not, why_slow, why_stopped, why_turned

__all__ = [
    "Bag",
    "Event",
    "Names",
    "Observer",
    "why",
    "why_not",
    "why_slow",
    "why_stopped",
    "why_turned",
]
