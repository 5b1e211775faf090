"""What the robot concludes from the answers, while its own world stays the same."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from xar_ros.aliases import Bools, Ints
from xar_ros.dialogue.history import History
from xar_ros.errors import XarError
from xar_ros.estimation import Answer, Estimator, Query, Setting, Via
from xar_ros.estimation.ranking import Ranking
from xar_ros.estimation.tally import Tally
from xar_ros.explanation import Situation
from xar_ros.explanation.corrections import Corrector
from xar_ros.policies import Route

SETTLED = 0.95
"""How probable it must be that no further answer changes the explanation."""
_WEIGHED = 64
"""How many of the likeliest worlds count towards an explanation's probability."""


class Assessment:
    """Draws the estimate, the confidence in it and the explainer's input from a history."""

    def __init__(
        self, setting: Setting, method: type[Estimator], history: History, route: Route
    ) -> None:
        """Take the robot's plan, `route`, as what has to be explained."""
        self.setting, self.route, self._history = setting, route, history
        self.estimator = method(setting)
        self._atlas = setting.atlas
        zeros = np.zeros(len(self._atlas.worlds), int)
        self._misfits = Tally(zeros, self._count_misfit)
        self._objections = Tally((0, zeros), self._count_objection)

    def ranking(self) -> Ranking:
        """Rank the worlds."""
        order, scores = self.estimator.ranking(self._history.answers)
        if scores.shape != (len(self._atlas.worlds),) or np.isnan(scores).any():
            name = type(self.estimator).__name__
            raise XarError(f"{name} must give one score per world, and none that is NaN")
        return Ranking(self._atlas.worlds, order, scores)

    def misfits(self) -> Ints:
        """Count, for each world, the answers that a person who never errs would not give."""
        return self._misfits.of(self._history.answers)

    def believed(self, ranking: Ranking) -> int:
        """Return the world to explain from.

        It is the robot's while no answer speaks against that. A method without probabilities
        moves on from a refused world and stays with an accepted one, as in Experiment 3.
        """
        if self.misfits()[self.setting.robot] == 0:
            return self.setting.robot
        if self.estimator.probabilistic:
            return int(ranking.order[0])
        worlds, confirmed = self._atlas.worlds, self._history.confirmed
        if confirmed is not None and confirmed.world in worlds:
            return worlds.find(confirmed.world)
        return int(ranking.order[self._history.unrefused(worlds)[ranking.order].argmax()])

    def settled(self) -> bool:
        """Say whether more answers would leave the explanation as it is."""
        if not self.estimator.probabilistic:
            return self._history.confirmed is not None
        ranking = self.ranking()
        believed = self.believed(ranking)
        worlds, alike = self._alike(ranking, believed)
        if ranking.scores[worlds[alike]].sum() < SETTLED:
            alike = alike | self._inseparable(worlds, believed)
        return bool(ranking.scores[worlds[alike]].sum() >= SETTLED)

    def situation(self) -> Situation:
        """Gather what the explainer needs."""
        family, ranking, objection = self._atlas.family, self.ranking(), self._history.objection
        believed, confidence = self.believed(ranking), None
        if self.estimator.probabilistic:
            worlds, alike = self._alike(ranking, believed)
            confidence = min(1.0, float(ranking.scores[worlds[alike]].sum()))
        suggestion = None
        if isinstance(objection, Query):
            suggestion = family.states[objection.state], family.actions[objection.action]
        return Situation(
            robot=family.worlds[self.setting.robot],
            start=family.states[self.setting.start],
            steps=self.route.steps(family),
            believed=family.worlds[believed],
            goal=family.goal,
            confidence=confidence,
            fit=self._fit(),
            suggestion=suggestion,
            via=objection.place if isinstance(objection, Via) else None,
        )

    def _fit(self) -> str:
        count, granted = self._objections.of(self._history.answers)
        if granted.max() == count:
            return "all"
        return "most" if 2 * granted.max() > count or self._history.confirmed else "few"

    def _alike(self, ranking: Ranking, believed: int) -> tuple[Ints, Bools]:
        """Return the worlds that matter, and which of them need the corrections of `believed`."""
        corrector, wanted = self._corrector, self._corrector.corrections(believed)
        worlds = ranking.order
        if not wanted:
            return worlds, corrector.convinces(worlds)
        alike = np.zeros(len(worlds), bool)
        for rank in np.flatnonzero(corrector.shares(worlds, wanted))[:_WEIGHED]:
            alike[rank] = corrector.corrections(int(worlds[rank])) == wanted
        return worlds, alike

    def _inseparable(self, worlds: Ints, believed: int) -> Bools:
        """Mark the worlds that would answer the believed world's plans just as it does."""
        planner, queried = self._atlas.planner, self._history.queried
        starts = {self.setting.start, self.setting.start if queried is None else queried}
        states = np.concatenate([planner.route(believed, start).states for start in starts])
        theirs = planner.endorses(worlds[:, None], states)
        same = (theirs == planner.endorses(believed, states)).all(axis=(1, 2))
        return np.asarray(same & (len(states) > 0))

    @cached_property
    def _corrector(self) -> Corrector:
        return Corrector(self._atlas, self.setting.robot, self.setting.start, self.route)

    def _count_misfit(self, counts: Ints, answer: Answer) -> Ints:
        return counts + ~answer.fits(self._atlas) if answer.weight else counts

    def _count_objection(self, tally: tuple[int, Ints], answer: Answer) -> tuple[int, Ints]:
        if not (answer.objects and answer.weight):
            return tally
        return tally[0] + 1, tally[1] + answer.granted(self._atlas, exact=True)
