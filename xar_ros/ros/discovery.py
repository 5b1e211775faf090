"""Who can reach a process over DDS, and how soon others notice that it has come or gone.

ROS takes these settings from the environment alone. They are put there only while it reads them.

Under the range LOCALHOST, ROS has Fast DDS listen on every address and call on 32 processes. So
where a process is ours, ROS is told to leave discovery alone, and a profile does that job.

Fast DDS does not greet a newcomer, who learns of a process only by its next announcement. So even
in a program that is not ours, a profile makes those more frequent. It changes nothing else.
"""

import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from string import Template
from typing import ClassVar

from rclpy.utilities import get_rmw_implementation_identifier

from xar_ros.resources import resource_path

_RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
_PROFILE = "FASTRTPS_DEFAULT_PROFILES_FILE"
_OTHER_MACHINES = ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER")
_PROCESSES = 120
"""As many as the ports of one domain have room for."""
_LOOPBACK_ONLY = """
      <userTransports><transport_id>loopback</transport_id></userTransports>
      <useBuiltinTransports>false</useBuiltinTransports>"""
_NO_MULTICAST = """
        <metatrafficUnicastLocatorList><locator><udpv4/></locator></metatrafficUnicastLocatorList>"""
_PEER = "<locator><udpv4><address>127.0.0.1</address><port>{}</port></udpv4></locator>"
_PATIENT, _PROMPT = "<sec>5</sec>", "<sec>0</sec><nanosec>100000000</nanosec>"


def chosen_range() -> str:
    """Return the discovery range that the user has chosen, by default LOCALHOST.

    Sourcing a ROS installation sets SUBNET by itself, so there that is nobody's choice, and only
    XAR_DISCOVERY_RANGE can ask for it.
    """
    found = os.environ.get(_RANGE)
    if found == "SUBNET" and "ROS_DISTRO" in os.environ:
        found = None
    return os.environ.get("XAR_DISCOVERY_RANGE") or found or "LOCALHOST"


class Discovery:
    """The settings for one ROS context.

    Fast DDS reads a profile once, and applies it to the whole process. So ours is used only if this
    is the first context of the process, and the user has no profile of their own.

    Args:
        own_process: whether the process runs nothing but our nodes.
        patient: whether a reply waits until its client is discovered. Its node waits as well.
    """

    _lock: ClassVar = threading.RLock()
    _first: ClassVar["Discovery | None"] = None

    def __init__(self, *, own_process: bool, patient: bool) -> None:
        first = Discovery._first = Discovery._first or self
        self._range, self._patient = chosen_range(), patient
        self._local = self._range == "LOCALHOST"
        self._profiled = first is self and _takes_our_profile()
        self._template = "fastdds.xml.in" if own_process else "fastdds_client.xml"
        alone = self._local and not any(map(os.environ.get, _OTHER_MACHINES))
        self._confined: bool = self._profiled and own_process and alone
        if first._confined:
            self._range = "SYSTEM_DEFAULT"

    @contextmanager
    def for_context(self) -> Iterator[None]:
        """Apply the settings that ROS reads as a context is made."""
        with self._lock, _variable(_RANGE, self._range):
            yield

    @contextmanager
    def for_node(self, domain: int) -> Iterator[None]:
        """Apply the settings that Fast DDS reads as the first node of a domain is made."""
        if not self._profiled:
            yield
            return
        profile = Template(resource_path(self._template).read_text()).substitute(
            transports=_LOOPBACK_ONLY if self._confined else "",
            listening=_NO_MULTICAST if self._confined else "",
            peers=_local_peers(domain) if self._local else "",
            processes=_PROCESSES,
            patience=_PATIENT if self._patient else _PROMPT,
        )
        with self._lock, tempfile.NamedTemporaryFile("w", prefix="xar-", suffix=".xml") as file:
            file.write(profile)
            file.flush()
            with _variable(_PROFILE, file.name):
                yield


def _takes_our_profile() -> bool:
    users_own = os.environ.get(_PROFILE) or Path("DEFAULT_FASTRTPS_PROFILES.xml").exists()
    fast_dds = get_rmw_implementation_identifier().startswith("rmw_fastrtps")
    return fast_dds and not users_own and not _fast_dds_runs()


def _fast_dds_runs() -> bool:
    """Say whether the program has made a node without us, and so has read its profile already."""
    for name in Path("/proc/self/task").glob("*/comm"):
        with suppress(OSError):  # the thread may have ended
            if name.read_bytes().startswith(b"dds."):
                return True
    return False


def _local_peers(domain: int) -> str:
    """List the port of each process that the domain may have on this machine (RTPS 9.6.1.1)."""
    first = 7410 + 250 * domain
    ports = range(first, min(first + 2 * _PROCESSES, 2**16), 2)
    return f"<initialPeersList>{''.join(map(_PEER.format, ports))}</initialPeersList>"


@contextmanager
def _variable(name: str, value: str) -> Iterator[None]:
    before, os.environ[name] = os.environ.get(name), value
    try:
        yield
    finally:
        if before is None:
            del os.environ[name]
        else:
            os.environ[name] = before
