"""Where Nav2 is installed, if it is."""

import os
from pathlib import Path


def _find(path):
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    return next((Path(prefix, path) for prefix in prefixes if Path(prefix, path).exists()), None)


def share(package):
    return _find(f"share/{package}")


def executable(package, name):
    return _find(f"lib/{package}/{name}")


INSTALLED = bool(share("nav2_bringup") and executable("nav2_loopback_sim", "loopback_simulator"))
ABSENT = "nav2_bringup and nav2_loopback_sim are not on the ament path"
