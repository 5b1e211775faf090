"""A map's worlds, sorted into the few classes that the evidence tells apart.

An answer depends only on the passages that the compared routes touch. So one class stands for all
worlds that agree on those passages, and the other passages stay as the prior has them. A class is
split, one touched passage at a time, while it holds enough probability to matter.
"""

from dataclasses import dataclass

import numpy as np

from xar_ros.aliases import Bools, Floats, Ints
from xar_ros.estimation.estimator import Setting
from xar_ros.estimation.evidence import Answer, Tell
from xar_ros.estimation.likelihood import judge, log_likelihood
from xar_ros.estimation.prior import FactoredPrior

_WORK = 8_000
"""Classes times passages for one update, but within `_CLASSES`."""
_CLASSES = (40, 512)
_MOST_ENTRIES, _FEWEST_CLASSES = 1_500_000, 12
"""Classes times features on a site so large that each world is slow to judge."""
_SHARE_A_ROUND = 0.7
"""How much of the remaining work one round of splits may take."""
_NEGLIGIBLE = 1e-5


@dataclass(frozen=True, eq=False)
class Hypotheses:
    """Classes of worlds that together hold every world once.

    Attributes:
        columns: the features that any answer touches, in rising order. A site may have 100,000
            others, which are free in every class.
        wrong: those that a class has wrong (classes, columns).
        decided: those that it fixes, right or wrong; the others are free.
        weights: its probability, for an informed person and for any other (2, classes).
    """

    columns: Ints
    wrong: Bools
    decided: Bools
    weights: Floats


class Splitter:
    """Finds the hypotheses for a list of answers, and judges no answer twice in one world."""

    def __init__(self, setting: Setting) -> None:
        self._setting, self._model = setting, setting.atlas.model
        self.prior = FactoredPrior(setting, setting.person)
        self.robot = self._model.features.encode(setting.robot_world)
        count = max(len(self.robot), 1)
        affordable = max(_MOST_ENTRIES // count, _FEWEST_CLASSES)
        self._most = min(int(np.clip(_WORK // count, *_CLASSES)), affordable)
        self._judged: dict[Answer, dict[bytes, tuple[Floats, Ints]]] = {}

    def worlds(self, wrong: Bools, columns: Ints) -> Ints:
        """Return the codes of the worlds that have just some features `wrong` (worlds, columns)."""
        worlds = np.tile(self.robot, (len(wrong), 1))
        worlds[:, columns] ^= wrong
        return worlds

    def hypotheses(self, answers: list[Answer]) -> Hypotheses:
        """Begin with one class of all worlds, and split the likeliest until the work is done."""
        self._judged = {answer: self._judged.get(answer, {}) for answer in answers}
        columns = self._as_stated(answers)
        wrong, decided = np.ones((1, len(columns)), bool), np.zeros((1, len(columns)), bool)
        fits, bearing = self._weigh(answers, wrong, columns)
        touched = np.zeros((0, len(columns)), bool)
        while True:
            known, columns = columns, np.union1d(columns, np.concatenate(bearing))
            wrong, decided, touched = (
                _spread(a, known, columns) for a in (wrong, decided, touched)
            )
            marks = np.zeros((len(bearing), len(columns)), bool)
            for row, features in zip(marks, bearing, strict=True):
                row[np.searchsorted(columns, features)] = True
            touched, flip = np.vstack([touched, marks]), np.exp(self.prior.log_wrong[:, columns])
            logs = self.prior.of(wrong & decided, decided, columns) + fits
            weights = np.exp(logs - logs.max())
            weights /= weights.sum()
            promise = np.where(wrong, 1.0, weights.T @ flip) * (touched & ~decided)
            room = self._most - len(wrong)
            count = min(int(np.count_nonzero(promise > _NEGLIGIBLE)), room)
            if room > self._most // 3:
                count = min(count, int(room * _SHARE_A_ROUND))
            if not count:
                return Hypotheses(columns, wrong, decided | wrong, weights)
            best = np.argsort(-promise, axis=None, kind="stable")[:count]
            parents, features = np.divmod(best, wrong.shape[1])
            new_wrong, new_decided = wrong[parents], decided[parents]
            new_wrong[np.arange(count), features] ^= True
            for child, (parent, feature) in enumerate(zip(parents, features, strict=True)):
                decided[parent, feature] = True
                new_decided[child] = decided[parent]
            new_fits, bearing = self._weigh(answers, new_wrong, columns)
            wrong, decided = np.vstack([wrong, new_wrong]), np.vstack([decided, new_decided])
            fits = np.append(fits, new_fits)

    def _as_stated(self, answers: list[Answer]) -> Ints:
        """Return the mistakes that the person has owned to, which the first class has."""
        robot = self._setting.robot_world
        stated = {tell.feature: tell.value for tell in answers if isinstance(tell, Tell)}
        wrong = (name for name, value in stated.items() if value != robot[name])
        return np.array(sorted(self._model.features.columns(wrong)), np.intp)

    def _weigh(
        self, answers: list[Answer], wrong: Bools, columns: Ints
    ) -> tuple[Floats, list[Ints]]:
        """Return the log likelihood of all answers in some worlds, and what each touches."""
        person, keys = self._setting.person, [columns[row].tobytes() for row in wrong]
        total = person.manners + np.zeros(len(wrong))
        for answer in answers:
            judged = self._judged[answer]
            if new := [i for i, key in enumerate(keys) if key not in judged]:
                found = judge(answer, self._setting, self.worlds(wrong[new], columns))
                logs = log_likelihood(answer, found, person, self._model)
                rows = zip(logs.T, map(np.flatnonzero, found.touched), strict=True)
                judged.update(zip((keys[i] for i in new), rows, strict=True))
            total = total + np.array([judged[key][0] for key in keys]).T
        touched = [[columns[:0], *(self._judged[a][key][1] for a in answers)] for key in keys]
        return np.logaddexp(*total), [np.concatenate(features) for features in touched]


def _spread(marks: Bools, columns: Ints, wider: Ints) -> Bools:
    """Give marks (classes, columns) the `wider` columns, of which the new ones are unmarked."""
    spread = np.zeros((len(marks), len(wider)), bool)
    spread[:, np.searchsorted(wider, columns)] = marks
    return spread
