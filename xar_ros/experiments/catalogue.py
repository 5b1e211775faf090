"""The numbered experiments."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from xar_ros.checks import known_name
from xar_ros.errors import XarError
from xar_ros.experiments import (
    audit,
    beyond_paper,
    calibration,
    comparisons,
    differences,
    latent,
    ranks,
    user_vectors,
    words,
)
from xar_ros.experiments.published import PAPER_TRIALS
from xar_ros.experiments.results import Result
from xar_ros.experiments.trial_runner import TrialRunner
from xar_ros.worlds import Family
from xar_ros.worlds.doorkey import DoorKey

_MANY = 1_000


@dataclass(frozen=True)
class Requirement:
    """What an experiment needs of the worlds: in words that follow "needs", and as a test."""

    text: str
    is_met: Callable[[Family], bool]


_NOTHING = Requirement("nothing", lambda _: True)
_DOORKEY = Requirement("DoorKey worlds", lambda family: isinstance(family, DoorKey))
_PAIRS = Requirement("more worlds that differ in one thing", words.has_pairs_to_learn_from)


@dataclass(frozen=True)
class Experiment:
    """One of the numbered experiments.

    Attributes:
        title: its heading in the report.
        run: runs it.
        trials: how many trials it runs by default; 0 if it has none.
        needs: what the worlds must be like.
    """

    title: str
    run: Callable[[TrialRunner], Result]
    trials: int = PAPER_TRIALS
    needs: Requirement = _DOORKEY


EXPERIMENTS = {
    1: Experiment("the world graph and the latent space", latent.latent_space, trials=0),
    2: Experiment("the optimal world after one query", ranks.optimal_world),
    3: Experiment("updates against AND searches", comparisons.and_searches, needs=_NOTHING),
    4: Experiment("lambda and Eq. 9", comparisons.probabilities, needs=_NOTHING),
    5: Experiment("samples for the query vector", ranks.samples),
    6: Experiment("user vectors", user_vectors.user_vectors),
    7: Experiment("explanation in words", words.words, needs=_PAIRS),
    8: Experiment("bayes against the paper's methods", beyond_paper.beyond_the_paper, _MANY),
    9: Experiment("users unlike the model", beyond_paper.other_users, _MANY, needs=_NOTHING),
    10: Experiment("DoorKey sizes 6 to 12", beyond_paper.sizes, _MANY),
    11: Experiment("calibration", calibration.calibration, _MANY, needs=_NOTHING),
    12: Experiment("explanations checked by brute force", audit.explanations, _MANY),
    13: Experiment("why we differ from the paper", differences.differences, _MANY),
}
PAPER = range(1, 8)


def chosen_numbers(names: Iterable[int | str]) -> tuple[list[int], list[int]]:
    """Return the experiments that a user's choice stands for, and those given by number."""
    known = [*map(str, EXPERIMENTS), "all"]
    given = {known_name(str(name), known, "experiment") for name in names}
    numbered = sorted(int(name) for name in given - {"all"})
    return list(EXPERIMENTS if "all" in given else numbered or PAPER), numbered


def runnable_numbers(numbers: list[int], required: list[int], family: Family) -> list[int]:
    """Leave out the experiments that cannot run on a family, and refuse if one is required."""
    possible = [n for n, entry in EXPERIMENTS.items() if entry.needs.is_met(family)]
    if impossible := [number for number in required if number not in possible]:
        raise XarError(
            f"Experiment {impossible[0]} needs {EXPERIMENTS[impossible[0]].needs.text}; "
            f"on {family.name} you can run {', '.join(map(str, possible))}"
        )
    return [number for number in numbers if number in possible]
