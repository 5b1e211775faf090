"""Reading users' files, and writing ours so that a crash loses nothing."""

import contextlib
import os
import uuid
from pathlib import Path

from xar_ros.errors import XarError


def read_bytes(path: Path, limit: int) -> bytes:
    """Read a file of at most `limit` bytes."""
    try:
        if not path.is_file():
            raise XarError(f"{path}: no such file")
        if path.stat().st_size > limit:
            raise XarError(f"{path}: larger than the limit of {limit / 2**20:g} MiB")
        return path.read_bytes()
    except (OSError, ValueError) as error:
        raise XarError(f"{path}: cannot be read: {error}") from error


def read_text(path: Path, limit: int) -> str:
    """Read a text file in one of the encodings that editors and spreadsheets save."""
    data = read_bytes(path, limit)
    with contextlib.suppress(UnicodeDecodeError):  # valid UTF-8 is never meant as anything else
        return data.decode("utf-8-sig")
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=["utf_16", "cp1252", "cp932"], threshold=1.0).best()
    if best is None:
        raise XarError(f"{path}: not a text file; save it as UTF-8")
    return str(best)


def write_atomically(path: Path, data: bytes) -> None:
    """Replace a file in one step, so that a reader finds either the old content or the new."""
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    except OSError as error:
        raise XarError(f"{path}: cannot be written: {error.strerror}") from error
