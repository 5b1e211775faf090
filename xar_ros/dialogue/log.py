"""The dialogue log: JSON Lines, with a header and then one event a line."""

import contextlib
import json
import os
import re
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO

from xar_ros.atlas import Atlas
from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.io.files import read_bytes, read_text, write_atomically
from xar_ros.io.locks import open_alone

FORMAT = "xar_ros dialogue"
VERSION = 2
"""Version 1 lacks the events `tell` and `explain`, and the option `person`."""
SIZE_LIMIT = 256 * 2**20
_COMPARED_BYTES = 4096
_VERSION_FIELD = re.compile(rb'"version":\s*(\d)\b')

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


def stamped(atlas: Atlas, header: Event) -> Event:
    """Return a new log's whole header: the time, the format and the atlas, and then `header`."""
    return {"time": time.time(), "format": FORMAT, "version": VERSION, "atlas": atlas.hash} | header


def _line(event: Event) -> bytes:
    try:
        return json.dumps(event, allow_nan=False).encode() + b"\n"
    except (TypeError, ValueError) as error:
        raise XarError(f"{quoted(event)} cannot be logged: {error}") from error


class Log:
    """Appends events. Each is on disk when `append` returns.

    Of two writers on one file, the first to append carries on, and the other is refused: its
    dialogue no longer is the one in the file.

    Times begin at the wall clock's and then run on steadily, whatever is done to that clock.
    """

    def __init__(self, path: Path, written: bytes, last_time: float) -> None:
        self.path = path
        self._end, self._last = len(written), written[-_COMPARED_BYTES:]
        self._clock_offset = max(time.time(), last_time) - time.monotonic()
        self._reserved: BinaryIO | None = None
        found = _VERSION_FIELD.search(written[:_COMPARED_BYTES])
        self._old_version_at = found.start(1) if found and int(found[1]) < VERSION else None

    @classmethod
    def create(cls, path: Path, atlas: Atlas, header: Event) -> "Log":
        """Begin a new log, and keep a copy of its atlas."""
        header = stamped(atlas, header)
        line = _line(header)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with open_alone(path, "ab"):
                if path.stat().st_size:
                    raise XarError(f"{path} exists already; Dialogue.resume carries on from it")
                atlas.keep_in(atlas_folder(path, atlas.hash))
                write_atomically(path, line)
        except OSError as error:
            raise XarError(f"{path}: cannot be written: {error.strerror}") from error
        return cls(path, line, header["time"])

    @classmethod
    def reopen(cls, path: Path, events: list[Event]) -> "Log":
        """Carry on after the header and events that `read_log` found. Nothing is written yet."""
        lines = read_bytes(path, SIZE_LIMIT).split(b"\n")
        filled = [number for number, line in enumerate(lines) if line.strip()]
        known = filled[: len(events)][-1] + 1 if filled else 0
        written = b"\n".join(lines[:known]) + b"\n" * (known < len(lines))
        return cls(path, written, events[-1]["time"])

    def reserve(self) -> None:
        """Refuse all other writers from now on, until `release` or the end of the process."""
        try:
            self._reserved = open_alone(self.path, "r+b")
        except OSError as error:
            raise XarError(f"{self.path}: cannot be written: {error.strerror}") from error

    def release(self) -> None:
        """End what `reserve` began."""
        if self._reserved:
            self._reserved.close()
        self._reserved = None

    def append(self, event: Event) -> None:
        """Write one event, over whatever a failed write left behind."""
        line = _line({"time": self._clock_offset + time.monotonic(), **event})
        line = line if self._last.endswith(b"\n") else b"\n" + line
        if self._end + len(line) > SIZE_LIMIT:
            raise XarError(f"{self.path} is at its limit of {SIZE_LIMIT // 2**20} MiB")
        try:
            with self._open() as file:
                self._check_unchanged(file)
                self._write(file, line)
                self._raise_version(file)
        except OSError as error:
            raise XarError(f"{self.path}: cannot be written: {error.strerror}") from error
        self._end, self._last = self._end + len(line), line[-_COMPARED_BYTES:]

    def _open(self) -> BinaryIO:
        if self._reserved:  # by name again, since a deleted file would take the answer unseen
            return self.path.open("r+b", buffering=0)
        return open_alone(self.path, "r+b")

    def _check_unchanged(self, file: BinaryIO) -> None:
        file.seek(self._end - len(self._last))
        if file.read(len(self._last)) != self._last or b"\n" in file.read():
            raise XarError(
                f"{self.path}: another writer has changed this log; "
                "Dialogue.resume carries on from where it is now"
            )

    def _raise_version(self, file: BinaryIO) -> None:
        """Change an older log's one digit in place, since a new file would escape the lock."""
        if self._old_version_at is not None:
            with contextlib.suppress(OSError):  # the event counts, and we read it either way
                os.pwrite(file.fileno(), b"%d" % VERSION, self._old_version_at)
                self._old_version_at = None

    def _write(self, file: BinaryIO, line: bytes) -> None:
        try:
            file.truncate(self._end)
            file.seek(self._end)
            while line:
                line = line[file.write(line) :]
            os.fdatasync(file.fileno())
        except OSError:
            with contextlib.suppress(OSError):  # a refused event must not come back in a replay
                file.truncate(self._end)
            raise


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
