"""The paper's baselines: a random world of those that satisfy all queries (Experiment 3)."""

import numpy as np

from xar_ros.aliases import Bools, Floats
from xar_ros.estimation.estimator import Estimator
from xar_ros.estimation.evidence import Answer


class And1(Estimator):
    """AND search 1: a world scores 1 if it satisfies every query, and otherwise 0."""

    def baseline(self) -> Floats:
        """Start with all worlds."""
        return np.ones(len(self.atlas.worlds))

    def fold(self, scores: Floats, answer: Answer) -> Floats:
        """Strike out the worlds that fail a query."""
        return scores * self.satisfies(answer) if answer.wishes and answer.weight else scores

    def satisfies(self, answer: Answer) -> Bools:
        """Mark the worlds whose policy does as the query says."""
        return answer.granted(self.atlas)


class And2(And1):
    """AND search 2: the steps before each query must be the policy's best, too."""

    def satisfies(self, answer: Answer) -> Bools:
        """Mark the worlds whose policy follows the plan up to the query, and then the query."""
        return np.asarray(super().satisfies(answer) & (answer.overlooked(self.atlas) == 0))
