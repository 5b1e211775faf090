"""The dialogue log: JSON Lines, with a header and then one event a line."""

import contextlib
import json
import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from xar_ros.atlas import Atlas
from xar_ros.atlas.storage import FILE_NAME
from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.io.files import read_text, write_atomically

FORMAT = "xar_ros dialogue"
VERSION = 2
"""Version 1 lacks the events `tell` and `explain`, and the option `person`."""
SIZE_LIMIT = 256 * 2**20

Event = dict[str, Any]


def atlas_folder(log: Path, atlas_hash: str) -> Path:
    """Return where a log's atlas is kept: beside it, so that a folder of logs stands alone."""
    return log.parent / "atlases" / Path(atlas_hash).name


def logs_in(paths: Iterable[Path]) -> list[Path]:
    """Return the logs among some files and folders, each once."""
    found: dict[Path, Path] = {}
    for path in paths:
        logs = sorted(path.rglob("*.jsonl")) if path.is_dir() else [path]
        if not logs:
            raise XarError(f"{path}: holds no .jsonl logs")
        found |= {log.resolve(): log for log in logs}
    return list(found.values())


def _line(event: Event) -> bytes:
    try:
        return json.dumps({"time": time.time(), **event}, allow_nan=False).encode() + b"\n"
    except (TypeError, ValueError) as error:
        raise XarError(f"{quoted(event)} cannot be logged: {error}") from error


class Log:
    """Appends events. Each is on disk when `append` returns."""

    def __init__(self, path: Path, end: int) -> None:
        self.path = path
        self._end = end

    @classmethod
    def create(cls, path: Path, atlas: Atlas, header: Event) -> "Log":
        """Begin a new log, and keep a copy of its atlas."""
        if path.is_file() and path.stat().st_size:
            raise XarError(f"{path} exists already; Dialogue.resume carries on from it")
        line = _line({"format": FORMAT, "version": VERSION, "atlas": atlas.hash, **header})
        folder = atlas_folder(path, atlas.hash)
        if not (folder / FILE_NAME).exists():
            atlas.save(folder)
        write_atomically(path, line)
        return cls(path, len(line))

    @classmethod
    def reopen(cls, path: Path, events: list[Event]) -> "Log":
        """Carry on after the header and events that `read_log` found."""
        data = b"".join(map(_line, [events[0] | {"version": VERSION}, *events[1:]]))
        write_atomically(path, data)
        return cls(path, len(data))

    def append(self, event: Event) -> None:
        """Write one event, over whatever a failed write left behind."""
        line = _line(event)
        if self._end + len(line) > SIZE_LIMIT:
            raise XarError(f"{self.path} is at its limit of {SIZE_LIMIT // 2**20} MiB")
        try:
            with self.path.open("r+b") as file:
                file.truncate(self._end)
                file.seek(self._end)
                file.write(line)
                file.flush()
                os.fdatasync(file.fileno())
        except OSError as error:
            with contextlib.suppress(OSError):  # a refused event must not come back in a replay
                os.truncate(self.path, self._end)
            raise XarError(f"{self.path}: cannot be written: {error.strerror}") from error
        self._end += len(line)


def read_log(path: Path) -> list[tuple[int, Event]]:
    """Return the header and the events, each with its line number.

    A last line that a crash cut short was never acknowledged, and is left out.
    """
    lines = read_text(path, SIZE_LIMIT).split("\n")
    events = []
    for number, line in enumerate(lines, start=1):
        if not line.strip():
            continue
        try:
            event = json.loads(line)
        except (ValueError, RecursionError) as error:
            if number == len(lines):
                break
            raise XarError(f"{path}, line {number}: not JSON: {error}") from error
        if not isinstance(event, dict):
            raise XarError(f"{path}, line {number}: not a JSON object")
        events.append((number, event))
    if not events or events[0][1].get("format") != FORMAT:
        raise XarError(f"{path}: not a dialogue log")
    if (version := events[0][1].get("version")) not in range(1, VERSION + 1):
        raise XarError(
            f"{path}: format version {quoted(version)}, but this release reads versions "
            f"1 to {VERSION}; upgrade xar_ros"
        )
    return events
