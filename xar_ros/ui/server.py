"""The dialogue's page, whose WebSocket carries views out and commands in."""

import asyncio
import contextlib
import json

from pydantic import TypeAdapter

from xar_ros.errors import XarError
from xar_ros.extras import needing
from xar_ros.ui.access import Access
from xar_ros.ui.commands import Command
from xar_ros.ui.controller import Controller
from xar_ros.ui.drawings import drawing_of
from xar_ros.ui.facts import Facts
from xar_ros.ui.tabs import Tab
from xar_ros.ui.views import View
from xar_ros.ui.web_server import WebServer
from xar_ros.worlds import WorldModel

with needing("ui", "the web page"):
    from aiohttp import WSMsgType, web

_STOPPING = ("stop", "object", "route", "correct", "send")
_VIEW = TypeAdapter(View)
"""Writes the many numbers of a route several times as fast as `json` does."""
_SETTLING_SECONDS = 0.5
"""How long a view is held back for messages that are still arriving."""


class _Tab(Tab[bool]):
    """An open page, whose `who` says whether it is the operator's."""

    source: tuple[Facts, int] | None = None
    """The facts behind its view, and how many moves had been made."""


class PageServer(WebServer):
    """Serves the dialogue's page."""

    def __init__(self, controller: Controller, access: Access, port: int) -> None:
        """Listen on `port`, or given 0 on any that is free."""
        self._controller = controller
        self._tabs: set[_Tab] = set()
        self._scene, self._moves_made = ("", ""), 0
        self._news, self._moving = asyncio.Event(), asyncio.Lock()
        super().__init__(access, port, "index.html")

    def refresh(self) -> None:
        """Bring every open page up to date. Any thread may call this."""
        with contextlib.suppress(RuntimeError):  # the server has been closed
            self._loop.call_soon_threadsafe(self._mark_stale)

    def _model(self) -> WorldModel | None:
        atlas = self._controller.link.facts().atlas
        return atlas.model if atlas else None

    async def _converse(self, connection: web.WebSocketResponse, operator: bool) -> None:
        tab = _Tab(connection, operator)
        self._tabs.add(tab)
        follower = self._start(self._follow(tab))
        try:
            async for message in connection:
                if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                    self._start(self._obey(tab, message.data))
        finally:
            self._tabs.discard(tab)
            follower.cancel()

    def _mark_stale(self) -> None:
        news, self._news = self._news, asyncio.Event()
        news.set()
        for tab in self._tabs:
            tab.stale.set()

    async def _obey(self, tab: _Tab, text: str | bytes) -> None:
        """Carry out a command, send the view that results, and then say how it went."""
        reply: dict[str, object] = {"move": "", "error": ""}
        try:
            command = Command.parse(text)
            reply |= {"move": command.move, "world": command.world}
            act = self._controller.act
            if command.move in _STOPPING and self._moving.locked():  # a stop waits for nobody
                with contextlib.suppress(XarError):  # the move itself says what is wrong
                    await asyncio.to_thread(act, Command(move="stop"), operator=tab.who)
            async with self._moving:
                said = await asyncio.to_thread(act, command, operator=tab.who)
            if said:
                reply["said"] = said
        except XarError as error:
            reply["error"] = str(error)
        finally:
            self._moves_made += 1
            self._mark_stale()
            await self._show(tab)
            await tab.reply(reply)

    async def _follow(self, tab: _Tab) -> None:
        while True:
            tab.stale.clear()
            await self._show(tab)
            await tab.stale.wait()

    async def _show(self, tab: _Tab) -> None:
        facts = await self._settled()
        while facts.atlas and facts.atlas.hash != self._scene[0]:
            drawn = await asyncio.to_thread(drawing_of(facts.atlas.model).scene)
            self._scene = facts.atlas.hash, json.dumps(drawn)
            facts = await self._settled()
        if facts.talk is None and self._moving.locked():
            return  # the move's end brings the next view
        if tab.source == (facts, self._moves_made):
            return
        tab.source = facts, self._moves_made
        view = _VIEW.dump_json(self._controller.view(facts, operator=tab.who)).decode()
        await tab.show(view, self._scene)

    async def _settled(self) -> Facts:
        """Return the facts between moves, so that no page flickers through a move's halves."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_SETTLING_SECONDS):
                while True:
                    async with self._moving:
                        facts = self._controller.link.facts()
                    if facts.complete:
                        return facts
                    await self._news.wait()
        return self._controller.link.facts()
