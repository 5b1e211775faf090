"""Serving a study's pages: to one participant in person, or to many, each by their own link."""

import asyncio
import logging
import secrets
from functools import partial

from typing_extensions import override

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
from xar_ros.ui.view_server import Viewer, ViewServer
from xar_ros.ui.views import View
from xar_ros.ui.web_server import HEADERS

with needing("ui", "the web page"):
    from aiohttp import web

_NOT_SAVED = "Your answer could not be saved. Please try again in a moment."
_FAILED = "That did not work. Please try again, or tell the experimenter."
_COOKIE = "xar_study"
_COOKIE_SECONDS = 90 * 24 * 3600
_WATCHING_SECONDS = 0.25
"""The experimenter's view takes more work than a move, so it is made no more often than this."""
_log = logging.getLogger(__name__)

_Who = Visitor | bool
"""Whose link was opened, or else whether it is the experimenter's."""


class StudyServer(ViewServer[_Who]):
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
        super().__init__(access, port)
        self._loop.call_soon_threadsafe(lambda: self._start(self._worker.run()))

    @override
    def _admit(self, request: web.Request) -> tuple[_Who, str]:
        experimenter, path = super()._admit(request)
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

    @override
    async def _obey(self, viewer: Viewer[_Who], text: str | bytes) -> None:
        await asyncio.shield(self._start(self._carry_out(viewer, text)))

    async def _carry_out(self, viewer: Viewer[_Who], text: str | bytes) -> None:
        """Make a move, and send the view that results together with how it went."""
        who, reply = viewer.tab.who, {"move": "", "error": ""}
        try:
            command = StudyCommand.parse(text)
            reply["move"] = command.move
            view = await self._worker.do(partial(self._act, who, command))
        except Exception as error:  # noqa: BLE001  # a fault in one trial must not end the page
            reply["error"] = _in_words(error, experimenter=who is True)
            view = await self._view_or_problem(who)
        for other in self._viewers:
            if other is not viewer and (who is True or other.tab.who in (True, who)):
                other.stale.set()
        await self._send(viewer, view, reply)

    @override
    async def _update(self, viewer: Viewer[_Who]) -> None:
        await self._send(viewer, await self._view_or_problem(viewer.tab.who))
        if viewer.tab.who is True:
            await asyncio.sleep(_WATCHING_SECONDS)

    async def _view_or_problem(self, who: _Who) -> View:
        try:
            return await self._worker.do(partial(self._view, who))
        except Exception as error:  # noqa: BLE001
            cause = _in_words(error, experimenter=True)
            problem = cause if who is True else _FAILED
            return {"phase": "waiting", "moves": [], "problems": [problem]}

    def _act(self, who: _Who, command: StudyCommand) -> View:
        if who is True:
            self._experimenter.act(command)
        else:
            act(self._flow, self._visitor(who), command)
        return self._view(who)

    def _view(self, who: _Who) -> View:
        flow = self._flow
        if flow.atlas and not self._has_scene_of(flow.atlas):
            self._draw_scene(flow.atlas)
        if who is True:
            return self._experimenter.view()
        return participant_view(flow, flow.standing(self._visitor(who)))

    def _visitor(self, who: _Who) -> Visitor:
        visitor = who or self._experimenter.chosen()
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
