"""Replaying whole logs, to study them. To carry on from one, see `Dialogue.resume`."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from xar_ros.aliases import Row
from xar_ros.atlas import Atlas
from xar_ros.dialogue.dialogue import Dialogue
from xar_ros.dialogue.events import arguments, atlas_of, reading, redo
from xar_ros.dialogue.log import Event, LogReader
from xar_ros.errors import XarError
from xar_ros.estimation import Method
from xar_ros.io.document import naming

T = TypeVar("T")

_BULKY = ("steps", "world", "prior")
"""The fields that make up nearly all of a long log."""


def replay(
    log: Path, atlas: Atlas | None = None, method: Method | None = None
) -> tuple[Dialogue, list[Event]]:
    """Make all moves in a log again.

    Args:
        log: The file, which is only read.
        atlas: The dialogue's atlas; by default the copy beside the log.
        method: Scores the same evidence in place of the logged method. A log alone never makes
            us import code, so a dialogue that used a class of your own needs it here.

    Returns:
        The dialogue as the log leaves it, and the log's header and events. The events lack their
        `steps`, `world` and `prior`.

    Raises:
        XarError: The log cannot be followed. The message names the line.
    """
    reader = LogReader(log)
    atlas, events = atlas or atlas_of(reader), [reader.header]
    with reading(reader.place):
        dialogue = _opened(reader.header, atlas, method)
    for event in reader.events():
        with reading(reader.place):
            redo(dialogue, event)
        events.append({name: value for name, value in event.items() if name not in _BULKY})
    return dialogue, events


def replay_events(events: Sequence[Event], atlas: Atlas, method: Method | None = None) -> Dialogue:
    """Return the dialogue that a log's header and events describe. See `replay` for `method`."""
    with reading("the log, line 1"):
        dialogue = _opened(events[0], atlas, method)
    for line, event in enumerate(events[1:], start=2):
        with reading(f"the log, line {line}"):
            redo(dialogue, event)
    return dialogue


def replay_all(
    logs: Iterable[Path],
    use: Callable[[Path, Dialogue, list[Event]], T],
    atlas: Atlas | None = None,
    method: Method | None = None,
) -> list[T]:
    """Replay logs, and return what `use` makes of each one's path, dialogue and events.

    If any log is unusable, the error names all such logs. See `replay` for the other arguments.
    """
    found, faults = [], []
    loaded: dict[str, Atlas] = {}
    for log in logs:
        try:
            reader = LogReader(log)
            if (wanted := str(reader.header.get("atlas"))) not in loaded:
                loaded[wanted] = atlas or atlas_of(reader)
            dialogue, events = replay(log, loaded[wanted], method)
            with naming(log):
                found.append(use(log, dialogue, events))
        except XarError as error:
            faults.append(str(error))
    if faults:
        raise XarError("\n".join(faults))
    return found


def assigned_world(dialogue: Dialogue, events: list[Event]) -> Row | None:
    """Return the world that a study gave the person, if the log's header names one."""
    if not (world := dialogue.about.get("user_world")):
        return None
    try:
        return dialogue.atlas.model.whole_world(world, events[0]["options"].get("robot"))
    except (XarError, TypeError) as error:
        raise XarError(f"the header's user_world: {error}") from error


def _opened(header: Event, atlas: Atlas, method: Method | None) -> Dialogue:
    """Return the dialogue before its first move. It loses no answer, however long the log is."""
    dialogue = Dialogue(**arguments(header, atlas, method))
    dialogue.archive = []
    return dialogue
