"""What the observer nodes share: their clock, their events, their questions and their page."""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Any

from typing_extensions import override

from xar_ros.aliases import Goal
from xar_ros.errors import XarError
from xar_ros.explanation import Explanation
from xar_ros.msg import Result
from xar_ros.ros.base import XarNode
from xar_ros.ros.conversions import explanation_to_ros, place_from_ros
from xar_ros.ros.polling import Polled
from xar_ros.ros.results import ResultError
from xar_ros.ros.speech import Speech
from xar_ros.srv import AskInWords, Why

if TYPE_CHECKING:
    from xar_ros.ui.observer_server import Reply, Request

_EVENTS_SHOWN = 20


class ObservingNode(XarNode, ABC):
    """Answers `why`, `ask` and `heard`. It has no client of any service or action.

    A subclass sets `observer`, which has a `time`, `advance(time)` and a list of `events`. It
    subscribes to what it follows, and then calls `serve_page`.

    Attributes:
        polled: for busy topics, which are read in `advance`.
        recent: the latest events.
    """

    vital = False
    observer: Any

    def __init__(self, **options: Any) -> None:
        super().__init__("observer", **options)
        self.polled = Polled(self)
        self.polled.adopt_clock()
        self.recent: deque[Any] = deque(maxlen=_EVENTS_SHOWN)
        self._clock_seconds: float | None = None
        self._page = ExitStack()
        self._speech = Speech(self, lambda text: self._answer(text).text)
        self.serve(AskInWords, "xar/ask", self._ask)
        self.serve(Why, "xar/why", self._why)

    @property
    @abstractmethod
    def frame(self) -> str:
        """The frame of the points in questions and answers."""

    @abstractmethod
    def why(self, about: str, robot: str) -> Explanation:
        """Answer the question that "stopped", "slow" or "turned" stands for."""

    @abstractmethod
    def why_not(self, place: Goal, robot: str) -> Explanation:
        """Answer "why not that way?"."""

    @abstractmethod
    def ask(self, text: str) -> Explanation:
        """Answer a sentence."""

    @abstractmethod
    def make_page(self) -> "Callable[[Request], Reply]":
        """Return what replies to the web page. It is called on the node's thread."""

    def on_clock_restart(self) -> None:
        """Forget what is stamped with the old clock's times."""

    @override
    def destroy_node(self) -> None:
        self._page.close()
        super().destroy_node()

    def is_served(self, topic: str) -> bool:
        """Say whether anything publishes on a topic."""
        return bool(self.count_publishers(self.resolve_topic_name(topic)))

    def advance(self) -> None:
        """Move the observer's time on, and say what has happened. A clock may start again."""
        self.polled.take()
        now = self.get_clock().now().nanoseconds / 1e9
        passed = now - self._clock_seconds if self._clock_seconds else 0.0
        self._clock_seconds = now
        if passed < 0:
            self.on_clock_restart()
        self.observer.advance(self.observer.time + max(passed, 0.0))
        while self.observer.events:
            event = self.observer.events.pop(0)
            self.recent.append(event)
            self.get_logger().info(f"{event.kind}: {event.text}")
            if event.worth_saying:
                self._speech.say(event.text)

    def serve_page(self) -> None:
        """Declare the web page's parameters, and serve it if they ask for it."""
        ui = self.parameter("ui", False, "Serve the web page.")
        host = self.parameter("host", "127.0.0.1", "Where it listens; any other needs a token.")
        port = self.parameter("port", 8080, "Its port; 0 for any that is free.", (0, 65535))
        if not ui:
            return
        from xar_ros.ui.access import Access
        from xar_ros.ui.observer_server import ObserverServer

        reply = self.make_page()

        async def respond(request: "Request") -> "Reply":
            """Answer on the node's thread, which alone may touch the observer."""
            done: Future[Reply] = Future()

            def work() -> None:
                if done.set_running_or_notify_cancel():
                    try:
                        done.set_result(reply(request))
                    except Exception as error:  # noqa: BLE001
                        done.set_exception(error)

            self.soon(work)
            return await asyncio.wrap_future(done)

        access = Access.to(host, f"{self.get_namespace()} observer", staff=True)
        server = self._page.enter_context(closing(ObserverServer(respond, access, port)))
        # Printed, since /rosout would spread the address with its token.
        print(access.greeting(server.port), flush=True)

    def _catch_up(self) -> None:
        """Get ready to answer, or refuse."""
        self.advance()
        if missing := self.waiting_for():
            raise ResultError(Result.NOT_READY, f"waiting for {missing}")

    def _answer(self, text: str) -> Explanation:
        self._catch_up()
        return self.ask(text)

    def _ask(self, request: AskInWords.Request, response: AskInWords.Response) -> None:
        response.explanation = explanation_to_ros(self._answer(request.text))
        response.explanation.header = self.header(self.frame)

    def _why(self, request: Why.Request, response: Why.Response) -> None:
        place, robot = place_from_ros(request.not_by), request.robot
        if (place is None) == (not request.about):
            raise XarError("give either `about` or `not_by`")
        self._catch_up()
        said = self.why(request.about, robot) if place is None else self.why_not(place, robot)
        response.explanation = explanation_to_ros(said)
        response.explanation.header = self.header(self.frame)
