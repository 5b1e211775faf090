"""The paper's comparison without query vectors (Sakai and Nagai, Eq. 9)."""

from xar_ros.aliases import Floats
from xar_ros.estimation.cav import distance_penalty
from xar_ros.estimation.estimator import Estimator
from xar_ros.estimation.evidence import Answer


class Probability(Estimator):
    """Eq. 9: the sum of P(action | world, state), less the distance from the robot's world."""

    def baseline(self) -> Floats:
        """Return the distance term."""
        return -distance_penalty(self.setting)

    def term(self, answer: Answer) -> Floats:
        """Return the probability of the queried action. Accepted steps add nothing."""
        return answer.support(self.atlas) * answer.wishes
