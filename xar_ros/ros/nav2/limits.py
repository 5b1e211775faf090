"""The bridge's distances and times. Each is a parameter of the node."""

from dataclasses import dataclass, field
from typing import Any


def _limit(default: float, low: float, high: float, description: str) -> Any:
    return field(default=default, metadata={"description": description, "limits": (low, high)})


@dataclass(frozen=True)
class Limits:
    """Metres, and seconds on the wall clock."""

    keep_route: bool = field(
        default=False, metadata={"description": "Give Nav2 the path even if its own would do."}
    )
    tolerance: float = _limit(
        0.4, 0.01, 2.0, "Metres from the goal that count as there; above Nav2's xy_goal_tolerance."
    )
    max_detour: float = _limit(1.5, 0.1, 100.0, "Metres that Nav2 may stray from the route.")
    max_pose_error: float = _limit(1.0, 0.01, 100.0, "AMCL's standard deviation, at most.")
    retries: int = _limit(2, 0, 100, "How often an aborted or unconfirmed goal is sent again.")
    retry_pause: float = _limit(2.0, 0.0, 600.0, "Seconds between an abort and the next try.")
    confirm_timeout: float = _limit(2.0, 0.1, 60.0, "Seconds for Nav2 to confirm a goal.")
    mask_timeout: float = _limit(5.0, 0.0, 600.0, "Seconds for the mask to reach the costmap.")
    goal_timeout: float = _limit(60.0, 0.1, 3600.0, "Seconds without progress along the route.")
    stop_timeout: float = _limit(5.0, 0.1, 600.0, "Seconds for the robot to be seen to stop.")
    pose_timeout: float = _limit(0.6, 0.1, 60.0, "Seconds without a new pose on tf.")
    bridge_timeout: float = _limit(
        1.0, 0.3, 60.0, "Seconds of its own silence until the watchdog acts."
    )
    executor_timeout: float = _limit(0.7, 0.3, 60.0, "Seconds without the executor's heartbeat.")
