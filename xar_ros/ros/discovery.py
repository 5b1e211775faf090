"""How far and how quickly DDS looks for other nodes. Both are set before the first node is made."""

import os
from pathlib import Path

from xar_ros.resources import resource_path

_PROFILE = "FASTRTPS_DEFAULT_PROFILES_FILE"


def keep_discovery_local() -> None:
    """Keep DDS discovery on this machine, unless the user has chosen a range.

    Sourcing a ROS installation sets SUBNET by itself, so there that is nobody's choice, and only
    XAR_DISCOVERY_RANGE can ask for it.
    """
    found = os.environ.get("ROS_AUTOMATIC_DISCOVERY_RANGE")
    if found == "SUBNET" and "ROS_DISTRO" in os.environ:
        found = None
    chosen = os.environ.get("XAR_DISCOVERY_RANGE") or found
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = chosen or "LOCALHOST"


def choose_profile(*, patient: bool) -> None:
    """Give Fast DDS one of our profiles, unless the user has named one of their own.

    A `patient` process holds a reply until DDS has discovered the client, and does nothing
    meanwhile. A profile of ours that a parent process has handed down is nobody's choice.
    """
    ours = resource_path("fastdds_patient.xml" if patient else "fastdds.xml")
    found = os.environ.get(_PROFILE)
    if not found or Path(found).parent == ours.parent:
        os.environ[_PROFILE] = str(ours)
