"""How `bayes` expects a person to answer: mostly rationally, and sometimes not."""

import numpy as np

from xar_ros.aliases import Bools, Floats
from xar_ros.atlas import Atlas
from xar_ros.estimation.evidence import Answer, Observation, Query

SLIP = 0.03
"""The chance of naming or taking an action that is not among the best."""
OVERLOOK = 0.01
"""The chance of letting a bad step pass. A plan's second counts as well, and later ones do not:
whoever missed two was not looking."""
TASTE = 0.03
"""The chance of objecting to a good step, in favour of another that is just as good."""
FUSS = 0.004
"""The chance of objecting to the only good step."""
STRAY = 0.002
"""The chance of asking for a way that is not best, or speaking of a state one does not have."""
DETOUR = 0.15
"""The chance of a step aside, for a person who acts themselves."""


def likelihood(answer: Answer, atlas: Atlas, start: int) -> Floats:
    """Return P(answer | world), up to a common factor. It is never 0.

    Whoever follows a plan from the robot's `start` has a world in which the robot can be there,
    and whoever objects has one in which it can get from there to the goal.
    """
    passing = OVERLOOK ** np.minimum(answer.overlooked(atlas, exact=True), 2)
    if start in answer.accepted.states[:1]:
        passing *= np.where(atlas.family.has(atlas.family.all_worlds, start), 1.0, STRAY)
    if answer.objects:
        passing *= np.where(_stranded(answer, atlas, start), STRAY, 1.0)
    if isinstance(answer, Query):
        return np.asarray(passing * _objecting(answer, atlas))
    if isinstance(answer, Observation):
        aside = np.where(answer.applies(atlas), DETOUR / len(atlas.family.actions), STRAY)
        return np.asarray((1 - DETOUR) * answer.support(atlas) + aside)
    return np.asarray(passing * np.where(answer.granted(atlas, exact=True), 1.0, STRAY))


def _stranded(answer: Answer, atlas: Atlas, start: int) -> Bools:
    planner = answer.judge(atlas, exact=True)
    worlds = atlas.family.all_worlds
    stuck = ~planner.endorses(worlds, start).any(axis=1)
    return np.asarray(stuck & planner.family.is_start(worlds, start))


def _objecting(query: Query, atlas: Atlas) -> Floats:
    best = query.judge(atlas, exact=True).endorses(atlas.family.all_worlds, query.state)
    choices, good, speaks = best.shape[1], best.sum(axis=1), np.ones(len(best))
    opinion = good > 0
    if query.refused is not None:
        fine = best[:, query.refused]
        choices, good = choices - 1, good - fine
        speaks = np.where(fine, np.where(good > 0, TASTE, FUSS), 1 - OVERLOOK)
    wrong = np.where(good > 0, SLIP, 1.0) / np.maximum(choices - good, 1)
    names = np.where(best[:, query.action], (1 - SLIP) / np.maximum(good, 1), wrong)
    return np.asarray(np.where(opinion, speaks * names, STRAY / choices))
