"""A belief over a list of worlds, whose scores come from any `Estimator`."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Bools, Difference, Ints, Row, Value
from xar_ros.errors import XarError
from xar_ros.estimation.belief import Belief, Suspect
from xar_ros.estimation.corrections import Corrector
from xar_ros.estimation.estimator import Estimator, Setting
from xar_ros.estimation.evidence import Answer
from xar_ros.estimation.history import History
from xar_ros.estimation.questions import expected_gain, probe_starts
from xar_ros.estimation.ranking import Ranking
from xar_ros.estimation.tally import Tally
from xar_ros.policies import Route

_SETTLED = 0.95
"""How probable it must be that no further answer changes the explanation."""
_PROBABLE = 0.9
"""From this probability, a world whose plan was accepted is reason enough for doubt."""
_WEIGHED = 256
"""How many of the likeliest worlds count towards an explanation's probability."""
_RIVALS = 3
"""How many worlds besides the believed one are searched for suspects."""


class ListedBelief(Belief):
    """Draws the estimate, and the mistakes that matter in it, from an estimator's scores."""

    def __init__(
        self, setting: Setting, history: History, route: Route, method: type[Estimator]
    ) -> None:
        super().__init__(setting, history, route)
        self.estimator, self.probabilistic = method(setting), method.probabilistic
        self._atlas = setting.atlas
        zeros = np.zeros(len(self._atlas.worlds), int)
        self._misfits = Tally(zeros, self._count_misfit)
        self._objections = Tally((0, zeros), self._count_objection)
        self._settled: dict[tuple[object, ...], bool] = {}
        self._ranked: tuple[object, Ranking] | None = None

    @override
    def ranking(self) -> Ranking:
        if self._ranked is None or self._ranked[0] != self.history.moment:
            order, scores = self.estimator.ranking(self.history.answers)
            if scores.shape != (len(self._atlas.worlds),) or np.isnan(scores).any():
                name = type(self.estimator).__name__
                raise XarError(f"{name} must give one score per world, and none that is NaN")
            worlds = self._atlas.worlds
            self._ranked = self.history.moment, Ranking(worlds, worlds.codes, order, scores)
        return self._ranked[1]

    @override
    def believed(self) -> dict[str, Value]:
        return self._atlas.worlds[self._believed(self.ranking())]

    @override
    def chances(self) -> dict[str, dict[Value, float]]:
        if not self.probabilistic:
            return {}
        worlds, scores = self._atlas.worlds, self.ranking().scores
        return {
            name: dict(zip(values, np.bincount(codes, scores, len(values)).tolist(), strict=True))
            for (name, values), codes in zip(worlds.values.items(), worlds.codes.T, strict=True)
        }

    @override
    def chance(self, differences: Sequence[Difference]) -> float | None:
        if not self.probabilistic:
            return None
        holding = self._corrector.shares(self._atlas.family.all_worlds, differences)
        return min(1.0, float(self.ranking().scores[holding].sum()))

    @override
    def suspects(self, known: Collection[str]) -> list[Suspect]:
        """Take them from the believed world and, if there are probabilities, from its rivals."""
        ranking, corrector = self.ranking(), self._corrector
        worlds = [self._believed(ranking)]
        if self.probabilistic and self._in_doubt(ranking, self._accepted()):
            worlds += ranking.order[~corrector.convinces(ranking.order)][:_RIVALS].tolist()
        confirmed = not self.probabilistic or worlds[0] == self._accepted()
        found: dict[str, Suspect] = {}
        for rank, world in enumerate(worlds):
            needed = [each for each in corrector.corrections(world) if each[0] not in known]
            for group, names in self._atlas.model.groups.items() if needed else ():
                if group not in found and (part := tuple(d for d in needed if d[0] in names)):
                    suspect = Suspect(part, self.chance(part), confirmed and rank == 0)
                    if rank == 0 or not suspect.is_likely:  # else it is harmless, if anything
                        found[group] = suspect
        return sorted(found.values(), key=lambda s: -1 if s.is_likely else -(s.probability or 0))

    @override
    def convinced(self, known: Collection[str]) -> float | None:
        if not self.probabilistic:
            return None
        worlds, robot = self._atlas.worlds, self.setting.robot
        told = self._atlas.family.all_worlds
        if known:
            codes, columns = worlds.codes.copy(), worlds.columns(known)
            codes[:, columns] = worlds.codes[robot, columns]
            told = np.where((numbers := worlds.numbers_of(codes)) < 0, robot, numbers)
        return min(1.0, float(self.ranking().scores[self._corrector.convinces(told)].sum()))

    @override
    def settled(self, known: Collection[str]) -> bool:
        history = self.history
        if not self.probabilistic:
            return history.confirmed is not None
        moment = history.moment, history.last_plan
        if moment not in self._settled:
            self._settled = {moment: self._doubt() <= 1 - _SETTLED}
        return self._settled[moment]

    @override
    def check_plan(self) -> tuple[Row, int, Route]:
        world, start = self._next_check()
        return self._atlas.worlds[world], start, self._atlas.policy.route(world, start)

    @override
    def check_gain(self) -> float:
        ranking = self.ranking()
        chances = ranking.scores[ranking.order]
        return expected_gain(self._atlas, ranking.order, chances, *self._next_check())

    @override
    def fit(self) -> str:
        count, granted = self._objections.of(self.history.answers)
        if granted.max() == count:
            return "all"
        return "most" if 2 * granted.max() > count or self.history.confirmed else "few"

    def _next_check(self) -> tuple[int, int]:
        history = self.history
        start, fresh = history.check_start(self.setting.start), history.fresh(self._atlas.worlds)
        return self.estimator.choose(history.answers, fresh, start)

    def _accepted(self) -> int | None:
        worlds, yes = self._atlas.worlds, self.history.confirmed
        return worlds.find(yes.planned_in) if yes and yes.planned_in in worlds else None

    def _believed(self, ranking: Ranking) -> int:
        """Return the world to explain from.

        It is the best one, or one whose plan was just accepted; but the robot's while nothing
        speaks against that. A method without probabilities also moves on from a refused world, as
        in Experiment 3.
        """
        accepted, best = self._accepted(), int(ranking.order[0])
        if not self._in_doubt(ranking, accepted):
            return self.setting.robot
        if self.probabilistic:
            return best if accepted is None or not self._as_good(ranking, accepted) else accepted
        unrefused = self.history.unrefused(self._atlas.worlds)[ranking.order]
        return int(ranking.order[unrefused.argmax()]) if accepted is None else accepted

    def _doubt(self) -> float:
        """Return the probability that a further plan changes the explanation, at most."""
        ranking = self.ranking()
        believed = self._believed(ranking)
        rivals = ranking.order[~self._corrector.need_the_same(ranking.order, believed, _WEIGHED)]
        doubt = ranking.scores[rivals].sum()
        if doubt > 1 - _SETTLED:
            leading = rivals[:_WEIGHED]
            doubt -= ranking.scores[leading[~self._separable(ranking, leading, believed)]].sum()
        return float(doubt)

    def _in_doubt(self, ranking: Ranking, accepted: int | None) -> bool:
        """Say whether there is reason to think that the person's world is not the robot's.

        An answer that does not fit the robot's world is one. Objections that are merely as good as
        its plan are none, unless they led to a probable world whose plan was then accepted, or the
        worlds are goals: one may lie on the way to the robot's, so that no answer could misfit.
        """
        if self._misfits.of(self.history.answers)[self.setting.robot]:
            return True
        if not (self.probabilistic and self.history.objection):
            return False
        probable = accepted is not None and ranking.scores[accepted] >= _PROBABLE
        return bool(probable) or self._atlas.family.worlds_are_goals

    def _as_good(self, ranking: Ranking, accepted: int) -> bool:
        """Say whether an accepted world may stand in for the best one.

        It may if it is as likely, or if it fits as many answers and has all the mistakes that
        matter in the best one.
        """
        misfits = self._misfits.of(self.history.answers)
        corrector, best = self._corrector, int(ranking.order[0])
        needed = corrector.corrections(best)
        if not needed or misfits[accepted] > misfits[best]:
            return False
        as_likely = np.isclose(ranking.scores[accepted], ranking.scores[best])
        return bool(as_likely or corrector.shares(np.array([accepted]), needed)[0])

    def _separable(self, ranking: Ranking, rivals: Ints, believed: int) -> Bools:
        """Mark the rivals that a check plan not yet shown, of either world, can tell apart."""
        atlas, history = self._atlas, self.history
        fresh, start = history.fresh(atlas.worlds), history.check_start(self.setting.start)
        separable = np.zeros(len(rivals), bool)
        for begin in {start, self.setting.start}:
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
        """Count, for each world, the answers that a person who never errs would not give.

        Steps that were let pass are not held against the world that they were planned in.
        """
        if not answer.weight:
            return counts
        atlas, overlooked = self._atlas, answer.overlooked(self._atlas, exact=True)
        if answer.planned_in in atlas.worlds:
            overlooked = overlooked - overlooked[atlas.worlds.find(answer.planned_in)]
        return np.asarray(counts + (~answer.granted(atlas, exact=True) | (overlooked > 0)))

    def _count_objection(self, tally: tuple[int, Ints], answer: Answer) -> tuple[int, Ints]:
        if not (answer.objects and answer.weight):
            return tally
        return tally[0] + 1, tally[1] + answer.granted(self._atlas, exact=True)
