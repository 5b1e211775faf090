"""The numbered experiments."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from xar_ros.checks import known_name
from xar_ros.errors import XarError
from xar_ros.experiments import (
    audit,
    calibration,
    causes,
    comparisons,
    language,
    latent,
    priors,
    ranks,
    targets,
)
from xar_ros.experiments.results import Result
from xar_ros.experiments.study import PAPER_TRIALS, Study
from xar_ros.worlds import Family

_MANY = 1_000


@dataclass(frozen=True)
class Experiment:
    """An entry of the catalogue."""

    title: str
    run: Callable[[Study], Result]
    trials: int = PAPER_TRIALS
    """How many it runs by default."""
    any_family: bool = False
    """Whether it also runs on worlds without a key and a door."""

    def suits(self, family: Family) -> bool:
        """Say whether it can run on these worlds."""
        return self.any_family or family.kind == "doorkey"


EXPERIMENTS = {
    1: Experiment("the world graph and the latent space", latent.latent_space, trials=0),
    2: Experiment("the optimal world after one query", ranks.optimal_world),
    3: Experiment("updates against AND searches", comparisons.and_searches, any_family=True),
    4: Experiment("lambda and Eq. 9", comparisons.probabilities, any_family=True),
    5: Experiment("samples for the query vector", ranks.samples),
    6: Experiment("user vectors", priors.user_vectors),
    7: Experiment("explanation in words", language.words, any_family=True),
    8: Experiment("bayes against the paper's methods", targets.beyond_the_paper, _MANY),
    9: Experiment("users unlike the model", targets.other_users, _MANY, any_family=True),
    10: Experiment("DoorKey sizes 6 to 12", targets.sizes, _MANY),
    11: Experiment("calibration", calibration.calibration, _MANY, any_family=True),
    12: Experiment("explanations checked by brute force", audit.explanations, _MANY),
    13: Experiment("why we differ from the paper", causes.differences, _MANY),
}
PAPER = range(1, 8)


def chosen(names: Iterable[int | str]) -> tuple[list[int], list[int]]:
    """Return the experiments to run, and those of them that were asked for by number."""
    known = [*map(str, EXPERIMENTS), "all"]
    given = {known_name(str(name), known, "experiment") for name in names}
    numbered = sorted(int(name) for name in given - {"all"})
    return list(EXPERIMENTS if "all" in given else numbered or PAPER), numbered


def suited(numbers: list[int], required: list[int], family: Family) -> list[int]:
    """Leave out the experiments that cannot run on a family, and refuse if one is required."""
    possible = [number for number, entry in EXPERIMENTS.items() if entry.suits(family)]
    if impossible := [number for number in required if number not in possible]:
        raise XarError(
            f"Experiment {impossible[0]} needs DoorKey worlds; on {family.name} you can run "
            + ", ".join(map(str, possible))
        )
    return [number for number in numbers if number in possible]
