"""From Nav2's messages to an observer's plain data.

Only the messages' fields are used, so those of rclpy and those read from a bag both serve.
"""

import math
import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from xar_ros.cdr import path_points
from xar_ros.errors import XarError
from xar_ros.observation.observer import ABORTED, ACTIVE, CANCELED, SUCCEEDED, Observer
from xar_ros.worlds.building.occupancy import OccupancyMap

MAP, PLAN, COSTMAP, LOG = "map", "plan", "global_costmap/costmap", "rosout"
STATUSES = ("navigate_to_pose/_action/status", "navigate_through_poses/_action/status")
GRID_TYPE, FILTER_TYPE = "nav_msgs/msg/OccupancyGrid", "nav2_msgs/msg/CostmapFilterInfo"
PATH_TYPE = "nav_msgs/msg/Path"
BASE_FRAMES = ("base_link", "base_footprint")
_ENDS = {4: SUCCEEDED, 5: CANCELED, 6: ABORTED}
_KEEPOUT, _SPEED_IN_PERCENT, _SPEED_IN_METRES = 0, 1, 2
_POINT = r"\((-?\d+\.\d+), (-?\d+\.\d+)\)"
_NO_PLAN = re.compile(f"failed to plan from {_POINT} to {_POINT}")
"""The planner's warning, which alone tells the goal of a trip that has had no plan."""


class Feed:
    """Hands messages to an observer of the robot in a `namespace`.

    Attributes:
        handlers: what takes the messages of each topic, by its name within the robot's namespace.
            That of `PLAN` takes them serialized.
        frame: the map's.
    """

    def __init__(self, observer: Observer, namespace: str = "") -> None:
        self._namespace = namespace
        self._observer, self.frame = observer, "map"
        self._filters: dict[str, Any] = {}
        self._masks: dict[str, OccupancyMap] = {}
        self.handlers: dict[str, Callable[[Any], None]] = {
            MAP: self._map,
            COSTMAP: self._costmap,
            f"{COSTMAP}_updates": self._costmap_update,
            PLAN: self._plan,
            "behavior_tree_log": self._tree,
            LOG: self._log,
            "speed_limit": self._speed_limit,
            **{topic: partial(self._status, topic) for topic in STATUSES},
        }

    def filter_info(self, mask_topic: str, message: Any) -> None:
        """Take in a `CostmapFilterInfo`, which says what the mask on a topic means."""
        self._filters[mask_topic] = message
        self._apply(mask_topic)

    def mask(self, topic: str, message: Any) -> None:
        """Take in a filter's mask. It counts once its `filter_info` has come too."""
        self._masks[topic] = _grid(message)
        self._apply(topic)

    def drop_masks(self, is_served: Callable[[str], bool]) -> None:
        """Forget the masks whose topic nobody serves any more."""
        for topic in [topic for topic in self._masks if not is_served(topic)]:
            del self._masks[topic]
            self._observer.surroundings.drop_keepout(topic)
            self._observer.speed_limits.drop_mask(topic)

    def _apply(self, topic: str) -> None:
        if topic not in self._filters or topic not in self._masks:
            return
        info, mask = self._filters[topic], self._masks[topic]
        if info.type == _KEEPOUT:
            self._observer.surroundings.see_keepout(topic, mask)
        elif info.type in (_SPEED_IN_PERCENT, _SPEED_IN_METRES):
            percent = info.type == _SPEED_IN_PERCENT
            self._observer.speed_limits.see_mask(topic, mask, info.base, info.multiplier, percent)

    def _map(self, message: Any) -> None:
        self._observer.surroundings.see_map(_grid(message))
        self.frame = message.header.frame_id.lstrip("/") or self.frame

    def _costmap(self, message: Any) -> None:
        self._observer.surroundings.see_costmap(self._observer.time, _grid(message))

    def _costmap_update(self, message: Any) -> None:
        patch, time = _cells(message.data, message.height, message.width), self._observer.time
        self._observer.surroundings.see_costmap_update(time, message.x, message.y, patch)

    def _plan(self, data: bytes) -> None:
        self._observer.see_plan(path_points(data))

    def _tree(self, message: Any) -> None:
        self._observer.see_tree((each.node_name, each.current_status) for each in message.event_log)

    def _log(self, message: Any) -> None:
        if is_own_log(message, self._namespace) and (found := _NO_PLAN.search(message.msg)):
            self._observer.see_no_plan(*np.array(found.groups(), float).reshape(2, 2))

    def _speed_limit(self, message: Any) -> None:
        self._observer.speed_limits.see_limit(message.speed_limit, message.percentage)

    def _status(self, topic: str, message: Any) -> None:
        self._observer.see_goals(goal_states(message), topic)


def goal_states(message: Any) -> dict[bytes, str]:
    """Return the goals in a `GoalStatusArray`, oldest first: each id, with `ACTIVE` or its end."""
    goals = sorted(
        message.status_list, key=lambda g: (g.goal_info.stamp.sec, g.goal_info.stamp.nanosec)
    )
    return {bytes(g.goal_info.goal_id.uuid): _ENDS.get(g.status, ACTIVE) for g in goals}


def is_own_log(message: Any, namespace: str) -> bool:
    """Say whether an `rcl_interfaces/Log` comes from a node in a robot's namespace."""
    return bool(message.name.rpartition(".")[0] == namespace.strip("/").replace("/", "."))


def is_shared_or_own(topic: str, namespace: str) -> bool:
    """Say whether a topic lies within a robot's namespace, or in none."""
    return topic.startswith(f"{namespace.rstrip('/')}/") or topic.count("/") == 1


def _grid(message: Any) -> OccupancyMap:
    """Read an `OccupancyGrid`. Like Nav2, ignore the yaw of its origin."""
    info, corner = message.info, message.info.origin.position
    cells = _cells(message.data, info.height, info.width)
    if not (cells.size and info.resolution > 0 and math.isfinite(corner.x + corner.y)):
        raise XarError("a grid has no cells, no resolution or no origin")
    return OccupancyMap(cells, round(info.resolution, 7), (corner.x, corner.y, 0.0))


def _cells(data: Any, height: int, width: int) -> Any:
    if len(data) != height * width:
        raise XarError(f"a grid of {width} x {height} cells holds {len(data)} values")
    return np.array(data, np.int8).reshape(height, width)
