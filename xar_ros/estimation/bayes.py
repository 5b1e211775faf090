"""A posterior over listed worlds from all the evidence."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Bools, Floats
from xar_ros.estimation.estimator import Estimator
from xar_ros.estimation.evidence import Answer, Observation, standing
from xar_ros.estimation.likelihood import judge, log_likelihood
from xar_ros.estimation.prior import listed_prior
from xar_ros.estimation.questions import best_question

_UNLIKELY = 0.01
"""A check plan begins at a state, so it asks little of a person whose world lacks the start."""


class Bayes(Estimator):
    """Bayes' rule with the model of a `Person`; shows the plan expected to tell the most.

    The running result is the logarithm of the posterior over the person's manner and their world
    (2, worlds), so that no world underflows for good.
    """

    probabilistic = True

    @override
    def baseline(self) -> Floats:
        return np.asarray(self.setting.person.manners + self._log_prior)

    @override
    def fold(self, scores: Floats, answer: Answer) -> Floats:
        """Weigh in one answer. Between their own moves, a person may take up another goal."""
        setting, model = self.setting, self.atlas.model
        if model.drift and isinstance(answer, Observation):
            afresh = np.logaddexp.reduce(scores, axis=1, keepdims=True) + self._log_prior
            scores = np.logaddexp(np.log1p(-model.drift) + scores, np.log(model.drift) + afresh)
        judged = judge(answer, setting, self.atlas.worlds.codes)
        scores = scores + log_likelihood(answer, judged, setting.person, model)
        return np.asarray(scores - scores.max())

    @override
    def scores(self, answers: Sequence[Answer]) -> Floats:
        logs = super().scores(standing(answers))
        chances = np.exp(logs - logs.max()).sum(axis=0)
        return np.asarray(chances / chances.sum())

    @override
    def choose(self, answers: Sequence[Answer], fresh: Bools, start: int) -> tuple[int, int]:
        """Of the worlds not shown yet, take the plan that should end the dialogue soonest."""
        order, scores = self.ranking(answers)
        scores = scores * self._askable
        order = order[fresh[order]]
        order = order[np.argsort(-scores[order], kind="stable")]
        home, probe = self.setting.start, self.setting.probe
        return best_question(self.atlas, order, scores[order], start, home, probe=probe)

    @cached_property
    def _askable(self) -> Floats:
        family = self.atlas.family
        return np.where(family.has(family.all_worlds, self.setting.start), 1, _UNLIKELY)

    @cached_property
    def _log_prior(self) -> Floats:
        return listed_prior(self.setting, self.setting.person)
