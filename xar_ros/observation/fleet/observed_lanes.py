"""A lanes world that calls nothing open or in service unless that has been heard."""

from collections.abc import Callable

from typing_extensions import override

from xar_ros.aliases import Value
from xar_ros.worlds.lanes import LaneGraph, Lanes
from xar_ros.worlds.lanes.restrictions import OPEN, Kind
from xar_ros.worlds.lanes.wording import LanesWording


class ObservedLanes(Lanes):
    """The planner's own graph, on which a broken door or lift is as usable as any other.

    Args:
        graph: the vertices and lanes.
        trouble: gives what a door or a lift reports now, after "is": empty if it is working, and
            None if it reports nothing.
        tells_closures: says whether the planner publishes which lanes are closed.
    """

    def __init__(
        self,
        graph: LaneGraph,
        trouble: Callable[[str], str | None],
        tells_closures: Callable[[], bool],
    ) -> None:
        super().__init__(graph)
        self.trouble, self.tells_closures = trouble, tells_closures

    @property
    @override
    def wording(self) -> LanesWording:
        return _ObservedWording(self, self.layout, self.places, self.moves)


class _ObservedWording(LanesWording):
    """Gives what a door or a lift reports in place of "open", or adds "as far as I know"."""

    model: ObservedLanes

    @override
    def condition(self, feature: str, value: Value) -> str:
        usual, kind = super().condition(feature, value), self._layout.restriction(feature).kind
        if value != OPEN or kind not in (Kind.LANE, Kind.DOOR, Kind.LIFT):
            return usual
        if kind is Kind.LANE:
            trouble = "" if self.model.tells_closures() else None
        else:
            trouble = self.model.trouble(feature)
        return f"{usual} as far as I know" if trouble is None else trouble or usual
