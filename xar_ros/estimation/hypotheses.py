"""A map's worlds, sorted into the few classes that the evidence tells apart.

An answer depends only on the passages that the compared routes touch. So one class stands for all
worlds that agree on those passages, and the other passages stay as the prior has them. A class is
split, one touched passage at a time, while it holds enough probability to matter.
"""

from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple
from weakref import WeakKeyDictionary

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
"""A split that would part off less probability is not made."""
_VERDICTS_KEPT = 3
"""For one answer, in multiples of the classes of one update."""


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


class _Verdict(NamedTuple):
    """What one answer comes to in one world.

    Attributes:
        logs: Its log likelihood for a careful and for a casual person (2,).
        touched: The columns of the features that could alter that.
    """

    logs: Floats
    touched: frozenset[int]


_VERDICTS: WeakKeyDictionary[Answer, tuple[object, dict[bytes, _Verdict]]] = WeakKeyDictionary()
"""For each answer, the robot's world and the person that it was last judged for, and its verdicts
by the world's mistakes. They outlast a belief, since a new goal or plan alters none of them."""


class Splitter:
    """Finds the hypotheses for a list of answers.

    Attributes:
        prior: The probability of each mistake before any answer.
        robot: The codes of the robot's world (features,).
    """

    def __init__(self, setting: Setting) -> None:
        self._setting, self._model = setting, setting.atlas.model
        self.prior = FactoredPrior(setting, setting.person)
        self.robot = self._model.features.encode(setting.robot_world)
        count = max(len(self.robot), 1)
        affordable = max(_MOST_ENTRIES // count, _FEWEST_CLASSES)
        self._most = min(int(np.clip(_WORK // count, *_CLASSES)), affordable)
        self._judged_for = self.robot.tobytes(), setting.person

    def worlds(self, wrong: Bools, columns: Ints) -> Ints:
        """Return the codes (worlds, features) of worlds that differ from the robot's.

        Args:
            wrong: Where each world differs (worlds, columns).
            columns: The features that those marks are for.
        """
        worlds = np.tile(self.robot, (len(wrong), 1))
        worlds[:, columns] ^= wrong
        return worlds

    def hypotheses(self, answers: list[Answer]) -> Hypotheses:
        """Begin with one class of all worlds, and split the likeliest until the work is done."""
        columns = self._as_stated(answers)
        wrong, decided = np.ones((1, len(columns)), bool), np.zeros((1, len(columns)), bool)
        verdicts = [self._judge(answer, wrong, columns) for answer in answers]  # answers, classes
        touched, fits = np.zeros((0, len(columns)), bool), np.zeros(0)
        while True:
            new = range(len(fits), len(wrong))
            bearing = [list(frozenset().union(*(v[i].touched for v in verdicts))) for i in new]
            fits = np.append(fits, self._log_likelihoods(verdicts, new))
            known, columns = columns, np.union1d(columns, np.fromiter(chain(*bearing), np.intp))
            wrong, decided, touched = (
                _spread(marks, known, columns) for marks in (wrong, decided, touched)
            )
            touched = np.vstack([touched, _marked(bearing, columns)])
            logs = self.prior.of(wrong & decided, decided, columns) + fits
            weights = np.exp(logs - logs.max())
            weights /= weights.sum()
            parents, flipped = self._splits(weights, wrong, touched & ~decided, columns)
            if not len(parents):
                return Hypotheses(columns, wrong, decided | wrong, weights)
            new_wrong, new_decided = wrong[parents], decided[parents]
            new_wrong[np.arange(len(parents)), flipped] ^= True
            for child, (parent, feature) in enumerate(zip(parents, flipped, strict=True)):
                decided[parent, feature] = True
                new_decided[child] = decided[parent]
            features = columns[flipped].tolist()
            for answer, of_answer in zip(answers, verdicts, strict=True):
                inherited = [of_answer[parent] for parent in parents.tolist()]
                of_answer.extend(self._updated(answer, inherited, features, new_wrong, columns))
            wrong, decided = np.vstack([wrong, new_wrong]), np.vstack([decided, new_decided])

    def _as_stated(self, answers: list[Answer]) -> Ints:
        """Return the mistakes that the person has owned to, which the first class has."""
        robot = self._setting.robot_world
        stated = {tell.feature: tell.value for tell in answers if isinstance(tell, Tell)}
        wrong = (name for name, value in stated.items() if value != robot[name])
        return np.array(sorted(self._model.features.columns(wrong)), np.intp)

    def _log_likelihoods(self, verdicts: list[list[_Verdict]], classes: range) -> Floats:
        """Return the log likelihood of all answers in some classes (classes,)."""
        total = self._setting.person.manners + np.zeros(len(classes))
        for of_answer in verdicts:
            total = total + np.array([of_answer[i].logs for i in classes]).T
        return np.asarray(np.logaddexp(*total))

    def _splits(
        self, weights: Floats, wrong: Bools, undecided: Bools, columns: Ints
    ) -> tuple[Ints, Ints]:
        """Return the classes to split next, and by which of the `columns`; none once it is done."""
        flip = np.exp(self.prior.log_wrong[:, columns])
        promise = np.where(wrong, 1.0, weights.T @ flip) * undecided
        room = self._most - len(wrong)
        count = min(int(np.count_nonzero(promise > _NEGLIGIBLE)), room)
        if room > self._most // 3:
            count = min(count, int(room * _SHARE_A_ROUND))
        best = np.argsort(-promise, axis=None, kind="stable")[:count] if count else np.zeros(0, int)
        return np.divmod(best, max(len(columns), 1))

    def _updated(
        self,
        answer: Answer,
        inherited: list[_Verdict],
        features: list[int],
        wrong: Bools,
        columns: Ints,
    ) -> list[_Verdict]:
        """Return an answer's verdicts in new classes, which each differ from a parent in a feature.

        The parent's verdict stands unless it touches that feature.
        """
        altered = [i for i, feature in enumerate(features) if feature in inherited[i].touched]
        for i, verdict in zip(altered, self._judge(answer, wrong[altered], columns), strict=True):
            inherited[i] = verdict
        return inherited

    def _judge(self, answer: Answer, wrong: Bools, columns: Ints) -> list[_Verdict]:
        """Return an answer's verdict in each world that has some features `wrong`."""
        judged_for, known = _VERDICTS.get(answer, (None, {}))
        if judged_for != self._judged_for or len(known) > _VERDICTS_KEPT * self._most:
            known = {}
            _VERDICTS[answer] = self._judged_for, known
        keys = [columns[row].tobytes() for row in wrong]
        if new := [i for i, key in enumerate(keys) if key not in known]:
            judged = judge(answer, self._setting, self.worlds(wrong[new], columns))
            logs = log_likelihood(answer, judged, self._setting.person, self._model)
            logs = logs.round(9)  # the last digits depend on which worlds were judged together
            for i, of_world, touched in zip(new, logs.T, judged.touched, strict=True):
                known[keys[i]] = _Verdict(of_world, frozenset(touched.nonzero()[0].tolist()))
        return [known[key] for key in keys]


def _marked(features: list[list[int]], columns: Ints) -> Bools:
    """Return marks (rows, columns) for each row's features, which are all among the `columns`."""
    marks = np.zeros((len(features), len(columns)), bool)
    rows = np.repeat(np.arange(len(features)), [len(row) for row in features])
    marks[rows, np.searchsorted(columns, np.fromiter(chain(*features), np.intp))] = True
    return marks


def _spread(marks: Bools, columns: Ints, wider: Ints) -> Bools:
    """Give marks (classes, columns) the `wider` columns, of which the new ones are unmarked."""
    spread = np.zeros((len(marks), len(wider)), bool)
    spread[:, np.searchsorted(wider, columns)] = marks
    return spread
