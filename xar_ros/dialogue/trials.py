"""Drawing a robot's world, a user's world and a start for a simulated dialogue."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from xar_ros.aliases import Floats, Ints, Row
from xar_ros.atlas import Atlas
from xar_ros.errors import XarError
from xar_ros.policies import Route

_ATTEMPTS = 1_000


@dataclass(frozen=True)
class Trial:
    """Two different worlds, and a start that both have."""

    robot: Row
    user: Row
    start: Row


def draw_trial(
    atlas: Atlas, rng: np.random.Generator, *, similar: bool = False, prior: Floats | None = None
) -> Trial:
    """Draw any two worlds (Experiment 3) or, if `similar`, two with one difference (Experiment 4).

    The user's world follows `prior`, if given. On a map, the robot's world is the map's own.
    """
    family = atlas.family
    for _ in range(_ATTEMPTS):
        robot = family.default_robot if family.is_factored else int(rng.integers(len(atlas.worlds)))
        mistakes = family.differing(robot).sum(axis=1)
        weights = (mistakes == 1 if similar else mistakes > 0) * (1.0 if prior is None else prior)
        if not weights.any():
            continue
        user = int(rng.choice(len(weights), p=weights / weights.sum()))
        both = np.array([[robot], [user]])
        solvable = atlas.planner.endorses(both, family.all_states).any(axis=-1)
        starts = np.flatnonzero((family.is_start(both, family.all_states) & solvable).all(axis=0))
        if len(starts):
            return Trial(atlas.worlds[robot], atlas.worlds[user], family.states[rng.choice(starts)])
    raise XarError(f"{family.name} has no two such worlds that share a start")


def draw_objector(atlas: Atlas, robot: Row, start: Row, rng: np.random.Generator) -> Row:
    """Draw a user's world in which the robot's plan from `start` is not optimal."""
    model, first = atlas.model, atlas.model.state_number(start)
    own = model.features.encode(robot)
    route = atlas.way(robot, first).route
    worlds = _single_mistakes(atlas, own, route) if model.is_factored else atlas.worlds.codes
    objects = np.zeros(len(worlds), bool)
    if len(route) and len(worlds):
        regrets = atlas.path_planner.route_regrets(worlds, route, own)
        objects = (regrets.extra > 0).any(axis=1) & np.isfinite(regrets.best[:, 0])
    if not objects.any():
        raise XarError("the robot's plan is optimal in every known world, so nobody would object")
    if model.is_factored:  # of the mistakes that matter, one of the likeliest kind
        weights = ((worlds != own) @ model.mistake_weights(own)) * objects
        objects = weights == weights.max()
    return model.features.decode(worlds[int(rng.choice(np.flatnonzero(objects)))])


def _single_mistakes(atlas: Atlas, own: Ints, route: Route) -> Ints:
    """Return a map's worlds with one feature wrong that bears on a route. All may be too many."""
    touched = (
        atlas.path_planner.route_regrets(own[None], route, own).touched if len(route) else None
    )
    columns = np.flatnonzero([] if touched is None else touched[0])
    worlds = np.tile(own, (len(columns), 1))
    worlds[np.arange(len(columns)), columns] ^= 1
    return worlds
