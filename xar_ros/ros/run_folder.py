"""What the nodes keep in a run's folder, and how its logs are put in order without a clock."""

import json
import re
from pathlib import Path
from typing import Any, BinaryIO

from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.io.files import read_json, write_atomically
from xar_ros.io.locks import open_alone
from xar_ros.ros.folders import fresh_name

REQUESTS_KEPT = 256
"""How many request ids a node remembers, besides those in a dialogue's log."""
_VERSION = 1
_SIZE_LIMIT = 64 * 2**20
_NUMBERED = re.compile(r"\d+(?=-)")


class NodeFile:
    """The JSON file in which one node keeps what must outlast it.

    Attributes:
        path: the file, which is named after the node.
    """

    def __init__(self, folder: Path, node: str) -> None:
        self.path = folder / f"{node}.json"
        self._format = f"xar_ros {node}"
        self._lock: BinaryIO | None = None

    def claim(self) -> None:
        """Become the file's only writer, until `release` or the end of the process."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._lock = open_alone(self.path.with_suffix(".lock"), "ab")
        except XarError as error:
            raise XarError(f"{error}; give each robot a folder of its own") from None
        except OSError as error:
            raise XarError(f"{self.path.parent}: cannot be written: {error.strerror}") from error

    def release(self) -> None:
        """Let another writer claim the file."""
        if self._lock:
            self._lock.close()

    def read(self, **kinds: type) -> dict[str, Any] | None:
        """Return the fields, which are given as name=type; None if there is no file yet."""
        if not self.path.exists():
            return None
        content = read_json(self.path, _SIZE_LIMIT)
        if not isinstance(content, dict) or content.get("format") != self._format:
            raise XarError(f"{self.path}: is not in the format {quoted(self._format)}")
        if content.get("version") != _VERSION:
            raise XarError(
                f"{self.path}: format version {quoted(content.get('version'))}, but this release "
                f"reads version {_VERSION}; upgrade xar_ros"
            )
        for name, kind in kinds.items():
            if name not in content or not isinstance(content[name], kind):
                raise XarError(f"{self.path}: is damaged: {name} is no {kind.__name__}")
        return {name: content[name] for name in kinds}

    def write(self, **fields: Any) -> None:
        """Replace the fields. They are on disk when this returns."""
        content = {"format": self._format, "version": _VERSION, **fields}
        write_atomically(self.path, json.dumps(content, indent=1).encode())


def newest_log(folder: Path) -> Path | None:
    """Return the log that was begun last. Those of release 0.1 have no number, and come first."""
    begun = (log for log in folder.glob("[0-9]*T*.jsonl") if log.stat().st_size)
    return max(begun, key=lambda log: (_number(log), log.name), default=None)


def next_log(folder: Path) -> Path:
    """Name a log that comes after all others in a folder."""
    newest = newest_log(folder)
    return folder / f"{_number(newest) + 1 if newest else 1:06}-{fresh_name()}.jsonl"


def _number(log: Path) -> int:
    found = _NUMBERED.match(log.name)
    return int(found[0]) if found else 0
