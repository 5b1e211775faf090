"""Nav2, reached through its own interfaces."""

import math
import time
import uuid
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import quote

import numpy as np
from geometry_msgs.msg import PoseStamped
from nav2_msgs.action import ComputePathToPose, FollowPath, NavigateToPose
from nav2_msgs.msg import CostmapFilterInfo
from nav2_msgs.srv import GetCostmap
from nav_msgs.msg import OccupancyGrid, Path
from std_msgs.msg import Header

from xar_ros.aliases import Floats
from xar_ros.cdr import path_points
from xar_ros.msg import Lease, Result
from xar_ros.ros import qos
from xar_ros.ros.base import XarNode
from xar_ros.ros.folders import runs_folder
from xar_ros.ros.geometry import grid_to_ros, pose_to_ros
from xar_ros.ros.nav2.costs import from_raw
from xar_ros.ros.nav2.drive import Drive, Order, Question
from xar_ros.ros.nav2.goals import FOLLOW, MOVERS, NAVIGATE, NAVIGATORS, Goals, SentGoal
from xar_ros.ros.nav2.limits import Limits
from xar_ros.ros.nav2.localization import Localization
from xar_ros.ros.nav2.server import GoalSender, GoalWatcher
from xar_ros.ros.nav2.transforms import Transforms
from xar_ros.worlds.building.occupancy import OccupancyMap

_PREVIEW = "compute_path_to_pose"
_COSTMAP = "global_costmap/get_costmap"
_KINDS = {NAVIGATE: NavigateToPose, FOLLOW: FollowPath, _PREVIEW: ComputePathToPose}
_SETTLE_SECONDS = 0.5
"""How long a new subscription is given to receive the list of goals, if Nav2 has one."""
_POLL_SECONDS = 0.1
_SURVEY_SECONDS = 0.25
_RENEWALS = 5
"""How often a lease is renewed while it lasts."""


