"""The dialogue log: JSON Lines, with a header and then one event a line."""

import contextlib
import json
import os
import re
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from xar_ros.atlas import Atlas
from xar_ros.checks import number, quoted
from xar_ros.errors import XarError
from xar_ros.io.document import naming
from xar_ros.io.files import write_atomically
from xar_ros.io.locks import open_alone

FORMAT = "xar_ros dialogue"
VERSION = 2
"""Version 1 lacks the events `tell` and `explain`, and the option `person`."""
LONGEST_LINE = 256 * 2**20
"""In bytes. A log may have any number of lines."""
_COMPARED_BYTES = 4096
_VERSION_FIELD = re.compile(rb'"version":\s*(\d)\b')

Event = dict[str, Any]


class Position(NamedTuple):
    """A place in a log, after a whole event.

    Attributes:
        end: How many bytes come before it.
        line: How many lines do.
        last: The last of those bytes, by which a changed file is noticed.
        time: The time of the last event.
    """

    end: int = 0
    line: int = 0
    last: bytes = b""
    time: float = 0.0

    def after(self, line: bytes, time: float) -> "Position":
        """Return the place after one more line, whose event has this time."""
        last = (line if line.strip() else self.last + line)[-_COMPARED_BYTES:]
        return Position(self.end + len(line), self.line + 1, last, time)

    def is_in(self, file: BinaryIO) -> bool:
        """Say whether a file has the same bytes before this place, and move it there."""
        file.seek(self.end - len(self.last))
        return file.read(len(self.last)) == self.last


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
        line = json.dumps(event, allow_nan=False).encode() + b"\n"
    except (TypeError, ValueError) as error:
        raise XarError(f"{quoted(event)} cannot be logged: {error}") from error
    if len(line) >= LONGEST_LINE:
        raise XarError(f"an event of over {LONGEST_LINE // 2**20} MiB cannot be logged")
    return line


class Log:
    """Appends events to a file. Each is on disk when `append` returns.

    Of two writers on one file, the first to append carries on, and the other is refused: its
    dialogue no longer is the one in the file.

    Times begin at the wall clock's and then run on steadily, whatever is done to that clock.

    Attributes:
        path: The file.
        header: Its first line.
        position: The place after its last event.
    """

    def __init__(self, path: Path, header: Event, position: Position) -> None:
        self.path, self.header, self.position = path, header, position
        self._clock_offset = max(time.time(), position.time) - time.monotonic()
        self._reserved: BinaryIO | None = None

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
        return cls(path, header, Position().after(line, header["time"]))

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
        now = self._clock_offset + time.monotonic()
        line = _line({"time": now, **event})
        line = line if self.position.last.endswith(b"\n") else b"\n" + line
        try:
            with self._open() as file:
                self._check_unchanged(file)
                self._write(file, line)
                self._raise_version(file)
        except OSError as error:
            raise XarError(f"{self.path}: cannot be written: {error.strerror}") from error
        self.position = self.position.after(line, now)

    def _open(self) -> BinaryIO:
        if self._reserved:  # by name again, since a deleted file would take the answer unseen
            return self.path.open("r+b", buffering=0)
        return open_alone(self.path, "r+b")

    def _check_unchanged(self, file: BinaryIO) -> None:
        if not self.position.is_in(file) or b"\n" in file.read():
            raise XarError(
                f"{self.path}: another writer has changed this log; "
                "Dialogue.resume carries on from where it is now"
            )

    def _raise_version(self, file: BinaryIO) -> None:
        """Change an older log's one digit in place, since a new file would escape the lock."""
        if self.header["version"] < VERSION:
            with contextlib.suppress(OSError):  # the event counts, and we read it either way
                if found := _VERSION_FIELD.search(os.pread(file.fileno(), _COMPARED_BYTES, 0)):
                    os.pwrite(file.fileno(), b"%d" % VERSION, found.start(1))
                self.header = self.header | {"version": VERSION}

    def _write(self, file: BinaryIO, line: bytes) -> None:
        try:
            file.truncate(self.position.end)
            file.seek(self.position.end)
            while line:
                line = line[file.write(line) :]
            os.fdatasync(file.fileno())
        except OSError:
            with contextlib.suppress(OSError):  # a refused event must not come back in a replay
                file.truncate(self.position.end)
            raise


class LogReader:
    """Reads a log one line at a time, so that its length costs no memory.

    Attributes:
        path: The file.
        header: Its first line.
        position: The place after the last line read. Set it to read on from elsewhere.

    Raises:
        XarError: The file is not a dialogue log, or is of a later release.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.position = path, Position()
        self.header: Event = next(self.events(), {})
        if self.header.get("format") != FORMAT:
            raise XarError(f"{path}: not a dialogue log")
        if (version := self.header.get("version")) not in range(1, VERSION + 1):
            raise XarError(
                f"{path}: format version {quoted(version)}, but this release reads versions "
                f"1 to {VERSION}; upgrade xar_ros"
            )

    @property
    def place(self) -> str:
        """The file and the last line read, for messages."""
        return f"{self.path}, line {self.position.line}"

    def events(self) -> Iterator[Event]:
        """Yield the events after `position`, and move it along.

        A last line that a crash cut short was never acknowledged, and is left out.
        """
        for line in self._lines():
            if not line.strip():
                self.position = self.position.after(line, self.position.time)
                continue
            with naming(f"{self.path}, line {self.position.line + 1}"):
                if (event := _event(line)) is None:
                    return
                now = number(event.get("time", 0), "time")
            self.position = self.position.after(line, now)
            yield event

    def _lines(self) -> Iterator[bytes]:
        try:
            if not self.path.is_file():
                raise XarError(f"{self.path}: no such file")
            with self.path.open("rb") as file:
                file.seek(self.position.end)
                yield from iter(lambda: file.readline(LONGEST_LINE), b"")
        except (OSError, ValueError) as error:
            raise XarError(f"{self.path}: cannot be read: {error}") from error


def _event(line: bytes) -> Event | None:
    """Parse a line. Return None if it was cut short."""
    if len(line) == LONGEST_LINE:
        raise XarError(f"longer than the limit of {LONGEST_LINE // 2**20} MiB")
    try:
        event = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        if not line.endswith(b"\n"):
            return None
        raise XarError(f"not JSON in UTF-8: {error}") from error
    if not isinstance(event, dict):
        raise XarError("not a JSON object")
    return event


def read_header(path: Path) -> Event:
    """Return the first line of a log, without reading the rest."""
    return LogReader(path).header


def read_log(path: Path) -> list[tuple[int, Event]]:
    """Return the header and all events of a log, each with its line number."""
    reader = LogReader(path)
    header = reader.position.line, reader.header
    return [header, *((reader.position.line, event) for event in reader.events())]
