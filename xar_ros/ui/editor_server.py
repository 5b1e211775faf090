"""The server of the page on which an operator corrects a building file."""

import secrets
from dataclasses import replace
from typing import Any, Literal

from xar_ros.errors import XarError
from xar_ros.extras import needing
from xar_ros.io.document import Document
from xar_ros.ui.access import Access
from xar_ros.ui.drawings import drawing_of
from xar_ros.ui.hosting import admitted, listen, static_file
from xar_ros.worlds.building.description import Point
from xar_ros.worlds.building.editor import Editor

with needing("ui", "the editor"):
    from aiohttp import web


class _Edit(Document):
    """What the page asks for."""

    move: Literal["show", "add", "rename", "remove", "undo", "save"]
    name: str = ""
    new: str = ""
    points: tuple[Point, ...] = ()


def serve(editor: Editor, port: int) -> None:
    """Print the page's address, and serve it on this machine until the process is interrupted."""
    # It writes a file, so even the machine's other users need the secret.
    access = replace(Access.to("127.0.0.1", "", staff=False), token=secrets.token_hex(12))
    listener = listen(access.host, port)

    async def handle(request: web.Request) -> web.StreamResponse:
        _, path = admitted(access, request)
        if (request.method, path) != ("POST", "/edit"):
            return static_file(path, "/editor.html")
        try:
            said = _carry_out(editor, _Edit.checked(await request.json()))
        except (XarError, ValueError) as error:
            return web.json_response({"error": str(error)})
        return web.json_response(_view(editor) | {"said": said})

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", handle)
    print(f"the editor is at {access.address(listener.getsockname()[1])}", flush=True)
    web.run_app(app, sock=listener, print=None, access_log=None, shutdown_timeout=0.2)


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
