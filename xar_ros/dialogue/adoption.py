"""Checking and measuring steps that were planned elsewhere."""

import numpy as np

from xar_ros.aliases import Row
from xar_ros.atlas import Atlas
from xar_ros.errors import XarError
from xar_ros.policies import Route, Way


def adopted_way(
    atlas: Atlas, world: Row, start: int, route: Route, *, checked: bool, must_arrive: bool = False
) -> Way:
    """Return some steps as a way, whose cost is infinite unless they end at the goal.

    Args:
        atlas: has the goal.
        world: the whole world that they were planned in.
        start: where they begin.
        route: the steps.
        checked: refuse steps that the world bars, or that don't join up.
        must_arrive: also refuse steps that stop short of a goal that can be reached.
    """
    model, steps = atlas.model, atlas.model.world(world)
    reached = route.reached(steps)
    broken = np.flatnonzero((reached < 0) | (reached != np.append(route.states[1:], reached[-1:])))
    if checked and len(broken):
        raise XarError(_fault(atlas, world, route, int(broken[0])))
    end = int(reached[-1]) if len(route) else start
    if end >= 0 and steps.is_goal(end) and steps.has(end):
        return atlas.path_planner.measure(world, start, route)
    if must_arrive and atlas.path_planner.plan(world, start).exists:
        raise XarError(
            f"the plan ends at {model.wording.row(model.states[end])}, short of the goal"
        )
    return Way(route)


def _fault(atlas: Atlas, world: Row, route: Route, step: int) -> str:
    model, wording = atlas.model, atlas.model.wording
    state, action = int(route.states[step]), int(route.actions[step])
    named = f"step {step}, '{model.actions[action]}' at {wording.row(model.states[state])},"
    reached = int(model.world(world).successors(state)[action])
    if reached >= 0:
        there, next_one = (wording.row(model.states[s]) for s in (reached, route.states[step + 1]))
        return f"the steps don't join up: {named} leads to {there}, but the next is at {next_one}"
    barring = atlas.path_planner.way_after(world, state, action).changes
    cause = f": {wording.statements({name: world[name] for name in barring})}" if barring else ""
    return f"{named} cannot be taken{cause}"
