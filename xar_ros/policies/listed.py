"""The exact policy and the path planner that suit a family of listed worlds.

Those of sampled worlds are imported late, so that the others do not wait for them.
"""

from xar_ros.policies.formula import FormulaPolicy
from xar_ros.policies.optimal import OptimalPolicy
from xar_ros.policies.path_planner import PathPlanner
from xar_ros.policies.policy import Policy
from xar_ros.policies.table_planner import TablePlanner
from xar_ros.worlds import Family


def optimal_policy(family: Family) -> OptimalPolicy:
    """Return the policy of the least cost or, for sampled worlds, of the highest return."""
    if family.is_large and family.experience is None and family.cost_formula:
        return FormulaPolicy(family)
    if not family.is_sampled:
        return OptimalPolicy(family)
    from xar_ros.policies.sampled.best_return import BestReturn

    return BestReturn(family)


def table_planner(optimal: OptimalPolicy, robot: Policy) -> PathPlanner:
    """Return the path planner of a family.

    Args:
        optimal: what `optimal_policy` returned for it.
        robot: the policy that the robot follows, which may be the same.
    """
    if not optimal.family.is_sampled:
        return TablePlanner(optimal)
    from xar_ros.policies.sampled.planner import ReturnPlanner

    return ReturnPlanner(optimal, robot)  # type: ignore[arg-type]
