"""Nav2's speed masks. They slow the robot down, and leave its route as it is."""

from dataclasses import dataclass
from typing import NamedTuple

from numpy.typing import ArrayLike

from xar_ros.worlds.building.occupancy import OccupancyMap


class SpeedLimit(NamedTuple):
    """A limit in percent of the top speed, or else in metres a second. 0 is none."""

    amount: float
    in_percent: bool

    @property
    def holds_back(self) -> bool:
        """Whether it limits anything."""
        return self.amount > 0 and not (self.in_percent and self.amount >= 100)

    @property
    def words(self) -> str:
        """The limit in words, such as "30% of my top speed"."""
        return (
            f"{self.amount:.0f}% of my top speed" if self.in_percent else f"{self.amount:.2g} m/s"
        )

    @property
    def zone(self) -> str:
        """The words for a zone with this limit."""
        return f"a speed zone, where I may drive at only {self.words}"


@dataclass(frozen=True, eq=False)
class SpeedMask:
    """A mask whose values above 0 stand for the limit `base + multiplier * value`."""

    mask: OccupancyMap
    base: float
    multiplier: float
    in_percent: bool

    def at(self, point: ArrayLike) -> SpeedLimit | None:
        """Return the limit that is painted at a point, if any."""
        value = int(self.mask.at(point))
        return (
            SpeedLimit(self.base + self.multiplier * value, self.in_percent) if value > 0 else None
        )
