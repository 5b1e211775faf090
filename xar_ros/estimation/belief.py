"""What the robot believes that the person believes."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from scipy.special import entr

from xar_ros.aliases import Difference, Row, Value
from xar_ros.estimation.estimator import Setting
from xar_ros.estimation.history import History
from xar_ros.estimation.ranking import Ranking
from xar_ros.policies import Route

LIKELY = 0.85
"""From this probability the robot says "You seem to"."""
NOTICED = 0.1
"""A plan that is worse than the best by less, in metres on a map, gives no reason for doubt."""


def yes_or_no_gain(chance: float) -> float:
    """Return how much a yes or a no tells, in nats, if a yes has this probability."""
    return float(entr(chance) + entr(1 - chance))


@dataclass(frozen=True)
class Suspect:
    """A mistake about one thing that would keep the person from seeing why the plan is best.

    Attributes:
        differences: its features, each with the believed and the actual value.
        probability: that the person came with it; None if the method gives no probabilities.
        confirmed: whether it is the method's own conclusion, whatever the probability: the person
            has accepted a plan that rests on it, or there are no probabilities to go by.
    """

    differences: tuple[Difference, ...]
    probability: float | None
    confirmed: bool = False

    @property
    def is_likely(self) -> bool:
        """Whether the robot may correct it outright, rather than ask."""
        return self.confirmed or (self.probability or 0) >= LIKELY


class Belief(ABC):
    """An estimate of the world that a person came with. It follows the answers of a history.

    Args:
        setting: the robot's side. A dialogue makes a new belief whenever that changes.
        history: the plans shown and the answers given, to which the dialogue adds.
        route: the robot's plan, which is what has to be explained.
    """

    probabilistic = True
    """Whether the scores are probabilities."""

    def __init__(self, setting: Setting, history: History, route: Route) -> None:
        self.setting, self.history, self.route = setting, history, route

    @abstractmethod
    def ranking(self) -> Ranking:
        """Return the worlds with their scores, best first."""

    @abstractmethod
    def believed(self) -> dict[str, Value]:
        """Return the world to explain from: the robot's, unless an answer speaks against that."""

    @abstractmethod
    def chances(self) -> dict[str, dict[Value, float]]:
        """Return for each feature and value the probability that the person came believing it.

        The result is empty if the method gives no probabilities.
        """

    @abstractmethod
    def chance(self, differences: Sequence[Difference]) -> float | None:
        """Return the probability that the person came with all these mistakes, if there is one."""

    @abstractmethod
    def suspects(self, known: Collection[str]) -> list[Suspect]:
        """Return the mistakes that matter, likeliest first, except about `known` features."""

    @abstractmethod
    def convinced(self, known: Collection[str]) -> float | None:
        """Return the probability that the plan is best for the person, once they know `known`."""

    @abstractmethod
    def settled(self, known: Collection[str]) -> bool:
        """Say whether further check plans would leave the explanation as it is."""

    @abstractmethod
    def check_plan(self) -> tuple[Row, int, Route]:
        """Return the world, the start and the steps of the next check plan."""

    @abstractmethod
    def check_gain(self) -> float:
        """Return how much the answer to the next check plan is expected to tell, in nats."""

    @abstractmethod
    def fit(self) -> str:
        """Say how many of the objections the best world grants: "all", "most" or "few"."""
