"""The base of every page's server: the static files, and one WebSocket for each open page."""

import asyncio
import contextlib
import socket
import threading
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Coroutine
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic_core import to_json

from xar_ros.errors import XarError
from xar_ros.extras import needing
from xar_ros.ui.access import Access

with needing("ui", "the web page"):
    from aiohttp import WSMsgType, web

Who = TypeVar("Who")
"""How a server tells apart the people at its pages."""

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_STATIC = Path(__file__).with_name("static")
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_FILES = {f"/{file.relative_to(_STATIC)}": file for file in _STATIC.rglob("*.*")}
_LONGEST_COMMAND_BYTES = 2**16
_HEARTBEAT_SECONDS = 10.0
_PULSE_SECONDS = 0.5


class Tab(Generic[Who]):
    """The connection to one open page.

    Attributes:
        who: whose page it is.
    """

    def __init__(self, connection: web.WebSocketResponse, who: Who) -> None:
        self._connection, self.who = connection, who

    async def commands(self) -> AsyncIterator[str | bytes]:
        """Yield each message that the page sends, until it is closed."""
        async for message in self._connection:
            if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                yield message.data

    async def send(self, message: object) -> None:
        """Send JSON data. It is lost if the page has gone."""
        # This writes the many numbers of a route several times as fast as `json` does.
        text = to_json(message, inf_nan_mode="null").decode()
        with contextlib.suppress(ConnectionError):
            await self._connection.send_str(text)


class WebServer(ABC, Generic[Who]):
    """Serves a page from a thread of its own, from its creation until `close`.

    Args:
        access: where to listen, and who may open the page.
        port: 0 for any that is free.
        home: the name of the HTML file to open with.

    Attributes:
        port: the port in use.

    Raises:
        XarError: if the port is taken.
    """

    def __init__(self, access: Access, port: int, home: str) -> None:
        self._access, self._home = access, f"/{home}"
        listener = _listen(access.host, port)
        self.port: int = listener.getsockname()[1]
        self._tasks: set[asyncio.Task[None]] = set()
        self._closing = asyncio.Event()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(
            target=self._loop.run_until_complete, args=[self._serve(listener)], daemon=True
        )
        self._thread.start()

    def close(self) -> None:
        """Close the pages' connections and the port."""
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()
        self._loop.close()

    @abstractmethod
    async def _converse(self, tab: Tab[Who]) -> None:
        """Talk to one open page until it is closed."""

    def _admit(self, request: web.Request) -> tuple[Any, str]:
        """Return who asks, here whether it is the staff, and the path after their secret.

        Raises:
            web.HTTPException: the refusal, or a redirection if the path is only the secret.
        """
        reached, headers = request.get_extra_info("sockname", [""])[0], request.headers
        try:
            self._access.check_sender(headers.get("Host", ""), headers.get("Origin"), reached)
            is_staff, path = self._access.admit(request.path)
        except XarError as error:
            raise web.HTTPForbidden(text=f"Refused: {error}.", headers=HEADERS) from None
        if not path:
            raise web.HTTPFound(f"{request.path}/")
        return is_staff, path

    def _get(self, path: str, request: web.Request) -> web.Response:
        """Answer an admitted request for any path but the WebSocket's."""
        file = _FILES.get(self._home if path == "/" else path)
        if file is None:
            raise web.HTTPNotFound(headers=HEADERS)
        return web.Response(body=_content(file), headers=HEADERS, content_type=_TYPES[file.suffix])

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run a coroutine until it ends or the server closes."""
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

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
        who, path = self._admit(request)
        if path != "/socket":
            return self._get(path, request)
        connection = web.WebSocketResponse(
            heartbeat=_HEARTBEAT_SECONDS, max_msg_size=_LONGEST_COMMAND_BYTES, compress=False
        )
        await connection.prepare(request)
        tab = Tab(connection, who)
        pulse = self._start(_pulse(tab))
        try:
            await self._converse(tab)
        finally:
            pulse.cancel()
        return connection


async def _pulse(tab: Tab[Any]) -> None:
    """Send empty messages, by which the page tells a quiet server from a cut network.

    A script cannot see the WebSocket's own pings.
    """
    while True:
        await asyncio.sleep(_PULSE_SECONDS)
        await tab.send({})


@cache
def _content(file: Path) -> bytes:
    return file.read_bytes()


def _listen(host: str, port: int) -> socket.socket:
    """Return a socket that listens on `port`, or given 0 on any that is free."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError, TypeError) as error:
        raise XarError(
            f"cannot serve the page on {host}, port {port}; choose another: {error}"
        ) from error
