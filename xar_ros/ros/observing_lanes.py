"""What the observers of an Open-RMF fleet and of Nav2's route server share."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from rclpy.qos import QoSProfile
from typing_extensions import override

from xar_ros.aliases import Goal
from xar_ros.errors import XarError
from xar_ros.explanation import Explanation
from xar_ros.observation.fleet import FleetConversation, FleetObserver, why, why_not
from xar_ros.ros.observing import ObservingNode
from xar_ros.worlds.lanes import Lanes

if TYPE_CHECKING:
    from xar_ros.ui.observer_server import Reply, Request


class LanesObservingNode(ObservingNode):
    """Explains robots on lanes.

    Attributes:
        from_file: the graph in the file that the parameter `building` names, if it names one.
    """

    observer: FleetObserver

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        building = self.parameter("building", "", "The file of the lanes; may be empty.")
        lanes = Lanes.read(building) if building else None
        self.from_file = lanes.graph if lanes else None
        self._grid = lanes.map if lanes else None
        robot = self.parameter("robot", "", "The one robot to speak for; empty for all.")
        self.observer = FleetObserver(robot)
        self._conversation = FleetConversation()
        self._refused: dict[str, str] = {}

    @override
    def why(self, about: str, robot: str) -> Explanation:
        return why(self.observer, about, robot)

    @override
    def why_not(self, place: Goal, robot: str) -> Explanation:
        return why_not(self.observer, place, robot)

    @override
    def ask(self, text: str) -> Explanation:
        return self._conversation.ask(self.observer, text)

    @override
    def make_page(self) -> "Callable[[Request], Reply]":
        from xar_ros.ui.fleet_page import FleetPage  # it loads the web server

        page = FleetPage(self._grid)
        return partial(page.reply, self.observer, self.recent)

    @override
    def details(self) -> dict[str, object]:
        fleets = self.observer.site.fleets.values()
        return {
            "robots": len(self.observer.placed()),
            "lanes": sum(len(each.graph.lanes) for each in fleets),
            "closed lanes": sum(len(each.closed) for each in fleets),
        }

    def follow(
        self, kind: Any, topic: str, take: Callable[[Any], None], profile: QoSProfile
    ) -> None:
        """Subscribe to a topic, whose messages are then read in `advance`.

        Args:
            kind: The message type.
            topic: Its name.
            take: Takes each message. If it raises `XarError`, the diagnostics show that error
                until a good message follows.
            profile: The quality of service.
        """

        def hear(message: Any) -> None:
            try:
                take(message)
                self._refused.pop(topic, None)
            except XarError as error:
                self._refused[topic] = f"{topic}: {error}"
            self.report("; ".join(self._refused.values()))

        self.polled.subscribe(kind, topic, hear, profile)
