import numpy as np
import pytest

from xar_ros.policies import OptimalPolicy
from xar_ros.policies.networks import NetworkPolicy
from xar_ros.policies.quality import quality, route_costs
from xar_ros.worlds import load_model


class Erratic(NetworkPolicy):
    """The planner, with noise that now and then outweighs it."""

    learn = restore = None

    def logits(self, worlds, states):
        exact = OptimalPolicy(self.family).endorses(worlds, states)
        return exact + np.random.default_rng(0).normal(0, 0.4, exact.shape)


def test_the_planner_is_perfect():
    assert quality(OptimalPolicy(load_model("doorkey-5"))) == (1, 0)


def test_loops_count_as_failures_and_detours_as_excess():
    family = load_model("doorkey-6")
    policy, planner = Erratic(family), OptimalPolicy(family)
    worlds, starts = np.nonzero(family.is_start(family.all_worlds[:, None], family.all_states))
    solved, excess = quality(policy)
    lengths, best = [], []
    for world, start in zip(worlds, starts, strict=True):
        route = policy.route(world, start)
        if family.is_goal(world, route.pick(family.successors(world, route.states))[-1]):
            lengths.append(len(route))
            best.append(planner.costs_to_go(world, start))
    assert 0 < solved == len(lengths) / len(starts) < 1
    assert 0 < excess == pytest.approx(sum(lengths) / sum(best) - 1)
    assert [cost for cost in route_costs(policy, worlds, starts) if cost < np.inf] == lengths
