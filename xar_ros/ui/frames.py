"""Serving the pictures that an environment drew of its states.

A page may ask for any world's, so the answers do not tell which world is the robot's.
"""

import json

from xar_ros.errors import XarError
from xar_ros.extras import needing
from xar_ros.ui.drawings import drawing_of
from xar_ros.ui.hosting import HEADERS, static_file
from xar_ros.worlds import WorldModel

with needing("ui", "the web page"):
    from aiohttp import web


def frame(model: WorldModel | None, request: web.Request) -> web.StreamResponse:
    """Answer `frame?world=JSON&state=JSON` with a PNG, or with a blank if there is none.

    Without a state, it is the world's start.
    """
    if model is None:
        raise web.HTTPNotFound(headers=HEADERS)
    try:
        world, state = (json.loads(request.query.get(name, "{}")) for name in ("world", "state"))
        picture = drawing_of(model).frame(world, state)
    except (XarError, ValueError, RecursionError):
        raise web.HTTPBadRequest(text="There is no such world or state.", headers=HEADERS) from None
    if picture is None:
        return static_file("/no-picture.svg", "")
    return web.Response(body=picture, headers=HEADERS, content_type="image/png")
