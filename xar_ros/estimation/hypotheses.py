"""A floor's worlds, sorted into the few classes that the evidence tells apart.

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
_SHARE_A_ROUND = 0.7
"""How much of the remaining work one round of splits may take."""
_NEGLIGIBLE = 1e-5


@dataclass(frozen=True, eq=False)
class Hypotheses:
    """Classes of worlds that together hold every world once.

    Attributes:
        wrong: the features that a class has wrong (classes, features).
        decided: the features that it fixes, right or wrong; the others are free.
        weights: its probability, for an informed person and for any other (2, classes).
    """

    wrong: Bools
    decided: Bools
    weights: Floats


class Splitter:
    """Finds the hypotheses for a list of answers, and judges no answer twice in one world."""

    def __init__(self, setting: Setting) -> None:
        self._setting, self._model = setting, setting.atlas.model
        self.prior = FactoredPrior(setting, setting.person)
        self.robot = self._model.features.encode(setting.robot_world)
        self._most = int(np.clip(_WORK // max(len(self.robot), 1), *_CLASSES))
        self._judged: dict[Answer, dict[bytes, tuple[Floats, Bools]]] = {}

    def worlds(self, wrong: Bools) -> Ints:
        """Return the codes of the worlds that have just these features wrong."""
        return np.asarray(self.robot ^ wrong, np.int32)

    def hypotheses(self, answers: list[Answer]) -> Hypotheses:
        """Begin with one class of all worlds, and split the likeliest until the work is done."""
        self._judged = {answer: self._judged.get(answer, {}) for answer in answers}
        wrong = self._as_stated(answers)[None]
        decided = np.zeros_like(wrong)
        fits, touched = self._weigh(answers, wrong)
        flip = np.exp(self.prior.log_wrong)
        while True:
            logs = self.prior.of(wrong & decided, decided) + fits
            weights = np.exp(logs - logs.max())
            weights /= weights.sum()
            promise = np.where(wrong, 1.0, weights.T @ flip) * (touched & ~decided)
            room = self._most - len(wrong)
            count = min(int(np.count_nonzero(promise > _NEGLIGIBLE)), room)
            if room > self._most // 3:
                count = min(count, int(room * _SHARE_A_ROUND))
            if not count:
                return Hypotheses(wrong, decided | wrong, weights)
            best = np.argsort(-promise, axis=None, kind="stable")[:count]
            parents, features = np.divmod(best, wrong.shape[1])
            new_wrong, new_decided = wrong[parents], decided[parents]
            new_wrong[np.arange(count), features] ^= True
            for child, (parent, feature) in enumerate(zip(parents, features, strict=True)):
                decided[parent, feature] = True
                new_decided[child] = decided[parent]
            new_fits, new_touched = self._weigh(answers, new_wrong)
            wrong, decided = np.vstack([wrong, new_wrong]), np.vstack([decided, new_decided])
            fits, touched = np.append(fits, new_fits), np.vstack([touched, new_touched])

    def _as_stated(self, answers: list[Answer]) -> Bools:
        """Mark the mistakes that the person has owned to, which the first class has."""
        wrong, robot = np.zeros(len(self.robot), bool), self._setting.robot_world
        for tell in (answer for answer in answers if isinstance(answer, Tell)):
            wrong[self._model.features.columns([tell.feature])] = tell.value != robot[tell.feature]
        return wrong

    def _weigh(self, answers: list[Answer], wrong: Bools) -> tuple[Floats, Bools]:
        """Return the log likelihood of all answers in some worlds, and the features they touch."""
        person, keys = self._setting.person, [row.tobytes() for row in wrong]
        total, touched = person.manners + np.zeros(len(wrong)), np.zeros_like(wrong)
        for answer in answers:
            judged = self._judged[answer]
            if new := [i for i, key in enumerate(keys) if key not in judged]:
                found = judge(answer, self._setting, self.worlds(wrong[new]))
                logs = log_likelihood(answer, found, person, self._model)
                rows = zip(logs.T, found.touched, strict=True)
                judged.update(zip((keys[i] for i in new), rows, strict=True))
            total = total + np.array([judged[key][0] for key in keys]).T
            touched |= np.array([judged[key][1] for key in keys])
        return np.logaddexp(*total), touched
