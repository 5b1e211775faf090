"""The base of the servers that talk to their page over a WebSocket."""

import asyncio
import contextlib
import socket
import threading
from abc import ABC, abstractmethod
from collections.abc import Coroutine
from typing import Any

from xar_ros.extras import needing
from xar_ros.ui.access import Access
from xar_ros.ui.frames import frame
from xar_ros.ui.hosting import admitted, listen, static_file
from xar_ros.worlds import WorldModel

with needing("ui", "the web page"):
    from aiohttp import web

_LONGEST_COMMAND = 2**16
_HEARTBEAT_SECONDS = 10.0
_PULSE_SECONDS = 0.5


class WebServer(ABC):
    """Serves the static files and a WebSocket from a thread of its own.

    Attributes:
        port: the port in use.
    """

    def __init__(self, access: Access, port: int, page: str) -> None:
        """Listen on `port`, or given 0 on any that is free. `page` is the file to open with."""
        self._access, self._home = access, f"/{page}"
        listener = listen(access.host, port)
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
        if path == "/socket":
            connection = web.WebSocketResponse(
                heartbeat=_HEARTBEAT_SECONDS, max_msg_size=_LONGEST_COMMAND, compress=False
            )
            await connection.prepare(request)
            pulse = self._start(_pulse(connection))
            try:
                await self._converse(connection, who)
            finally:
                pulse.cancel()
            return connection
        if path == "/frame":
            return frame(self._model(), request)
        return static_file(path, self._home)

    def _model(self) -> WorldModel | None:
        """Return the worlds whose own pictures a page may ask for, if any."""
        return None

    def _admit(self, request: web.Request) -> tuple[Any, str]:
        """Return who asks, here whether it is the operator, and the path after their secret."""
        return admitted(self._access, request)

    @abstractmethod
    async def _converse(self, connection: web.WebSocketResponse, who: Any) -> None:
        """Talk to one open page until it leaves."""

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = self._loop.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task


async def _pulse(connection: web.WebSocketResponse) -> None:
    """Send empty messages, by which the page knows a quiet robot from a cut network.

    A script cannot see the WebSocket's own pings.
    """
    with contextlib.suppress(ConnectionError):
        while True:
            await asyncio.sleep(_PULSE_SECONDS)
            await connection.send_str("{}")
