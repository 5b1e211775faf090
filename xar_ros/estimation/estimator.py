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
    """What a person's memory says that they believe about one feature.

    Attributes:
        value: The value that they are expected to believe.
        chance: The probability that they do.
        has_changed: Whether it was true when they were last here, and no longer is.
    """

    value: Value
    chance: float
    has_changed: bool = False


@dataclass(frozen=True, eq=False)
class Setting:
    """All that an estimator knows besides the answers.

    Attributes:
        atlas: What the robot knows, with its current goal.
        robot: The number of the robot's world in `atlas.worlds`.
        start: The number of the state in which the robot's plan starts.
        seed: Draw any random numbers from this, so that results repeat.
        closeness: The pull towards the robot's world: 1 is the method's default, and 0 is none.
        prior: P(world) for this person (worlds,), or None.
        probe: Whether a check plan may start anywhere.
        earlier: The worlds that the robot had before it was corrected.
        person: How people are expected to believe and to answer.
        expected: For some features, what this person's memory says. For those, it takes the place
            of `person`.
    """

    atlas: Atlas
    robot: int
    start: int
    seed: int = 0
    closeness: float = 1.0
    prior: Floats | None = None
    probe: bool = False
    earlier: tuple[Row, ...] = ()
    person: Person = field(default_factory=Person)
    expected: Mapping[str, Expected] = field(default_factory=dict)

    @property
    def is_factored(self) -> bool:
        """Whether `bayes` can weigh features one by one, which a prior over whole worlds bars."""
        return self.atlas.model.is_factored and self.prior is None

    @cached_property
    def robot_world(self) -> Row:
        """The robot's world, as a mapping of feature to value."""
        atlas = self.atlas  # the centre needs no list of a map's worlds
        return atlas.centre if self.robot == atlas.model.default_robot else atlas.worlds[self.robot]


class Estimator:
    """A method that scores each world by how likely it is to be the person's.

    For a method of your own, subclass it and pass the class to `Dialogue` as `method`. Override
    `term` if a world's score is a sum over the answers, or else `fold` or `scores`. A dialogue
    makes a new estimator whenever the robot's world, goal or plan changes.

    Worlds and states are numbers here, and each array has one entry for each of `atlas.worlds`.

    Example:
        class Votes(Estimator):
            def term(self, answer):
                return answer.granted(self.atlas).astype(float)

    Args:
        setting: The robot's side of the dialogue.

    Attributes:
        setting: That argument.
        atlas: The setting's atlas, with its `worlds`, `vectors`, `policy`, `planner` and `family`.
        probabilistic: Set it in your class if the scores are probabilities that sum to 1.
    """

    probabilistic: ClassVar[bool] = False

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.atlas = setting.atlas

    def baseline(self) -> Floats:
        """Return each world's score before any answer (worlds,). By default these are zeros."""
        return np.zeros(len(self.atlas.worlds))

    def term(self, answer: Answer) -> Floats:
        """Return what one answer adds to each world's score (worlds,), before its weight."""
        raise NotImplementedError(f"{type(self).__name__} must override `term` or `scores`")

    def fold(self, scores: Floats, answer: Answer) -> Floats:
        """Return new scores after one more answer. By default, its weighted `term` is added."""
        return scores + answer.weight * self.term(answer)

    def scores(self, answers: Sequence[Answer]) -> Floats:
        """Score all worlds. By default, each answer is folded into the `baseline` once.

        Args:
            answers: All of the dialogue's `answers`, in order.

        Returns:
            One score for each world (worlds,); the higher, the likelier. None may be NaN.
        """
        return self._tally.of(answers)

    def ranking(self, answers: Sequence[Answer]) -> tuple[Ints, Floats]:
        """Order the worlds by their `scores`, with ties in an order that the seed decides.

        Returns:
            The worlds' numbers, best first (worlds,), and the scores by number (worlds,).
        """
        scores = np.asarray(self.scores(answers), float)
        return self._shuffled[np.argsort(-scores[self._shuffled], kind="stable")], scores

    def choose(self, answers: Sequence[Answer], fresh: Bools, start: int) -> tuple[int, int]:
        """Choose the next check plan. By default it is of the best world not yet shown.

        Args:
            answers: All of the dialogue's `answers`, in order.
            fresh: Marks the worlds whose plan has not been shown (worlds,). At least one is marked.
            start: The usual first state: the last queried one, or else the robot's.

        Returns:
            The number of the world whose plan to show, and that of the state where it starts.
        """
        order, _ = self.ranking(answers)
        return int(order[fresh[order].argmax()]), start

    @cached_property
    def _tally(self) -> Tally[Floats]:
        return Tally(self.baseline(), self.fold)

    @cached_property
    def _shuffled(self) -> Ints:
        return np.random.default_rng(self.setting.seed).permutation(len(self.atlas.worlds))
