"""The server of the page on which visitors and the operator talk to the robot."""

import asyncio
import contextlib

from typing_extensions import override

from xar_ros.errors import XarError
from xar_ros.ui.access import Access
from xar_ros.ui.commands import Command
from xar_ros.ui.controller import Controller
from xar_ros.ui.status import RobotStatus
from xar_ros.ui.view_server import Viewer, ViewServer
from xar_ros.ui.views import View

_STOPPING = ("stop", "object", "route", "correct", "send")
"""The moves that stop the robot, which must not wait for an earlier move to end."""
_SETTLING_SECONDS = 0.5
"""How long a view is held back for messages that are still arriving."""


class DialogueServer(ViewServer[bool]):
    """Serves one dialogue to any number of pages. A tab's `who` is whether it is the operator's.

    Args:
        controller: makes the moves and the views.
        access: where to listen, and who may open the page.
        port: 0 for any that is free.
    """

    def __init__(self, controller: Controller, access: Access, port: int) -> None:
        self._controller = controller
        self._news, self._moving = asyncio.Event(), asyncio.Lock()
        self._views: dict[bool, tuple[RobotStatus, View]] = {}
        super().__init__(access, port)

    @override
    def _mark_stale(self) -> None:
        news, self._news = self._news, asyncio.Event()
        news.set()
        super()._mark_stale()

    @override
    async def _obey(self, viewer: Viewer[bool], text: str | bytes) -> None:
        self._start(self._carry_out(viewer, text))  # so that a stop can overtake it

    async def _carry_out(self, viewer: Viewer[bool], text: str | bytes) -> None:
        """Make a move, and send the view that results together with how it went."""
        reply: dict[str, object] = {"move": "", "error": ""}
        act, operator = self._controller.act, viewer.tab.who
        try:
            command = Command.parse(text)
            reply |= {"move": command.move, "world": command.world}
            if command.move in _STOPPING and self._moving.locked():
                with contextlib.suppress(XarError):  # the move itself says what is wrong
                    await asyncio.to_thread(act, Command(move="stop"), operator=operator)
            async with self._moving:
                try:
                    reply["said"] = await asyncio.to_thread(act, command, operator=operator)
                finally:
                    self._views.clear()  # a move may change the transcript, and not the status
        except XarError as error:
            reply["error"] = str(error)
        finally:
            self._mark_stale()
            await self._update(viewer, reply)

    @override
    async def _update(self, viewer: Viewer[bool], reply: object = None) -> None:
        status = await self._settled()
        while status.atlas and not self._has_scene_of(status.atlas):
            await asyncio.to_thread(self._draw_scene, status.atlas)  # no stop waits for a map
            status = await self._settled()
        half_way = status.dialogue is None and self._moving.locked()  # that move's end updates all
        await self._send(viewer, None if half_way else self._view(status, viewer.tab.who), reply)

    def _view(self, status: RobotStatus, operator: bool) -> View:
        """Return the visitors' or the operator's view, which is made once for all their pages."""
        if operator not in self._views or self._views[operator][0] != status:
            self._views[operator] = status, self._controller.view(status, operator=operator)
        return self._views[operator][1]

    async def _settled(self) -> RobotStatus:
        """Return the status between moves, so that no page flickers through a move's halves."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_SETTLING_SECONDS):
                while True:
                    async with self._moving:
                        status = self._controller.link.status()
                    if status.complete:
                        return status
                    await self._news.wait()
        return self._controller.link.status()
