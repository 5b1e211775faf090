"""A belief about a map that weighs only the features which the compared routes touch."""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Bools, Difference, Floats, Ints, Row, Value
from xar_ros.estimation.belief import NOTICED, Belief, Suspect, yes_or_no_gain
from xar_ros.estimation.estimator import Setting
from xar_ros.estimation.evidence import Answer, Query, Tell, standing
from xar_ros.estimation.history import History
from xar_ros.estimation.hypotheses import Hypotheses, Splitter
from xar_ros.estimation.ranking import Ranking
from xar_ros.policies import Route

_HEEDED = 12
"""How many of the latest answers are weighed. What the person said they believed is too."""
_LEADERS = 12
"""How many of the likeliest classes a check plan is chosen from."""
_OPEN_QUESTION = (0.1, 0.9)
"""A mistake with a probability between these is worth a check plan."""
_PROBED_STARTS = 40
"""About so many states of the robot's route are tried as the start of a probe."""


class FactoredBelief(Belief):
    """The posterior of `bayes` where features have two values and any mix of them is a world."""

    def __init__(self, setting: Setting, history: History, route: Route) -> None:
        super().__init__(setting, history, route)
        self._planner, self._features = setting.atlas.path_planner, setting.atlas.model.features
        self._splitter = Splitter(setting)
        self._prior_chances = np.exp(self._splitter.prior.log_wrong)
        self._latest: tuple[object, Hypotheses] | None = None

    @override
    def ranking(self) -> Ranking:
        """Each world stands for its class: those that differ from it only where nothing shows."""
        now = self._hypotheses()
        scores = now.weights.sum(axis=0)
        worlds = self._splitter.worlds(now.wrong, now.columns)
        return Ranking(self._features, worlds, np.argsort(-scores, kind="stable"), scores)

    @override
    def believed(self) -> dict[str, Value]:
        now = self._hypotheses()
        best = now.wrong[[now.weights.sum(axis=0).argmax()]]
        return self._features.decode(self._splitter.worlds(best, now.columns)[0])

    @override
    def chances(self) -> dict[str, dict[Value, float]]:
        wrong, robot = self._marginals(), self._splitter.robot
        of_first, of_second = np.where([robot, 1 - robot], wrong, 1 - wrong).tolist()
        features = zip(self._features.values.items(), of_first, of_second, strict=True)
        return {name: {first: p, second: q} for (name, (first, second)), p, q in features}

    @override
    def chance(self, differences: Sequence[Difference]) -> float:
        columns = self._features.columns(name for name, _, _ in differences)
        held = self._wrong(columns).prod(axis=2)
        return min(1.0, float((self._hypotheses().weights * held).sum()))

    @override
    def suspects(self, known: Collection[str]) -> list[Suspect]:
        columns, chances = self._mattering(known), self._marginals()
        robot, suspects = self.setting.robot_world, []
        for column in columns[np.argsort(-chances[columns].round(9), kind="stable")]:
            name = self._features.names[column]
            believed = self._features.values[name][1 - self._splitter.robot[column]]
            suspects.append(Suspect(((name, believed, robot[name]),), float(chances[column])))
        return suspects

    @override
    def convinced(self, known: Collection[str]) -> float:
        right = (1 - self._wrong(self._mattering(known))).prod(axis=2)
        return min(1.0, float((self._hypotheses().weights * right).sum()))

    @override
    def settled(self, known: Collection[str]) -> bool:
        if not self.history.answers:
            return False
        low, high = _OPEN_QUESTION
        chances, doubtful = self._marginals(), np.zeros(len(self._features.names), bool)
        doubtful[self._mattering(known)] = True
        doubtful &= (chances > low) & (chances < high)
        if not doubtful.any() or self.history.question is None:
            return True
        worlds, weights, _, unseen = self._options()
        at_stake = (worlds[:, doubtful] != self._splitter.robot[doubtful]).any(axis=1)
        return not (unseen & (weights > low) & at_stake).any()

    @override
    def check_plan(self) -> tuple[Row, int, Route]:
        """Show the likeliest world whose route has not been shown; failing that, any not shown."""
        leaders, _, start, unseen = self._options()
        worlds = [self._features.decode(codes) for codes in leaders]
        fresh = np.array([not self.history.has_shown(world) for world in worlds])
        world = worlds[int((2 * unseen + fresh).argmax())]
        return world, start, self._planner.plan(world, start).route

    @override
    def check_gain(self) -> float:
        """Take the answer for a yes or a no to the likeliest route not yet seen."""
        _, weights, _, unseen = self._options()
        return yes_or_no_gain(weights[unseen].max(initial=0))

    @override
    def fit(self) -> str:
        """Only a step into a wall makes sense in no world."""
        asked, model = self.history.question, self.setting.atlas.model
        if not isinstance(asked, Query):
            return "all"
        all_open = model.world(self._features.decode(np.zeros_like(self._splitter.robot)))
        return "all" if all_open.successors(asked.state)[asked.action] >= 0 else "few"

    def _heeded(self) -> list[Answer]:
        """Return the answers that the belief rests on."""
        answers = standing(self.history.answers)
        recent = len(answers) - _HEEDED
        return [
            a for i, a in enumerate(answers) if a.weight and (i >= recent or isinstance(a, Tell))
        ]

    def _hypotheses(self) -> Hypotheses:
        if self._latest is None or self._latest[0] != self.history.moment:
            self._latest = self.history.moment, self._splitter.hypotheses(self._heeded())
        return self._latest[1]

    def _wrong(self, columns: Ints | list[int]) -> Floats:
        """Return the chance of each of some mistakes (2 kinds of person, classes, columns)."""
        now, prior = self._hypotheses(), self._prior_chances[:, None, columns]
        if not len(now.columns):
            return np.broadcast_to(prior, (2, len(now.wrong), len(columns)))
        own = np.searchsorted(now.columns, columns).clip(max=len(now.columns) - 1)
        decided = now.decided[:, own] & (now.columns[own] == columns)
        return np.where(decided, now.wrong[:, own], prior)

    def _marginals(self) -> Floats:
        """Return the chance that the person came with each feature wrong (features,)."""
        now = self._hypotheses()
        chances = now.weights.sum(axis=1) @ self._prior_chances
        chances[now.columns] = np.einsum("kc,kcf->f", now.weights, self._wrong(now.columns))
        return np.asarray(chances.clip(0, 1))

    def _mattering(self, known: Collection[str]) -> Ints:
        """Return the features that matter alone, or together in the likeliest class."""
        now, matter = self._hypotheses(), self._matter_alone.copy()
        unknown = np.ones_like(matter)
        unknown[self._features.columns(known)] = False
        together = now.columns[now.wrong[now.weights.sum(axis=0).argmax()]]
        together = together[unknown[together] & ~matter[together]]
        if len(together) > 1 and len(self.route):
            all_then_less_one = ~np.eye(len(together) + 1, len(together), -1, dtype=bool)
            savings = self._savings(all_then_less_one, together)
            matter[together] = savings[0] - savings[1:] > NOTICED
        return np.flatnonzero(matter & unknown)

    @cached_property
    def _matter_alone(self) -> Bools:
        """What would bar the route matters for certain, and the rest that it touches may."""
        robot, route, model = self._splitter.robot, self.route, self.setting.atlas.model
        matter = np.zeros(len(robot), bool)
        if len(route):
            matter[self._features.columns(model.features_on(route.states, route.actions))] = True
            touched = self._planner.route_regrets(robot[None], route, robot).touched
            assert touched is not None
            others = np.flatnonzero(touched[0] & ~matter)
            matter[others] = self._savings(np.eye(len(others), dtype=bool), others) > NOTICED
        return matter

    def _savings(self, wrong: Bools, columns: Ints) -> Floats:
        """Return how much worse than the best the plan is, for people with these mistakes."""
        worlds, robot = self._splitter.worlds(wrong, columns), self._splitter.robot
        return np.asarray(self._planner.route_regrets(worlds, self.route, robot).extra.sum(axis=1))

    def _options(self) -> tuple[Ints, Floats, int, Bools]:
        """Return what the next check plan is chosen from.

        Returns:
            The likeliest worlds (worlds, features); their probabilities; the plan's start; and
            marks on the worlds whose route from there the person has not seen. Two routes of the
            same cost are taken for the same.
        """
        now, history = self._hypotheses(), self.history
        weights = now.weights.sum(axis=0)
        leaders = np.argsort(-weights, kind="stable")[:_LEADERS]
        worlds, weights = self._splitter.worlds(now.wrong[leaders], now.columns), weights[leaders]
        start = history.check_start(self.setting.start)
        if self.setting.probe and len(self.route):
            start = self._parting(worlds, weights, start)
        state = self.setting.atlas.model.states[start]
        shown = [plan.world for plan in history.plans if plan.start == state]
        shown_codes = [self._splitter.robot, *map(self._features.encode, shown)]
        costs = self._planner.step_regrets(
            np.vstack([worlds, *shown_codes]), np.array([start])
        ).best
        theirs, seen = costs[: len(worlds), 0], costs[len(worlds) :, 0, 0]
        return worlds, weights, start, np.isfinite(theirs[:, 0]) & ~np.isclose(theirs, seen).any(1)

    def _parting(self, worlds: Ints, weights: Floats, start: int) -> int:
        """Return the start, or a state of the robot's route, where these worlds differ most."""
        stride = max(1, len(self.route) // _PROBED_STARTS)
        states = np.append(start, self.route.states[::stride])
        best = self._planner.step_regrets(worlds, states).best[..., 0]
        alike = np.isclose(best[:, None], best) | np.isinf(best[:, None]) | np.isinf(best)
        return int(states[np.einsum("a,b,abs->s", weights, weights, alike).round(3).argmin()])
