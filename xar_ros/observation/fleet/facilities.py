"""What doors and lifts report, and which robots have asked for them."""

from collections import OrderedDict
from typing import Generic, NamedTuple, TypeVar

_Value = TypeVar("_Value")
_FRESH_SECONDS = 5.0
"""RMF repeats its requests every second or two, and doors and lifts their states."""


class Recent(Generic[_Value]):
    """Values by name, each of which lapses unless it is repeated."""

    def __init__(self) -> None:
        self._heard: OrderedDict[str, tuple[float, _Value]] = OrderedDict()

    def put(self, name: str, value: _Value, time: float) -> None:
        """Note a value at a time, in seconds, and forget those that have lapsed by then."""
        self._heard[name] = time, value
        self._heard.move_to_end(name)
        while self.get(next(iter(self._heard)), time) is None:
            self._heard.popitem(last=False)

    def drop(self, name: str) -> None:
        """Forget a name, if it is there."""
        self._heard.pop(name, None)

    def get(self, name: str, time: float) -> _Value | None:
        """Return a name's value, unless it has lapsed by a time."""
        heard, value = self._heard.get(name, (time, None))
        return value if time - heard <= _FRESH_SECONDS else None


class LiftState(NamedTuple):
    """What a lift reports.

    Attributes:
        level: where it is, or was last.
        trouble: a mode in which it takes no robot, as in "offline"; or empty.
        user: the robot that has its session, as "fleet/name"; or empty.
    """

    level: str
    moving: bool
    is_open: bool
    trouble: str
    user: str


class LiftCall(NamedTuple):
    """A robot's request that a lift go to a level."""

    lift: str
    level: str


class Facilities:
    """The building's doors and lifts.

    Attributes:
        doors: each one's state: "closed", "moving", "open", "offline" or "unknown".
        lifts: each one's state.
        door_calls: the door that each robot, as "fleet/name", wants open.
        lift_calls: the lift that each robot has asked for.
    """

    def __init__(self) -> None:
        self.doors: Recent[str] = Recent()
        self.lifts: Recent[LiftState] = Recent()
        self.door_calls: Recent[str] = Recent()
        self.lift_calls: Recent[LiftCall] = Recent()
