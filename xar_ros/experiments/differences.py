"""Experiment 13: which changes to Experiments 3 and 4 bring our figures near the paper's."""

from collections.abc import Sequence

import numpy as np
from typing_extensions import override

from xar_ros.aliases import Floats
from xar_ros.estimation import Answer, Estimator, Setting
from xar_ros.estimation.and_search import And1, And2
from xar_ros.estimation.cav import LAMBDA, Cav
from xar_ros.estimation.probability import Probability
from xar_ros.experiments.comparisons import AGENT_B, SEARCHES, SIMILAR
from xar_ros.experiments.published import TABLE_2, TABLE_3
from xar_ros.experiments.results import Record, Result, Table
from xar_ros.experiments.trial_runner import Arms, TrialRunner
from xar_ros.experiments.updates import Condition, count_updates

CLOSENESS = (0, 0.1, 1, 10)
NOISE_SHARES = (0.1, 0.3, 0.6)


class _Forgetful(Estimator):
    """Scores by the latest query alone."""

    @override
    def scores(self, answers: Sequence[Answer]) -> Floats:
        return super().scores([answer for answer in answers if answer.wishes][-1:])


class _ForgetfulAnd1(_Forgetful, And1):
    pass


class _ForgetfulAnd2(_Forgetful, And2):
    pass


def _noisy_arms(share: float) -> Arms:
    """Return Eq. 3 and Eq. 9, with this share of each probability replaced by uniform noise."""

    def noisy(setting: Setting, answer: Answer) -> Floats:
        step = getattr(answer, "state", 0), getattr(answer, "action", 0)
        noise = np.random.default_rng([setting.seed, 4, *step]).random(len(setting.atlas.worlds))
        exact = answer.support(setting.atlas)
        return np.asarray((1 - share) * exact + share * noise * answer.applies(setting.atlas))

    class NoisyCav(Cav):
        def coefficients(self, answer: Answer) -> Floats:
            return noisy(self.setting, answer) if answer.wishes else super().coefficients(answer)

    class NoisyProbability(Probability):
        def term(self, answer: Answer) -> Floats:
            return noisy(self.setting, answer) * answer.wishes

    return {"cav": {"method": NoisyCav}, "probability": {"method": NoisyProbability}}


def differences(runner: TrialRunner) -> Result:
    """Run Experiment 13: repeat Experiments 3 and 4 with one thing changed at a time."""
    searches: list[Record] = []
    equations: list[Record] = []
    forgetful: Arms = {"and1": {"method": _ForgetfulAnd1}, "and2": {"method": _ForgetfulAnd2}}
    variants = {
        f"lambda {LAMBDA * c:g}": {m: {"method": m, "closeness": c} for m in ("cav", "probability")}
        for c in CLOSENESS
    } | {f"lambda {LAMBDA}, {share:.0%} noise": _noisy_arms(share) for share in NOISE_SHARES}
    for atlas in dict.fromkeys((runner.atlas_with_planner(), runner.atlas)):
        policy = {"policy": atlas.recipe["policy"]}
        changes: list[tuple[Arms, Condition]] = [
            (SEARCHES, Condition("as in Experiment 3", user=AGENT_B)),
            (forgetful, Condition("only the latest query counts", user=AGENT_B)),
        ]
        if atlas.is_learned:
            changes.append((SEARCHES, Condition("the user judges by what is optimal")))
        searches += [policy | count_updates(runner, *change, atlas).means() for change in changes]
        equations += [
            policy | count_updates(runner, arms, SIMILAR, atlas).means() | {"condition": label}
            for label, arms in variants.items()
        ]
    return Result(
        "Experiments 3 and 4 with one thing changed at a time. With a learned policy, the planner "
        "is run beside it on the same vectors. Noise replaces that share of each P(action | world, "
        "state) in Eq. 2 and 9 by a uniform random number; the plans stay as they are.",
        {
            "searches": Table(
                "Updates with any two worlds. The paper has "
                + ", ".join(f"{row.mean} for `{name}`" for name, row in TABLE_2.items()),
                searches,
            ),
            "equations": Table(
                f"Updates with similar worlds. The paper has {TABLE_3['cav'].mean} for `cav`, "
                f"{TABLE_3['probability'].mean} for `probability`",
                equations,
            ),
        },
    )
