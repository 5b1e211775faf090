"""Serving a study's pages: to one participant in person, or to many, each by their own link."""

import asyncio
import contextlib
import json
import logging
import secrets
from functools import partial

from xar_ros.errors import XarError
from xar_ros.extras import needing
from xar_ros.study.command import StudyCommand
from xar_ros.study.experimenter import Experimenter
from xar_ros.study.flow import Flow, Visitor
from xar_ros.study.links import Links
from xar_ros.study.moves import act
from xar_ros.study.records import RecordsError
from xar_ros.study.views import participant_view
from xar_ros.study.worker import Worker
from xar_ros.ui.access import Access
from xar_ros.ui.drawings import drawing_of
from xar_ros.ui.hosting import HEADERS, admitted
from xar_ros.ui.tabs import Tab
from xar_ros.ui.views import View
from xar_ros.ui.web_server import WebServer
from xar_ros.worlds import WorldModel

with needing("ui", "the web page"):
    from aiohttp import WSMsgType, web

_NOT_SAVED = "Your answer could not be saved. Please try again in a moment."
_FAILED = "That did not work. Please try again, or tell the experimenter."
_COOKIE = "xar_study"
_COOKIE_SECONDS = 90 * 24 * 3600
_WATCHING_SECONDS = 0.25
"""The experimenter's view takes more work than a move, so it is made no more often than this."""
_log = logging.getLogger(__name__)

_Who = Visitor | bool
"""Whose link was opened, or else whether it is the experimenter's."""
_Tab = Tab[_Who]


class StudyServer(WebServer):
    """Serves the dialogue's page to a study's participants and its experimenter.

    A page hears of a move's result only when that is on disk.

    Args:
        flow: the study.
        access: the host names, and the experimenter's secret.
        port: 0 for any that is free.
        links: who may take part. Without it, the page is that of the chosen participant.
    """

    def __init__(self, flow: Flow, access: Access, port: int, links: Links | None = None) -> None:
        self._flow, self._links = flow, links
        self._experimenter = Experimenter(flow, links.personal) if links else Experimenter(flow)
        self._worker = Worker(flow.records)
        self._tabs: set[_Tab] = set()
        self._scene = ("", "")
        super().__init__(access, port, "index.html")
        self._loop.call_soon_threadsafe(lambda: self._start(self._worker.run()))

    def refresh(self) -> None:
        """Bring every open page up to date. Any thread may call this."""
        with contextlib.suppress(RuntimeError):  # the server has been closed
            self._loop.call_soon_threadsafe(self._mark_stale, None)

    def _admit(self, request: web.Request) -> tuple[_Who, str]:
        experimenter, path = admitted(self._access, request)
        if experimenter or self._links is None:
            return experimenter, path
        secret, slash, rest = path[1:].partition("/")
        try:
            if self._links.is_entry(secret):
                raise self._welcome(self._links, request)
            visitor = self._links.visitor(secret)
        except XarError as error:
            raise web.HTTPForbidden(text=f"Sorry, {error}.", headers=HEADERS) from None
        if not slash:
            raise web.HTTPFound(f"/{secret}/", headers=HEADERS)
        return visitor, f"/{rest}"

    def _model(self) -> WorldModel | None:
        return self._flow.atlas.model if self._flow.atlas else None

    def _welcome(self, links: Links, request: web.Request) -> web.HTTPFound:
        """Send a recruit on to a link of their own. Nothing is kept until they agree."""
        browser = request.cookies.get(_COOKIE) or secrets.token_hex(16)
        visitor = links.recruit(request.query.get(self._flow.study.id_parameter, ""), browser)
        onward = web.HTTPFound(f"/{links.personal(visitor)}/", headers=HEADERS)
        secure = request.headers.get("X-Forwarded-Proto") == "https"
        onward.set_cookie(
            _COOKIE, browser, max_age=_COOKIE_SECONDS, httponly=True, samesite="Lax", secure=secure
        )
        return onward

    async def _converse(self, connection: web.WebSocketResponse, who: _Who) -> None:
        tab = _Tab(connection, who)
        self._tabs.add(tab)
        follower = self._start(self._follow(tab))
        try:
            async for message in connection:
                if message.type in (WSMsgType.TEXT, WSMsgType.BINARY):
                    await asyncio.shield(self._start(self._obey(tab, message.data)))
        finally:
            self._tabs.discard(tab)
            follower.cancel()

    def _mark_stale(self, mover: _Tab | None) -> None:
        """Mark the other pages that a move may have changed; without a mover, all."""
        for tab in self._tabs - {mover}:
            if mover is None or mover.who is True or tab.who in (True, mover.who):
                tab.stale.set()

    async def _obey(self, tab: _Tab, text: str | bytes) -> None:
        """Carry out a command, send the view that results, and then say how it went."""
        reply = {"move": "", "error": ""}
        try:
            command = StudyCommand.parse(text)
            reply["move"] = command.move
            await self._send_view(tab, await self._worker.do(partial(self._act, tab, command)))
        except Exception as error:  # noqa: BLE001  # a fault in one trial must not end the page
            reply["error"] = _in_words(error, experimenter=tab.who is True)
            await self._show(tab)
        self._mark_stale(tab)
        await tab.reply(reply)

    async def _follow(self, tab: _Tab) -> None:
        while True:
            tab.stale.clear()
            await self._show(tab)
            await asyncio.sleep(_WATCHING_SECONDS if tab.who is True else 0)
            await tab.stale.wait()

    async def _show(self, tab: _Tab) -> None:
        try:
            view = await self._worker.do(partial(self._view, tab))
        except Exception as error:  # noqa: BLE001
            problem = _in_words(error, experimenter=True)
            view = {
                "phase": "waiting",
                "moves": [],
                "problems": [problem if tab.who is True else _FAILED],
            }
        await self._send_view(tab, view)

    async def _send_view(self, tab: _Tab, view: View) -> None:
        await tab.show(json.dumps(view), self._scene)

    def _act(self, tab: _Tab, command: StudyCommand) -> View:
        if tab.who is True:
            self._experimenter.act(command)
        else:
            act(self._flow, self._visitor(tab), command)
        return self._view(tab)

    def _view(self, tab: _Tab) -> View:
        flow = self._flow
        if flow.atlas and flow.atlas.hash != self._scene[0]:
            self._scene = flow.atlas.hash, json.dumps(drawing_of(flow.atlas.model).scene())
        if tab.who is True:
            return self._experimenter.view()
        return participant_view(flow, flow.standing(self._visitor(tab)))

    def _visitor(self, tab: _Tab) -> Visitor:
        visitor = tab.who or self._experimenter.chosen()
        assert isinstance(visitor, Visitor)
        return visitor


def _in_words(error: Exception, *, experimenter: bool) -> str:
    """Return what a page is told of an error, and print those that are not the person's doing."""
    if isinstance(error, RecordsError):
        _log.error("nothing can be saved: %s", error)
        return str(error) if experimenter else _NOT_SAVED
    if not isinstance(error, XarError):
        _log.error("a move failed", exc_info=error)
        return f"{type(error).__name__}: {error}" if experimenter else _FAILED
    return str(error)
