"""The phrases that explanations are made of. A family overrides those it can say better."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from xar_ros.aliases import Bools, Goal, Ints, Row

if TYPE_CHECKING:
    from xar_ros.worlds.family import Family


@dataclass(frozen=True)
class Contrast:
    """One mistake, in words."""

    belief: str
    """Follows "You seem to", as in "think the key is at (1, 2)"."""
    truth: str
    """A sentence without its full stop, as in "It is at (3, 5)"."""


class Wording:
    """Plain phrases that suit any family."""

    def __init__(self, family: Family) -> None:
        self.family = family

    def row(self, row: Row) -> str:
        """Name a state or a world."""
        return ", ".join(f"{name}={value}" for name, value in row.items())

    def place(self, place: Goal) -> str:
        """Name a place or a point."""
        return f"the {place}" if isinstance(place, str) else f"({place[0]:g}, {place[1]:g})"

    def way(self, landmark: str) -> str:
        """Say that a route passes a landmark, after "I"."""
        return f"take {self.place(landmark)}"

    def cost(self, cost: float) -> str:
        """Give an amount of cost its unit, to stand before "longer" or "shorter"."""
        return f"{cost:g} step{'' if cost == 1 else 's'}"

    def contrast(
        self, group: str, features: Collection[str], believed: Row, actual: Row
    ) -> Contrast:
        """Say what is wrong with some `features` of one of the family's groups."""
        was, now = (", ".join(str(w[name]) for name in features) for w in (believed, actual))
        return Contrast(f"think the {group} is {was}", f"It is {now}")

    def mishap(self, believed: int, actual: int, state: int, action: int) -> str:
        """Say how a step of the believed world fails in the actual one, after "would"."""
        where = self.row(self.family.states[state])
        return f"fail at '{self.family.actions[action]}' in {where}"

    def words(self, believed: Ints, actual: Ints) -> Iterator[tuple[str, Bools]]:
        """Yield each word of Eq. 7, and for which pairs of worlds it is true."""
        worlds = self.family.worlds
        for features in self.family.groups.values():
            for name in features:
                codes = worlds.codes[:, worlds.names.index(name)]
                held, real = codes[believed], codes[actual]
                for code, value in enumerate(worlds.values[name]):
                    yield f"the {name} is {value}", (held == code) & (real != code)
