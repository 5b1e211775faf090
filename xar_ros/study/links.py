"""The links of a study: the experimenter's, each participant's, and the one for recruiting."""

import hmac
import re

from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.study.design import Study
from xar_ros.study.flow import Visitor

_RECRUIT_ID = re.compile(r"[A-Za-z0-9][\w.@+-]{0,79}", re.ASCII)
_KEY = re.compile(r"[0-9a-f]{24}")


def public_address(url: str) -> str:
    """Check the address of a proxy, and return it with a slash at its end."""
    if not re.fullmatch(r"https?://[\w.-]+(:\d{1,5})?/?", url):
        raise XarError(
            f"--url takes an address such as https://study.example.org; got {quoted(url)}"
        )
    return f"{url.rstrip('/')}/"


class Links:
    """Makes and reads the secret that begins a link's path. The links last as long as the records.

    Args:
        study: says who takes part.
        secret: from the study's records.

    Attributes:
        experimenter: the secret of the experimenter's view.
        entry: the secret of the link for recruiting; empty if participants are listed.
    """

    def __init__(self, study: Study, secret: str) -> None:
        self._secret = secret.encode()
        self.experimenter = self._signed("experimenter")
        self.entry = self._signed("entry") if study.id_parameter else ""
        listed = () if study.id_parameter else study.participants
        self._listed = {self.personal(Visitor(name)): name for name in listed}

    def personal(self, visitor: Visitor) -> str:
        """Return the secret of a participant's own link."""
        if self.entry:
            return f"{self.entry}~{visitor.key}~{visitor.name}"
        return self._signed(f"participant {visitor.name}")

    def recruit(self, given_id: str, browser: str) -> Visitor:
        """Return who has come by the link for recruiting.

        An id is no secret, so the key also depends on `browser`, a random value that it keeps.
        """
        if not _RECRUIT_ID.fullmatch(name := given_id.strip()):
            raise XarError("this link lacks your id; please open it from the site that sent you")
        return Visitor(name, self._signed(f"recruit {name} {browser}"))

    def visitor(self, secret: str) -> Visitor:
        """Return whose link begins with a secret."""
        if secret in self._listed:
            return Visitor(self._listed[secret])
        entry, key, name = [*secret.split("~", 2), "", ""][:3]
        if self.is_entry(entry) and _KEY.fullmatch(key) and _RECRUIT_ID.fullmatch(name):
            return Visitor(name, key)
        raise XarError(
            "this is no link to the study; please open the whole link that you were sent"
        )

    def is_entry(self, secret: str) -> bool:
        """Say whether a secret is that of the link for recruiting."""
        given = secret.encode(errors="replace")
        return bool(self.entry) and hmac.compare_digest(given, self.entry.encode())

    def _signed(self, purpose: str) -> str:
        return hmac.new(self._secret, purpose.encode(errors="replace"), "sha256").hexdigest()[:24]
