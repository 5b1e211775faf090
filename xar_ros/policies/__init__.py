"""Policies, which give P(action | world, state), and path planners, which give ways and costs."""

from pkgutil import resolve_name

from xar_ros.checks import known_name
from xar_ros.policies.optimal import OptimalPolicy
from xar_ros.policies.path_planner import PathPlanner, Way
from xar_ros.policies.policy import Policy
from xar_ros.policies.route import Route

__all__ = ["POLICIES", "OptimalPolicy", "PathPlanner", "Policy", "Route", "Way", "policy_class"]

POLICIES = {
    "planner": "xar_ros.policies.optimal:OptimalPolicy",
    "ppo": "xar_ros.policies.ppo:Ppo",
    "dqn": "xar_ros.policies.dqn:Dqn",
    "own": "xar_ros.policies.sampled.own_policy:OwnPolicy",
}
PATH_PLANNERS = {
    "building": "xar_ros.policies.floor:FloorPlanner",
    "lanes": "xar_ros.policies.lanes.planner:LanePlanner",
}
"""For each kind of world model that is not a listed family."""


def policy_class(name: str) -> type[Policy]:
    """Import the policy of this name."""
    found: type[Policy] = resolve_name(POLICIES[known_name(name, POLICIES, "policy")])
    return found
