"""How to speak of doors, places and metres."""

import math
import re

from typing_extensions import override

from xar_ros.aliases import Goal, Ints, Row, Value
from xar_ros.worlds.building.description import CLOSED
from xar_ros.worlds.building.occupancy import point_text
from xar_ros.worlds.building.polylines import length
from xar_ros.worlds.building.site import Site
from xar_ros.worlds.model import WorldModel
from xar_ros.worlds.wording import MapWording, Refusal, Steps, metres, with_article

_NEGLIGIBLE = 0.02
"""Metres of cost."""
_NEAR = 4.0
"""Metres."""
_FOLLOWS_CLOSED = re.compile(r"(?i)(for|until|because|while|due|during|since|from|to|as|by|at)\b")


class BuildingWording(MapWording):
    """Speaks of passages and places by the names in the building file, and of costs in metres."""

    tells_mishaps = False

    def __init__(self, model: WorldModel, site: Site) -> None:
        super().__init__(model)
        self._site, self._passages = site, site.description.passages

    @override
    def row(self, row: Row) -> str:
        """Give a state as a point, a world by its closed passages, and part of one in full."""
        if set(row) == {"x", "y"} and not isinstance(row["x"], str):
            return point_text([float(row["x"]), float(row["y"])])
        if len(row) < len(self._passages):
            return ", ".join(f"{name} {value}" for name, value in row.items())
        closed = [name for name, value in row.items() if value == CLOSED]
        return f"closed: {', '.join(closed)}" if closed else "all passages open"

    @override
    def place(self, place: Goal) -> str:
        """Name a passage or a place as the file does, or give a point."""
        if not isinstance(place, str):
            return point_text(place)
        return with_article(str(self.model.place(place)))

    @override
    def near(self, point: tuple[float, float]) -> str:
        spots = self._site.spots
        name = min(spots, key=lambda name: math.dist(spots[name], point), default="")
        return self.place(name) if name and math.dist(spots[name], point) <= _NEAR else ""

    @override
    def cost(self, cost: float) -> str:
        return metres(cost)

    @override
    def drawback(self, world: Row, way: Steps, other: Steps, extra: float) -> str:
        closed = self.model.features.encode(world).astype(bool)
        theirs, ours = (self._site.surcharges(closed, *steps) for steps in (way, other))
        by_walls, by_mask = more = theirs - ours
        if extra <= 0 or more.sum() < max(extra / 2, _NEGLIGIBLE):
            return ""
        if by_mask > by_walls:
            return "take me over floor that I am told to avoid"
        return "take me closer to walls and obstacles than I like"

    @override
    def slowness(self, visited: Ints) -> str:
        if (mask := self._site.layers.speed_mask) is None:
            return ""
        points = self._site.floor.points[visited]
        for step, point in enumerate(points):
            if (limit := mask.at(point)) and limit.holds_back:
                ahead = metres(length(points[: step + 1]))
                return (
                    f"In {ahead} I will enter {limit.zone}." if step else f"I am in {limit.zone}."
                )
        return ""

    @override
    def step(self, action: int) -> str:
        return f"going {self.model.actions[action]}"

    @override
    def thing(self, feature: str) -> str:
        return self.place(feature)

    @override
    def truth(self, feature: str, value: Value) -> str:
        """Add a closed passage's reason, given as "closed for lunch", "for lunch" or "lunch"."""
        reason = self._passages[feature].reason.rstrip(".")
        if value != CLOSED or not reason:
            return str(value)
        if reason.casefold().startswith(CLOSED):
            return CLOSED + reason[len(CLOSED) :]
        if _FOLLOWS_CLOSED.match(reason):
            return f"{CLOSED} {reason[0].lower()}{reason[1:]}"
        return f"{CLOSED} ({reason})"

    @override
    def refusal(self, world: Row, state: int, action: int) -> Refusal:
        heading = self.model.actions[action]
        return Refusal(f"I cannot go {heading} there: I would come too close to a wall")
