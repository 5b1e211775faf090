"""Experiment 12: whether explanations are true, sufficient and minimal."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import numpy as np

from xar_ros.atlas import Atlas
from xar_ros.dialogue import Dialogue, SimulatedUser
from xar_ros.dialogue.trials import Trial, draw_trial
from xar_ros.experiments import statistics
from xar_ros.experiments.brute_force import examine
from xar_ros.experiments.results import Record, Result, Table
from xar_ros.experiments.study import Study, trial_rng
from xar_ros.experiments.targets import ARMS
from xar_ros.experiments.updates import Arms, with_own

STARTS = {"at the beginning": False, "later in the task": True}
_PROPERTIES = ("true", "sufficient", "minimal")
_MOMENTS = {
    "confirmed": "Explanations once the user has accepted the check plan of their own world",
    "settled": "Explanations when the method's own stopping rule ends the dialogue, unconfirmed",
}


def explanations(study: Study) -> Result:
    """Run Experiment 12."""
    arms, atlas = with_own(study, ARMS), study.planned()
    records = [
        {"starts": starts, "trial": i, **record}
        for starts, later in STARTS.items()
        for i, trial in enumerate(study.run(partial(_trial, arms, later), atlas))
        for record in trial
    ]
    groups: dict[str, dict[tuple[str, str], list[Record]]] = {moment: {} for moment in _MOMENTS}
    for record in records:
        groups[record["when"]].setdefault((record["starts"], record["method"]), []).append(record)
    tables = {
        moment: Table(caption, [_summary(group) for group in groups[moment].values()])
        for moment, caption in _MOMENTS.items()
    }
    return Result(
        "Any two worlds, a user who never errs, and always the planner. A brute force with a search "
        "of its own tries every set of corrections on the user's real world. An explanation is "
        "true if each correction is a real mistake, sufficient if the robot's plan is then "
        "optimal, and minimal if no fewer would do. Later starts lie on the robot's way, after at "
        "least one step. `harmless` counts the trials in which some mistake needs no correction.",
        tables,
        trials=records,
    )


def _summary(group: list[Record]) -> Record:
    row = {name: group[0][name] for name in ("starts", "method")}
    row["harmless"] = sum(record["needed"] < record["mistakes"] for record in group)
    row |= {f"not {name}": sum(not record[name] for record in group) for name in _PROPERTIES}
    right = [all(record[name] for name in _PROPERTIES) for record in group]
    row["all three"] = statistics.share(right)
    return row | {"updates": float(np.mean([record["updates"] for record in group]))}


def _later(atlas: Atlas, rng: np.random.Generator) -> Trial:
    """Draw a trial whose robot is already under way, at a state that the user's world has too."""
    while True:
        trial = draw_trial(atlas, rng)
        states = atlas.route(
            atlas.worlds.find(trial.robot), atlas.family.states.find(trial.start)
        ).states[1:]
        shared = states[atlas.family.has(atlas.worlds.find(trial.user), states)]
        if len(shared):
            return replace(trial, start=atlas.family.states[int(rng.choice(shared))])


def _trial(arms: Arms, later: bool, atlas: Atlas, seed: int) -> list[Record]:
    trial = (_later if later else draw_trial)(atlas, trial_rng(seed))
    setting: Record = {role: str(row) for role, row in vars(trial).items()}
    setting["mistakes"] = sum(trial.user[name] != value for name, value in trial.robot.items())
    return [
        {"method": label, "when": moment, **setting, **_explained(atlas, trial, seed, arm, moment)}
        for label, arm in arms.items()
        for moment in _MOMENTS
    ]


def _explained(
    atlas: Atlas, trial: Trial, seed: int, options: Mapping[str, Any], moment: str
) -> Record:
    dialogue = Dialogue(atlas, trial.robot, trial.start, seed=seed, **options)
    user = SimulatedUser(atlas, trial.user, seed)
    if moment == "confirmed":
        user.updates_to_find(dialogue)
        dialogue.accept()
    else:
        user.converse(dialogue)
    explanation = dialogue.explain()
    actions = [action for _, action in dialogue.situation().steps]
    findings = examine(atlas.family, trial, actions, explanation.differences)
    return {"updates": dialogue.updates, **asdict(findings), "text": explanation.text}
