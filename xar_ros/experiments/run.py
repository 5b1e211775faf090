"""From a researcher's choices to a folder of results."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from threadpoolctl import threadpool_limits

from xar_ros import __version__
from xar_ros.aliases import Progress, silent
from xar_ros.atlas import Atlas
from xar_ros.atlas.embedding import Embedding, checked_embedding
from xar_ros.checks import number, whole_number
from xar_ros.errors import XarError
from xar_ros.estimation import Estimator, Method, Setting, estimator_class, method_name
from xar_ros.estimation.bayes import Bayes
from xar_ros.estimation.person import Person, PersonSource, checked_person
from xar_ros.experiments.catalogue import EXPERIMENTS, chosen_numbers, runnable_numbers
from xar_ros.experiments.published import PAPER_FAMILY
from xar_ros.experiments.report import Report
from xar_ros.experiments.results import Result
from xar_ros.experiments.trial_runner import TrialRunner
from xar_ros.experiments.workers import workers
from xar_ros.plugins import name_of
from xar_ros.policies import policy_class
from xar_ros.worlds.sources import Source

MOST_TRIALS = 1_000_000
MOST_JOBS = 1_024


def reproduce(
    output: str | os.PathLike[str],
    experiments: Iterable[int | str] = (),
    *,
    atlas: Atlas | Source = PAPER_FAMILY,
    policy: str | None = None,
    embedding: Embedding | None = None,
    methods: Iterable[Method] = (),
    people: Iterable[PersonSource] = (),
    trials: int | None = None,
    seed: int = 0,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> dict[int, Result]:
    """Run experiments, write their tables, figures and report, and return them by number.

    Args:
        output: the folder. Experiments that are there already stay, unless they are run again.
        experiments: numbers, or "all"; by default the paper's seven.
        atlas: an atlas, its folder, or worlds as `Atlas.learn` takes them.
        policy: by default the planner, or a given atlas's own.
        embedding: by default graph2vec, or a given atlas's own; also a function of your own.
        methods: estimators to set beside ours: names, "module:Class" or classes.
        people: models of a person, as `Dialogue` takes them; `bayes` is also run with each.
        trials: by default 100 for the paper's experiments and 1,000 for the others.
        seed: decides the trials, and an atlas that has to be learned.
        jobs: how many processes run trials.
        scheduler: the address of a Dask scheduler, whose workers then run them.
        progress: told how far the work is.

    Returns:
        Each experiment's result, by its number. Unless they were asked for by number, those that
        cannot run on these worlds are left out.

    Raises:
        XarError: if an argument is wrong, or the folder holds a `report.md` of another origin.
    """
    numbers, required = chosen_numbers(
        [experiments] if isinstance(experiments, int | str) else experiments
    )
    methods = [methods] if isinstance(methods, str | type) else list(methods)
    own = {method_name(method): estimator_class(method) for method in methods}
    models = {_label(person): checked_person(person) for person in _listed(people)}
    classes = [*own.values(), *map(type, models.values())]
    own |= {f"bayes, {label}": _bayes_with(person) for label, person in models.items()}
    if trials is not None:
        number(whole_number(trials, "trials", 2), "trials", 2, MOST_TRIALS)
    number(whole_number(jobs, "jobs", 1), "jobs", 1, MOST_JOBS)
    seed, report = whole_number(seed, "seed"), Report(Path(output))
    results = {}
    with workers(jobs, scheduler, classes) as remote:
        atlas = _atlas(atlas, policy, embedding, seed, progress)
        atlas.learn_vectors(progress)  # once, and not in each worker
        shared = TrialRunner(atlas, 0, seed, own, remote)
        for n in runnable_numbers(numbers, required, atlas.family):
            entry = EXPERIMENTS[n]
            count = entry.trials and (trials or entry.trials)
            runner = replace(shared, trials=count, progress=_staged(progress, n))
            with threadpool_limits(1):
                result = entry.run(runner)
            if atlas.family.name != PAPER_FAMILY:
                tables = {name: table.without_paper() for name, table in result.tables.items()}
                result = replace(result, tables=tables)
            report.add(n, entry.title, _conditions(runner), result)
            results[n] = result
    return results


def _atlas(
    source: Atlas | Source,
    policy: str | None,
    embedding: Embedding | None,
    seed: int,
    progress: Progress,
) -> Atlas:
    """Return the atlas of a source, with the policy and the embedding that were asked for."""
    atlas = source
    if not isinstance(atlas, Atlas):
        atlas = Atlas.cached(atlas, policy or "planner", embedding or "graph2vec", seed, progress)
    if policy and policy_class(policy).name != atlas.recipe["policy"]:
        raise XarError(
            f"the atlas was learned with the policy {atlas.recipe['policy']}, not {policy}"
        )
    if not embedding or (
        atlas is not source and checked_embedding(embedding)[1] == atlas.recipe["embedding"]
    ):
        return atlas
    return atlas.with_embedding(embedding, progress)


def _listed(people: Iterable[PersonSource]) -> Iterable[PersonSource]:
    return [people] if isinstance(people, str | type | Mapping | Person | os.PathLike) else people


def _label(person: PersonSource) -> str:
    """Name a model of a person in a table: a class, with any parameters that were set."""
    if isinstance(person, Person):
        return f"{name_of(person)} {person.model_dump(exclude_defaults=True) or ''}".strip()
    return name_of(person) if isinstance(person, type) else str(person)


def _bayes_with(person: Person) -> type[Estimator]:
    class BayesWithPerson(Bayes):
        def __init__(self, setting: Setting) -> None:
            super().__init__(replace(setting, person=person))

    return BayesWithPerson


def _staged(progress: Progress, experiment: int) -> Progress:
    return lambda stage, fraction: progress(f"{experiment}: {stage}", fraction)


def _conditions(runner: TrialRunner) -> str:
    """Return the line under an experiment's heading, which says what it was run on."""
    atlas, recipe = runner.atlas, runner.atlas.recipe
    trials = f"{runner.trials:,} trials, " if runner.trials else ""
    return (
        f"*{atlas.family.name}, {recipe['policy']}, {recipe['embedding']}, {trials}"
        f"seed {runner.seed} (atlas {atlas.hash[:8]}, xar_ros {__version__})*"
    )
