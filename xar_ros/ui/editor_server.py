"""The server of the page on which an operator corrects a building file."""

import asyncio
import json
import secrets
from dataclasses import replace
from typing import Any, Literal

from typing_extensions import override

from xar_ros.errors import XarError
from xar_ros.io.document import Document
from xar_ros.ui.access import Access
from xar_ros.ui.drawings import drawing_of
from xar_ros.ui.web_server import Tab, WebServer
from xar_ros.worlds.building.description import Point
from xar_ros.worlds.building.editor import Editor


class _Edit(Document):
    """What the page asks for."""

    move: Literal["show", "add", "rename", "remove", "undo", "save"]
    name: str = ""
    new: str = ""
    points: tuple[Point, ...] = ()


class EditorServer(WebServer[bool]):
    """Serves the editor's page on this machine. Each edit that it sends has one reply.

    Args:
        editor: holds the building file.
        port: 0 for any that is free.

    Attributes:
        address: the page's. It writes a file, so it has a secret even on this machine.
    """

    def __init__(self, editor: Editor, port: int) -> None:
        self._editor, self._editing = editor, asyncio.Lock()
        access = replace(Access.to("127.0.0.1", "", staff=False), token=secrets.token_hex(12))
        super().__init__(access, port, "editor.html")
        self.address = access.address(self.port)

    @override
    async def _converse(self, tab: Tab[bool]) -> None:
        await self._obey(tab, '{"move": "show"}')
        async for text in tab.commands():
            await self._obey(tab, text)

    async def _obey(self, tab: Tab[bool], text: str | bytes) -> None:
        async with self._editing:
            reply = await asyncio.to_thread(self._reply, text)
        await tab.send(reply)

    def _reply(self, text: str | bytes) -> dict[str, Any]:
        try:
            said = _carry_out(self._editor, _Edit.checked(json.loads(text)))
        except (XarError, ValueError) as error:
            return {"error": str(error)}
        return _view(self._editor) | {"said": said}


def _carry_out(editor: Editor, edit: _Edit) -> str:
    """Make a change, and return what there is to say about it."""
    match edit.move:
        case "add":
            editor.add(edit.name, edit.points)
        case "rename":
            editor.rename(edit.name, edit.new)
        case "remove":
            editor.remove(edit.name)
        case "undo":
            editor.undo()
        case "save":
            copy = editor.save()
            return f"Saved. The old file, with its comments, is {copy.name}." if copy else "Saved."
    return ""


def _view(editor: Editor) -> dict[str, Any]:
    building = editor.building
    return {
        "file": editor.path.name,
        "scene": drawing_of(building).scene(),
        "world": building.default_world,
        "saved": editor.is_saved,
        "undoable": editor.can_undo,
    }
