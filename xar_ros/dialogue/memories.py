"""Memories on disk, each under the id that an operator gave."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

from platformdirs import user_state_path

from xar_ros.checks import quoted
from xar_ros.errors import XarError
from xar_ros.io.files import read_json, write_atomically

SIZE_LIMIT = 64 * 2**20
LONGEST_ID = 200


def read_memory(path: Path) -> dict[str, Any]:
    """Return the JSON data of a memory's file, for `Dialogue(memory=...)` to check."""
    content = read_json(path, SIZE_LIMIT)
    if not isinstance(content, dict):
        raise XarError(f"{path}: holds no memory; got {quoted(content)}")
    return content


def write_memory(path: Path, memory: dict[str, Any]) -> None:
    """Write what `Dialogue.memory` returned."""
    write_atomically(path, json.dumps(memory, indent=1, ensure_ascii=False).encode() + b"\n")


class KeptMemory:
    """One person's memory of one world, in a file that only the present user may read.

    Args:
        memory_id: The operator's name for the person, of up to 200 characters. Letter case counts.
        world: The name of the world model, as in `atlas.model.name`.
        folder: Where all memories are; by default in the user's state folder.

    Attributes:
        path: The memory's file, whose name shows neither the id nor the world.
    """

    def __init__(self, memory_id: str, world: str, folder: Path | None = None) -> None:
        self.path = _folder_of(memory_id, folder) / f"{_file_name(world)}.json"
        self._existed = False

    def load(self) -> dict[str, Any] | None:
        """Return the memory for a `Dialogue`'s argument `memory`, or None for someone new."""
        self._existed = self.path.exists()
        return read_memory(self.path) if self._existed else None

    def save(self, memory: dict[str, Any]) -> None:
        """Keep what `Dialogue.memory` returned, unless the person was forgotten meanwhile."""
        if self._existed and not self.path.exists():
            return
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise XarError(f"{self.path}: cannot be written: {error.strerror}") from error
        write_memory(self.path, memory)
        self._existed = True


def forget(memory_id: str, folder: Path | None = None) -> None:
    """Remove all that is kept under an id, in every world."""
    own = _folder_of(memory_id, folder)
    if not own.is_dir():
        raise XarError(f"nothing is kept under the id {quoted(memory_id)} in {own.parent}")
    shutil.rmtree(own)


def _folder_of(memory_id: str, folder: Path | None) -> Path:
    if not 0 < len(memory_id.strip()) <= LONGEST_ID:
        raise XarError(f"an id has 1 to {LONGEST_ID} characters; got {quoted(memory_id)}")
    return (folder or user_state_path("xar_ros") / "memories") / _file_name(memory_id.strip())


def _file_name(text: str) -> str:
    """Return a name that is safe as a file's, whatever the text, and does not show it."""
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:32]
