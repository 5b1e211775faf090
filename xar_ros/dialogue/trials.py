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
    """The world of the `robot`, another one of the `user`, and a `start` that both have."""

    robot: Row
    user: Row
    start: Row


def draw_trial(
    atlas: Atlas, rng: np.random.Generator, *, similar: bool = False, prior: Floats | None = None
) -> Trial:
    """Draw any two worlds (Experiment 3) or, if `similar`, two with one difference (Experiment 4).

    The user's world follows `prior`, if given. On a map, the robot's world is the map's own.
    """
    family, choices = atlas.family, atlas.model.world_count
    for _ in range(_ATTEMPTS):
        robot = int(rng.integers(choices)) if choices else family.default_robot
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
    model, own = atlas.model, atlas.model.features.encode(robot)
    route = atlas.way(robot, model.state_number(start)).route
    if len(route):
        worlds, weights = _rivals(atlas, own, route)
        regrets = atlas.path_planner.route_regrets(worlds, route, own) if len(worlds) else None
        if regrets is not None:
            weights = weights * ((regrets.extra > 0).any(axis=1) & np.isfinite(regrets.best[:, 0]))
        if weights.any():  # of the mistakes that matter, one of the likeliest kind
            likeliest = np.flatnonzero(weights == weights.max())
            return model.features.decode(worlds[int(rng.choice(likeliest))])
    raise XarError("the robot's plan is optimal in every known world, so nobody would object")


def _rivals(atlas: Atlas, own: Ints, route: Route) -> tuple[Ints, Floats]:
    """Return the worlds (worlds, features) whose holder may object to a route, and their odds.

    If the planner can tell which features bear on the route, each has one of those wrong.
    """
    touched = atlas.path_planner.route_regrets(own[None], route, own).touched
    if touched is None:
        return atlas.worlds.codes, np.ones(len(atlas.worlds))
    columns = np.flatnonzero(touched[0])
    worlds = np.tile(own, (len(columns), 1))
    worlds[np.arange(len(columns)), columns] ^= 1
    return worlds, atlas.model.mistake_weights(own)[columns]
