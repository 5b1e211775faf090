"""From a log back to its dialogue."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from xar_ros.aliases import Row
from xar_ros.atlas import Atlas
from xar_ros.checks import known_name, number, quoted
from xar_ros.dialogue.dialogue import Dialogue
from xar_ros.dialogue.evidence import FIELDS, Evidence
from xar_ros.dialogue.log import Event, Log, atlas_folder, read_log
from xar_ros.errors import XarError
from xar_ros.estimation import METHODS, Method
from xar_ros.estimation.person import stored_person
from xar_ros.io.document import naming

T = TypeVar("T")

_CALLS = ("undo", "set_world", "set_goal", "close")
"""The events that are a call of the `Dialogue` method of the same name."""


def replay(
    log: Path, atlas: Atlas | None = None, method: Method | None = None
) -> tuple[Dialogue, list[Event]]:
    """Return the dialogue as its log leaves it, and the log's header and events.

    Args:
        log: the file, which is only read.
        atlas: the dialogue's atlas; by default the copy beside the log.
        method: scores the same evidence in place of the logged method. A log alone never makes
            us import code, so a dialogue that used a class of your own needs it here.
    """
    lines = read_log(log)
    with naming(f"{log}, line {lines[0][0]}"):
        atlas = atlas or Atlas.load(atlas_folder(log, str(lines[0][1].get("atlas"))))
    return _replayed(log, lines, atlas, method), [event for _, event in lines]


def replay_events(events: Sequence[Event], atlas: Atlas, method: Method | None = None) -> Dialogue:
    """Return the dialogue that a log's header and events describe. See `replay` for `method`."""
    return _replayed("the log", list(enumerate(events, start=1)), atlas, method)


def _replayed(
    log: object, lines: list[tuple[int, Event]], atlas: Atlas, method: Method | None
) -> Dialogue:
    line, header = lines[0]
    try:
        dialogue = _begin(header, atlas, method)
        for line, event in lines:  # noqa: B007
            number(event["time"], "time")
            if event is not header:
                _apply(dialogue, event)
    except XarError as error:
        raise XarError(f"{log}, line {line}: {error}") from error
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise XarError(
            f"{log}, line {line}: a field is missing or wrong: {quoted(error)}"
        ) from error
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
            wanted = str(read_log(log)[0][1].get("atlas"))
            if atlas is None and wanted not in loaded:
                with naming(f"{log}, line 1"):
                    loaded[wanted] = Atlas.load(atlas_folder(log, wanted))
            dialogue, events = replay(log, atlas or loaded[wanted], method)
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


def resume(log: Path, atlas: Atlas | None, method: Method | None) -> Dialogue:
    """Replay a log, and have the dialogue keep writing to it."""
    dialogue, events = replay(log, atlas, method)
    if dialogue.options.stored()["method"] != events[0]["options"]["method"]:
        raise XarError(f"{log} was made with the method {quoted(events[0]['options']['method'])}")
    dialogue.log = Log.reopen(log, events)
    return dialogue


def _begin(header: Event, atlas: Atlas, method: Method | None) -> Dialogue:
    if atlas.hash != header["atlas"]:
        raise XarError(f"the dialogue used the atlas {quoted(header['atlas'])}, not {atlas.hash}")
    options = dict(header["options"])
    if method is None and options["method"] not in METHODS:
        raise XarError(f"to import the method {quoted(options['method'])}, name it yourself")
    options["method"] = method or options["method"]
    options["person"] = stored_person(options.get("person"), options.pop("person_class", None))
    if "prior" in header:  # the robot's world was not the atlas's own, so it had other candidates
        atlas, options["prior"] = (
            atlas.around(atlas.model.whole_world(options["robot"])),
            header["prior"],
        )
    return Dialogue(atlas, **options, log=None, about=header["about"])


def _apply(dialogue: Dialogue, event: Event) -> None:
    name = known_name(event["event"], ("share", "explain", *FIELDS, *_CALLS), "event")
    details = {key: value for key, value in event.items() if key not in ("event", "time")}
    if name == "share":
        world, kind = details.pop("world"), details.pop("kind")
        dialogue.adopt(**details, check_world=world if kind == "check" else None, checked=False)
    elif name == "explain":
        dialogue.said(**details)
    elif name in FIELDS:
        request = details.pop("request", None)
        dialogue.hear(Evidence(name, **details), request=request)
    else:
        getattr(dialogue, name)(**details)
