"""An estimate as users see it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

from xar_ros.aliases import Floats, Ints, Row, Value
from xar_ros.worlds import Space


@dataclass(frozen=True)
class Candidate:
    """A world that the person may have, and its score."""

    world: dict[str, Value]
    score: float


class Ranking(Sequence[Candidate]):
    """All worlds, best first. `order` holds their numbers, and `scores` is by world number."""

    def __init__(self, worlds: Space, order: Ints, scores: Floats) -> None:
        self._worlds = worlds
        self.order = order
        self.scores = scores

    def __len__(self) -> int:
        return len(self.order)

    @overload
    def __getitem__(self, rank: int) -> Candidate: ...
    @overload
    def __getitem__(self, rank: slice) -> list[Candidate]: ...
    def __getitem__(self, rank: int | slice) -> Candidate | list[Candidate]:
        if isinstance(rank, slice):
            return [self[i] for i in range(len(self))[rank]]
        world = int(self.order[rank])
        return Candidate(self._worlds[world], float(self.scores[world]))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return f"<Ranking of {len(self)} worlds, led by {self[0]}>"

    def rank(self, world: Row) -> int | None:
        """Return a world's place, counted from 1, or None if it is no candidate."""
        if world not in self._worlds:
            return None
        return int((self.order == self._worlds.find(world)).argmax()) + 1
