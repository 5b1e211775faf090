"""What a person believes before they have said anything."""

import numpy as np
from scipy.special import log_expit, logit, logsumexp

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.estimation.estimator import Setting
from xar_ros.estimation.person import Person

EARLIER = 0.5
"""The odds that a person still believes what was true before the robot was corrected."""
_RARE = 1e-3
"""How much lower the odds of a mistake are for a person who is informed."""


def _feature_odds(setting: Setting, person: Person) -> Floats:
    """Return the log odds of a mistake, for an informed person and for any other (2, features)."""
    model = setting.atlas.model
    weights = model.mistake_weights(model.features.encode(setting.robot_world))
    odds = weights * person.door_mistake * min(1.0, person.familiar / max(weights.sum(), 1))
    return np.asarray(setting.closeness * (np.log(odds) + np.log([[_RARE], [1.0]])))


def listed_prior(setting: Setting, person: Person) -> Floats:
    """Return the logarithm of each listed world's probability (worlds,)."""
    family = setting.atlas.family
    wrong = family.differing(setting.robot)
    if family.worlds_are_goals:  # theirs owes nothing to ours, or giving way would confirm itself
        wrong = np.zeros_like(wrong)
    outdated = np.zeros_like(wrong)
    for world in setting.earlier:
        outdated |= wrong & ~family.differing(world)
    mistaken, of_outdated = (wrong & ~outdated).T, _earlier(setting) * outdated.sum(axis=1)
    if family.is_factored:
        logs = _feature_odds(setting, person) @ mistaken + of_outdated
        prior = logsumexp(logs - logsumexp(logs, axis=1, keepdims=True) + _shares(person), axis=0)
    else:
        prior = setting.closeness * np.log(person.mistake) * mistaken.sum(axis=0) + of_outdated
        prior += np.where(family.has(family.all_worlds, setting.start), 0, np.log(person.silent))
    prior = _as_expected(prior, setting)
    if setting.prior is not None:
        with np.errstate(divide="ignore"):
            prior += np.log(setting.prior)
    return np.asarray(prior - np.logaddexp.reduce(prior))


class FactoredPrior:
    """The same prior where each feature has two values, and any mix of them is a world.

    Attributes:
        log_wrong, log_right: the log probability of having each feature wrong or right, for an
            informed person and for any other (2, features).
    """

    def __init__(self, setting: Setting, person: Person) -> None:
        features, robot = setting.atlas.model.features, setting.robot_world
        outdated = np.zeros(len(features.names), bool)
        for world in setting.earlier:
            outdated |= features.encode(world) != features.encode(robot)
        odds = np.where(outdated, _earlier(setting), _feature_odds(setting, person))
        for name, (value, chance, _) in setting.expected.items():
            odds[:, features.columns([name])] = logit(
                1 - chance if value == robot[name] else chance
            )
        self.log_wrong, self.log_right = log_expit(odds), log_expit(-odds)
        self._shares = _shares(person)

    def of(self, wrong: Bools, decided: Bools, columns: Ints) -> Floats:
        """Return the log probability of classes of worlds, for both kinds of person (2, classes).

        A class has the `decided` features right or `wrong` (classes, columns), and the rest
        either way.
        """
        right = self.log_right[:, columns] @ (decided & ~wrong).T
        return np.asarray(self._shares + self.log_wrong[:, columns] @ wrong.T + right)


def _as_expected(prior: Floats, setting: Setting) -> Floats:
    """Shift a log prior over the listed worlds, so that each expected value has its chance."""
    worlds = setting.atlas.worlds
    for name, (value, chance, _) in setting.expected.items():
        holds = worlds.codes[:, worlds.names.index(name)] == worlds.values[name].index(value)
        if holds.any() and not holds.all():
            odds = logsumexp(prior[holds]) - logsumexp(prior[~holds])
            prior = prior + holds * (logit(chance) - odds)
    return prior


def _shares(person: Person) -> Floats:
    return np.log([[person.informed], [1 - person.informed]])


def _earlier(setting: Setting) -> float:
    return float(min(setting.closeness, 1.0) * np.log(EARLIER))
