"""The speed limit where the robot is."""

from numpy.typing import ArrayLike

from xar_ros.worlds.building.occupancy import OccupancyMap


class SpeedLimits:
    """Nav2's speed masks, and the limit that it last announced."""

    def __init__(self) -> None:
        self._masks: dict[str, tuple[OccupancyMap, float, float, bool]] = {}
        self._announced: tuple[float, bool] | None = None

    def see_mask(
        self, name: str, mask: OccupancyMap, base: float, multiplier: float, percent: bool
    ) -> None:
        """Take in a mask, whose limits are `base + multiplier * value`, in percent or in m/s."""
        self._masks[name] = mask, base, multiplier, percent

    def drop_mask(self, name: str) -> None:
        """Forget the mask of a name, if there is one, and the limit that came of it."""
        if self._masks.pop(name, None):
            self._announced = None

    def see_limit(self, limit: float, percent: bool) -> None:
        """Take in what Nav2 told its controller, which counts above any mask. 0 is no limit."""
        self._announced = limit, percent

    def at(self, point: ArrayLike) -> str | None:
        """Say why the robot is held back at a point, or return None if it is not."""
        zoned = [
            (base + multiplier * value, percent)
            for mask, base, multiplier, percent in self._masks.values()
            if (value := int(mask.at(point))) > 0
        ]
        limit, percent = self._announced or (zoned[0] if zoned else (0.0, False))
        if limit <= 0 or (percent and limit >= 100):
            return None
        most = f"{limit:.0f}% of my top speed" if percent else f"{limit:.2g} m/s"
        if zoned:
            return f"I am in a speed zone, where I may drive at only {most}."
        return f"I have been given a speed limit of {most}."
