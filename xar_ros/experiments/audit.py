"""Experiment 12: whether explanations are true, sufficient and minimal."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from functools import cache, partial
from itertools import product
from typing import Any

import numpy as np

from xar_ros.atlas import Atlas
from xar_ros.dialogue import Dialogue, SimulatedUser
from xar_ros.dialogue.trials import Trial, draw_trial
from xar_ros.experiments import statistics
from xar_ros.experiments.beyond_paper import ARMS
from xar_ros.experiments.brute_force import examine
from xar_ros.experiments.results import Record, Result, Table, as_text
from xar_ros.experiments.trial_runner import Arms, TrialRunner, trial_rng
from xar_ros.explanation import Explanation

STARTS = {"at the beginning": False, "later in the task": True}
"""For each label, whether the robot is already under way."""
MOST_UPDATES = 15
"""Once the key is taken, no answer tells where it was, and showing each such world takes long."""

_PROPERTIES = ("true", "sufficient", "minimal")
_MOMENTS = {
    "confirmed": "Explanations once the user has accepted the check plan of their own world",
    "settled": "Explanations when the method's own stopping rule ends the dialogue, unconfirmed",
}


def explanations(runner: TrialRunner) -> Result:
    """Run Experiment 12: check each method's explanations by brute force."""
    arms, atlas = runner.with_own_methods(ARMS), runner.atlas_with_planner()
    records = [
        {"starts": starts, "trial": i, **record}
        for starts, later in STARTS.items()
        for i, trial in enumerate(runner.run(partial(_trial, arms, later), atlas))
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
        "Any two worlds, a user who never errs, and always the planner. A brute force with its own "
        "search tries every set of corrections on the user's real world. An explanation is true if "
        "each correction is a real mistake, sufficient if the robot's plan is then optimal, and "
        "minimal if no fewer would do. Later starts lie on the robot's way. `harmless` counts the "
        "trials in which some mistake needs no correction, and `capped` those cut short at "
        f"{MOST_UPDATES} updates. For the first table, these are then shown the user's world.",
        tables,
        trials=records,
    )


def _summary(group: list[Record]) -> Record:
    """Return a table's row for the records of one method and one kind of start."""
    row = {name: group[0][name] for name in ("starts", "method")}
    row["harmless"] = sum(record["needed"] < record["mistakes"] for record in group)
    row |= {f"not {name}": sum(not record[name] for record in group) for name in _PROPERTIES}
    right = [all(record[name] for name in _PROPERTIES) for record in group]
    row["all three"] = statistics.share(right)
    row["capped"] = sum(record["capped"] for record in group)
    return row | {"updates": float(np.mean([record["updates"] for record in group]))}


def _draw_later_trial(atlas: Atlas, rng: np.random.Generator) -> Trial:
    """Draw a trial whose robot is already under way, at a state that the user's world has too."""
    family = atlas.family
    while True:
        trial = draw_trial(atlas, rng)
        route = atlas.way(trial.robot, family.states.find(trial.start)).route
        ahead = route.states[1:]
        shared = ahead[family.has(family.worlds.find(trial.user), ahead)]
        if len(shared):
            return replace(trial, start=family.states[int(rng.choice(shared))])


def _trial(arms: Arms, later: bool, atlas: Atlas, seed: int) -> list[Record]:
    """Return a record for each arm and each moment of explaining."""
    trial = (_draw_later_trial if later else draw_trial)(atlas, trial_rng(seed))
    setting = as_text(trial)
    setting["mistakes"] = sum(trial.user[name] != value for name, value in trial.robot.items())
    actions = [action for _, action in atlas.plan(trial.robot, trial.start)]
    judge = cache(partial(examine, atlas.family, trial, actions))
    records = []
    for (label, options), moment in product(arms.items(), _MOMENTS):
        outcome, explanation = _explained(atlas, trial, seed, options, moment)
        outcome |= asdict(judge(tuple(explanation.differences))) | {"text": explanation.text}
        records.append({"method": label, "when": moment, **setting, **outcome})
    return records


def _explained(
    atlas: Atlas, trial: Trial, seed: int, options: Mapping[str, Any], moment: str
) -> tuple[Record, Explanation]:
    """Hold a dialogue up to a moment of `_MOMENTS`; return how it went, and its explanation."""
    dialogue = Dialogue(
        atlas, trial.robot, trial.start, seed=seed, max_updates=MOST_UPDATES, **options
    )
    user = SimulatedUser(atlas, trial.user, seed)
    if moment == "settled":
        user.converse(dialogue)
        capped = not dialogue.settled
    else:
        capped = _confirm(dialogue, user)
    return {"updates": dialogue.updates, "capped": capped}, dialogue.explain()


def _confirm(dialogue: Dialogue, user: SimulatedUser) -> bool:
    """Go on until the user accepts their own world's plan; say whether it had to be picked out."""
    user.updates_to_find(dialogue)
    plan = dialogue.plan
    assert plan is not None
    capped = plan.world != user.world
    if capped:
        user.answer(dialogue, plan)
        plan = dialogue.adopt(
            dialogue.atlas.plan(user.world, dialogue.start), check_world=user.world
        )
    user.answer(dialogue, plan)
    return capped
