"""Reading users' files, and writing ours so that a crash loses nothing."""

import math
import os
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from xar_ros.errors import XarError

GRAPH_LIMIT = 128 * 2**20
"""The most bytes of a file of lanes."""
UNICODE = {"utf_8": "UTF-8", "utf_16": "UTF-16"}
"""The encodings that bytes identify for sure: Python's name for each, and its usual one."""
SPREADSHEET = UNICODE | {"cp1252": "Windows-1252", "cp932": "Shift JIS"}
"""Also those in which Excel saves plain CSV in Western Europe, the Americas and Japan."""
_MOST_MESS = {"cp1252": 0.05}
"""Almost any bytes are valid Windows-1252, so there the result must also look like text."""


def read_bytes(path: Path, limit: int) -> bytes:
    """Return a file's content, or raise `XarError` if it is unreadable or over `limit` bytes."""
    try:
        if not path.is_file():
            raise XarError(f"{path}: no such file")
        if path.stat().st_size > limit:
            raise XarError(f"{path}: larger than the limit of {limit / 2**20:g} MiB")
        return path.read_bytes()
    except (OSError, ValueError) as error:
        raise XarError(f"{path}: cannot be read: {error}") from error


def read_text(path: Path, limit: int, encodings: Mapping[str, str] = UNICODE) -> str:
    """Return the text of a file of at most `limit` bytes, in one of the `encodings`.

    Valid UTF-8 is read as such. Other bytes must fit exactly one encoding, since a file's few
    names are too little text to guess an encoding from.
    """
    from charset_normalizer import from_bytes

    data = read_bytes(path, limit)
    fits = from_bytes(
        data, cp_isolation=list(encodings), threshold=math.inf, preemptive_behaviour=False
    )
    readings = [fit for fit in fits if "utf_8" in fit.could_be_from_charset] or list(fits)
    if len(readings) > 1:
        either = " or ".join(encodings[reading.encoding] for reading in readings)
        raise XarError(f"{path}: its encoding is ambiguous, {either}; save it as UTF-8")
    if not readings or readings[0].chaos > _MOST_MESS.get(readings[0].encoding, math.inf):
        known = " or ".join(encodings.values())
        raise XarError(f"{path}: its encoding is not {known}; save it as UTF-8")
    return str(readings[0])


def read_json(path: Path, limit: int) -> Any:
    """Return the data in a JSON file of at most `limit` bytes.

    Raises:
        XarError: the file is no JSON, is nested too deeply, or holds text that is no Unicode.
    """
    from pydantic_core import from_json

    try:
        return from_json(read_text(path, limit))
    except ValueError as error:
        raise XarError(f"{path}: not valid JSON: {error}") from error


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    """Replace a file in one step, so that a reader finds either the old content or the new.

    Args:
        path: the file. Its folder is made if need be.
        data: the new content, which is on disk when this returns.
        private: whether only the file's owner may read it.

    Raises:
        XarError: it cannot be written, as on a full disk.
    """
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.touch(0o600 if private else 0o666)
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
