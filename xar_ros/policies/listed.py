"""The exact policy and the path planner that suit a family of listed worlds."""

from xar_ros.policies.formula import FormulaPolicy
from xar_ros.policies.optimal import OptimalPolicy
from xar_ros.policies.path_planner import PathPlanner
from xar_ros.policies.policy import Policy
from xar_ros.policies.table_planner import TablePlanner
from xar_ros.worlds import Family


def optimal_policy(family: Family) -> OptimalPolicy:
    """Return the policy of the highest expected return for samples, or else of the least cost."""
    if family.is_large and family.experience is None and family.cost_formula:
        return FormulaPolicy(family)
    if not family.is_sampled:
        return OptimalPolicy(family)
    from xar_ros.policies.sampled.best_return import BestReturn

    return BestReturn(family)


def table_planner(optimal: OptimalPolicy, robot: Policy) -> PathPlanner:
    """Return the planner for what `optimal_policy` gave, and for the robot's own policy."""
    if not optimal.family.is_sampled:
        return TablePlanner(optimal)
    from xar_ros.policies.sampled.planner import ReturnPlanner

    return ReturnPlanner(optimal, robot)  # type: ignore[arg-type]