class Nav2:
    """Asks what a drive wants to know, sends and cancels goals, and listens.

    Args:
        node: whose endpoints and parameters these are.
        limits: distances and times.
        on_news: called when a goal has changed, or a question has been answered.
        on_plan: gets the points of each plan that Nav2 makes while it works for us.

    Attributes:
        goals: Nav2's goals, kept up to date.
        localization: the robot's pose, as of the last `look_up`.
        found_at: when the present Nav2 was first seen. It changes if Nav2 is restarted.
    """

    def __init__(
        self,
        node: XarNode,
        limits: Limits,
        on_news: Callable[[], None],
        on_plan: Callable[[Floats], None],
    ) -> None:
        self._node, self._limits, self._on_news, self._on_plan = node, limits, on_news, on_plan
        self._plugins = {
            f"{kind}_id": node.parameter(f"{kind}_id", "", f"Nav2's {kind}, if it has several.")
            for kind in ("controller", "goal_checker", "progress_checker")
        }
        self._planner = node.parameter("planner_id", "", "Nav2's planner, if it has several.")
        self.localization = Localization(limits.pose_timeout, limits.max_pose_error)
        self._transforms = Transforms(node, self.localization)
        self.found_at = time.monotonic()
        robot = f"{node.context.get_domain_id()}{node.resolve_topic_name(NAVIGATE)}"
        journal = runs_folder().with_name("goals") / f"{quote(robot, safe='')}.json"
        self.goals = Goals(journal, self.found_at)
        self._surveyed_at = self._leased_at = -math.inf
        self._asked: tuple[Drive, Question] | None = None
        self._ask_again_at = -math.inf

        self._senders = {name: GoalSender(node, kind, name) for name, kind in _KINDS.items()}
        self._watchers = {
            name: GoalWatcher(node, name, partial(self._hear_statuses, name), self._hear_unknown)
            for name in (*NAVIGATORS, *MOVERS)
        }
        self._costmaps = node.create_client(GetCostmap, _COSTMAP)
        self._plans = node.create_subscription(Path, "plan", self._hear_plan, qos.EVENTS, raw=True)
        self._leases = node.create_publisher(Lease, "xar/lease", qos.EVENTS)
        self._masks = node.create_publisher(OccupancyGrid, "xar/keepout_mask", qos.LATCHED)
        info = CostmapFilterInfo(filter_mask_topic=self._masks.topic_name, multiplier=1.0)
        node.create_publisher(CostmapFilterInfo, "xar/keepout_info", qos.LATCHED).publish(info)

    def missing(self) -> list[str]:
        """Return the full names of the interfaces that cannot be found."""
        found = {name: sender.ready() for name, sender in self._senders.items()}
        for name in (NAVIGATE, FOLLOW):
            found[name] &= self._watchers[name].ready()
        found[_COSTMAP] = self._costmaps.service_is_ready()
        found["plan"] = self._plans.get_publisher_count()
        absent = [self._node.resolve_topic_name(name) for name, there in found.items() if not there]
        return absent + self._transforms.missing()

    def settled(self, now: float) -> bool:
        """Say whether there has been time to hear of the goals that Nav2 already had."""
        return now - self.found_at >= _SETTLE_SECONDS

    def look_up(self, now: float) -> None:
        """Bring `localization` up to date."""
        self._transforms.look_up(now)

    def publish_keepout(self, mask: OccupancyMap) -> None:
        """Tell Nav2's keepout filter where not to plan."""
        self._masks.publish(grid_to_ros(mask, self._node.header(self._transforms.frame)))

    def takes_keepout(self) -> bool:
        """Say whether anything listens for the mask."""
        return bool(self._masks.get_subscription_count())

    def lease_has_ended(self, now: float) -> bool:
        """Say whether we have been silent for so long that the watchdog cancels our goals."""
        return bool(self.goals.open) and now - self._leased_at > self._limits.bridge_timeout

    def has_watchdog(self) -> bool:
        """Say whether anything listens for the leases."""
        return bool(self._leases.get_subscription_count())

    def ask(self, drive: Drive, question: Question, now: float) -> None:
        """Get a drive its answer. A question is repeated only after a while."""
        if self._asked == (drive, question) and now < self._ask_again_at:
            return
        self._asked, self._ask_again_at = (drive, question), now + self._limits.confirm_timeout
        if question is Question.COSTMAP:
            answer = self._costmaps.call_async(GetCostmap.Request())
            answer.add_done_callback(partial(self._hear_costmap, drive))
        else:
            goal = ComputePathToPose.Goal(
                goal=self._pose(drive.route.end), planner_id=self._planner
            )
            self._senders[_PREVIEW].send(uuid.uuid4().hex, goal, partial(self._hear_preview, drive))

    def send(self, order: Order) -> None:
        """Set the robot in motion."""
        goal, poses = order.goal, [self._pose(pose) for pose in order.poses]
        if goal.action == NAVIGATE:
            message = NavigateToPose.Goal(pose=poses[-1])
        else:
            message = FollowPath.Goal(
                path=Path(header=poses[0].header, poses=poses), **self._plugins
            )
        self._lease(time.monotonic())
        self._senders[goal.action].send(goal.id, message, partial(_hear_result, goal))

    def tend(self, wanted: SentGoal | None, now: float) -> None:
        """Cancel our goals but for the wanted one, each until it works, and notice a restart."""
        unwanted = self.goals.to_cancel(wanted, now)
        for name, watcher in self._watchers.items():
            watcher.cancel([key for action, key in unwanted if action == name], now)
        if now - self._leased_at >= self._limits.bridge_timeout / _RENEWALS:
            self._lease(now)
        if now - self._surveyed_at >= _SURVEY_SECONDS:
            self._surveyed_at = now
            for name, watcher in self._watchers.items():
                if watcher.server_changed():
                    self.goals.lose_server(name, now)
                    self.found_at = now if name in _KINDS else self.found_at
        self.goals.tidy()

    def _lease(self, now: float) -> None:
        self._leased_at, seconds = now, self._limits.bridge_timeout
        for goal in self.goals.open:
            self._leases.publish(Lease(action=goal.action, goal_id=goal.id, seconds=seconds))

    def _pose(self, pose: Floats) -> PoseStamped:
        """Write x, y and yaw. Without a stamp, Nav2 takes the latest transform, on any clock."""
        return PoseStamped(header=Header(frame_id=self._transforms.frame), pose=pose_to_ros(*pose))

    def _hear_statuses(self, action: str, codes: dict[str, int]) -> None:
        self.goals.hear_statuses(action, codes, time.monotonic())
        self._on_news()

    def _hear_unknown(self, key: str) -> None:
        self.goals.hear_unknown(key, time.monotonic())

    def _hear_costmap(self, drive: Drive, future: Any) -> None:
        message, now = future.result().map, time.monotonic()
        about, frame, ours = message.metadata, message.header.frame_id, self._transforms.frame
        if frame.lstrip("/") != ours.lstrip("/"):
            drive.stop(Result.FAILED, f"Nav2's frame is '{frame}', and map_frame '{ours}'", now)
        elif len(message.data):
            costs = np.frombuffer(message.data, np.uint8).reshape(about.size_y, about.size_x)
            origin = about.origin.position.x, about.origin.position.y, 0.0
            drive.hear_costmap(OccupancyMap(from_raw(costs), about.resolution, origin))
        self._ask_again_at = now + _POLL_SECONDS
        self._on_news()

    def _hear_preview(self, drive: Drive, result: Any) -> None:
        if result is None:
            return
        if result.error_code == result.INVALID_PLANNER:
            text = "set planner_id to the one of Nav2's planners that its behaviour tree uses"
            drive.stop(Result.FAILED, text, time.monotonic())
        points = [(each.pose.position.x, each.pose.position.y) for each in result.path.poses]
        drive.hear_preview(_usable(np.array(points)))
        self._on_news()

    def _hear_plan(self, data: bytes) -> None:
        if self.goals.busy and len(path := _usable(path_points(data))):
            self._on_plan(path)


def _usable(points: Floats) -> Floats:
    """Return a path's points (points, 2), or none if any is not a number."""
    return points if np.isfinite(points).all() else points[:0]


def _hear_result(goal: SentGoal, result: Any) -> None:
    if result is None:
        goal.missing = True
    elif code := result.error_code:
        kinds = FollowPath.Result, ComputePathToPose.Result
        names = (n for kind in kinds for n in dir(kind) if n.isupper() and getattr(kind, n) == code)
        goal.error = next(names, f"error {code}")
