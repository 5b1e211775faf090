"""The changes that people have made to the robot's world on the page."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from xar_ros.aliases import Row, Value
from xar_ros.errors import XarError
from xar_ros.io.files import read_bytes, write_atomically
from xar_ros.ui.transcript import Entry, Transcript
from xar_ros.worlds import WorldModel
from xar_ros.worlds.wording import capitalised, joined

_LARGEST_FILE = 2**24


class _Change(BaseModel):
    """A correction or a new destination, as an `Entry` has it."""

    answers: int
    words: str
    world: dict[str, Value]
    goal: str | tuple[float, float] | None


class _Stored(BaseModel):
    """Each corrected feature's first and present value, and the last dialogue's changes."""

    version: Literal[1] = 1
    values: dict[str, tuple[Value, Value]] = {}
    dialogue: str = ""
    changes: list[_Change] = []


class Corrections:
    """Remembers what each corrected feature was at first, across dialogues.

    Args:
        path: the file in which they outlast a restart; None keeps them in memory.
    """

    def __init__(self, path: Path | None) -> None:
        self._path, self._stored = path, _Stored()
        if path and path.exists():
            try:
                self._stored = _Stored.model_validate_json(read_bytes(path, _LARGEST_FILE))
            except ValidationError as error:
                raise XarError(f"{path}: cannot be read: {error.errors()[0]['msg']}") from None

    def transcript(self) -> Transcript:
        """Return a transcript of the changes that were last saved."""
        entries = [Entry(**change.model_dump()) for change in self._stored.changes]
        return Transcript(self._stored.dialogue, entries)

    def note(self, before: Row, after: Row) -> None:
        """Note that the robot's whole world was corrected from `before` to `after`."""
        first = {**before, **self._replaced(before)}
        changed = {name: (first[name], now) for name, now in after.items() if now != first[name]}
        self._stored.values = changed

    def save(self, transcript: Transcript) -> None:
        """Write the corrections to the file, with the entries of a transcript that made changes."""
        changes = [vars(entry) for entry in transcript.entries if entry.world or entry.goal]
        self._stored.dialogue = transcript.dialogue_id
        self._stored.changes = [_Change.model_validate(change) for change in changes]
        if self._path:
            write_atomically(self._path, self._stored.model_dump_json().encode())

    def listed(self, model: WorldModel, world: Row) -> list[dict[str, Any]]:
        """Return the corrections that hold in a world, each as its `text` and what it `was`."""
        replaced, listed = self._replaced(world), []
        for names in model.groups.values() if replaced else ():
            if was := {name: replaced[name] for name in names if name in replaced}:
                now, earlier = (_conditions(model, was, values) for values in (world, was))
                thing = capitalised(model.wording.thing(names[0]))
                listed.append({"text": f"{thing} is now {now}. It was {earlier}.", "was": was})
        return listed

    def _replaced(self, world: Row) -> dict[str, Value]:
        """Return the first values, but for features that another client has changed since."""
        values = self._stored.values.items()
        return {name: was for name, (was, now) in values if world.get(name) == now}


def _conditions(model: WorldModel, features: Row, world: Row) -> str:
    return joined([model.wording.condition(name, world[name]) for name in features])
