"""The web server: the static page, and a WebSocket that carries views out and commands in."""

import asyncio
import contextlib
import json
import socket
import threading
from collections.abc import Coroutine
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from xar_ros.errors import XarError
from xar_ros.extras import needing
from xar_ros.ui.access import Access
from xar_ros.ui.controller import Command, Controller
from xar_ros.ui.facts import Facts
from xar_ros.ui.scene import scene

with needing("ui", "the web page"):
    from aiohttp import WSMsgType, web

_STATIC = Path(__file__).with_name("static")
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_LONGEST_COMMAND = 2**16
_HEARTBEAT_SECONDS = 10.0
_STOPPING = ("stop", "object", "correct")
_SETTLING_SECONDS = 0.5
"""How long a view is held back for messages that are still arriving."""


@dataclass(eq=False)
class _Tab:
    """One open page, and what it was last sent."""

    socket: web.WebSocketResponse
    experimenter: bool
    stale: asyncio.Event = field(default_factory=asyncio.Event)
    atlas: str = ""
    view: str = ""


class PageServer:
    """Serves the page from a thread of its own.

    Attributes:
        port: the port in use.
    """

    def __init__(self, controller: Controller, access: Access, port: int) -> None:
        """Listen on `port`, or given 0 on any that is free."""
        self._controller, self._access = controller, access
        try:
            family = socket.AF_INET6 if ":" in access.host else socket.AF_INET
            listener = socket.create_server((access.host, port), family=family)
        except (OSError, TypeError) as error:
            raise XarError(
                f"cannot serve the page on {access.host}, port {port}; choose another: {error}"
            ) from error
        self.port: int = listener.getsockname()[1]
        self._files = {f"/{p.relative_to(_STATIC)}": p for p in _STATIC.rglob("*.*")}
        self._files["/"] = _STATIC / "index.html"
        self._tabs: set[_Tab] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._scene = ("", "")
        self._news, self._closing, self._moving = asyncio.Event(), asyncio.Event(), asyncio.Lock()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(
            target=self._loop.run_until_complete, args=[self._serve(listener)], daemon=True
        )
        self._thread.start()

    def refresh(self) -> None:
        """Bring every open page up to date. Any thread may call this."""
        with contextlib.suppress(RuntimeError):  # the server has been closed
            self._loop.call_soon_threadsafe(self._mark_stale)

    def close(self) -> None:
        """Close the pages' connections and the port."""
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()
        self._loop.close()

    async def _serve(self, listener: socket.socket) -> None:
        app = web.Application()
        app.router.add_get("/{path:.*}", self._handle)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        await self._closing.wait()
        await runner.cleanup()
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _handle(self, request: web.Request) -> web.StreamResponse:
        reached = request.get_extra_info("sockname", [""])[0]
        try:
            headers = request.headers
            self._access.check_sender(headers.get("Host", ""), headers.get("Origin"), reached)
            experimenter, path = self._access.admit(request.path)
        except XarError as error:
            raise web.HTTPForbidden(text=f"Refused: {error}.", headers=_HEADERS) from None
        if not path:
            raise web.HTTPFound(f"{request.path}/")
        if path == "/socket":
            return await self._converse(request, experimenter)
        if path not in self._files:
            raise web.HTTPNotFound(headers=_HEADERS)
        file = self._files[path]
        return web.FileResponse(file, headers=_HEADERS | {"Content-Type": _TYPES[file.suffix]})

    async def _converse(self, request: web.Request, experimenter: bool) -> web.StreamResponse:
        connection = web.WebSocketResponse(
            heartbeat=_HEARTBEAT_SECONDS, max_msg_size=_LONGEST_COMMAND, compress=False
        )
        await connection.prepare(request)
        tab = _Tab(connection, experimenter)
        self._tabs.add(tab)
        follower = self._start(self._follow(tab))
        try:
            async for message in connection:
                if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                    self._start(self._obey(tab, message.data))
        finally:
            self._tabs.discard(tab)
            follower.cancel()
        return connection

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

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
            reply["move"] = command.move
            act = self._controller.act
            if command.move in _STOPPING and self._moving.locked():  # a stop waits for nobody
                with contextlib.suppress(XarError):  # the move itself says what is wrong
                    await asyncio.to_thread(
                        act, Command(move="stop"), experimenter=tab.experimenter
                    )
            async with self._moving:
                said = await asyncio.to_thread(act, command, experimenter=tab.experimenter)
            if said:
                reply |= {"said": said, "world": command.world}
        except XarError as error:
            reply["error"] = str(error)
        finally:
            self._mark_stale()
            await self._show(tab)
            await _send(tab, json.dumps({"reply": reply}))

    async def _follow(self, tab: _Tab) -> None:
        while True:
            tab.stale.clear()
            await self._show(tab)
            await tab.stale.wait()

    async def _show(self, tab: _Tab) -> None:
        facts = await self._settled()
        while facts.atlas and facts.atlas.hash != self._scene[0]:
            drawn = await asyncio.to_thread(scene, facts.atlas.model)  # no stop waits for a map
            self._scene = facts.atlas.hash, json.dumps(drawn)
            facts = await self._settled()
        if facts.talk is None and self._moving.locked():
            return  # the move's end brings the next view
        view = json.dumps(self._controller.view(facts, experimenter=tab.experimenter))
        parts = [f'"view": {view}'] if view != tab.view else []
        if facts.atlas and facts.atlas.hash != tab.atlas:
            tab.atlas = facts.atlas.hash
            parts.append(f'"scene": {self._scene[1]}')
        tab.view = view
        if parts:
            await _send(tab, "{" + ", ".join(parts) + "}")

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


async def _send(tab: _Tab, text: str) -> None:
    with contextlib.suppress(ConnectionError):
        await tab.socket.send_str(text)
