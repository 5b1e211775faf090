"""Sakai and Nagai's method: concept activation vectors among the world vectors (Eq. 1-6)."""

from functools import cached_property

import numpy as np

from xar_ros.aliases import Bools, Floats
from xar_ros.atlas.embedding import cosines
from xar_ros.estimation.estimator import Estimator, Setting
from xar_ros.estimation.evidence import Answer

LAMBDA = 0.05  # Experiment 4


def concept_vector(vectors: Floats, coefficients: Floats) -> Floats:
    """Eq. 1-2 and 5-6: the mean weighted by the coefficients, less that weighted by the rest.

    If all worlds have the concept or none has, it points nowhere and the vector is 0.
    """
    positive, negative = coefficients, 1 - coefficients
    if min(positive.sum(), negative.sum()) < 1e-12:
        return np.zeros(vectors.shape[1])
    return np.asarray(positive @ vectors / positive.sum() - negative @ vectors / negative.sum())


def distance_penalty(setting: Setting) -> Floats:
    """Return lambda times each world's distance from the robot's, as in Eq. 3 and 9."""
    vectors = setting.atlas.vectors
    distances = np.linalg.norm(vectors - vectors[setting.robot], axis=1)
    return np.asarray(LAMBDA * setting.closeness * distances)


class Cav(Estimator):
    """Eq. 3: how well the way from the robot's world to each other follows the query vectors."""

    def baseline(self) -> Floats:
        """Return the distance term, with the user vector (Eq. 5) as one more query."""
        scores = -distance_penalty(self.setting)
        if self.setting.prior is not None:
            scores += cosines(self._offsets, concept_vector(self.atlas.vectors, self.setting.prior))
        return scores

    def term(self, answer: Answer) -> Floats:
        """Return the cosine similarities to the query vector. Accepted steps add nothing."""
        used = self.sample(answer)
        query = concept_vector(self.atlas.vectors[used], self.coefficients(answer)[used])
        return cosines(self._offsets, query)

    def sample(self, answer: Answer) -> Bools:
        """Mark the worlds that make the query vector: those that have its state."""
        return answer.applies(self.atlas)

    def coefficients(self, answer: Answer) -> Floats:
        """Return P(action | world, state)."""
        return answer.support(self.atlas)

    @cached_property
    def _offsets(self) -> Floats:
        return np.asarray(self.atlas.vectors - self.atlas.vectors[self.setting.robot])


class BinaryCav(Cav):
    """Eq. 3 with coefficients of 0 and 1, as section 2.2 allows."""

    def coefficients(self, answer: Answer) -> Floats:
        """Return 1 where the action is among the policy's best."""
        return answer.granted(self.atlas).astype(float)
