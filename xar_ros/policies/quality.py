"""How well a policy does, measured against the planner."""

from typing import NamedTuple

import numpy as np

from xar_ros.aliases import Floats, Ints
from xar_ros.policies.listed import optimal_policy
from xar_ros.policies.policy import Policy


class Quality(NamedTuple):
    """How a policy does from all starts, in all worlds, from which the goal can be reached."""

    solved: float
    """The share from which the policy's own route reaches it."""
    excess: float
    """How much more those routes cost in all than the best: 0.02 is 2% more."""


def route_costs(policy: Policy, worlds: Ints, starts: Ints) -> Floats:
    """Return the cost of `Policy.route` from each start: infinite if it misses the goal."""
    family, costs = policy.family, np.zeros(len(worlds))
    routes, shape = np.arange(len(worlds)), (len(worlds), len(family.actions))
    states, actions = policy.rollouts(worlds, starts)
    for here, chosen in zip(states, actions, strict=True):
        costs += np.broadcast_to(family.costs(worlds, here), shape)[routes, chosen] * (chosen >= 0)
    return np.where(family.is_goal(worlds, states[-1]), costs, np.inf)


def quality(policy: Policy) -> Quality:
    """Follow a policy from every start of every world, and compare it with the planner."""
    family, planner = policy.family, optimal_policy(policy.family)
    starts = solved = 0
    spent = needed = 0.0
    for batch in family.batches():
        rows, states = np.nonzero(family.is_start(batch[:, None], family.all_states))
        own, best = (route_costs(p, batch[rows], states) for p in (policy, planner))
        arrived = np.isfinite(own)
        starts += int(np.isfinite(best).sum())
        solved += int(arrived.sum())
        spent += own[arrived].sum()
        needed += best[arrived].sum()
    return Quality(solved / starts if starts else 1.0, float(spent / needed - 1) if needed else 0.0)
