"""Two machines, as network namespaces."""

import subprocess
import uuid

import pytest

from ros_fixtures import eventually

ADDRESSES = ("192.0.2.1", "192.0.2.2")


def ip(arguments):
    return subprocess.run(["ip", *arguments.split()], check=True, capture_output=True).stdout


@pytest.fixture
def hosts():
    """Two hosts joined by one cable and to nothing else, each as a prefix for commands."""
    names = [f"xar-{uuid.uuid4().hex[:8]}" for _ in ADDRESSES]
    try:
        ip(f"netns add {names[0]}")
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("network namespaces need root and iproute2")
    try:
        ip(f"netns add {names[1]}")
        ip(f"-n {names[0]} link add cable type veth peer name cable netns {names[1]}")
        for name, address in zip(names, ADDRESSES, strict=True):
            ip(f"-n {name} address add {address}/24 dev cable")
            ip(f"-n {name} link set lo up")
            ip(f"-n {name} link set cable up")
        # DDS overlooks a link that is still coming up.
        eventually(lambda: all(b"state UP" in ip(f"-n {name} link show cable") for name in names))
        unset = ["-u", "ROS_AUTOMATIC_DISCOVERY_RANGE"]
        yield [["ip", "netns", "exec", name, "env", *unset] for name in names]
    finally:
        for name in names:
            subprocess.run(["ip", "netns", "delete", name], check=False)
