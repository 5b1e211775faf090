"""Fitting the model of a person to the answers of a study."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from xar_ros.aliases import Floats, Row
from xar_ros.estimation.estimator import Setting
from xar_ros.estimation.evidence import Answer, standing
from xar_ros.estimation.hypotheses import Splitter
from xar_ros.estimation.likelihood import judge, log_likelihood
from xar_ros.estimation.person import Person
from xar_ros.estimation.prior import FactoredPrior, listed_prior

CHANCES = (
    "informed",
    "mistake",
    "door_mistake",
    "curiosity",
    "detours",
    "spread",
    "slip",
    "overlook",
    "taste",
    "fuss",
    "aside",
    "misreport",
    "casual",
)
"""The parameters that are fitted. Each lies between 0 and 1."""
_LATITUDE = 1.5
"""How far, in log odds, each is expected to lie from its default. A few answers then move it
little, and one that no answer bears on stays as it is."""


class Testimony:
    """One person's answers, judged once, so that any model of a person can score them.

    Args:
        setting: the robot's side.
        answers: what the person said and did.
        world: what they believed, if the study assigned it. Otherwise all worlds are summed over.
    """

    def __init__(self, setting: Setting, answers: Sequence[Answer], world: Row | None) -> None:
        model, self._answers = setting.atlas.model, standing(answers)
        self._model = model
        self._log_prior: Callable[[Person], Floats]
        if world is not None:
            worlds, self._log_prior = model.features.encode(world)[None], lambda _: np.zeros(1)
        elif setting.is_factored:
            splitter = Splitter(setting)
            classes = splitter.hypotheses(self._answers)
            worlds = splitter.worlds(classes.wrong, classes.columns)
            self._log_prior = lambda person: np.logaddexp(
                *FactoredPrior(setting, person).of(classes.wrong, classes.decided, classes.columns)
            )
        else:
            worlds = setting.atlas.worlds.codes
            self._log_prior = lambda person: listed_prior(setting, person)
        self._judged = [judge(answer, setting, worlds) for answer in self._answers]

    def log_probability(self, person: Person) -> float:
        """Return how probable the answers are under a model of a person."""
        logs = person.manners + self._log_prior(person)
        for answer, judged in zip(self._answers, self._judged, strict=True):
            logs = logs + log_likelihood(answer, judged, person, self._model)
        return float(np.logaddexp.reduce(logs, axis=None))


@dataclass(frozen=True)
class Fit:
    """A fitted model of a person, and the log probability of the answers before and after."""

    person: Person
    before: float
    after: float


def fit_person(testimonies: Sequence[Testimony]) -> Fit:
    """Return the most probable parameters, given some people's answers and the defaults."""

    def log_probability(of: Person) -> float:
        return sum(testimony.log_probability(of) for testimony in testimonies)

    usual = Person()
    before = log_probability(usual)
    # Each parameter adds a pass over all answers to every step, so those without effect stay out.
    halved = {name: usual.model_copy(update={name: getattr(usual, name) / 2}) for name in CHANCES}
    names = [name for name in CHANCES if log_probability(halved[name]) != before]
    if not names:
        return Fit(usual, before, before)
    defaults = logit([getattr(usual, name) for name in names])

    def person(chances: Iterable[float]) -> Person:
        return usual.model_copy(update=dict(zip(names, chances, strict=True)))

    def cost(odds: Floats) -> float:
        exact = person(expit(odds).tolist())
        return float((((odds - defaults) / _LATITUDE) ** 2).sum() / 2 - log_probability(exact))

    best = minimize(cost, defaults, method="L-BFGS-B", bounds=[(-9, 6)] * len(names), tol=1e-5)
    fitted = person(float(f"{chance:.3g}") for chance in expit(best.x).clip(1e-4, 0.999))
    return Fit(fitted, before, log_probability(fitted))
