"""The file beside a long log from which its dialogue is resumed without replaying all of it.

It holds the dialogue's state at one place in the log, as gzipped JSON. It only saves time: if it is
missing, damaged or of another log, the whole log is replayed instead, with the same result.
"""

import contextlib
import gzip
import json
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np

from xar_ros.atlas import Atlas
from xar_ros.dialogue.log import Event, Log, LogReader, Position
from xar_ros.dialogue.snapshot import Snapshot
from xar_ros.errors import XarError
from xar_ros.io.files import read_bytes, write_atomically

FORMAT = "xar_ros checkpoint"
VERSION = 1
"""Raise it whenever `Snapshot`, or the numbering of any model's states, changes."""
EFFORT_BETWEEN = 500
"""How much work a replay may have between two checkpoints, counted in plain events."""
_EFFORTS = {"query_route": 25, "set_goal": 8, "set_world": 5}
"""The work of replaying the events that need a search."""
_SIZE_LIMIT = 2**30
"""Bytes, unpacked."""
_GZIP = 16 + zlib.MAX_WBITS


def checkpoint_path(log: Path) -> Path:
    """Return where the checkpoint of a log is kept."""
    return log.with_name(f"{log.name}.checkpoint")


def effort_of(event: str) -> int:
    """Return the work of replaying an event of this name."""
    return _EFFORTS.get(event, 1)


class Checkpoints:
    """Writes a new checkpoint whenever enough has been logged since the last.

    Args:
        log: The dialogue's log.
        atlas: Its atlas.
        effort: The work of replaying what the log has since its checkpoint.
    """

    def __init__(self, log: Log, atlas: Atlas, effort: int = 0) -> None:
        self._log, self._atlas, self._effort = log, atlas, effort

    def before(self, event: str, snapshot: Callable[[], Snapshot]) -> None:
        """Note that an event is about to be logged. `snapshot` gives the state until then."""
        if self._effort >= EFFORT_BETWEEN:
            self._effort, position = 0, self._log.position
            content = {
                "label": _label(self._log.header, self._atlas),
                "position": position._asdict() | {"last": position.last.hex()},
                "state": snapshot().stored(self._atlas),
            }
            text = json.dumps(content, default=np.generic.item)  # a model may count in NumPy's ints
            packed = gzip.compress(text.encode(), compresslevel=1)
            with contextlib.suppress(XarError):  # a restart then takes longer
                write_atomically(checkpoint_path(self._log.path), packed, private=True)
        self._effort += effort_of(event)


def read_checkpoint(reader: LogReader, atlas: Atlas) -> tuple[Snapshot, Position] | None:
    """Return the state in a log's checkpoint and its place in the log; None if none fits."""
    path = checkpoint_path(reader.path)
    faults = (OSError, zlib.error, RecursionError, LookupError, TypeError, ValueError)
    with contextlib.suppress(XarError, *faults):
        unpacker = zlib.decompressobj(_GZIP)  # unlike gzip's, it takes a limit and reserves none
        content = json.loads(unpacker.decompress(read_bytes(path, _SIZE_LIMIT), _SIZE_LIMIT))
        place = content["position"]
        position = Position(**place | {"last": bytes.fromhex(place["last"])})
        if unpacker.eof and content["label"] == _label(reader.header, atlas):
            with reader.path.open("rb") as log:
                if position.is_in(log):
                    return Snapshot.restore(content["state"], atlas), position
    return None


def _label(header: Event, atlas: Atlas) -> list[object]:
    """Return what tells this format, this log and this numbering of states from others."""
    return [FORMAT, VERSION, header.get("time"), header["atlas"], len(atlas.model.states)]
