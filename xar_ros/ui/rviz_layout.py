"""A model's worlds in the map frame, for RViz: metres, y upwards, and angles counter-clockwise."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from xar_ros.aliases import Floats, Row
from xar_ros.worlds.building.area import Area
from xar_ros.worlds.building.occupancy import OccupancyMap


@dataclass(frozen=True)
class Thing:
    """Something a person can be wrong about, as a labelled rectangle or polygon."""

    label: str
    centre: tuple[float, float]
    size: tuple[float, float]
    outline: Area = ()
    """The corners of a polygon, which is then drawn in place of the rectangle."""


class RvizLayout(ABC):
    """Where a model's walls, states and things lie."""

    @abstractmethod
    def occupancy(self, world: Row) -> OccupancyMap | None:
        """Return a world's walls as a grid, or None if they are no grid."""

    def lines(self, world: Row) -> dict[str, Floats]:
        """Return a world's lines (lines, 2, 2) by kind: "lanes", "closed", "foreign" or "walls"."""
        return {}

    def labels(self) -> list[tuple[str, tuple[float, float]]]:
        """Return the names that are the same in all worlds, each with its point."""
        return []

    def is_shown(self, group: str) -> bool:
        """Say whether one of the model's `groups` is drawn even if nobody is wrong about it."""
        return True

    @abstractmethod
    def pose(self, state: Row) -> tuple[float, float, float | None]:
        """Return a state's x, y and heading. The heading is None if states have none."""

    @abstractmethod
    def thing(self, group: str, world: Row) -> Thing:
        """Return one of the model's `groups` as it is in a world."""
