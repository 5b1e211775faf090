"""The node that explains a robot which Nav2 drives for someone else. It only listens to Nav2."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

from action_msgs.msg import GoalStatusArray
from map_msgs.msg import OccupancyGridUpdate
from nav2_msgs.msg import BehaviorTreeLog, CostmapFilterInfo, SpeedLimit
from nav_msgs.msg import OccupancyGrid, Path
from rcl_interfaces.msg import Log
from rclpy.qos import QoSProfile

from xar_ros.errors import XarError
from xar_ros.explanation import Explanation
from xar_ros.msg import Result
from xar_ros.observation import Event, Names, Observer, why, why_not
from xar_ros.observation.conversation import Conversation
from xar_ros.observation.feed import (
    BASE_FRAMES,
    COSTMAP,
    FILTER_TYPE,
    LOG,
    MAP,
    PLAN,
    STATUSES,
    Feed,
    is_shared_or_own,
)
from xar_ros.ros import qos
from xar_ros.ros.base import XarNode
from xar_ros.ros.conversions import explanation_to_ros, place_from_ros
from xar_ros.ros.nav2.tf_buffer import TfBuffer
from xar_ros.ros.polling import Polled
from xar_ros.ros.results import ResultError
from xar_ros.ros.runner import run
from xar_ros.ros.speech import Speech
from xar_ros.srv import AskInWords, Why

_POSE_SECONDS, _GRAPH_SECONDS = 0.2, 1.0
_EVENTS_SHOWN = 20
_EVERY_ONE = QoSProfile(depth=200)
_TOPICS = {
    MAP: (OccupancyGrid, qos.LATCHED),
    COSTMAP: (OccupancyGrid, qos.LATCHED),
    f"{COSTMAP}_updates": (OccupancyGridUpdate, _EVERY_ONE),
    PLAN: (Path, qos.EVENTS),
    "behavior_tree_log": (BehaviorTreeLog, _EVERY_ONE),
    "speed_limit": (SpeedLimit, qos.EVENTS),
    **dict.fromkeys(STATUSES, (GoalStatusArray, qos.BATCHES)),
}


class ObserverNode(XarNode):
    """Answers `why`, `ask` and `heard`. It has no client of any service or action."""

    vital = False

    def __init__(self, **options: Any) -> None:
        super().__init__("observer", **options)
        building = self.parameter("building", "", "A building file, for its names; may be empty.")
        self._base_frame = self.parameter("base_frame", BASE_FRAMES[0], "The robot's frame in tf.")
        self._observer = Observer(Names.read(building))
        self._feed = Feed(self._observer, self.get_namespace())
        self._clock_seconds: float | None = None
        self._pose_stamp: float | None = None
        self._filter_topics: set[str] = set()
        self._polled = Polled(self)
        self._polled.adopt_clock()
        self._polled.subscribe(Log, f"/{LOG}", self._feed.handlers[LOG], _EVERY_ONE)
        self._transforms = TfBuffer(self._polled, "/tf")
        self._conversation = Conversation()
        self._speech = Speech(self, lambda text: self._answer(text).text)
        for topic, (kind, profile) in _TOPICS.items():
            self._listen(kind, topic, self._feed.handlers[topic], profile)
        self.serve(Why, "xar/why", self._why)
        self.serve(AskInWords, "xar/ask", self._ask)
        self.every(_POSE_SECONDS, self._look_up_pose)
        self.every(_GRAPH_SECONDS, self._look_at_graph)
        self._recent: deque[Event] = deque(maxlen=_EVENTS_SHOWN)
        self._page = ExitStack()
        ui = self.parameter("ui", False, "Serve the web page.")
        host = self.parameter("host", "127.0.0.1", "Where it listens; any other needs a token.")
        port = self.parameter("port", 8080, "Its port; 0 for any that is free.", (0, 65535))
        if ui:
            self._serve_page(host, port)

    def destroy_node(self) -> None:
        self._page.close()
        super().destroy_node()

    def waiting_for(self) -> str:
        if self._observer.surroundings.map is None:
            return f"a map on {self.resolve_topic_name(MAP)}"
        if self._observer.motion.pose is None:
            return f"tf from {self._feed.frame} to {self._base_frame}"
        return ""

    def details(self) -> dict[str, object]:
        around = self._observer.surroundings
        return {
            "obstacles": sum(
                each.stays and len(each.points) > 0 for each in around.obstacles.known
            ),
            "keepout zones": len(around.keepout),
            "robot radius": around.radius,
        }

    def _serve_page(self, host: str, port: int) -> None:
        from xar_ros.ui.access import Access
        from xar_ros.ui.observer_page import ObserverPage, ObserverServer, Reply, Request

        page = ObserverPage()

        async def respond(request: Request) -> Reply:
            """Answer on the node's thread, which alone may touch the observer."""
            done: Future[Reply] = Future()

            def work() -> None:
                if done.set_running_or_notify_cancel():
                    try:
                        done.set_result(page.reply(self._observer, self._recent, request))
                    except Exception as error:  # noqa: BLE001
                        done.set_exception(error)

            self.soon(work)
            return await asyncio.wrap_future(done)

        access = Access.to(host, f"{self.get_namespace()} observer", study=False)
        server = self._page.enter_context(closing(ObserverServer(respond, access, port)))
        print(
            f"The page is at {access.address(server.port)}", flush=True
        )  # /rosout would spread it

    def _listen(self, kind: Any, topic: str, take: Callable[[Any], None], profile: Any) -> None:
        def hear(message: Any) -> None:
            self._advance()
            take(message)

        self.create_subscription(kind, topic, hear, profile)

    def _advance(self) -> None:
        """Move the observer's time on, and say what has happened. A clock may start again."""
        self._polled.take()
        now = self.get_clock().now().nanoseconds / 1e9
        passed = now - self._clock_seconds if self._clock_seconds else 0.0
        self._clock_seconds = now
        if passed < 0:
            self._transforms.clear()
        self._observer.advance(self._observer.time + max(passed, 0.0))
        while self._observer.events:
            event = self._observer.events.pop(0)
            self._recent.append(event)
            self.get_logger().info(f"{event.kind}: {event.text}")
            if event.worth_saying:
                self._speech.say(event.text)

    def _look_up_pose(self) -> None:
        self._advance()
        pose = self._transforms.latest(self._feed.frame, self._base_frame)
        if pose and pose.stamp != self._pose_stamp:
            self._pose_stamp = pose.stamp
            self._observer.see_pose(pose.x, pose.y, pose.yaw)

    def _look_at_graph(self) -> None:
        """Find the costmap filters by their type, and notice that Nav2 has gone."""
        for topic, kinds in self.get_topic_names_and_types():
            if FILTER_TYPE in kinds and is_shared_or_own(topic, self.get_namespace()):
                self._listen_once(CostmapFilterInfo, topic, self._on_filter_info)
        self._feed.drop_masks(self._is_served)
        if not any(map(self._is_served, STATUSES)):
            self._observer.lose_navigation()

    def _is_served(self, topic: str) -> bool:
        return bool(self.count_publishers(self.resolve_topic_name(topic)))

    def _listen_once(self, kind: Any, topic: str, take: Callable[[Any], None]) -> None:
        if topic not in self._filter_topics:
            self._filter_topics.add(topic)
            self._listen(kind, topic, take, qos.LATCHED)

    def _on_filter_info(self, info: CostmapFilterInfo) -> None:
        topic = info.filter_mask_topic
        self._feed.filter_info(topic, info)
        self._listen_once(OccupancyGrid, topic, partial(self._feed.mask, topic))

    def _catch_up(self) -> None:
        """Get ready to answer, or refuse."""
        if missing := self.waiting_for():
            raise ResultError(Result.NOT_READY, f"waiting for {missing}")
        self._advance()

    def _answer(self, text: str) -> Explanation:
        self._catch_up()
        return self._conversation.ask(self._observer, text)

    def _ask(self, request: AskInWords.Request, response: AskInWords.Response) -> None:
        response.explanation = explanation_to_ros(self._answer(request.text))
        response.explanation.header = self.header(self._feed.frame)

    def _why(self, request: Why.Request, response: Why.Response) -> None:
        place = place_from_ros(request.not_by)
        if (place is None) == (not request.about):
            raise XarError("give either `about` or `not_by`")
        self._catch_up()
        said = (
            why(self._observer, request.about) if place is None else why_not(self._observer, place)
        )
        response.explanation = explanation_to_ros(said)
        response.explanation.header = self.header(self._feed.frame)


def main() -> int:
    """Run the node."""
    return run(ObserverNode)
