"""A running result over a list of answers."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from xar_ros.estimation.evidence import Answer

T = TypeVar("T")


class Tally(Generic[T]):
    """Folds answers into a result, and pays only for those added since the last call."""

    def __init__(self, initial: T, fold: Callable[[T, Answer], T]) -> None:
        self._initial = self._result = initial
        self._fold = fold
        self._count = 0
        self._last: Answer | None = None

    def of(self, answers: Sequence[Answer]) -> T:
        """Return the result for `answers`, starting afresh if one was taken back."""
        if self._count > len(answers) or (
            self._count and answers[self._count - 1] is not self._last
        ):
            self._result, self._count = self._initial, 0
        for answer in answers[self._count :]:
            self._result = self._fold(self._result, answer)
            self._count, self._last = self._count + 1, answer
        return self._result
