"""The state of a training run, kept in the user's cache."""

import contextlib
import io
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from platformdirs import user_cache_path

from xar_ros.aliases import Arrays
from xar_ros.errors import XarError
from xar_ros.io.files import write_atomically

KEPT = 16
"""Checkpoints beyond this many are removed, the oldest first."""


class Checkpoint:
    """One file of plain arrays, named by a hash of the run and of the code that trains.

    A cache that cannot be read or written only costs time.

    Args:
        *run: everything that decides the run's result.
    """

    def __init__(self, *run: object) -> None:
        code = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
        self.path = user_cache_path("xar_ros") / "checkpoints" / f"{joblib.hash((run, code))}.npz"

    def load(self) -> Arrays | None:
        """Return the arrays that were last saved, or None if they are missing or damaged."""
        try:
            with self.path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
                return dict(archive)
        except Exception:  # noqa: BLE001  # zipfile, zlib and NumPy each fail in their own ways
            return None

    def save(self, arrays: dict[str, Any]) -> None:
        """Replace the checkpoint in one step."""
        file = io.BytesIO()
        np.savez(file, **arrays)
        with contextlib.suppress(XarError, OSError):
            write_atomically(self.path, file.getvalue())
            others = set(self.path.parent.glob("*.npz")) - {self.path}  # the clock may step back
            for path in sorted(others, key=lambda path: -path.stat().st_mtime)[KEPT - 1 :]:
                path.unlink()
