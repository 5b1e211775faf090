"""How to speak of doors, places and metres."""

import re
from collections.abc import Collection

from xar_ros.aliases import Goal, Row
from xar_ros.checks import folded
from xar_ros.worlds.building.occupancy import point_text
from xar_ros.worlds.wording import Contrast, Wording

_NEEDS_NO_ARTICLE = re.compile(r"(?i:the|a|an|my|our) .*|.* ([A-Za-z]?\d+[A-Za-z]?|[A-Z])|.*'s .*")
"""As in "the lab", "door 3", "ward B" and "Kim's office"."""


class BuildingWording(Wording):
    """Names and metres."""

    def row(self, row: Row) -> str:
        """Give a state as a point, and a world by its closed passages."""
        if set(row) == {"x", "y"} and not isinstance(row["x"], str):
            return point_text([float(row["x"]), float(row["y"])])
        closed = [name for name, value in row.items() if value == "closed"]
        return f"closed: {', '.join(closed)}" if closed else "all passages open"

    def place(self, place: Goal) -> str:
        """Name a passage or a place as the file does, or give a point."""
        if not isinstance(place, str):
            return point_text(place)
        name = next(
            (name for name in self.family.worlds.names if folded(name) == folded(place)), place
        )
        return name if _NEEDS_NO_ARTICLE.fullmatch(name) else f"the {name}"

    def cost(self, cost: float) -> str:
        """Give metres to two or three figures."""
        return f"{cost:.0f} m" if cost >= 10 else f"{cost:.2g} m"

    def contrast(
        self, group: str, features: Collection[str], believed: Row, actual: Row
    ) -> Contrast:
        """Say how the person thinks a passage is, and how it is."""
        return Contrast(f"think {self.place(group)} is {believed[group]}", f"It is {actual[group]}")

    def mishap(self, believed: int, actual: int, state: int, action: int) -> str:
        """Say where the way is barred."""
        return f"be blocked at {self.row(self.family.states[state])}"
