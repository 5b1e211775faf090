"""A posterior over worlds from all the evidence."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from xar_ros.aliases import Bools, Floats
from xar_ros.estimation.estimator import Estimator
from xar_ros.estimation.evidence import Answer, Observation
from xar_ros.estimation.person import likelihood
from xar_ros.estimation.questions import best_question
from xar_ros.worlds import Family

MISTAKE = 0.15
"""How much less likely a world is at first, for each thing in which it differs from the robot's."""
FURTHER = 0.2
"""How much each mistake past the second counts: whoever has two may well have more."""
EARLIER = 0.5
"""How likely a world that the robot had before is, relative to its present one."""


class Bayes(Estimator):
    """Bayes' rule with the model in `person`; shows the plan expected to end the dialogue soonest.

    The running result is the logarithm of the posterior, so that no world underflows for good.
    """

    probabilistic = True

    def baseline(self) -> Floats:
        return self._log_prior

    def term(self, answer: Answer) -> Floats:
        return np.log(likelihood(answer, self.atlas, self.setting.start))

    def fold(self, scores: Floats, answer: Answer) -> Floats:
        """Weigh in one answer. Between their own moves, a person may take up another goal."""
        drift = self.atlas.family.drift
        if drift and isinstance(answer, Observation):
            scores = np.logaddexp(np.log1p(-drift) + scores, np.log(drift) + self._log_prior)
        return _normalised(super().fold(scores, answer))

    def scores(self, answers: Sequence[Answer]) -> Floats:
        return np.exp(super().scores(answers))

    def choose(self, answers: Sequence[Answer], fresh: Bools, start: int) -> tuple[int, int]:
        """Another plan is wanted, so look among the worlds not shown yet."""
        order, scores = self.ranking(answers)
        order = order[fresh[order]]
        return best_question(self.atlas, order, scores[order], start, probe=self.setting.probe)

    @cached_property
    def _log_prior(self) -> Floats:
        setting, family = self.setting, self.atlas.family
        # A person's goal owes nothing to the robot's, or giving way would confirm its own guess.
        per_mistake = 0.0 if family.worlds_are_goals else setting.closeness * np.log(MISTAKE)
        prior = per_mistake * _mistakes(family, setting.robot)
        for world in setting.earlier:
            around = np.log(EARLIER) + per_mistake * _mistakes(family, world)
            prior = np.maximum(prior, around)
        if setting.prior is not None:
            with np.errstate(divide="ignore"):
                prior = prior + np.log(setting.prior)
        return _normalised(prior)


def _mistakes(family: Family, world: int) -> Floats:
    count = family.differing(world).sum(axis=1)
    return np.asarray(np.minimum(count, 2) + FURTHER * np.maximum(count - 2, 0))


def _normalised(logs: Floats) -> Floats:
    logs = logs - logs.max()
    return np.asarray(logs - np.log(np.exp(logs).sum()))
