"""The page of an observed robot, live or from a bag. Each of its requests has one reply."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError
from typing_extensions import override

from xar_ros.aliases import Floats
from xar_ros.errors import XarError
from xar_ros.explanation import Explanation
from xar_ros.observation import Bag, Event, Names, Observer, why, why_not
from xar_ros.observation.bag import Playback
from xar_ros.observation.conversation import Conversation
from xar_ros.observation.scene import Scene
from xar_ros.ui.access import Access
from xar_ros.ui.commands import plain_refusal
from xar_ros.ui.map_picture import map_picture
from xar_ros.ui.mentions import SpokenNames
from xar_ros.ui.web_server import Tab, WebServer
from xar_ros.worlds.wording import with_article

Reply = dict[str, Any]
_EVERY_NTH_POINT = 3
MOST_VISITORS = 100
_NOTHING_TO_SHOW = "I cannot show my route just now. If this lasts, tell whoever looks after me."


class Request(BaseModel):
    """What the page sends: the `floor` that it has, in a bag its `time`, and perhaps a question."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    floor: int = 0
    time: float = 0.0
    robot: str = ""
    why: str = ""
    not_by: str | tuple[float, float] | None = None
    text: str = ""
    visitor: int = 0
    """Tells the open pages apart, so that "that one" means what the same person spoke of."""


class ObserverPage:
    """Describes an observer as JSON data, with the map only for a page that lacks the latest."""

    def __init__(self) -> None:
        self._drawn: list[object] = []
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
    """Replies from a bag, at the time that each request names."""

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


class ObserverServer(WebServer[bool]):
    """Serves the page, given a function that replies to its requests.

    Only the operator's view gets the message of an error.
    """

    def __init__(
        self, respond: Callable[[Request], Awaitable[Reply]], access: Access, port: int
    ) -> None:
        self._respond = respond
        super().__init__(access, port, "observer.html")

    @override
    async def _converse(self, tab: Tab[bool]) -> None:
        async for text in tab.commands():
            try:
                request = Request.model_validate_json(text)
                reply = await self._respond(request)
            except ValidationError as error:
                reply = {"error": f"bad request: {error.errors()[0]['msg']}"}
            except XarError as error:
                reply = {"error": str(error) if tab.who else _plain_error(request)}
            await tab.send(reply | {"operator": tab.who})


def _plain_error(request: Request) -> str:
    """Tell a visitor that a request has failed, without the cause."""
    if request.not_by is not None:
        return plain_refusal("object")
    asks = request.text or request.why
    return plain_refusal("ask") if asks else _NOTHING_TO_SHOW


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
