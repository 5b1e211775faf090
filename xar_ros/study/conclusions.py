"""Working out once what many participants come to, since they mostly give the same answers."""

from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from xar_ros.dialogue.log import Event
from xar_ros.estimation import METHODS

T = TypeVar("T")
_KEPT = 20_000


class Conclusions:
    """Remembers results that follow from a dialogue's log alone, as a replay's do.

    A method of the user's own is asked every time, since it may draw on more than its answers.
    """

    def __init__(self) -> None:
        self._results: OrderedDict[str, Any] = OrderedDict()

    def of(self, events: Sequence[Event], question: object, work_out: Callable[[], T]) -> T:
        """Return what `work_out` gave for the same `question` after the same header and events."""
        header = events[0]
        if header["options"]["method"] not in METHODS:
            return work_out()
        key = repr((question, header["atlas"], header["options"], [*map(_gist, events[1:])]))
        if key not in self._results:
            self._results[key] = work_out()
            if len(self._results) > _KEPT:
                self._results.popitem(last=False)
        self._results.move_to_end(key)
        return cast(T, self._results[key])


def _gist(event: Event) -> Event:
    """Leave out the time, and all of a plan's steps but their actions."""
    gist = {name: value for name, value in event.items() if name not in ("time", "request")}
    return gist | {"steps": hash(tuple(action for _, action in event.get("steps", ())))}
