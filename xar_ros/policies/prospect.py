"""What can be expected of a way whose steps are known from samples."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from xar_ros.aliases import Floats

SURE = 1.96
"""A difference of fewer standard errors than this may be chance."""


@dataclass(frozen=True, eq=False)
class Prospect:
    """How a way turns out, averaged over all that chance may do.

    Attributes:
        value: the expected discounted return.
        risk: the chance of never reaching the goal.
        risk_interval: a 95% interval for that chance, given the number of samples.
        extra_reward: what a run that arrives earns on average beyond the usual reward of its steps
            and the best reward of a goal. A penalty is negative.
        tries: how often the least tried step of the way's route was tried.
        is_random: whether chance has any part in it.
        errors: what the sampling error of each outcome of the world adds to `value`, as a standard
            deviation with its sign.
    """

    value: float
    risk: float
    risk_interval: tuple[float, float]
    extra_reward: float
    tries: int
    is_random: bool
    errors: Floats = field(repr=False)

    @property
    def error(self) -> float:
        """The standard error of `value`."""
        return float(np.linalg.norm(self.errors))

    def error_beside(self, other: Prospect) -> float:
        """Return the standard error of the difference in value from a way in the same world."""
        return float(np.linalg.norm(self.errors - other.errors))
