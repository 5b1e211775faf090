"""The base of the servers that keep each open page's view of a dialogue up to date.

A message to a page has any of these keys: `scene`, all that is alike in every world of the atlas;
`view`, the whole of its first view; `patch`, what has changed since, as a JSON merge patch
(RFC 7386); and `reply`, which says how a command went.
"""

import asyncio
import contextlib
import json
from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Any, Generic

from typing_extensions import override

from xar_ros.atlas import Atlas
from xar_ros.errors import XarError
from xar_ros.extras import needing
from xar_ros.ui.access import Access
from xar_ros.ui.drawings import drawing_of
from xar_ros.ui.drawings.base import Scene
from xar_ros.ui.views import View
from xar_ros.ui.web_server import HEADERS, Tab, WebServer, Who

with needing("ui", "the web page"):
    from aiohttp import web


@dataclass(eq=False)
class Viewer(Generic[Who]):
    """An open page, and what it has been sent.

    Attributes:
        stale: is set when the page may need a new view.
    """

    tab: Tab[Who]
    view: View | None = None
    scene: Scene | None = None
    stale: asyncio.Event = field(default_factory=asyncio.Event)


class ViewServer(WebServer[Who]):
    """Serves the dialogue's page, and sends each open one only what has changed."""

    def __init__(self, access: Access, port: int) -> None:
        self._viewers: set[Viewer[Who]] = set()
        self._atlas: Atlas | None = None
        self._scene: Scene | None = None
        super().__init__(access, port, "index.html")

    def refresh(self) -> None:
        """Bring every open page up to date. Any thread may call this."""
        with contextlib.suppress(RuntimeError):  # the server has been closed
            self._loop.call_soon_threadsafe(self._mark_stale)

    @abstractmethod
    async def _obey(self, viewer: Viewer[Who], text: str | bytes) -> None:
        """Take a command from a page. Its next one waits until this returns."""

    @abstractmethod
    async def _update(self, viewer: Viewer[Who]) -> None:
        """Send a page its present view."""

    @override
    async def _converse(self, tab: Tab[Who]) -> None:
        self._viewers.add(viewer := Viewer(tab))
        follower = self._start(self._follow(viewer))
        try:
            async for text in tab.commands():
                await self._obey(viewer, text)
        finally:
            self._viewers.discard(viewer)
            follower.cancel()

    async def _follow(self, viewer: Viewer[Who]) -> None:
        while True:
            viewer.stale.clear()
            await self._update(viewer)
            await viewer.stale.wait()

    def _mark_stale(self) -> None:
        for viewer in self._viewers:
            viewer.stale.set()

    def _has_scene_of(self, atlas: Atlas) -> bool:
        return self._atlas is not None and self._atlas.hash == atlas.hash

    def _draw_scene(self, atlas: Atlas) -> None:
        """Make the scene to send with views from now on. For a large map this takes a while."""
        self._scene, self._atlas = drawing_of(atlas.model).scene(), atlas

    async def _send(self, viewer: Viewer[Who], view: View | None, reply: object = None) -> None:
        """Send a page what is new of a view and of the scene, and any reply to its command."""
        message: dict[str, Any] = {"reply": reply} if reply else {}
        if view is not None:
            if viewer.scene is not self._scene:
                message["scene"] = viewer.scene = self._scene
            if viewer.view is None:
                message["view"] = view
            elif patch := merge_patch(viewer.view, view):
                message["patch"] = patch
            viewer.view = view
        if message:
            await viewer.tab.send(message)

    @override
    def _get(self, path: str, request: web.Request) -> web.Response:
        """Also answer `frame?world=JSON&state=JSON` with an environment's own picture.

        A page may ask for any world's, so the answers do not tell which world is the robot's.
        """
        if path != "/frame" or self._atlas is None:
            return super()._get(path, request)
        try:
            world, state = (json.loads(request.query.get(key, "{}")) for key in ("world", "state"))
            picture = drawing_of(self._atlas.model).frame(world, state)
        except (XarError, ValueError, RecursionError):
            refusal = "There is no such world or state."
            raise web.HTTPBadRequest(text=refusal, headers=HEADERS) from None
        if picture is None:
            return super()._get("/no-picture.svg", request)
        return web.Response(body=picture, headers=HEADERS, content_type="image/png")


def merge_patch(old: View, new: View) -> View:
    """Return the JSON merge patch that turns one mapping into another.

    It has the keys whose values differ. Mappings are compared key by key, anything else is
    replaced whole, and None stands for a key that has gone.
    """
    patch: View = dict.fromkeys(old.keys() - new.keys())
    for name, value in new.items():
        before = old.get(name)
        if value is not before and value != before:
            if isinstance(value, dict) and isinstance(before, dict):
                patch[name] = merge_patch(before, value)
            else:
                patch[name] = value
    return patch
