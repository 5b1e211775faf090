"""What every estimator offers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from xar_ros.aliases import Bools, Floats, Ints, Row, Value
from xar_ros.atlas import Atlas
from xar_ros.estimation.evidence import Answer
from xar_ros.estimation.person import Person
from xar_ros.estimation.tally import Tally


class Expected(NamedTuple):
    """A value that a person believes with some `chance`, going by memory alone.

    It `has_changed` if it was true when they were last here, and no longer is.
    """

    value: Value
    chance: float
    has_changed: bool = False


@dataclass(frozen=True, eq=False)
class Setting:
    """All that an estimator knows besides the answers. Worlds and states are numbers."""

    atlas: Atlas
    robot: int
    start: int
    seed: int = 0
    closeness: float = 1.0
    """The pull towards the robot's world: 1 is the method's default, and 0 is none."""
    prior: Floats | None = None
    """P(world) for this user."""
    probe: bool = False
    """Whether a check plan may start anywhere."""
    earlier: tuple[Row, ...] = ()
    """The worlds that the robot had before it was corrected."""
    person: Person = field(default_factory=Person)
    """How people are expected to believe and to answer."""
    expected: Mapping[str, Expected] = field(default_factory=dict)
    """For some features, what memory says of this person. It takes the place of `person`."""

    @property
    def is_factored(self) -> bool:
        """Whether `bayes` can weigh features one by one, which a prior over whole worlds bars."""
        return self.atlas.model.is_factored and self.prior is None

    @cached_property
    def robot_world(self) -> Row:
        """The world that `robot` is the number of. On a map, this lists no candidates."""
        atlas = self.atlas
        return atlas.centre if self.robot == atlas.model.default_robot else atlas.worlds[self.robot]


class Estimator:
    """Scores the worlds of an atlas. Subclass it for a method of your own.

    Override `term` if a world's score is a sum over the answers, or else `scores`. A dialogue makes
    a new estimator whenever its setting changes, and passes all answers on each call.
    """

    probabilistic: ClassVar[bool] = False
    """Whether the scores are probabilities that sum to 1."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.atlas = setting.atlas

    def baseline(self) -> Floats:
        """Return each world's score before any answer."""
        return np.zeros(len(self.atlas.worlds))

    def term(self, answer: Answer) -> Floats:
        """Return what one answer adds to each world's score, before its weight."""
        raise NotImplementedError(f"{type(self).__name__} must override `term` or `scores`")

    def fold(self, scores: Floats, answer: Answer) -> Floats:
        """Return the scores after one more answer."""
        return scores + answer.weight * self.term(answer)

    def scores(self, answers: Sequence[Answer]) -> Floats:
        """Return one score per world; the higher, the likelier."""
        return self._tally.of(answers)

    def ranking(self, answers: Sequence[Answer]) -> tuple[Ints, Floats]:
        """Return the worlds, best first and with ties in a seeded order, and their `scores`."""
        scores = np.asarray(self.scores(answers), float)
        return self._shuffled[np.argsort(-scores[self._shuffled], kind="stable")], scores

    def choose(self, answers: Sequence[Answer], fresh: Bools, start: int) -> tuple[int, int]:
        """Return the world of the next check plan, and its start.

        `fresh` marks the worlds not shown yet. By default it is the best of them (Experiment 3).
        """
        order, _ = self.ranking(answers)
        return int(order[fresh[order].argmax()]), start

    @cached_property
    def _tally(self) -> Tally[Floats]:
        return Tally(self.baseline(), self.fold)

    @cached_property
    def _shuffled(self) -> Ints:
        return np.random.default_rng(self.setting.seed).permutation(len(self.atlas.worlds))
