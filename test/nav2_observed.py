"""The observer as a process, and a client's view of it."""

import re

from std_msgs.msg import String

from ros_fixtures import eventually
from xar_ros.msg import Place
from xar_ros.srv import Why


class Observed:
    """Starts the observer in a `Graph`, and asks it.

    Attributes:
        said: the messages on `say`.
    """

    def __init__(self, ros, client):
        self._ros, ros.real_time = ros, True
        self.said = ros.listen(client, String, "xar/say")
        self._service = client.node.create_client(Why, "xar/why")

    def start(self, *, use_sim_time=False, **arguments):
        """Run the launch file."""
        arguments |= {"namespace": self._ros.namespace, "use_sim_time": str(use_sim_time).lower()}
        self._ros.launch("observer", "observe.launch.py", **arguments)

    def request(self, **fields):
        """Return the response to a `Why` request."""
        eventually(self._service.service_is_ready)
        reply = self._service.call_async(Why.Request(**fields))
        eventually(reply.done)
        return reply.result()

    def why(self, question):
        """Return the answer to "stopped", "slow" or "turned", or to "why not there?" of a point."""
        if isinstance(question, str):
            response = self.request(about=question)
        else:
            response = self.request(not_by=Place(point=list(question)))
        return response.explanation.text or response.result.text

    @property
    def events(self):
        """The kind and text of each event that it has logged."""
        return re.findall(r"INFO.*observer\]: (\w+): (.*)", self._ros.output("observer"))
