"""The observer of robots on lanes as a process, with the questions that a user would ask it."""

import signal
import time

import nav2_observed

from ros_fixtures import eventually
from xar_ros.msg import Place
from xar_ros.srv import AskInWords


class Observed(nav2_observed.Observed):
    """A context in which the launch file runs with some arguments. Questions go to a `robot`."""

    def __init__(self, ros, robot="", **arguments):
        client = ros.client()
        super().__init__(ros, client)
        self.node, self._robot = client.node, robot
        self._ask = self.node.create_client(AskInWords, "xar/ask")
        self.start(**arguments)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._ros.kill("observer", signal.SIGINT)  # on SIGTERM, `ros2 launch` leaves its nodes

    def reply(self, about="", not_by="", robot=None):
        robot = self._robot if robot is None else robot
        return self.request(about=about, not_by=Place(name=not_by), robot=robot)

    def ask(self, text):
        eventually(self._ask.service_is_ready)
        reply = self._ask.call_async(AskInWords.Request(text=text))
        eventually(reply.done)
        return reply.result().explanation.text

    def says(self, words, about="", not_by=""):
        """Ask until the answer holds some words."""
        deadline = time.monotonic() + 90
        while words not in (text := self.reply(about, not_by).explanation.text):
            assert time.monotonic() < deadline, f"it still says: {text}"
            time.sleep(0.2)

    def check_that_it_cannot_command(self):
        observer = "observer", self._ros.namespace
        assert self.node.get_client_names_and_types_by_node(*observer) == []
        topics = {topic for topic, _ in self.node.get_publisher_names_and_types_by_node(*observer)}
        own = {f"{self._ros.namespace.rstrip('/')}/xar/{name}" for name in ("say", "fault")}
        assert topics <= {*own, "/diagnostics", "/rosout", "/parameter_events"}
