"""The dialogues of a run: their logs, and the counters that outlast `user_model`."""

import contextlib
from pathlib import Path

from xar_ros.errors import XarError
from xar_ros.ros.folders import runs_folder
from xar_ros.ros.run_folder import REQUESTS_KEPT, NodeFile

_REVISIONS_PER_START = 2**32


class DialogueFolder:
    """A run's folder, which one `user_model` has to itself.

    Attributes:
        path: the folder.
        revision: lies above every revision from before this start.
        resets: the name of the dialogue that each of the latest request ids has begun.
    """

    def __init__(self, path: Path) -> None:
        """Claim the folder, and count one more start."""
        self.path, self._file = path, NodeFile(path, "user_model")
        self._file.claim()
        try:
            kept = self._file.read(starts=int, resets=dict) or {"starts": 0, "resets": {}}
            self.resets: dict[str, str] = kept["resets"]
            self._starts = _count_on_this_machine(kept["starts"] + 1)
            self._file.write(starts=self._starts, resets=self.resets)
        except XarError:
            self.close()
            raise
        self.revision = self._starts * _REVISIONS_PER_START

    def note_reset(self, request_id: str, dialogue: str) -> None:
        """Remember which dialogue a request has begun, if it has an id."""
        if request_id:
            self.resets = dict([*self.resets.items(), (request_id, dialogue)][-REQUESTS_KEPT:])
            self._file.write(starts=self._starts, resets=self.resets)

    def close(self) -> None:
        """Give the folder up."""
        self._file.release()


def _count_on_this_machine(starts: int) -> int:
    """Go above the starts in all other folders too, for a client that outlives a whole run."""
    file = NodeFile(runs_folder().parent, "starts")
    with contextlib.suppress(XarError, OSError):  # a robot's home folder may be read-only
        starts = max(starts, (file.read(starts=int) or {"starts": 0})["starts"] + 1)
        file.write(starts=starts)
    return starts
