"""What the robot concludes from the answers, while its own world stays the same."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import islice, takewhile

import numpy as np

from xar_ros.aliases import Bools, Ints
from xar_ros.dialogue.history import History
from xar_ros.errors import XarError
from xar_ros.estimation import Answer, Estimator, Query, Setting, Via
from xar_ros.estimation.questions import probe_starts
from xar_ros.estimation.ranking import Candidate, Ranking
from xar_ros.estimation.tally import Tally
from xar_ros.explanation import Situation
from xar_ros.explanation.corrections import Corrector
from xar_ros.policies import Route

SETTLED = 0.95
"""How probable it must be that no further answer changes the explanation."""
_PROBABLE = 0.9
_WEIGHED = 256
"""How many of the likeliest worlds count towards an explanation's probability."""
_MOST_RIVALS, _CLOSE = 2, 0.5
"""How many other explanations are offered, and how likely each must be relative to the first."""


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
        self._settled: dict[tuple[object, ...], bool] = {}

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

        It is the best one, or one whose plan was just accepted; but the robot's while nothing
        speaks against that. A method without probabilities also moves on from a refused world, as
        in Experiment 3.
        """
        worlds, confirmed = self._atlas.worlds, self._history.confirmed
        accepted = worlds.find(confirmed.world) if confirmed and confirmed.world in worlds else None
        best = int(ranking.order[0])
        if not self._in_doubt(ranking, accepted):
            return self.setting.robot
        if self.estimator.probabilistic:
            return best if accepted is None or not self._as_good(ranking, accepted) else accepted
        unrefused = self._history.unrefused(worlds)[ranking.order]
        return int(ranking.order[unrefused.argmax()]) if accepted is None else accepted

    def settled(self) -> bool:
        """Say whether more answers would leave the explanation as it is."""
        history = self._history
        if not self.estimator.probabilistic:
            return history.confirmed is not None
        moment = *history.answers[-1:], history.last_plan
        if moment not in self._settled:
            self._settled = {moment: self._doubt() <= 1 - SETTLED}
        return self._settled[moment]

    def situation(self) -> Situation:
        """Gather what the explainer needs."""
        family, ranking, objection = self._atlas.family, self.ranking(), self._history.objection
        believed, confidence, rivals = self.believed(ranking), None, []
        if self.estimator.probabilistic:
            contenders = self._contenders(ranking, believed)
            confidence = next(contenders).score
            mistaken = believed != self.setting.robot
            if mistaken and confidence < 1 / (1 + _CLOSE) and self.settled():
                close = takewhile(lambda one: one.score > _CLOSE * confidence, contenders)
                rivals = list(islice(close, _MOST_RIVALS))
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
            rivals=rivals,
            fit=self._fit(),
            suggestion=suggestion,
            via=objection.place if isinstance(objection, Via) else None,
        )

    def _fit(self) -> str:
        count, granted = self._objections.of(self._history.answers)
        if granted.max() == count:
            return "all"
        return "most" if 2 * granted.max() > count or self._history.confirmed else "few"

    def _doubt(self) -> float:
        """Return the probability that a further plan changes the explanation, at most."""
        ranking = self.ranking()
        believed = self.believed(ranking)
        rivals = ranking.order[~self._alike(ranking, believed)]
        doubt = ranking.scores[rivals].sum()
        if doubt > 1 - SETTLED:
            leading = rivals[:_WEIGHED]
            doubt -= ranking.scores[leading[~self._separable(ranking, leading, believed)]].sum()
        return float(doubt)

    def _contenders(self, ranking: Ranking, world: int) -> Iterator[Candidate]:
        """Yield `world`, and then each time the likeliest world that needs other corrections.

        A score is the probability of those corrections.
        """
        chances = ranking.scores[ranking.order]
        while True:
            alike = self._alike(ranking, world)
            yield Candidate(self._atlas.worlds[world], min(1.0, float(chances[alike].sum())))
            chances = chances * ~alike
            world = int(ranking.order[chances.argmax()])

    def _alike(self, ranking: Ranking, believed: int) -> Bools:
        """Mark, in the ranking's order, the worlds that need the corrections of `believed`."""
        corrector, wanted = self._corrector, self._corrector.corrections(believed)
        worlds = ranking.order
        if not wanted:
            return corrector.convinces(worlds)
        alike = np.zeros(len(worlds), bool)
        for rank in np.flatnonzero(corrector.shares(worlds, wanted))[:_WEIGHED]:
            alike[rank] = corrector.corrections(int(worlds[rank])) == wanted
        return alike

    def _in_doubt(self, ranking: Ranking, accepted: int | None) -> bool:
        """Say whether there is reason to think that the person's world is not the robot's.

        An answer that does not fit the robot's world is one. Objections that are merely as good as
        its plan are none, unless they led to a probable world whose plan was then accepted, or the
        worlds are goals: one may lie on the way to the robot's, so that no answer could misfit.
        """
        if self.misfits()[self.setting.robot]:
            return True
        if not (self.estimator.probabilistic and self._history.objection):
            return False
        probable = accepted is not None and ranking.scores[accepted] >= _PROBABLE
        return bool(probable) or self._atlas.family.worlds_are_goals

    def _as_good(self, ranking: Ranking, accepted: int) -> bool:
        """Say whether an accepted world may stand in for the best one.

        It may if it is as likely, or if it fits as many answers and has all the mistakes that
        matter in the best one.
        """
        misfits, corrector, best = self.misfits(), self._corrector, int(ranking.order[0])
        needed = corrector.corrections(best)
        if not needed or misfits[accepted] > misfits[best]:
            return False
        as_likely = np.isclose(ranking.scores[accepted], ranking.scores[best])
        return bool(as_likely or corrector.shares(np.array([accepted]), needed)[0])

    def _separable(self, ranking: Ranking, rivals: Ints, believed: int) -> Bools:
        """Mark the rivals that a check plan not yet shown, of either world, can tell apart."""
        atlas, history = self._atlas, self._history
        fresh, start = history.fresh(atlas.worlds), history.check_start(self.setting.start)
        separable = np.zeros(len(rivals), bool)
        for begin in {start, self.setting.start if self.setting.probe else start}:
            states, actions = atlas.policy.rollouts(np.append(rivals, believed), begin)
            live, actions = actions >= 0, np.maximum(actions, 0)
            theirs = atlas.planner.opposes(believed, states, actions) & live
            ours = atlas.planner.opposes(rivals, states[:, -1:], actions[:, -1:]) & live[:, -1:]
            separable |= (
                theirs[:, :-1].any(axis=0) & fresh[rivals] | ours.any(axis=0) & fresh[believed]
            )
        if self.setting.probe:  # where their best actions are all different, the first step does
            worlds = np.append(rivals, believed)
            starts = probe_starts(atlas, worlds, ranking.scores[worlds])
            best = atlas.planner.endorses(worlds[:, None], starts)
            parted = best[:-1].any(-1) & best[-1].any(-1) & ~(best[:-1] & best[-1]).any(-1)
            separable |= parted.any(axis=1) & (fresh[rivals] | fresh[believed])
        return separable

    @cached_property
    def _corrector(self) -> Corrector:
        corrector = Corrector(self._atlas, self.setting.robot, self.setting.start, self.route)
        corrector.convinces(self._atlas.family.all_worlds)  # at once, rather than a few at a time
        return corrector

    def _count_misfit(self, counts: Ints, answer: Answer) -> Ints:
        return counts + ~answer.fits(self._atlas) if answer.weight else counts

    def _count_objection(self, tally: tuple[int, Ints], answer: Answer) -> tuple[int, Ints]:
        if not (answer.objects and answer.weight):
            return tally
        return tally[0] + 1, tally[1] + answer.granted(self._atlas, exact=True)
