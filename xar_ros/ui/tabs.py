"""An open page, which is sent each view and each scene only once."""

import asyncio
import contextlib
import json
from typing import Generic, TypeVar

from xar_ros.extras import needing

with needing("ui", "the web page"):
    from aiohttp import web

_Who = TypeVar("_Who")


class Tab(Generic[_Who]):
    """One open page.

    Attributes:
        who: whose it is, as its server tells people apart.
        stale: set when it may need a new view.
    """

    def __init__(self, socket: web.WebSocketResponse, who: _Who) -> None:
        self._socket, self.who, self.stale = socket, who, asyncio.Event()
        self._atlas = self._view = ""

    async def show(self, view: str, scene: tuple[str, str]) -> None:
        """Send what is new of a view's JSON, and of a scene: an atlas's hash and its JSON."""
        atlas, drawn = scene
        parts = [f'"view": {view}'] if view != self._view else []
        parts += [f'"scene": {drawn}'] if atlas != self._atlas else []
        self._view, self._atlas = view, atlas
        if parts:
            await self._send("{" + ", ".join(parts) + "}")

    async def reply(self, reply: object) -> None:
        """Say how a command went."""
        await self._send(json.dumps({"reply": reply}))

    async def _send(self, text: str) -> None:
        with contextlib.suppress(ConnectionError):
            await self._socket.send_str(text)
