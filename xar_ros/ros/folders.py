"""Where a run keeps its dialogue logs, and any atlas learned on request.

The launch files import this module under the system's Python, so it needs no library.
"""

import os
import uuid
from datetime import UTC, datetime
from pathlib import Path


def runs_folder() -> Path:
    """Return the folder that holds the runs' folders."""
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state", "xar_ros", "runs")


def fresh_name() -> str:
    """Return a name that no other has, and that sorts by time."""
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}-{uuid.uuid4().hex[:4]}"


def new_run_folder() -> Path:
    """Name a folder for a run that resumes nothing. It is made when first written to."""
    return runs_folder() / fresh_name()
