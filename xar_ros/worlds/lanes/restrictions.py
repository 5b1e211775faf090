"""The features of a lane graph. Each is a restriction, which is in force (code 1) or not (0)."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Ints, Row, Value
from xar_ros.worlds.space import Variables

OPEN, CLOSED, RESERVED = "open", "closed", "reserved"
TWO_WAY, ONE_WAY = "two-way", "one-way"
SERVED, SKIPPED = "served", "skipped"
NO_LIMIT = "none"


class Kind(Enum):
    """What a restriction does."""

    LANE = "closes a lane"
    DOOR = "bars a door"
    LIFT = "takes a lift out of service"
    STOP = "keeps a lift from a level that it usually serves"
    NO_STOP = "stands for a level that a lift does not serve"
    DIRECTION = "makes a lane one-way"
    FLEET = "keeps a lane or a lift for other fleets"
    SPEED = "limits the speed on a lane"


CLOSURES = (Kind.LANE, Kind.DOOR, Kind.LIFT, Kind.STOP)
"""The kinds that come and go. The others are in force unless a world lifts them."""

_VALUES: dict[Kind, list[Value]] = {
    Kind.DIRECTION: [TWO_WAY, ONE_WAY],
    Kind.FLEET: [OPEN, RESERVED],
    Kind.STOP: [SERVED, SKIPPED],
    Kind.NO_STOP: [SERVED, SKIPPED],
}
_WORLDS_KEPT = 4
_OPEN_OR_CLOSED: list[Value] = [OPEN, CLOSED]


class Restriction(NamedTuple):
    """One feature of a lane graph.

    Attributes:
        name: the feature's, as in "lane 12" or "lift_1 at L3".
        kind: what it does while it is in force.
        subject: the lane, door or lift that it is about.
        level: for a lift's stop.
        limit: for a speed limit.
    """

    name: str
    kind: Kind
    subject: str
    level: str = ""
    limit: float = 0.0

    @property
    def values(self) -> list[Value]:
        """Its value while it is lifted, and while it is in force."""
        if self.kind is Kind.SPEED:
            return [NO_LIMIT, self.limit]
        return _VALUES.get(self.kind, _OPEN_OR_CLOSED)


class RestrictionValues(Variables):
    """Features of two values each, coded a whole array at a time, since a site may have 100,000."""

    def __init__(self, restrictions: Sequence[Restriction]) -> None:
        super().__init__("world", {each.name: each.values for each in restrictions})
        self._table = np.array(list(self.values.values()), object)
        self._usual_codes = np.array([each.kind not in CLOSURES for each in restrictions])
        self._usual = {each.name: each.values[each.kind not in CLOSURES] for each in restrictions}
        self._in_order: tuple[Row, ...] = ()
        """The latest worlds that were seen to have our order, which is slow to check."""
        self._latest: tuple[list[Value], Ints] = [], np.empty(0, np.int8)
        """The values that were last encoded, and their codes. One answer asks many times."""

    @override
    def encode(self, row: Row) -> Ints:
        in_order = any(row is other for other in self._in_order)
        if not in_order and (in_order := tuple(row) == self.names):
            self._in_order = (row, *self._in_order[: _WORLDS_KEPT - 1])
        given = list(row.values()) if in_order else [row[name] for name in self.names]
        values, codes = self._latest
        if given != values:
            codes = (np.fromiter(given, object, len(given)) != self._table[:, 0]).view(np.int8)
            self._latest = given, codes
        return codes.copy()

    @override
    def decode(self, codes: Ints) -> dict[str, Value]:
        row, unusual = self._usual.copy(), np.flatnonzero(codes != self._usual_codes)
        names = map(self.names.__getitem__, unusual.tolist())
        row.update(zip(names, self._table[unusual, codes[unusual].astype(int)], strict=True))
        return row

    @override
    def cleaned(self, row: object) -> dict[str, Value]:
        if (
            isinstance(row, dict)
            and tuple(row) == self.names
            and set(map(type, row.values())) <= {str, float}
            and (decoded := self.decode(self.encode(row))) == row
        ):
            return decoded
        return super().cleaned(row)
