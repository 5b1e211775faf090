"""How to speak of doors, places and metres."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np

from xar_ros.aliases import Goal, Row
from xar_ros.checks import known_name
from xar_ros.worlds.building.occupancy import point_text
from xar_ros.worlds.wording import Contrast, Wording

if TYPE_CHECKING:
    from xar_ros.worlds.building.family import Building

_NEEDS_NO_ARTICLE = re.compile(r"(?i:the|a|an|my|our) .*|.* ([A-Za-z]?\d+[A-Za-z]?|[A-Z])|.*'s .*")
"""As in "the lab", "door 3", "ward B" and "Kim's office"."""
_IS_A_WAY = re.compile(r"(?i)\b(corridor|\w*way|passage|aisle|ramp|door|route|path|bridge)\b")


class BuildingWording(Wording):
    """Names and metres."""

    family: Building

    def row(self, row: Row) -> str:
        """Give a state as a point, a world by its closed passages, and part of one in full."""
        if set(row) == {"x", "y"} and not isinstance(row["x"], str):
            return point_text([float(row["x"]), float(row["y"])])
        if len(row) < len(self.family.areas):
            return ", ".join(f"{name} {value}" for name, value in row.items())
        closed = [name for name, value in row.items() if value == "closed"]
        return f"closed: {', '.join(closed)}" if closed else "all passages open"

    def place(self, place: Goal) -> str:
        """Name a passage or a place as the file does, or give a point."""
        if not isinstance(place, str):
            return point_text(place)
        name = known_name(place, [*self.family.areas, *self.family.places], "passage or place")
        return name if _NEEDS_NO_ARTICLE.fullmatch(name) else f"the {name}"

    def way(self, landmark: str) -> str:
        """One takes a door or a corridor, but goes by a room."""
        taken = landmark in self.family.areas or _IS_A_WAY.search(landmark)
        return f"{'take' if taken else 'go by'} {self.place(landmark)}"

    def cost(self, cost: float) -> str:
        """Give metres to two or three figures."""
        return f"{cost:.0f} m" if cost >= 10 else f"{cost:.2g} m"

    def contrast(
        self, group: str, features: Collection[str], believed: Row, actual: Row
    ) -> Contrast:
        """Say how the person thinks a passage is, and how it is."""
        return Contrast(f"think {self.place(group)} is {believed[group]}", f"It is {actual[group]}")

    def mishap(self, believed: int, actual: int, state: int, action: int) -> str:
        """Name the closed passage that bars the step."""
        family = self.family
        closed = family.raised_in(family.worlds[actual])
        barring = family.barring(np.array([state]), np.array([action]))
        return f"end at {self.place(next(name for name in barring if name in closed))}"
