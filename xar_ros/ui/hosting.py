"""What every server of ours does: listen, admit a request, and send the static files."""

import socket
from pathlib import Path

from xar_ros.errors import XarError
from xar_ros.extras import needing
from xar_ros.ui.access import Access

with needing("ui", "the web page"):
    from aiohttp import web

_STATIC = Path(__file__).with_name("static")
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_FILES = {f"/{file.relative_to(_STATIC)}": file for file in _STATIC.rglob("*.*")}


def listen(host: str, port: int) -> socket.socket:
    """Return a socket that listens on `port`, or given 0 on any that is free."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except (OSError, OverflowError, TypeError) as error:
        raise XarError(
            f"cannot serve the page on {host}, port {port}; choose another: {error}"
        ) from error


def admitted(access: Access, request: web.Request) -> tuple[bool, str]:
    """Return whether a request is the staff's, and its path after the secret.

    Raises:
        web.HTTPException: the refusal, or a redirection if the path is only the secret.
    """
    reached, headers = request.get_extra_info("sockname", [""])[0], request.headers
    try:
        access.check_sender(headers.get("Host", ""), headers.get("Origin"), reached)
        staff, path = access.admit(request.path)
    except XarError as error:
        raise web.HTTPForbidden(text=f"Refused: {error}.", headers=HEADERS) from None
    if not path:
        raise web.HTTPFound(f"{request.path}/")
    return staff, path


def static_file(path: str, home: str) -> web.FileResponse:
    """Return the response for a path among the static files, where `home` stands for "/"."""
    file = _FILES.get(home if path == "/" else path)
    if file is None:
        raise web.HTTPNotFound(headers=HEADERS)
    return web.FileResponse(file, headers=HEADERS | {"Content-Type": _TYPES[file.suffix]})
