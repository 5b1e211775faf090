"""An estimate as users see it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import overload

import numpy as np

from xar_ros.aliases import Floats, Ints, Row, Value
from xar_ros.worlds.space import Variables


@dataclass(frozen=True)
class Candidate:
    """A world that the person may believe in.

    Attributes:
        world: A mapping of each feature to its value.
        score: The higher, the likelier. Under `bayes` it is a probability.
    """

    world: dict[str, Value]
    score: float


class Ranking(Sequence[Candidate]):
    """An estimate of the person's world: a sequence of `Candidate`s, the best first.

    `Dialogue.estimate` returns one. Index it, slice it or loop over it.

    Attributes:
        order: The worlds' numbers, best first (worlds,).
        scores: Each world's score, by its number (worlds,).
    """

    def __init__(self, features: Variables, codes: Ints, order: Ints, scores: Floats) -> None:
        self._features, self._codes = features, codes
        self.order, self.scores = order, scores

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
        return Candidate(self._features.decode(self._codes[world]), float(self.scores[world]))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return f"<Ranking of {len(self)} worlds, led by {self[0]}>"

    def rank(self, world: Row) -> int | None:
        """Return a whole world's place in the ranking, from 1, or None if it is not in it."""
        values = self._features.values
        if world.keys() != values.keys() or any(world[name] not in values[name] for name in world):
            return None
        places = np.flatnonzero(
            (self._codes == self._features.encode(world)).all(axis=1)[self.order]
        )
        return int(places[0]) + 1 if len(places) else None
