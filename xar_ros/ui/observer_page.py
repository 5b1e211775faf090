"""What the observer's page shows of a Nav2 robot, live or from a bag."""

import asyncio
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache

import numpy as np

from xar_ros.aliases import Floats
from xar_ros.explanation import Explanation
from xar_ros.observation import Bag, Event, Names, Observer, why, why_not
from xar_ros.observation.bag import Playback
from xar_ros.observation.conversation import Conversation
from xar_ros.observation.scene import Scene
from xar_ros.ui.map_picture import map_picture
from xar_ros.ui.mentions import SpokenNames
from xar_ros.ui.observer_server import MOST_VISITORS, Reply, Request
from xar_ros.worlds.wording import with_article

_EVERY_NTH_POINT = 3


class ObserverPage:
    """Describes an observer as JSON data, with the map only for a page that lacks the latest."""

    def __init__(self) -> None:
        self._drawn: list[object] = []  # what the floor was made from
        self._floor: Reply = {"number": 0}
        self._conversation_of = lru_cache(MOST_VISITORS)(lambda _visitor: Conversation())

    def reply(self, observer: Observer, events: Iterable[Event], request: Request) -> Reply:
        """Return the `view` and the `events`, any new `floor`, and any question's `answer`."""
        scene, trip = observer.scene(), observer.trip
        change = trip.changes.last if trip else None
        view = {
            "time": scene.time,
            "pose": scene.pose,
            "route": _thinned(scene.route),
            "given_up": _thinned(change.before if change else None),
            "obstacles": [point for each in scene.obstacles for point in each.points.tolist()],
        }
        reply: Reply = {"view": view, "events": [event.as_json() for event in events]}
        drawn = [scene.map, *scene.keepout]
        if list(map(id, drawn)) != list(map(id, self._drawn)):
            self._drawn, self._floor = drawn, _floor(scene, self._floor["number"] + 1)
        if request.floor != self._floor["number"]:
            reply["floor"] = self._floor
        if said := self._answer(observer, request):
            named = SpokenNames(with_article, scene.names.labels).found_in(said.text)
            reply["answer"] = said.as_json() | {"named": named}
        return reply

    def _answer(self, observer: Observer, request: Request) -> Explanation | None:
        if request.text:
            return self._conversation_of(request.visitor).ask(observer, request.text)
        if request.not_by is not None:
            return why_not(observer, request.not_by)
        return why(observer, request.why) if request.why else None


class BagPage:
    """Replies from a bag, at the time that each request names.

    Args:
        bag: the recording.
        names: those of a building file; None names the map's rooms and doors by where they lie.
    """

    def __init__(self, bag: Bag, names: Names | None) -> None:
        self._duration = bag.duration
        self._events = [event.as_json() for event in bag.replay(names).events]
        self._page, self._playback = ObserverPage(), Playback(bag, names)
        self._reader = ThreadPoolExecutor(1)

    async def respond(self, request: Request) -> Reply:
        """Reply as `ObserverPage` does, with the bag's `duration`, and its `events` only once."""
        return await asyncio.wrap_future(self._reader.submit(self._reply, request))

    def close(self) -> None:
        """Close the bag."""
        self._reader.submit(self._playback.close)
        self._reader.shutdown()

    def _reply(self, request: Request) -> Reply:
        observer = self._playback.seek(request.time)
        reply = self._page.reply(observer, (), request) | {"duration": self._duration}
        del reply["events"]  # a long bag has many, and they never change
        return reply | ({} if request.floor else {"events": self._events})


def _thinned(line: Floats | None) -> list[list[float]]:
    if line is None:
        return []
    return list(np.vstack([line[::_EVERY_NTH_POINT], line[-1]]).round(2).tolist())


def _floor(scene: Scene, number: int) -> Reply:
    """Describe what seldom changes: the map, the names and the keepout zones."""
    return {
        "number": number,
        "picture": map_picture(scene.map, scene.map.bounds),
        "names": [*scene.names.labels.items()],
        "keepout": [run for zone in scene.keepout for run in _runs(zone)],
    }


def _runs(cells: Floats) -> list[list[float]]:
    """Return the left x, the right x and the y of each unbroken row of cells (cells, 2)."""
    steps = np.diff(cells, axis=0)
    width = np.abs(steps).max(axis=1).min(initial=np.inf)
    ends = np.flatnonzero((steps[:, 1] != 0) | (steps[:, 0] > 1.5 * width))
    first, last = cells[np.append(0, ends + 1)], cells[np.append(ends, -1)]
    return list(np.column_stack([first[:, 0], last]).round(3).tolist())
