"""Replaying the recordings in observation/fleet/bags to a fleet observer."""

from functools import cache
from pathlib import Path

from rosbags.highlevel import AnyReader

from xar_ros.observation.fleet import FleetObserver, RmfFeed, RouteFeed
from xar_ros.observation.frames import Frames

FILES = Path(__file__).parent / "observation/fleet"


@cache
def messages(bag):
    """Return a bag's messages, each as its recorded seconds, its topic and itself."""
    with AnyReader([FILES / "bags" / bag]) as reader:
        return [
            (stamp / 1e9, each.topic.lstrip("/"), reader.deserialize(data, each.msgtype))
            for each, stamp, data in reader.messages()
        ]


def playing(heard, graph=None, observer=None):
    """Yield an observer after each of some messages, which are RMF's or else the route server's."""
    observer, frames = observer or FleetObserver(), Frames()
    is_rmf = any(topic == "fleet_states" for _, topic, _ in heard)
    feed = (RmfFeed if is_rmf else RouteFeed)(observer, graph)
    for time, topic, message in heard:
        observer.advance(time)
        if topic == "tf":
            frames.see(message)
            feed.pose(*frames.pose("map"))
        else:
            feed.handlers[topic](message)
        yield observer


def replayed(bag, until=1e9, since=0.0, without=(), **options):
    """Return an observer of part of a bag. One that starts late still gets the latched topics."""
    latched = "nav_graphs", "lane_states", "task_api_requests", "rmf_traffic/participants"
    heard = [
        (time, topic, message)
        for time, topic, message in messages(bag)
        if time <= until and (time >= since or topic in latched) and topic not in without
    ]
    *_, observer = playing(heard, **options)
    observer.advance(min(until, messages(bag)[-1][0]))
    return observer
