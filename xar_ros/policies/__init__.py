"""Policies: P(action | world, state)."""

from pkgutil import resolve_name

from xar_ros.checks import known_name
from xar_ros.policies.optimal import OptimalPolicy
from xar_ros.policies.policy import Policy, Route

__all__ = ["POLICIES", "OptimalPolicy", "Policy", "Route", "policy_class"]

POLICIES = {
    "planner": "xar_ros.policies.optimal:OptimalPolicy",
    "ppo": "xar_ros.policies.ppo:Ppo",
    "dqn": "xar_ros.policies.dqn:Dqn",
}


def policy_class(name: str) -> type[Policy]:
    """Import the policy of this name."""
    found: type[Policy] = resolve_name(POLICIES[known_name(name, POLICIES, "policy")])
    return found
