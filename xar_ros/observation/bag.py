"""Replaying a rosbag2 recording of Nav2 to an observer."""

import math
import os
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from xar_ros.checks import known_name, number
from xar_ros.errors import XarError
from xar_ros.io.document import naming
from xar_ros.observation.feed import (
    COSTMAP,
    FILTER_TYPE,
    GRID_TYPE,
    LOG,
    MAP,
    PATH_TYPE,
    PLAN,
    STATUSES,
    Feed,
    is_shared_or_own,
)
from xar_ros.observation.frames import Frames
from xar_ros.observation.names import Names
from xar_ros.observation.observer import Observer

_POSE_SECONDS = 0.1


class Bag:
    """One robot's part of a recording, in MCAP or SQLite.

    Args:
        path: the bag's folder, or its one storage file.
        namespace: the robot's, which is needed only if the bag holds several.
        base_frame: the robot's frame, if it is neither base_link nor base_footprint.

    Attributes:
        duration: in seconds.
        namespace: the robot's: empty, or with a slash in front.
        has_goals: whether the status of a navigation action is recorded.

    Raises:
        XarError: It is no bag, lacks the map, tf or Nav2's topics, or holds several robots and no
            namespace is given.
    """

    def __init__(
        self, path: str | os.PathLike[str], namespace: str | None = None, base_frame: str = ""
    ) -> None:
        self.path, self.base_frame = Path(path), base_frame
        with naming(self.path):
            with self._opened() as reader:
                self.duration = reader.duration / 1e9
                self._types = {
                    each.topic: each.msgtype
                    for each in reader.connections
                    if each.msgcount and each.msgtype in reader.typestore.fielddefs
                }
            self.namespace = self._choose(namespace)
            self.has_goals = any(map(self._topic, STATUSES))
            for needed, name in (("map", MAP), ("poses", "tf")):
                if not self._topic(name):
                    raise XarError(f"has no {needed}; record {self.namespace}/{name} too")

    def replay(self, names: Names | None = None, until: float | None = None) -> Observer:
        """Play the bag to a new observer.

        Args:
            names: The places and passages, from `Names.read`. By default they are found on the map.
            until: The seconds from the bag's start at which to stop. By default, its end.

        Returns:
            The observer, which can be asked. Its `events` are in the order of time.

        Raises:
            XarError: `until` is outside the bag, a message is damaged, or tf does not place the
                robot on the map.
        """
        with closing(Playback(self, names)) as playback:
            observer = playback.seek(self.duration if until is None else until)
        if until is None:
            if observer.motion.pose is None:
                base = self.base_frame or "base_link"
                raise XarError(f"{self.path}: its tf does not lead from the map's frame to {base}")
            observer.finish()
        observer.events.sort(key=lambda event: event.time)
        return observer

    def _choose(self, namespace: str | None) -> str:
        """Return the robot's namespace: empty, or with a slash in front."""
        ends = [f"/{name}" for name in (PLAN, COSTMAP, *STATUSES)]
        found = {
            topic.removesuffix(end) or "/"
            for topic in self._types
            for end in ends
            if topic.endswith(end)
        }
        if not found:
            raise XarError(f"holds nothing of Nav2's: no {PLAN}, no {COSTMAP} and no goal's status")
        if namespace is None and len(found) > 1:
            raise XarError(f"holds several robots; name a namespace: {', '.join(sorted(found))}")
        wanted = min(found) if namespace is None else f"/{namespace.strip('/')}"
        return known_name(wanted, sorted(found), "namespace").rstrip("/")

    def _topic(self, name: str) -> str | None:
        """Return the recorded topic of a name. Robots may share the map, the log and tf."""
        shared = [f"/{name}"] if name in (MAP, LOG, "tf", "tf_static") else []
        return next((t for t in (f"{self.namespace}/{name}", *shared) if t in self._types), None)

    def handlers(self, feed: Feed, frames: Frames) -> dict[str, Callable[[Any], None]]:
        """Return what takes the messages of each recorded topic that matters."""

        def filter_info(message: Any) -> None:
            mask = message.filter_mask_topic
            feed.filter_info(mask if mask.startswith("/") else f"{self.namespace}/{mask}", message)

        handlers: dict[str, Callable[[Any], None]] = {}
        for topic, kind in self._types.items():
            if kind == FILTER_TYPE and is_shared_or_own(topic, self.namespace):
                handlers[topic] = filter_info
            elif kind == GRID_TYPE and not topic.endswith("/costmap"):
                handlers[topic] = partial(feed.mask, topic)
        named = {**feed.handlers, "tf": frames.see, "tf_static": frames.see}
        return handlers | {t: take for name, take in named.items() if (t := self._topic(name))}

    def messages(self, topics: set[str]) -> Generator[tuple[float, str, Any], None, None]:
        """Yield the seconds from the bag's start, the topic and the message; a path as bytes."""
        with self._opened() as reader:
            wanted = [each for each in reader.connections if each.topic in topics]
            for connection, stamp, data in reader.messages(wanted):
                kind = connection.msgtype
                message = data if kind == PATH_TYPE else reader.deserialize(data, kind)
                yield (stamp - reader.start_time) / 1e9, connection.topic, message

    @contextmanager
    def _opened(self) -> Iterator[Any]:
        from rosbags.highlevel import AnyReader  # which a live observer does without
        from rosbags.typesys import Stores, get_typestore

        if self.path.is_dir() and not (self.path / "metadata.yaml").is_file():
            raise XarError("has no metadata.yaml; name its .mcap or .db3 file instead")
        try:
            types = get_typestore(Stores.ROS2_JAZZY)
            with AnyReader([self.path], default_typestore=types) as reader:
                yield reader
        except Exception as error:  # a damaged file can trip any of the decoders underneath
            cause = " ".join(str(error).split())[:200] or type(error).__name__
            raise XarError(f"cannot be read as a bag: {cause}") from error


class Playback:
    """A bag that is being played to an observer. Going back starts it again."""

    def __init__(self, bag: Bag, names: Names | None = None) -> None:
        self._bag, self._names = bag, names
        self._held: tuple[float, str, Any] | None = None
        self._rewind()

    def seek(self, time: float) -> Observer:
        """Return an observer that has seen the bag up to some seconds from its start."""
        time = number(time, "the time", 0, self._bag.duration)
        if time < self._observer.time:
            self.close()
            self._rewind()
        observer = self._observer
        with naming(self._bag.path):
            while next_one := self._held or next(self._messages, None):
                stamp, topic, message = self._held = next_one
                if stamp > time and observer.surroundings.map is not None:
                    break
                self._held = None
                observer.advance(min(stamp, time))
                with naming(topic):
                    self._take(stamp, topic, message)
        observer.advance(time)
        return observer

    def close(self) -> None:
        """Close the bag's files."""
        self._messages.close()

    def _rewind(self) -> None:
        self._observer = Observer(self._names, hears_goals=self._bag.has_goals)
        self._feed = Feed(self._observer, self._bag.namespace)
        self._frames, self._posed = Frames(), -math.inf
        self._handlers = self._bag.handlers(self._feed, self._frames)
        self._messages = self._bag.messages(set(self._handlers))
        self._held = None

    def _take(self, stamp: float, topic: str, message: Any) -> None:
        self._handlers[topic](message)
        due = self._handlers[topic] == self._frames.see and stamp - self._posed >= _POSE_SECONDS
        if due and (pose := self._frames.pose(self._feed.frame, self._bag.base_frame)):
            self._observer.see_pose(*pose)
            self._posed = stamp
