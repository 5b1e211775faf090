"""Who may open the page."""

import hmac
import os
import secrets
import socket
from collections.abc import Collection
from dataclasses import dataclass

from platformdirs import user_state_path

from xar_ros.errors import XarError
from xar_ros.extras import needing

with needing("ui", "the web page"):
    from yarl import URL

_LOCAL = ("127.0.0.1", "localhost", "::1")
_EVERYWHERE = ("0.0.0.0", "::", "")
_KEY_BYTES = 32


@dataclass(frozen=True)
class Access:
    """The names under which the page answers, and the secrets that begin its paths.

    The staff are the operator or, in a study, the experimenter. A secret in the path needs no
    cookie, which a visitor's tab would share with theirs.

    Attributes:
        host: the address to listen on.
        names: the host names that a request may carry, in lower case.
        token: the secret of a visitor's page; empty on 127.0.0.1.
        staff_token: the secret of the staff's view; empty where there is none.
    """

    host: str
    names: frozenset[str]
    token: str
    staff_token: str

    @classmethod
    def to(cls, host: str, run: str, *, staff: bool, names: Collection[str] = ()) -> "Access":
        """Return the access to a page.

        Args:
            host: the address to listen on.
            run: any text. The same text gives the same secrets, also after a restart.
            staff: whether there is a view for the staff.
            names: more names under which this machine is reached.
        """
        known, local = {*_LOCAL, *names}, host in _LOCAL
        if not local:
            known |= {host, socket.gethostname(), f"{socket.gethostname()}.local"}
        return cls(
            host,
            frozenset(name.lower() for name in known),
            "" if local else _secret(f"page {run}"),
            _secret(f"experimenter {run}") if staff else "",
        )

    def address(self, port: int, *, staff: bool = False) -> str:
        """Return the address of a visitor's page, or of the staff's view."""
        secret = self.staff_token if staff else self.token
        host = socket.gethostname() if self.host in _EVERYWHERE else self.host
        return str(
            URL.build(scheme="http", host=host, port=port, path=f"/{secret}".rstrip("/") + "/")
        )

    def greeting(self, port: int, staff: str = "operator") -> str:
        """Return two lines that give both addresses. `staff` says who uses the second."""
        first, second = self.address(port), self.address(port, staff=True)
        return f"The page is at {first}\nThe {staff}'s view is at {second}"

    def check_sender(self, host: str, origin: str | None, reached: str) -> None:
        """Raise an `XarError` for a request that another site has made a browser send.

        Args:
            host: the request's `Host` header.
            origin: its `Origin` header, if it has one.
            reached: the address of this machine at which it arrived.
        """
        try:
            name = URL(f"http://{host}").host
        except ValueError:
            name = None
        if not name or (name not in self.names and name != reached):
            raise XarError("the page does not answer to this host name; see `host_names`")
        if origin is not None and origin.lower().partition("://")[2] != host.lower():
            raise XarError("the page answers no other site")

    def admit(self, path: str) -> tuple[bool, str]:
        """Return whether a path is the staff's, and what follows its secret.

        Raises:
            XarError: if the page needs a secret, and the path lacks it.
        """
        first = path.split("/")[1].encode(errors="replace")
        for secret, staff in ((self.staff_token, True), (self.token, False)):
            if secret and hmac.compare_digest(first, secret.encode()):
                return staff, path[1 + len(secret) :]
        if self.token:
            raise XarError(
                "this link is incomplete, or has expired because the robot was started again; "
                "ask whoever looks after it for the new link"
            )
        return False, path


def _secret(purpose: str) -> str:
    """Derive a secret from a key that only this user can read, so that it outlasts a restart."""
    path = user_state_path("xar_ros") / "page.key"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b") as file:
            key = file.read()
            if len(key) < _KEY_BYTES:
                key += secrets.token_bytes(_KEY_BYTES)
                file.write(key[-_KEY_BYTES:])
    except OSError as error:
        raise XarError(f"{path}: cannot be written: {error.strerror}") from error
    return hmac.new(key, purpose.encode(), "sha256").hexdigest()[:24]
