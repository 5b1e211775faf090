"""Carrying out again what the header and the events of a log say."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from xar_ros.atlas import Atlas
from xar_ros.checks import known_name, number, quoted
from xar_ros.dialogue.evidence import FIELDS, Evidence
from xar_ros.dialogue.log import Event, LogReader, atlas_folder
from xar_ros.dialogue.state import DialogueState
from xar_ros.errors import XarError
from xar_ros.estimation import METHODS, Method
from xar_ros.estimation.person import stored_person
from xar_ros.io.document import naming

_MOVES = ("undo", "set_world", "set_goal", "close")
"""The events that are a call of the `Dialogue` method of the same name."""


@contextmanager
def reading(place: str) -> Iterator[None]:
    """Turn any failure to follow a line of a log into an `XarError` that names its `place`."""
    with naming(place):
        try:
            yield
        except XarError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise XarError(f"a field is missing or wrong: {quoted(error)}") from error


def atlas_of(reader: LogReader) -> Atlas:
    """Load the copy of a log's atlas that lies beside it."""
    with naming(reader.place):
        return Atlas.load(atlas_folder(reader.path, str(reader.header.get("atlas"))))


def arguments(header: Event, atlas: Atlas, method: Method | None) -> dict[str, Any]:
    """Return the arguments of the `Dialogue` that wrote a header, but for its log.

    Args:
        header: The first line of the log.
        atlas: The dialogue's atlas.
        method: Takes the place of the logged method, which otherwise must be one of ours.
    """
    number(header["time"], "time")
    if atlas.hash != header["atlas"]:
        raise XarError(f"the dialogue used the atlas {quoted(header['atlas'])}, not {atlas.hash}")
    options = dict(header["options"])
    if method is None and options["method"] not in METHODS:
        raise XarError(f"to import the method {quoted(options['method'])}, name it yourself")
    options["method"] = method or options["method"]
    options["person"] = stored_person(options.get("person"), options.pop("person_class", None))
    if "prior" in header:  # the robot's world was not the atlas's own, so it had other candidates
        atlas = atlas.around(atlas.model.whole_world(options["robot"]))
        options["prior"] = header["prior"]
    return options | {"atlas": atlas, "log": None, "about": header["about"]}


def redo(dialogue: DialogueState, event: Event) -> None:
    """Make the move that an event records."""
    number(event["time"], "time")
    name = known_name(event["event"], ("share", "explain", *FIELDS, *_MOVES), "event")
    details = {
        key: value for key, value in event.items() if key not in ("event", "time", "request")
    }
    if name == "share":
        world, kind = details.pop("world"), details.pop("kind")
        dialogue.adopt(**details, check_world=world if kind == "check" else None, checked=False)
    elif name == "explain":
        dialogue.said(**details)
    elif name in FIELDS:
        dialogue.hear(Evidence(name, **details))
    else:
        getattr(dialogue, name)(**details)
    dialogue.requests.add(event.get("request"))
