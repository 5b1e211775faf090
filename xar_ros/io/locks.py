"""Keeping a second writer away from a file."""

import fcntl
from pathlib import Path
from typing import BinaryIO

from xar_ros.errors import XarError


def open_alone(path: Path, mode: str) -> BinaryIO:
    """Open a file in a binary mode, unbuffered, and lock it until it is closed.

    The lock also ends with the process, so a crash leaves none behind.

    Raises:
        XarError: another writer has the lock.
        OSError: the file cannot be opened.
    """
    file: BinaryIO = path.open(mode, buffering=0)  # type: ignore[assignment]
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        raise XarError(f"{path}: is in use by another writer") from None
    return file
