"""The speed limit where the robot is."""

from numpy.typing import ArrayLike

from xar_ros.worlds.building.occupancy import OccupancyMap
from xar_ros.worlds.building.speed import SpeedLimit, SpeedMask


class SpeedLimits:
    """Nav2's speed masks, and the limit that it last announced."""

    def __init__(self) -> None:
        self._masks: dict[str, SpeedMask] = {}
        self._announced: SpeedLimit | None = None

    def see_mask(
        self, name: str, mask: OccupancyMap, base: float, multiplier: float, percent: bool
    ) -> None:
        """Take in a mask, whose limits are `base + multiplier * value`, in percent or in m/s."""
        self._masks[name] = SpeedMask(mask, base, multiplier, percent)

    def drop_mask(self, name: str) -> None:
        """Forget the mask of a name, if there is one, and the limit that came of it."""
        if self._masks.pop(name, None):
            self._announced = None

    def see_limit(self, limit: float, percent: bool) -> None:
        """Take in what Nav2 told its controller, which counts above any mask. 0 is no limit."""
        self._announced = SpeedLimit(limit, percent)

    def at(self, point: ArrayLike) -> str | None:
        """Say why the robot is held back at a point, or return None if it is not."""
        zoned = [limit for mask in self._masks.values() if (limit := mask.at(point))]
        limit = self._announced or next(iter(zoned), None)
        if limit is None or not limit.holds_back:
            return None
        return (
            f"I am in {limit.zone}."
            if zoned
            else f"I have been given a speed limit of {limit.words}."
        )
